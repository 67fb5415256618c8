/** A ranking model's scores mean something only within a query, so rows are ordered there. */

import type { Model, Table } from 'sherwood-ml';
import { cellOf } from '../../shared/rows';
import { engine } from '../../workspace/engine';

const BATCH_CELLS = 50_000;

export interface QueryOrder {
  /** Absent where the table has no column of queries, and so is taken as one query. */
  readonly column: string | undefined;
  /** Queries as they first appear, each with its highest score first. */
  readonly order: Uint32Array;
  /** Each row's place in its query, from 1. */
  readonly ranks: Uint32Array;
}

/** XGBoost's files do not name the column, which in its own tables is `qid`. */
export const queryColumnOf = ({ query }: Model): string => query ?? 'qid';

export async function orderQueries(
  model: Model,
  table: Table,
  signal: AbortSignal,
): Promise<QueryOrder> {
  const column = table.columns.find(({ name }) => name === queryColumnOf(model))?.name;
  const { queries, sizes } = await readQueries(table, column, signal);
  let total = 0;
  const starts = sizes.map((size) => {
    total += size;
    return total - size;
  });
  const placed = new Uint32Array(sizes.length);
  const [order, ranks] = [new Uint32Array(table.rows), new Uint32Array(table.rows)];
  for (const row of await (await engine).rank(model, table, { signal })) {
    const query = queries[row] ?? 0;
    const before = placed[query] ?? 0;
    order[(starts[query] ?? 0) + before] = row;
    placed[query] = before + 1;
    ranks[row] = before + 1;
  }
  return { column, order, ranks };
}

/** Each row's query as a number, and how many rows each has. */
async function readQueries(table: Table, column: string | undefined, signal: AbortSignal) {
  const queries = new Uint32Array(table.rows);
  if (column === undefined) return { queries, sizes: [table.rows] };
  const [numbers, sizes] = [new Map<unknown, number>(), [] as number[]];
  const count = Math.ceil(BATCH_CELLS / table.columns.length);
  for (let start = 0; start < table.rows; start += count) {
    const rows = await (await engine).rows(table, { start, count, signal });
    for (const [at, row] of rows.entries()) {
      const cell = cellOf(row, column);
      const query = numbers.get(cell) ?? numbers.size;
      numbers.set(cell, query);
      queries[start + at] = query;
      sizes[query] = (sizes[query] ?? 0) + 1;
    }
  }
  return { queries, sizes };
}
