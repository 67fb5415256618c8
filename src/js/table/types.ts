/** The plain data of tables. */

import type { Cancellable } from '../types.js';

/** `'text'` is labels that rarely repeat, or too many for a category. Trees do not use it. */
export type ColumnType = 'number' | 'category' | 'date' | 'text';

/** How to read a date such as 01/02/03: day, month or year first. */
export type DateOrder = 'dmy' | 'mdy' | 'ymd';

/** A column's name, type and counts. `ws.summarize` describes its values. */
export interface ColumnInfo {
  readonly name: string;
  readonly type: ColumnType;
  /** How many cells are missing. */
  readonly missing: number;
  /** How many different labels a category or text column has. */
  readonly levels?: number;
}

/** How cells are read. A model does not remember these, so read new data with the same ones. */
export interface TableOptions extends Cancellable {
  /** A label for the table. The default is the file's name. */
  name?: string | undefined;
  /** Types by column name, in place of the detected ones. */
  types?: Record<string, ColumnType> | undefined;
  /** The cells that mean missing besides an empty one, in place of `NA`, `null` and their kin. */
  missing?: readonly (string | number)[] | undefined;
  /** The decimal mark, where the data leaves it in doubt. */
  decimal?: '.' | ',' | undefined;
  /** Which part of a date comes first, where the data leaves it in doubt. */
  dateOrder?: DateOrder | undefined;
}

/** How `ws.readTable` reads a file. A format ignores the options that do not concern it. */
export interface ReadOptions extends TableOptions {
  /** The default is detected from the first bytes. */
  format?: 'csv' | 'tsv' | 'libsvm' | 'json' | 'jsonl' | 'parquet' | 'arrow' | 'xlsx' | undefined;
  /** One ASCII character. The default is detected among comma, tab, semicolon and bar. */
  delimiter?: string | undefined;
  /** A WHATWG label such as `'windows-1252'`. The default is UTF-8; a byte-order mark wins. */
  encoding?: string | undefined;
  /** Whether the first row names the columns. The default is detected. */
  header?: boolean | undefined;
  /** How many lines come before the table. By default titles are detected, and 0 stops that. */
  skipLines?: number | undefined;
  /** A workbook's sheet, by name or by index from 0. The default is the first with a table. */
  sheet?: string | number | undefined;
  /** Where the table is in a JSON document, such as `'result.items'`. The default is detected. */
  key?: string | undefined;
  /** Whether a JSON object of objects has columns or rows outermost. The default is detected. */
  orient?: 'columns' | 'index' | undefined;
  /** Called as the source's bytes are read. If it throws, the call rejects with that. */
  onProgress?: ((progress: ReadProgress) => void) | undefined;
}

/** How far the reading of a source has got, in bytes and not rows. */
export interface ReadProgress {
  /** Bytes taken from the source so far, before any unpacking. */
  readonly bytes: number;
  /** The source's size, where it is known. */
  readonly totalBytes?: number;
}

/** `null`, `undefined` and `NaN` are missing. */
export type Cell = number | bigint | string | boolean | Date | null | undefined;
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

/** Which rows `ws.rows` gives. By default, the first 20. */
export interface RowsOptions extends Cancellable {
  /** The first row's index. The default is 0. */
  start?: number | undefined;
  /** The most rows to give. The default is 20. */
  count?: number | undefined;
  /** How far apart they are. The default is 1. */
  step?: number | undefined;
  /** `'iso'` gives dates as they were understood, such as `2024-03-05`. The default is `'written'`. */
  dates?: 'written' | 'iso' | undefined;
}

/** Which columns `ws.summarize` describes, and how finely. */
export interface SummarizeOptions extends Cancellable {
  /** The most bins or categories. The default is 20. */
  bins?: number | undefined;
  /** The default is all of them. */
  columns?: readonly string[] | undefined;
}

/** A column's range and histogram, or commonest labels. Dates are in milliseconds since 1970. */
export interface ColumnSummary {
  readonly name: string;
  readonly min?: number;
  readonly median?: number;
  readonly max?: number;
  /** Of numbers and dates: the edges of bins of equal width. */
  readonly edges?: readonly number[];
  /** Of labels: the commonest. */
  readonly categories?: readonly string[];
  /** Those of bins come from a sketch, and may each be off by 0.1% of the cells. */
  readonly counts: readonly number[];
  /** Cells with a label that is not listed. */
  readonly others: number;
  /** How many cells are missing. */
  readonly missing: number;
}

/** What `ws.toCsv` writes besides the table's own columns. */
export interface CsvOptions extends Cancellable {
  /** More columns, such as predictions, with a cell for each row. */
  append?: Readonly<Record<string, ArrayLike<Cell>>> | undefined;
}
