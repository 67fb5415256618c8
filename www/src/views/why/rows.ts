/** Fetches a table's rows, to explain one by one or to plot. */

import type { ColumnType, Model, Table } from 'sherwood-ml';
import type { Cells } from '../../shared/rows';
import { engine } from '../../workspace/engine';

export interface ExplainedRows {
  readonly rows: readonly Cells[];
  /** Each row's SHAP value for a column, by its place in `model.columns`. */
  effects(column: number, output: number): number[];
}

const MAX_ROWS = 400;
const MIN_ROWS = 50;
/** Rows times trees, and rows times values, that still take only moments. */
const BUDGET = 200_000;

const explained = new WeakMap<Model, { table: Table; sample: ExplainedRows }>();

export async function fetchRows(model: Model, table: Table, start: number, count = 1, step = 1) {
  // The model might read a date in another order than this table did.
  const rows = await (await engine).rows(table, { start, count, step, dates: 'iso' });
  const names = new Set([...model.columns, ...model.inputs].map(({ name }) => name));
  return rows.map(
    (row): Cells => Object.fromEntries(Object.entries(row).filter(([name]) => names.has(name))),
  );
}

/** Evenly spaced rows with their SHAP values. */
export async function explainRows(model: Model, table: Table, signal: AbortSignal) {
  const known = explained.get(model);
  if (known?.table === table) return known.sample;

  const { columns, outputs, treeCount } = model;
  const affordable = Math.floor(BUDGET / Math.max(treeCount, table.columns.length * outputs));
  const count = Math.min(table.rows, MAX_ROWS, Math.max(MIN_ROWS, affordable));
  const rows = await fetchRows(model, table, 0, count, Math.ceil(table.rows / count));

  // A few rows may not show their columns' types, or which part of a date is the day.
  const types: Record<string, ColumnType> = Object.fromEntries(
    table.columns
      .filter(({ name }) => Object.hasOwn(rows[0] ?? {}, name))
      .map(({ name, type }) => [name, type]),
  );
  const dateOrder = model.inputs.find((column) => column.dateOrder)?.dateOrder;
  const ws = await engine;
  const few = await ws.table(rows, { types, dateOrder, missing: [], signal });
  const { values } = await ws.explain(model, few, { signal }).finally(() => few.dispose());

  const sample: ExplainedRows = {
    rows,
    effects: (column, output) =>
      rows.map((_, row) => values[(row * outputs + output) * (columns.length + 1) + column] ?? 0),
  };
  explained.set(model, { table, sample });
  return sample;
}
