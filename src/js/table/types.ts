/** The plain data of tables. */

import type { Cancellable } from '../generated/options.js';
import type { Cell } from '../generated/results.js';

/** Cells by column name. A column that a row lacks is missing. */
export type Row = Readonly<Record<string, Cell>>;

/** What `ws.table` copies: row objects, columns, a matrix, sparse rows or an Arrow table. */
export type TableData =
  | readonly object[]
  | { columns: Readonly<Record<string, ArrayLike<Cell>>> }
  | MatrixData
  | SparseData
  | ArrowTable;

/** A table of `apache-arrow` or `@uwdata/flechette`. */
export interface ArrowTable {
  readonly schema: {
    readonly fields: readonly { readonly name: string; readonly type: unknown }[];
  };
  readonly numRows: number;
  getChildAt(index: number): Iterable<unknown> | null;
}

/** Numbers in one flat array of `rows` times `cols`. NaN is missing. */
export interface MatrixData {
  /** Row by row. */
  data: ArrayLike<number>;
  /** How many rows `data` holds. */
  rows: number;
  /** How many values each row has. */
  cols: number;
  /** The default is `f0`, `f1` and so on. */
  names?: readonly string[] | undefined;
}

/** Rows in SciPy's CSR form. A value that is not stored is missing, and a stored 0 is 0. */
export interface SparseData {
  /** Where each row starts in `indices` and `data`, and then where the last one ends. */
  indptr: ArrayLike<number | bigint>;
  /** Each value's column, from 0. */
  indices: ArrayLike<number | bigint>;
  /** The stored values, row after row, one for each of `indices`. */
  data: ArrayLike<number>;
  /** It may be left out, since it is one less than the length of `indptr`. */
  rows?: number | undefined;
  /** How many columns there are, those with no stored value included. */
  cols: number;
  /** The default is `f0`, `f1` and so on. */
  names?: readonly string[] | undefined;
}

/** Which rows `ws.toCsv` writes, and what besides the table's own columns. */
export interface CsvOptions extends Cancellable {
  /** More columns, such as predictions, with a cell for each row. */
  append?: Readonly<Record<string, ArrayLike<Cell>>> | undefined;
  /** The indices of the rows to write, in order. The default is all. */
  rows?: ArrayLike<number> | undefined;
}
