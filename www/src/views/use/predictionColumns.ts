/** The columns that a scored file gains. */

import type { Model, Predictions } from 'sherwood-ml';
import { formatFloat32 } from '../../shared/format';
import { givesProbabilities, nameOutput, targetOf } from '../../shared/outputs';
import type { SheetCell } from './sheet';

export type AddedColumn = readonly [name: string, cellOf: (row: number) => SheetCell];

export function predictionColumns(
  model: Model,
  { values, outputs, labels, low, high }: Predictions,
): AddedColumn[] {
  const [target, columns] = [targetOf(model), [] as AddedColumn[]];
  const predicted = `predicted_${target}`;
  const addNumbers = (name: string, of: (row: number) => number | undefined) =>
    columns.push([name, (row) => Number(formatFloat32(of(row) ?? 0))]);
  if (labels) columns.push([predicted, (row) => labels[row] ?? null]);
  // Of two classes, `values` holds only the second's chance.
  if (givesProbabilities(model) && outputs === 1) {
    const isFirst = model.positive === model.classes?.[0];
    addNumbers(`chance_${model.positive}`, (row) =>
      isFirst ? 1 - (values[row] ?? 0) : values[row],
    );
  } else {
    const kind = givesProbabilities(model) ? 'chance' : labels ? 'score' : predicted;
    for (let output = 0; output < outputs; output++) {
      addNumbers(
        labels || outputs > 1 ? `${kind}_${nameOutput(model, output)}` : predicted,
        (row) => values[row * outputs + output],
      );
    }
  }
  if (low) addNumbers(`low_${target}`, (row) => low[row]);
  if (high) addNumbers(`high_${target}`, (row) => high[row]);
  return columns;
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
