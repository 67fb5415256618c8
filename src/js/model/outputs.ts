/** From the engine's one value for each output to what users are promised. */

import type { Classes } from '#glue/plain';
import type { ClassLabel, Warning } from '../generated/results.js';
import type { Predictions, RowPrediction } from './types.js';

export function classList(classes: Classes): readonly ClassLabel[] {
  return Object.freeze('numbers' in classes ? classes.numbers : classes.texts);
}

function likeliest(values: Float32Array, start: number, count: number): number {
  if (count === 1) return (values[start] as number) > 0.5 ? 1 : 0;
  let best = 0;
  for (let index = 1; index < count; index++) {
    if ((values[start + index] as number) > (values[start + best] as number)) best = index;
  }
  return best;
}

export function rowPrediction(
  values: Float32Array,
  centralOutput: number,
  classes?: readonly ClassLabel[],
): RowPrediction {
  const first = values[0] as number;
  if (!classes && values.length === 1) return { value: first };
  if (!classes) return { value: values[centralOutput] as number, values: [...values] };
  const probabilities = values.length === 1 ? [1 - first, first] : [...values];
  const best = likeliest(values, 0, values.length);
  const value = probabilities[classes.length === 2 ? 1 : best] as number;
  return { value, label: classes[best] as ClassLabel, probabilities };
}

export function tablePredictions(
  values: Float32Array,
  rows: number,
  warnings: readonly Warning[],
  classes?: readonly ClassLabel[],
): Predictions {
  const outputs = values.length / rows;
  if (!classes) return { values, rows, outputs, warnings };
  const label = (_: unknown, row: number): ClassLabel =>
    classes[likeliest(values, row * outputs, outputs)] as ClassLabel;
  const labels = Array.from({ length: rows }, label);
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
