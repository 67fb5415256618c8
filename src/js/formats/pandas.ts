/** What pandas notes beside a table that it saves as Parquet or Arrow. */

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
