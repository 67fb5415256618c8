/** What pandas notes beside a table that it saves as Parquet or Arrow. */

import type { PlainCell } from '../table/cells.js';
import { dateText } from './batch.js';

export interface Notes {
  columns?: { field_name?: string; pandas_type?: string; numpy_type?: string }[];
  index_columns?: (string | { name?: unknown; start: number; stop: number; step: number })[];
}

export interface RangeIndex {
  name: string;
  values: Iterable<number>;
}

export function pandasNotes(json: string | undefined): Notes {
  // Python writes NaN into JSON.
  const strict = json?.replace(
    /("[^"\\]*(?:\\.[^"\\]*)*")|NaN|-?Infinity/g,
    (_, text) => text ?? 0,
  );
  return JSON.parse(strict || '{}');
}

/** An index that counts is saved as its ends alone. They are stale if rows were later dropped. */
export function namedRange(
  { index_columns: [index] = [] }: Notes,
  rows: number,
): RangeIndex | undefined {
  if (typeof index !== 'object' || index.name === null || index.name === undefined)
    return undefined;
  const { name, start, stop, step } = index;
  if (Math.ceil((stop - start) / step) !== rows) return undefined;
  function* values(): Generator<number> {
    for (let row = 0; row < rows; row++) yield start + row * step;
  }
  return { name: String(name), values: values() };
}

/** By frequency, the moment at which a period starts. pandas counts them from 1970. */
const PERIOD_STARTS: [RegExp, (count: number) => number][] = [
  [/^[AY](-DEC)?$/, (count) => Date.UTC(1970, 12 * count)],
  [/^Q(-DEC)?$/, (count) => Date.UTC(1970, 3 * count)],
  [/^M$/, (count) => Date.UTC(1970, count)],
  [/^W(-SUN)?$/, (count) => Date.UTC(1970, 0, 7 * count - 9)],
  [/^D$/, (count) => count * 86_400_000],
  [/^[hH]$/, (count) => count * 3_600_000],
  [/^(min|T)$/, (count) => count * 60_000],
];

/** For each column of periods, which the file holds as bare integers, a reader of their dates. */
export function periodReaders({
  columns = [],
}: Notes): Map<unknown, (count: unknown) => PlainCell> {
  const readers = new Map<unknown, (count: unknown) => PlainCell>();
  for (const { field_name: name, numpy_type: type } of columns) {
    const frequency = type?.match(/^period\[(.+)]$/)?.[1] ?? '';
    const start = PERIOD_STARTS.find(([pattern]) => pattern.test(frequency))?.[1];
    if (start) readers.set(name, (count) => dateText(start(Number(count))));
  }
  return readers;
}
