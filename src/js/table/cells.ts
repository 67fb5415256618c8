/** Data in memory, in the shapes that cross to a worker cheaply. */

import { badParameter, SherwoodError } from '../errors.js';
import { checkOptions, isRecord } from '../options.js';
import { isA } from '../realms.js';
import type { ArrowTable, MatrixData, SparseData, TableData } from './types.js';

export type PlainCell = number | string | null;

/** Numbers row by row for `width` neighbouring columns, or one column of any cells. */
export type Slab = { width: number; numbers: Float32Array | Float64Array } | { cells: PlainCell[] };

/** Checked rows in CSR form. */
export interface SparseSlab {
  indptr: Uint32Array;
  indices: Uint32Array;
  data: Float32Array | Float64Array;
  cols: number;
  names: string[] | undefined;
}

export interface Slabs {
  names: string[];
  slabs: Slab[];
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

/** Whether its properties are its content, as those of a Map, a FormData or a promise are not. */
export function isKeyed(value: unknown): value is Record<string, unknown> {
  return isA(value, 'Object');
}

export function plainCell(cell: unknown, column: string, row?: number): PlainCell {
  if (typeof cell === 'number' || typeof cell === 'string') return cell;
  if (cell === null || cell === undefined) return null;
  if (typeof cell === 'boolean' || typeof cell === 'bigint') return String(cell);
  if (isA(cell, 'Date')) return Number.isNaN(cell.getTime()) ? null : cell.toISOString();
  const place = row === undefined ? '' : ` at row index ${row}`;
  const message =
    `Column "${column}" holds a value of type ${typeof cell}${place}. Cells are numbers, text, ` +
    'booleans or dates: flatten it, or leave it out.';
  throw new SherwoodError('bad-value', message, { column, row });
}

/** A row's own cell or a getter's, but never something that all objects inherit. */
export function cellOf(row: object, column: string): unknown {
  const isInherited = column in Object.prototype && !Object.hasOwn(row, column);
  return isInherited ? undefined : (row as Record<string, unknown>)[column];
}

/** An array that goes beside a table, such as its target. */
export function columnSlab(name: string, values: ArrayLike<unknown>): Slab {
  const slab = toSlab(name, values);
  if (values.length > 0) return slab;
  throw badParameter(`The ${name} array is empty. Give it one value for each row of the table.`);
}

function toSlab(name: string, values: ArrayLike<unknown>): Slab {
  if (isDetached(values)) {
    const message = `The array "${name}" is detached: its buffer was transferred. Pass a copy.`;
    throw new SherwoodError('bad-value', message, { column: name });
  }
  if (isA(values, 'Float32Array', 'Float64Array')) {
    return { width: 1, numbers: ownBuffer(values) };
  }
  const cells = Array.from(values, (cell, row) => plainCell(cell, name, row));
  if (cells.some((cell) => typeof cell === 'string')) return { cells };
  return { width: 1, numbers: Float64Array.from(cells, (cell) => Number(cell ?? Number.NaN)) };
}

function isDetached(values: ArrayLike<unknown>): boolean {
  try {
    // Node 20 lacks `ArrayBuffer.prototype.detached`, but no view can be made of such a buffer.
    if (ArrayBuffer.isView(values)) new Uint8Array(values.buffer, 0, 0);
    return false;
  } catch {
    return true;
  }
}

/** Posting a view copies the whole buffer behind it, and a shared one would not be copied at all. */
function ownBuffer(view: Float32Array | Float64Array): Float32Array | Float64Array {
  const isWhole = isA(view.buffer, 'ArrayBuffer') && view.byteLength === view.buffer.byteLength;
  return isWhole ? view : view.slice();
}

export function toSlabs(data: Exclude<TableData, SparseData | ArrowTable>): Slabs {
  if (Array.isArray(data)) return fromRows(data);
  if (isRecord(data) && 'columns' in data && isKeyed(data.columns)) {
    checkOptions('this form of ws.table', data, ['columns']);
    return fromColumns(data.columns);
  }
  if (isRecord(data) && 'data' in data && isList(data.data)) {
    checkOptions('this form of ws.table', data, ['data', 'rows', 'cols', 'names']);
    return fromMatrix(data as unknown as MatrixData);
  }
  throw badParameter(
    'ws.table takes an array of row objects, { columns: { name: values } }, ' +
      '{ data, rows, cols }, { indptr, indices, data, cols } or an Arrow table. For a file or ' +
      'text, use ws.readTable.',
  );
}

function fromRows(rows: readonly object[]): Slabs {
  const seen = new Set<string>();
  for (const [index, row] of rows.entries()) {
    if (!isKeyed(row)) {
      const message =
        `Row index ${index} is not an object of cells by column name. For a matrix, pass ` +
        '{ data, rows, cols }.';
      throw new SherwoodError('bad-value', message, { row: index });
    }
    for (const name of Object.keys(row)) seen.add(name);
  }
  const names = [...seen];
  const column = (name: string): unknown[] => rows.map((row) => cellOf(row, name));
  return { names, slabs: names.map((name) => toSlab(name, column(name))) };
}

function fromColumns(columns: Readonly<Record<string, unknown>>): Slabs {
  const slabs = Object.entries(columns).map(([name, values]) => {
    if (isList(values)) return toSlab(name, values);
    throw new SherwoodError('bad-value', `Column "${name}" must be an array.`, { column: name });
  });
  return { names: Object.keys(columns), slabs };
}

function fromMatrix({ data, rows, cols, names }: MatrixData): Slabs {
  const numbers = numbersOf(data);
  if (
    ![rows, cols].every((size) => Number.isInteger(size) && size >= 0) ||
    rows * cols !== data.length
  ) {
    throw badParameter(
      `data has ${data.length} values, which is not ${rows} rows of ${cols} cols.`,
    );
  }
  if (data.length === 0) return { names: [], slabs: [] };
  return {
    names: checkNames(names, cols) ?? Array.from({ length: cols }, (_, column) => `f${column}`),
    slabs: [{ width: cols, numbers }],
  };
}

function numbersOf(data: ArrayLike<unknown>): Float32Array | Float64Array {
  const slab = toSlab('data', data);
  if ('numbers' in slab) return slab.numbers;
  throw badParameter('data must hold only numbers. For text, use { columns }.');
}

function checkNames(names: readonly string[] | undefined, cols: number): string[] | undefined {
  const isNamed = Array.isArray(names) && names.every((name) => typeof name === 'string');
  if (names === undefined || (isNamed && names.length === cols)) return names && [...names];
  throw badParameter(`names must be an array of ${cols} strings, one for each column.`);
}

export function isSparse(data: TableData): data is SparseData {
  return isRecord(data) && 'indptr' in data;
}

export function toSparseSlab(given: SparseData): SparseSlab {
  checkOptions('this form of ws.table', given, [
    'indptr',
    'indices',
    'data',
    'rows',
    'cols',
    'names',
  ]);
  const { indptr, indices, data, rows, cols, names } = given;
  if (
    ![indptr, indices, data].every(isList) ||
    !Number.isInteger(cols) ||
    cols < 0 ||
    cols >= 2 ** 32
  ) {
    throw badParameter('Sparse rows are the arrays indptr, indices and data, and a count of cols.');
  }
  const starts = positions('indptr', indptr, data.length + 1);
  const isRising = starts.every((start, row) => start >= (starts[row - 1] ?? 0));
  const spansAll =
    starts[0] === 0 && starts.at(-1) === data.length && indices.length === data.length;
  if (!isRising || !spansAll || (rows !== undefined && rows !== starts.length - 1)) {
    throw badParameter(
      `indptr must rise from 0 to ${data.length}, the length of both data and indices, with one ` +
        'entry more than there are rows.',
    );
  }
  const columns = positions('indices', indices, cols);
  return {
    indptr: starts,
    indices: columns,
    data: numbersOf(data),
    cols,
    names: checkNames(names, cols),
  };
}

function positions(name: string, values: ArrayLike<number | bigint>, limit: number): Uint32Array {
  return new Uint32Array(values.length).map((_, index) => {
    const value = values[index];
    const position = typeof value === 'bigint' ? Number(value) : (value as number);
    if (Number.isInteger(position) && position >= 0 && position < limit) return position;
    throw badParameter(
      `${name}[${index}] must be a whole number from 0 to ${limit - 1}, not ${value}.`,
    );
  });
}
