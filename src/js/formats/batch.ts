/** Cells on their way from a file's own reader to the engine, a bounded number at a time. */

import { SherwoodError } from '../errors.js';
import type { ReadOptions } from '../generated/options.js';
import type { Warning } from '../generated/results.js';
import type { PlainCell } from '../table/cells.js';

export const CELLS_PER_BATCH = 1 << 16;
export const MAX_DEPTH = 32;
/** At four bytes each, half of what wasm can address. */
const MAX_CELLS = 500_000_000;
/** In a CSV, a whole number from here up is an identifier. */
export const MIN_IDENTIFIER = 1e15;

export interface NewColumn {
  name: string;
  isCategory: boolean;
}

/** Some cells of a column. Each distinct one of those with text crosses to the engine once. */
export type Cells = Float64Array | { levels: PlainCell[]; codes: Uint32Array };

export type Part = [column: number, cells: Cells];

export interface Batch {
  /** Columns that follow those of earlier batches, and are missing in the first `rowsBefore` rows. */
  added: NewColumn[];
  rowsBefore: number;
  parts: Part[];
}

/** A grid whose header has yet to be found goes as CSV, since that reader knows how. */
export type Piece = Batch | { csv: Uint8Array<ArrayBuffer> };

export type ConvertOptions = Pick<
  ReadOptions,
  'format' | 'encoding' | 'decimal' | 'sheet' | 'key' | 'orient'
>;

export type Converter = (
  chunks: AsyncIterable<Uint8Array>,
  options: ConvertOptions,
  warnings: Warning[],
) => AsyncIterable<Piece>;

export function tooLarge(message: string): SherwoodError {
  return new SherwoodError('too-large', message);
}

export function checkSize(rows: number, columns: number): void {
  if (rows * columns <= MAX_CELLS) return;
  throw tooLarge(
    `The table has ${rows} rows of ${columns} columns, and the limit is ${MAX_CELLS} cells. Use ` +
      'fewer rows or columns.',
  );
}

export function checkDepth(depth: number, name: string): void {
  if (depth <= MAX_DEPTH) return;
  throw tooLarge(`"${name.slice(0, 60)}" is nested over ${MAX_DEPTH} levels deep. Flatten it.`);
}

/** For a message, which should stay short. */
export function listed(names: readonly string[]): string {
  const shown = names.slice(0, 12).map((name) => JSON.stringify(name));
  return shown.join(', ') + (names.length > shown.length ? ', …' : '');
}

export function leftOut(names: readonly string[]): Warning[] {
  const [column] = names;
  if (column === undefined) return [];
  const message = `Left out ${listed(names)}: a cell cannot hold a list, a map, a shape or bytes.`;
  return [{ code: 'nested-values', message, column, count: names.length }];
}

/** As pandas writes a moment in a CSV. */
export function dateText(milliseconds: number): string | null {
  const date = new Date(Math.floor(milliseconds));
  if (Number.isNaN(date.getTime())) return null;
  return date
    .toISOString()
    .replace(/(T00:00:00)?\.000Z|Z/, '')
    .replace('T', ' ');
}

export function timeText(milliseconds: number): string {
  return dateText(milliseconds)?.slice('1970-01-01 '.length) || '00:00:00';
}

export function toCell(value: unknown): PlainCell {
  if (typeof value === 'number' || typeof value === 'string') return value;
  if (value === null || value === undefined) return null;
  if (value instanceof Date) return dateText(value.getTime());
  const isAmount = typeof value === 'bigint' && value < MIN_IDENTIFIER && value > -MIN_IDENTIFIER;
  return isAmount ? Number(value) : String(value);
}

export function pack(cells: PlainCell[]): Cells {
  const numbers = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    if (typeof cell === 'string') return encode(cells);
    numbers[row] = cell ?? Number.NaN;
  }
  return numbers;
}

function encode(cells: PlainCell[]): Cells {
  const [known, codes] = [new Map<PlainCell, number>(), new Uint32Array(cells.length)];
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row] ?? null;
    const code = known.get(cell) ?? known.size;
    if (code === known.size) known.set(cell, code);
    codes[row] = code;
  }
  return { levels: [...known.keys()], codes };
}

/** For a batch to be handed over, and not copied. */
export function buffersOf({ parts }: Batch): ArrayBuffer[] {
  return parts.map(([, cells]) => ('codes' in cells ? cells.codes : cells).buffer as ArrayBuffer);
}
