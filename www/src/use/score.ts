import type { Cell, Model, Predictions, Table, Warning } from 'sherwood-ml';
import { WIDEST_ROW } from '../data/Preview';
import { engine } from '../engine';
import { givesChances, nameOutput, targetOf } from '../model/outputs';
import type { ReadSettings } from '../workspace/items';

export interface Scored {
  readonly rows: number;
  readonly csv: Blob;
  readonly warnings: readonly Warning[];
}

/** A file's own columns, and then the model's predictions. */
export async function score(
  model: Model,
  file: File,
  read: ReadSettings,
  signal: AbortSignal,
): Promise<Scored> {
  const ws = await engine;
  const table = await ws.readTable(file, { ...read, signal });
  let copy: Table | undefined;
  try {
    const predictions = await ws.predict(model, table, { signal });
    const append = predictionColumns(model, predictions, table);
    if (table.columns.length > WIDEST_ROW) {
      copy = await ws.table({
        columns: { row: Float64Array.from({ length: table.rows }, (_, at) => at + 1) },
      });
    } else {
      // Read as text, an id keeps the digits that 32-bit floats would round.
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
  { values, rows, outputs, labels }: Predictions,
  table: Table,
) {
  const taken = new Set(table.columns.map(({ name }) => name));
  const columns = new Map<string, ArrayLike<Cell>>();
  function add(name: string, cells: ArrayLike<Cell>) {
    if (taken.has(name) || columns.has(name)) add(`${name}_new`, cells);
    else columns.set(name, cells);
  }

  const predicted = `predicted_${targetOf(model)}`;
  if (labels) add(predicted, labels);
  for (let output = 0; output < outputs; output++) {
    const cells = Float32Array.from(
      { length: rows },
      (_, row) => values[row * outputs + output] ?? 0,
    );
    const kind = givesChances(model) ? 'chance' : labels ? 'score' : predicted;
    add(labels || outputs > 1 ? `${kind}_${nameOutput(model, output)}` : predicted, cells);
  }
  return Object.fromEntries(columns);
}
