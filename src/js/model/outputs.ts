/** From the engine's one value for each output to what users are promised. */

import type { Classes, SurvivalCurve } from '#glue/plain';
import type { ClassLabel, Warning } from '../generated/results.js';
import { lasting } from './survival.js';
import type { Predictions, RowPrediction, Threshold } from './types.js';

export function classList(classes: Classes): readonly ClassLabel[] {
  return Object.freeze('numbers' in classes ? classes.numbers : classes.texts);
}

/** What turns probabilities into a class. */
interface Labelling {
  readonly classes?: readonly ClassLabel[] | undefined;
  readonly threshold?: Threshold | undefined;
}

/** Gives the index of a row's class, from its `count` values. One is the second class's probability. */
function classifier({ classes = [], threshold }: Labelling, values: Float32Array, count: number) {
  const chosen = threshold ? classes.indexOf(threshold.label) : -1;
  const probability = (row: number, at: number): number =>
    count > 1 ? (values[row * count + at] as number) : Math.abs(1 - at - (values[row] as number));
  return (row: number): number => {
    if (threshold && probability(row, chosen) >= threshold.probability) return chosen;
    if (count === 1 && !threshold) return Number((values[row] as number) > 0.5);
    let best = Number(chosen === 0);
    for (let at = best + 1; at < classes.length; at++) {
      if (at !== chosen && probability(row, at) > probability(row, best)) best = at;
    }
    return best;
  };
}

export function rowPrediction(
  values: Float32Array,
  centralOutput: number,
  model: Labelling,
): RowPrediction {
  const [first, { classes }] = [values[0] as number, model];
  if (!classes && values.length === 1) return { value: first };
  if (!classes) return { value: values[centralOutput] as number, values: [...values] };
  const probabilities = values.length === 1 ? [1 - first, first] : [...values];
  const best = classifier(model, values, values.length)(0);
  const value = probabilities[classes.length === 2 ? 1 : best] as number;
  return { value, label: classes[best] as ClassLabel, probabilities };
}

/** @internal */
export function tableSurvival(
  curve: SurvivalCurve,
  values: Float32Array,
): Pick<Predictions, 'survival' | 'median'> {
  const [of, count] = [lasting(curve), curve.times.length];
  const survival = new Float32Array(values.length * count);
  const median = values.map((value, row) => {
    const own = of(value);
    survival.set(own.survival, row * count);
    return own.median ?? Number.NaN;
  });
  return { survival, median };
}

export function tablePredictions(
  values: Float32Array,
  rows: number,
  warnings: readonly Warning[],
  model: Labelling,
): Predictions {
  const [outputs, { classes }] = [values.length / rows, model];
  if (!classes) return { values, rows, outputs, warnings };
  const classOf = classifier(model, values, outputs);
  // `Array.from` takes several times as long.
  const labels = new Array<ClassLabel>(rows);
  for (let row = 0; row < rows; row++) labels[row] = classes[classOf(row)] as ClassLabel;
  if (outputs !== 2) return { values, rows, outputs, labels, warnings };
  // Softmax over two classes gives what the logistic objective would: the second's probability.
  return {
    values: values.filter((_, index) => index % 2 === 1),
    rows,
    outputs: 1,
    labels,
    warnings,
  };
}
