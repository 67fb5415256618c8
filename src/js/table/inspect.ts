/** Looking at a table: its rows, its columns' shapes, and all of it as CSV. */

import { badParameter, guarded } from '../errors.js';
import type { RowsOptions, SummarizeOptions } from '../generated/options.js';
import type { ColumnSummary } from '../generated/results.js';
import { checkOptions, isRecord, optionsJson } from '../options.js';
import type { Runtime } from '../runtime/worker-pool.js';
import { columnSlab, isList } from './cells.js';
import { Table } from './table.js';
import type { CsvOptions } from './types.js';

const MAX_CELLS = 1 << 24;

/** Checks the option `rows`. */
export function indicesOf(table: Table, rows: unknown): Uint32Array | undefined {
  if (rows === undefined) return undefined;
  const isRow = (row: unknown): boolean =>
    Number.isInteger(row) && Number(row) >= 0 && Number(row) < table.rows;
  if (isList(rows) && Array.from(rows).every(isRow)) return Uint32Array.from(rows, Number);
  throw badParameter(`rows must be an array of row indices, each below ${table.rows}.`);
}

export async function rowsOf(
  { pool, engine }: Runtime,
  table: Table,
  options: RowsOptions,
): Promise<Record<string, number | string | null>[]> {
  const json = optionsJson('rows', options);
  guarded(() => engine.checkRowsOptions(json));
  const [id, { dates, signal }] = [Table.idIn(pool, table), options];
  const [start, count, step] = [options.start ?? 0, options.count ?? 20, options.step ?? 1];
  const given = options.rows ?? undefined;
  if (given && (options.start ?? options.count ?? options.step) != null) {
    throw badParameter('rows goes in place of start, count and step.');
  }
  const chosen = indicesOf(table, given);
  const length =
    chosen?.length ?? Math.max(0, Math.min(count, Math.ceil((table.rows - start) / step)));
  if (length * table.columns.length > MAX_CELLS) {
    throw badParameter(`count times the columns may be ${MAX_CELLS} at most. Ask for fewer rows.`);
  }
  const rows = await pool.call(
    'rows',
    [
      id,
      chosen ?? Uint32Array.from({ length }, (_, index) => start + index * step),
      dates === 'iso',
    ],
    { signal },
  );
  return rows.map((cells) =>
    Object.fromEntries(
      table.columns.map(({ name, type }, at) => {
        const cell = cells[at] ?? null;
        return [name, type === 'date' && typeof cell === 'number' ? toIso(cell) : cell];
      }),
    ),
  );
}

/** A word among dates has no moment. */
function toIso(moment: number): string | null {
  if (Number.isNaN(moment)) return null;
  return new Date(moment).toISOString().replace(/(T00:00:00)?\.000Z$|Z$/, '');
}

export async function summarize(
  { pool, engine }: Runtime,
  table: Table,
  options: SummarizeOptions,
): Promise<ColumnSummary[]> {
  const json = optionsJson('summarize', options);
  guarded(() => engine.checkSummarizeOptions(json));
  const [id, { bins, columns, signal }] = [Table.idIn(pool, table), options];
  const names = columns ?? table.columns.map(({ name }) => name);
  return pool.call('summarize', [id, [...names], bins ?? 20], { signal });
}

export async function toCsv(
  { pool, engine }: Runtime,
  table: Table,
  options: CsvOptions,
): Promise<Blob> {
  checkOptions('toCsv', options, ['append', 'rows', 'signal'], engine);
  const [id, { append = {}, rows, signal }] = [Table.idIn(pool, table), options];
  if (!isRecord(append)) throw badParameter('append must be an object of arrays by column name.');
  const slabs = Object.entries(append).map(([name, values]) => {
    if (isList(values) && values.length === table.rows) return columnSlab(name, values);
    throw badParameter(
      `append's "${name}" must be an array with a cell for each of the ${table.rows} rows.`,
    );
  });
  const order = indicesOf(table, rows) ?? new Uint32Array(table.rows).map((_, row) => row);
  return new Blob(await pool.call('toCsv', [id, order, Object.keys(append), slabs], { signal }), {
    type: 'text/csv',
  });
}
