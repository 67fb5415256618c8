import type { Model, Predictions, Table, Warning } from 'sherwood-ml';
import { formatFloat32 } from '../../shared/format';
import { givesProbabilities, nameOutput, targetOf } from '../../shared/outputs';
import { cellOf, MAX_FETCHED_COLUMNS } from '../../shared/rows';
import { classAt, type Threshold } from '../../shared/threshold';
import { engine } from '../../workspace/engine';
import type { ReadSettings } from '../../workspace/items';
import { toDelimited } from './delimited';
import { dialectOf } from './dialect';
import type { Sheet } from './sheet';

/** Few enough that writing them never holds the page up. */
const BATCH_CELLS = 20_000;

export interface ScoringRequest {
  readonly model: Model;
  readonly threshold: Threshold | undefined;
  readonly file: File;
  readonly read: ReadSettings;
}

export interface Scored {
  readonly rows: number;
  readonly text: Blob;
  readonly ending: 'csv' | 'tsv';
  /** How many cells of `text` got an apostrophe. */
  readonly escapedCells: number;
  /** Whether the cells are the table's values, for want of the file's own spellings. */
  readonly isRespelled: boolean;
  readonly warnings: readonly Warning[];
  toWorkbook(): Promise<Blob>;
  dispose(): void;
}

export async function score(request: ScoringRequest, signal: AbortSignal): Promise<Scored> {
  const { model, threshold, file, read } = request;
  const ws = await engine;
  const table = await ws.readTable(file, { ...read, model, signal });
  let copy = table;
  try {
    const predictions = await ws.predict(model, table, { signal });
    const isWide = table.columns.length > MAX_FETCHED_COLUMNS;
    copy = isWide ? await numberRows(table) : await readSpellings(table, file, read, signal);
    const added = predictionColumns(model, threshold, predictions, table);
    const sheet = toSheet(copy, isWide ? copy : table, added, signal);
    const dialect = await dialectOf({ file, read, model }, table, await someNumbers(sheet));
    return {
      ...(await toDelimited(sheet, dialect)),
      rows: table.rows,
      ending: dialect.delimiter === '\t' ? 'tsv' : 'csv',
      isRespelled: copy === table,
      warnings: [...table.warnings, ...predictions.warnings],
      toWorkbook: async () => (await import('./workbook')).toWorkbook(sheet, dialect.decimal),
      dispose: () => copy.dispose(),
    };
  } catch (error) {
    copy.dispose();
    throw error;
  } finally {
    if (copy !== table) table.dispose();
  }
}

async function numberRows({ rows: length }: Table): Promise<Table> {
  return (await engine).table({
    columns: { row: Float64Array.from({ length }, (_, at) => at + 1) },
  });
}

/** Read as text, each cell keeps its spelling, such as `$1.50` or `NA`. Failing that, it gives the table. */
async function readSpellings(table: Table, file: File, read: ReadSettings, signal: AbortSignal) {
  const types = Object.fromEntries(table.columns.map(({ name }) => [name, 'text' as const]));
  const copy = await (await engine)
    .readTable(file, { ...read, types, missing: [], signal })
    .catch(() => undefined);
  if (copy?.rows === table.rows) return copy;
  copy?.dispose();
  return table;
}

type Added = ReadonlyMap<string, ArrayLike<string | number | undefined>>;

function toSheet(cells: Table, { columns, rows }: Table, added: Added, signal: AbortSignal): Sheet {
  const names = columns.map(({ name }) => name);
  const count = Math.ceil(BATCH_CELLS / (names.length + added.size));
  const addedTo = (row: number) =>
    [...added.values()].map((values) =>
      values instanceof Float32Array
        ? Number(formatFloat32(values[row] ?? 0))
        : (values[row] ?? null),
    );
  return {
    rows,
    names: [...names, ...added.keys()],
    numeric: columns.map(({ type }) => type === 'number'),
    async *batches() {
      for (let start = 0; start < rows; start += count) {
        const some = await (await engine).rows(cells, { start, count, signal });
        yield some.map((row, at) => [
          ...names.map((name) => cellOf(row, name)),
          ...addedTo(start + at),
        ]);
      }
    },
  };
}

async function someNumbers({ batches, numeric }: Sheet): Promise<string[]> {
  for await (const rows of batches()) {
    return rows.flatMap((cells) =>
      cells.filter((cell, at): cell is string => numeric[at] === true && typeof cell === 'string'),
    );
  }
  return [];
}

function predictionColumns(
  model: Model,
  threshold: Threshold | undefined,
  { values, rows, outputs, labels, low, high }: Predictions,
  table: Table,
): Added {
  const taken = new Set(table.columns.map(({ name }) => name));
  const columns = new Map<string, ArrayLike<string | number | undefined>>();
  function add(name: string, cells: ArrayLike<string | number | undefined>) {
    if (taken.has(name) || columns.has(name)) add(`${name}_new`, cells);
    else columns.set(name, cells);
  }

  const { classes = [] } = model;
  const target = targetOf(model);
  const predicted = `predicted_${target}`;
  // Of two classes, `values` holds only the second's chance.
  const isPair = givesProbabilities(model) && outputs === 1;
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
      const kind = givesProbabilities(model) ? 'chance' : labels ? 'score' : predicted;
      add(
        labels || outputs > 1 ? `${kind}_${nameOutput(model, output)}` : predicted,
        Float32Array.from({ length: rows }, (_, row) => values[row * outputs + output] ?? 0),
      );
    }
  }
  if (low) add(`low_${target}`, low);
  if (high) add(`high_${target}`, high);
  return columns;
}
