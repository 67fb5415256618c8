/** Rows that were fetched from a table, or typed in. */

import { formatCount } from './format';

/** Beyond this many columns, whole rows are too big to bring to the page. */
export const MAX_FETCHED_COLUMNS = 5000;

export type Cells = Readonly<Record<string, number | string | null>>;

export interface PickedRow {
  /** Its place in the table, from 0. Absent for a row that was only typed. */
  readonly index: number | undefined;
  readonly cells: Cells;
  readonly edited: boolean;
  /** The class or output that was being explained. */
  readonly output?: number;
}

export function nameRow({ index, edited }: PickedRow): string {
  if (index === undefined) return 'Your row';
  return `Row ${formatCount(index + 1)}${edited ? ', as edited' : ''}`;
}

/** A column may be called `constructor`, which every object seems to have. */
export function cellOf(cells: Cells, name: string): number | string | null {
  return Object.hasOwn(cells, name) ? (cells[name] ?? null) : null;
}
