/** The columns of a file that has a schema. Each field of a struct is a column of its own. */

import type { Warning } from '../generated/results.js';
import type { PlainCell } from '../table/cells.js';
import {
  type Batch,
  CELLS_PER_BATCH,
  checkDepth,
  checkSize,
  leftOut,
  MIN_IDENTIFIER,
  type Part,
  pack,
  toCell,
} from './batch.js';
import { type Notes, namedRange, periodReaders } from './pandas.js';

type Read = (value: unknown) => PlainCell;

/** A field as its format describes it. One with neither `fields` nor `read` is left out. */
export interface Field {
  name: string;
  fields?: Field[];
  /** Takes a value that is not null. */
  read?: Read;
  isCategory?: boolean;
}

interface Leaf {
  name: string;
  isCategory: boolean;
  read: Read;
}

/** The next values of the top-level field with this index. */
export type Run = [field: number, values: Iterable<unknown>];

/** Where pandas saves an index that has no name. As a feature, it would only leak the rows' order. */
const PANDAS_INDEX = /^__index_level_\d+__$/;

function leavesOf(field: Field, name: string, depth: number, omitted: string[]): Leaf[] {
  checkDepth(depth, name);
  const { fields, read, isCategory = false } = field;
  if (read) return [{ name, isCategory, read }];
  if (!fields) omitted.push(name);
  return (fields ?? []).flatMap((inner) =>
    leavesOf(inner, `${name}.${inner.name}`, depth + 1, omitted).map((leaf) => ({
      ...leaf,
      read(struct: unknown) {
        const value = (struct as Record<string, unknown>)[inner.name];
        return value === null || value === undefined ? null : leaf.read(value);
      },
    })),
  );
}

type Slice = unknown[] | Float64Array;

/** An array of plain numbers stays one, so that no cell of it is looked at. */
function* slices(values: Iterable<unknown>, length: number, isPlain: boolean): Generator<Slice> {
  const array = Array.isArray(values) ? values : isPlain && asDoubles(values);
  if (array) {
    for (let start = 0; start < array.length; start += length)
      yield array.slice(start, start + length);
    return;
  }
  let slice = [];
  for (const value of values) {
    if (slice.push(value) < length) continue;
    yield slice;
    slice = [];
  }
  yield slice;
}

/** Gives nothing for other cells, or for integers that may be identifiers. */
function asDoubles(values: Iterable<unknown>): Float64Array | undefined {
  if (values instanceof Float64Array) return values;
  if (values instanceof Int32Array) return new Float64Array(values);
  if (!(values instanceof BigInt64Array)) return undefined;
  const halves = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  const numbers = new Float64Array(values.length);
  for (let row = 0; row < numbers.length; row++) {
    const number = (halves[2 * row + 1] as number) * 2 ** 32 + ((halves[2 * row] as number) >>> 0);
    if (Math.abs(number) >= MIN_IDENTIFIER) return undefined;
    numbers[row] = number;
  }
  return numbers;
}

/** `runs` gives the values of the top-level fields whose indices it is given, in any order. */
export function* toBatches(
  stored: Field[],
  rows: number,
  runs: (wanted: number[]) => Iterable<Run>,
  notes: Notes,
  warnings: Warning[],
): Generator<Batch> {
  const index = namedRange(notes, rows);
  const periods = periodReaders(notes);
  const typed = stored.map((field) =>
    periods.has(field.name) ? { ...field, read: periods.get(field.name) as Read } : field,
  );
  const fields: Field[] = index ? [...typed, { name: index.name, read: Number }] : typed;
  function* allRuns(wanted: number[]): Generator<Run> {
    yield* runs(wanted.filter((field) => field < stored.length));
    if (index) yield [stored.length, index.values];
  }
  const omitted: string[] = [];
  let columns = 0;
  const groups = fields.map((field) => {
    const leaves = PANDAS_INDEX.test(field.name) ? [] : leavesOf(field, field.name, 1, omitted);
    return leaves.map((leaf) => ({ ...leaf, column: columns++ }));
  });
  warnings.push(...leftOut(omitted));
  checkSize(rows, columns);
  const added = groups.flat().map(({ name, isCategory }) => ({ name, isCategory }));
  yield { added, rowsBefore: 0, parts: [] };

  let [parts, cells]: [Part[], number] = [[], 0];
  const counts: number[] = [];
  const uneven = (field: number): Error =>
    new Error(`"${fields[field]?.name}" does not have the table's ${rows} rows`);
  const wanted = groups.flatMap((leaves, field) => (leaves.length > 0 ? [field] : []));
  for (const [field, values] of allRuns(wanted)) {
    for (const slice of slices(values, CELLS_PER_BATCH / 2, fields[field]?.read === toCell)) {
      counts[field] = (counts[field] ?? 0) + slice.length;
      if (counts[field] > rows) throw uneven(field);
      for (const { column, read } of groups[field] ?? []) {
        const cell = (it: unknown): PlainCell =>
          it === null || it === undefined ? null : read(it);
        parts.push([column, Array.isArray(slice) ? pack(slice.map(cell)) : slice]);
        cells += slice.length;
        // Where a row group ends, the rows so far are whole, and can be scored.
        const endsGroup = column === columns - 1 && counts[field] === counts[wanted[0] as number];
        if (cells < CELLS_PER_BATCH / 2 && !endsGroup) continue;
        yield { added: [], rowsBefore: 0, parts };
        [parts, cells] = [[], 0];
      }
    }
  }
  const short = wanted.find((field) => (counts[field] ?? 0) < rows);
  if (short !== undefined) throw uneven(short);
  yield { added: [], rowsBefore: 0, parts };
}
