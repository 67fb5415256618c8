import { type ColumnSource, parquetWriteBuffer } from 'hyparquet-writer';
import { numberReader, type Sheet, type SheetCell } from './sheet';

/** Rows, and last of all what they are. */
export type ParquetRequest =
  { rows: SheetCell[][] } | (Pick<Sheet, 'names' | 'types'> & { decimal: string });

const GAP = /^(|n\/?a|#n\/a|nan|null|none|\\N|[?.-])$/i;
const ISO = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,3})?)?Z?)?$/;

const columns: SheetCell[][] = [];

self.onmessage = ({ data }: MessageEvent<ParquetRequest>) => {
  if ('rows' in data) {
    for (const cells of data.rows) {
      for (const [at, cell] of cells.entries()) {
        columns[at] ??= [];
        columns[at].push(cell);
      }
    }
    return;
  }
  const numberOf = numberReader(data.decimal);
  const columnData = data.names.map((name, at) => ({
    name,
    ...typed(columns[at] ?? [], data.types[at], numberOf),
  }));
  self.postMessage(new Blob([parquetWriteBuffer({ columnData, rowGroupSize: 100_000 })]));
};

function dateOf(cell: string): Date | undefined {
  if (!ISO.test(cell)) return undefined;
  const date = new Date(cell.length > 10 ? `${cell.replace(' ', 'T').replace('Z', '')}Z` : cell);
  return Number.isNaN(date.getTime()) ? undefined : date;
}

/** A column stays text unless every cell is plainly a number, or plainly a date. */
function typed(
  cells: SheetCell[],
  type: string | undefined,
  numberOf: (cell: string) => number | undefined,
): Omit<ColumnSource, 'name'> {
  const read = <Value>(parse: (cell: string) => Value | undefined) => {
    const values = cells.map((cell) =>
      typeof cell !== 'string' ? cell : GAP.test(cell) ? null : parse(cell),
    );
    return values.includes(undefined) ? undefined : values;
  };
  // A model's column may be empty, as the median time is where events are rare.
  const isBlank = !type && cells.every((cell) => cell === null);
  const holdsNumbers =
    type === 'number' || isBlank || cells.some((cell) => typeof cell === 'number');
  const numbers = holdsNumbers && read(numberOf);
  if (numbers && type && numbers.every((it) => it === null || Number.isSafeInteger(it))) {
    return { type: 'INT64', data: numbers.map((it) => (it == null ? null : BigInt(it))) };
  }
  if (numbers) return { type: 'DOUBLE', data: numbers };
  const dates = type === 'date' && read(dateOf);
  return dates
    ? { type: 'TIMESTAMP', data: dates }
    : { type: 'STRING', data: cells.map((it) => it?.toString() || null) };
}
