/** The columns that a scored file gains. */

import type { Model, Predictions } from 'sherwood-ml';
import { formatFloat32 } from '../../shared/format';
import {
  givesChances,
  givesProbabilities,
  givesRisk,
  nameOutput,
  targetOf,
} from '../../shared/outputs';
import type { SheetCell } from './sheet';

export type AddedColumn = readonly [name: string, cellOf: (row: number) => SheetCell];

export function predictionColumns(
  model: Model,
  { values, outputs, labels, low, high, median, survival }: Predictions,
): AddedColumn[] {
  const [target, columns] = [targetOf(model), [] as AddedColumn[]];
  const predicted = nameValue(model);
  const addNumbers = (name: string, of: (row: number) => number | undefined) =>
    columns.push([
      name,
      (row) => (Number.isNaN(of(row)) ? null : Number(formatFloat32(of(row) ?? 0))),
    ]);
  if (labels) columns.push([predicted, (row) => labels[row] ?? null]);
  // Of two classes, `values` holds only the second's chance.
  if (givesProbabilities(model) && outputs === 1) {
    const isFirst = model.positive === model.classes?.[0];
    addNumbers(`chance_${model.positive}`, (row) =>
      isFirst ? 1 - (values[row] ?? 0) : values[row],
    );
  } else {
    const ofNumbers = model.targets ? 'predicted' : predicted;
    const kind = givesChances(model) ? 'chance' : labels ? 'score' : ofNumbers;
    for (let output = 0; output < outputs; output++) {
      addNumbers(
        labels || outputs > 1 ? `${kind}_${nameOutput(model, output)}` : predicted,
        (row) => values[row * outputs + output],
      );
    }
  }
  if (low) addNumbers(`low_${target}`, (row) => low[row]);
  if (high) addNumbers(`high_${target}`, (row) => high[row]);
  // A median beyond the longest time that the model knows is an empty cell.
  if (median) addNumbers('median_time', (row) => median[row]);
  for (const [at, time] of (model.times ?? []).entries())
    addNumbers(`survival_${time}`, (row) => survival?.[row * (model.times?.length ?? 0) + at]);
  return columns;
}

function nameValue(model: Model): string {
  if (model.task === 'ranking') return 'score';
  if (model.task === 'survival') return givesRisk(model) ? 'relative_risk' : 'predicted_time';
  return `predicted_${targetOf(model)}`;
}

/** A name that the file has already gets `_new`. */
export function withNewNames(own: readonly string[], added: readonly string[]): string[] {
  const taken = new Set(own);
  for (let name of added) {
    while (taken.has(name)) name += '_new';
    taken.add(name);
  }
  return [...taken];
}
