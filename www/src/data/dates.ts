/** `ws.rows` gives dates as they were written, which does not say how they were read. */

import type { DateOrder, Table } from 'sherwood-ml';
import { engine } from '../engine';
import { readingOf } from '../workspace/readings';

export type Cells = Readonly<Record<string, number | string | null>>;

const ORDERS: readonly DateOrder[] = ['dmy', 'mdy', 'ymd'];
const ISO = /^\d{4}-\d\d-\d\d/;
/** Rows from all over the table, of which one will most likely show the order. */
const WITNESSES = 60;

/** The rows with their dates in ISO form, as the table holds them. One that is in doubt stays. */
export async function withIsoDates(table: Table, rows: readonly Cells[]): Promise<Cells[]> {
  const written = (some: readonly Cells[], name: string) =>
    some.flatMap(({ [name]: cell }) =>
      typeof cell === 'string' && /\d/.test(cell) && !ISO.test(cell) ? cell : [],
    );
  const columns = table.columns
    .filter(({ name, type }) => type === 'date' && written(rows, name).length > 0)
    .map(({ name }) => name);
  if (columns.length === 0) return [...rows];

  const ws = await engine;
  const step = Math.ceil(table.rows / WITNESSES);
  const all = [...rows, ...(await ws.rows(table, { count: WITNESSES, step }))];
  const { dateOrder } = readingOf(table);
  const dated = rows.map((row) => ({ ...row }));
  for (const { name, min = 0, max = 0 } of await ws.summarize(table, { columns, bins: 1 })) {
    const cells = [...new Set(written(all, name))];
    const tried = await Promise.all(
      (dateOrder ? [dateOrder] : ORDERS).map((order) => readMoments(cells, order).catch(() => [])),
    );
    const [moments, ...others] = tried.filter(
      (some) => some.length > 0 && some.every((moment) => moment >= min && moment <= max),
    );
    for (const row of dated) {
      const at = cells.indexOf(String(row[name]));
      const moment = moments?.[at];
      if (moment === undefined || others.some((other) => other[at] !== moment)) continue;
      row[name] = new Date(moment).toISOString().replace(/(T00:00:00)?\.000Z$|Z$/, '');
    }
  }
  return dated;
}

/** Each cell is a column by itself, whose summary is then its moment. */
async function readMoments(cells: readonly string[], dateOrder: DateOrder): Promise<number[]> {
  const ws = await engine;
  const row = Object.fromEntries(cells.map((cell, at) => [`c${at}`, cell]));
  const types = Object.fromEntries(Object.keys(row).map((name) => [name, 'date' as const]));
  const table = await ws.table([row], { types, dateOrder });
  const summaries = await ws.summarize(table, { bins: 1 }).finally(() => table.dispose());
  return summaries.map(({ min = Number.NaN }) => min);
}
