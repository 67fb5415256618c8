import type { Cell, Model, Predictions, Table, Warning } from 'sherwood-ml';
import { WIDEST_ROW } from '../data/Preview';
import { engine } from '../engine';
import { givesChances, nameOutput, targetOf } from '../model/outputs';
import { classAt, type Threshold } from '../model/threshold';
import type { ReadSettings } from '../workspace/items';

export interface Scored {
  readonly rows: number;
  readonly csv: Blob;
  readonly warnings: readonly Warning[];
}

/** A file's own columns, and then the model's predictions. */
export async function score(
  model: Model,
  threshold: Threshold | undefined,
  file: File,
  read: ReadSettings,
  signal: AbortSignal,
): Promise<Scored> {
  const ws = await engine;
  const table = await ws.readTable(file, { ...read, signal });
  let copy: Table | undefined;
  try {
    const predictions = await ws.predict(model, table, { signal });
    const append = predictionColumns(model, threshold, predictions, table);
    if (table.columns.length > WIDEST_ROW) {
      copy = await ws.table({
        columns: { row: Float64Array.from({ length: table.rows }, (_, at) => at + 1) },
      });
    } else {
      // Read as text, each cell keeps its spelling, such as `$1.50` or `NA`.
      const types = Object.fromEntries(table.columns.map(({ name }) => [name, 'text' as const]));
      copy = await ws
        .readTable(file, { ...read, types, missing: [], signal })
        .catch(() => undefined);
    }
    const csv = await ws.toCsv(copy?.rows === table.rows ? copy : table, { append });
    return { rows: table.rows, csv, warnings: [...table.warnings, ...predictions.warnings] };
  } finally {
    table.dispose();
    copy?.dispose();
  }
}

function predictionColumns(
  model: Model,
  threshold: Threshold | undefined,
  { values, rows, outputs, labels, low, high }: Predictions,
  table: Table,
) {
  const taken = new Set(table.columns.map(({ name }) => name));
  const columns = new Map<string, ArrayLike<Cell>>();
  function add(name: string, cells: ArrayLike<Cell>) {
    if (taken.has(name) || columns.has(name)) add(`${name}_new`, cells);
    else columns.set(name, cells);
  }

  const { classes = [] } = model;
  const target = targetOf(model);
  const predicted = `predicted_${target}`;
  // Of two classes, `values` holds only the second's chance.
  const isPair = givesChances(model) && outputs === 1;
  function valuesOf(row: number): number[] {
    const own = [...values.subarray(row * outputs, (row + 1) * outputs)];
    return isPair ? [1 - (own[0] ?? 0), ...own] : own;
  }

  if (labels) {
    add(
      predicted,
      threshold ? labels.map((_, row) => classes[classAt(threshold, valuesOf(row))]) : labels,
    );
  }
  if (isPair) {
    const isFirst = model.positive === classes[0];
    add(`chance_${model.positive}`, isFirst ? values.map((second) => 1 - second) : values);
  } else {
    for (let output = 0; output < outputs; output++) {
      const kind = givesChances(model) ? 'chance' : labels ? 'score' : predicted;
      add(
        labels || outputs > 1 ? `${kind}_${nameOutput(model, output)}` : predicted,
        Float32Array.from({ length: rows }, (_, row) => values[row * outputs + output] ?? 0),
      );
    }
  }
  if (low) add(`low_${target}`, low);
  if (high) add(`high_${target}`, high);
  return Object.fromEntries(columns);
}
