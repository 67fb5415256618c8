/** Looking at a table: its rows, its columns' shapes, and all of it as CSV. */

import { badParameter } from '../errors.js';
import type { ColumnSummary } from '../generated/results.js';
import { checkOptions, isRecord } from '../options.js';
import type { Runtime } from '../runtime/worker-pool.js';
import { columnSlab, isList } from './cells.js';
import { Table } from './table.js';
import type { CsvOptions, RowsOptions, SummarizeOptions } from './types.js';

const MAX_CELLS = 1 << 24;

function checkCounts(counts: Record<string, unknown>, least: number, most = 2 ** 31): void {
  for (const [name, count] of Object.entries(counts)) {
    if (typeof count === 'number' && Number.isInteger(count) && count >= least && count <= most)
      continue;
    throw badParameter(`${name} must be a whole number from ${least} to ${most}, not ${count}.`);
  }
}

export async function rowsOf(
  { pool, engine }: Runtime,
  table: Table,
  options: RowsOptions,
): Promise<Record<string, number | string | null>[]> {
  checkOptions('rows', options, ['start', 'count', 'step', 'dates', 'signal'], engine);
  const [id, { start = 0, count = 20, step = 1, signal }] = [Table.idIn(pool, table), options];
  const { dates = 'written' } = options;
  if (dates !== 'written' && dates !== 'iso')
    throw badParameter("dates must be 'written' or 'iso'.");
  checkCounts({ start, count }, 0);
  checkCounts({ step }, 1);
  const length = Math.max(0, Math.min(count, Math.ceil((table.rows - start) / step)));
  checkCounts({ 'count times the columns': length * table.columns.length }, 0, MAX_CELLS);
  const rows = await pool.call(
    'rows',
    [id, Uint32Array.from({ length }, (_, index) => start + index * step), dates === 'iso'],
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
  checkOptions('summarize', options, ['bins', 'columns', 'signal'], engine);
  const id = Table.idIn(pool, table);
  const { bins = 20, columns = table.columns.map(({ name }) => name), signal } = options;
  checkCounts({ bins }, 1, 1000);
  if (!Array.isArray(columns)) throw badParameter('columns must be an array of names.');
  return pool.call('summarize', [id, columns.map(String), bins], { signal });
}

export async function toCsv(
  { pool, engine }: Runtime,
  table: Table,
  options: CsvOptions,
): Promise<Blob> {
  checkOptions('toCsv', options, ['append', 'signal'], engine);
  const [id, { append = {}, signal }] = [Table.idIn(pool, table), options];
  if (!isRecord(append)) throw badParameter('append must be an object of arrays by column name.');
  const slabs = Object.entries(append).map(([name, values]) => {
    if (isList(values) && values.length === table.rows) return columnSlab(name, values);
    throw badParameter(
      `append's "${name}" must be an array with a cell for each of the ${table.rows} rows.`,
    );
  });
  return new Blob(await pool.call('toCsv', [id, Object.keys(append), slabs], { signal }), {
    type: 'text/csv',
  });
}
