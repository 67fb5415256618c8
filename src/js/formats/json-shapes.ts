/** Finds the rows in a JSON document. */

import { advise, badParameter, SherwoodError } from '../errors.js';
import { isRecord } from '../options.js';
import { type ConvertOptions, checkDepth, checkSize, listed } from './batch.js';
import { MARK, nameOf } from './json-text.js';

type JsonObject = Record<string, unknown>;

const isFlat = (value: unknown): boolean => typeof value !== 'object' || value === null;
const isRowList = (value: unknown): boolean => Array.isArray(value) && !isFlat(value[0] ?? null);
const areNumbers = (keys: string[]): boolean => keys.every((key) => /^\d+$/.test(nameOf(key)));

/** The document, or the part of it that `key` names, as rows: objects, or arrays with no names. */
export function rowsOf(document: unknown, options: ConvertOptions): Iterable<unknown> {
  const { key } = options;
  if (key === undefined) return findRows(document, options, '', 1);
  let part = document;
  const isWhole = isRecord(part) && Object.keys(part).some((it) => nameOf(it) === key);
  for (const step of isWhole ? [key] : key.split('.')) {
    const entries = isRecord(part) ? Object.entries(part) : [];
    part = entries.find(([name]) => nameOf(name) === step)?.[1];
    if (part !== undefined) continue;
    const names = listed(entries.map(([name]) => nameOf(name))) || 'none';
    throw badParameter(`The JSON has no key "${step}". Its keys there are ${names}.`);
  }
  return findRows(part, options, `${key}.`, 1);
}

function findRows(
  value: unknown,
  options: ConvertOptions,
  path: string,
  depth: number,
): Iterable<unknown> {
  checkDepth(depth, path);
  if (Array.isArray(value)) return value;
  if (!isRecord(value)) throw noTable();
  const [keys, values] = [Object.keys(value), Object.values(value)];
  const { columns, data } = value;
  if (Array.isArray(columns) && Array.isArray(data) && columns.every(isFlat)) {
    if (data.every(Array.isArray)) return fromSplit(columns, data);
  }
  if (values.every(isFlat)) return keys.length > 0 ? [value] : [];
  if (values.every(Array.isArray) && !values.every(isRowList) && values.some(hasOnlyCells)) {
    const isEven = values.every((column) => column.length === values[0]?.length);
    if (isEven || !values.some(isRowList)) return fromColumns(value as Record<string, unknown[]>);
  }
  const lists = keys.filter((key) => isRowList(value[key]));
  if (lists.length > 1) {
    const finding = `The JSON has several lists of rows: ${listed(lists.map((key) => path + nameOf(key)))}.`;
    const { message, advice } = advise(finding, ['key'], 'Set `key` to one of them.');
    throw new SherwoodError('ambiguous-input', message, { advice });
  }
  const inside = (key: string): Iterable<unknown> =>
    findRows(value[key], options, `${path}${nameOf(key)}.`, depth + 1);
  if (lists[0] !== undefined) return inside(lists[0]);
  const nested = keys.filter((key) => !isFlat(value[key]));
  const [only] = nested;
  const holdsTable = (it: unknown): boolean => !Object.values(it as object).every(isFlat);
  if (only !== undefined && nested.length === 1 && holdsTable(value[only])) return inside(only);
  if (values.every(isRecord)) return fromNested(value as Record<string, JsonObject>, options);
  throw noTable();
}

function hasOnlyCells(column: unknown[]): boolean {
  return column.every(isFlat);
}

function noTable(): SherwoodError {
  const { message, advice } = advise(
    'The JSON holds no table that can be found. A table is an array of row objects, or an object of columns.',
    ['key', 'format'],
    "Set `key` to the part that has one, or `format` to 'jsonl' if it is one row.",
  );
  return new SherwoodError('malformed-file', message, { advice });
}

/** Any name can be a key of it, `__proto__` included. */
function rowOf(keys: string[], cell: (key: string, index: number) => unknown): JsonObject {
  const row = Object.create(null);
  for (const [index, key] of keys.entries()) row[key] = cell(key, index) ?? null;
  return row;
}

/** pandas' `orient='split'`. */
function* fromSplit(names: unknown[], rows: unknown[][]): Generator<JsonObject> {
  // The mark keeps names that are numbers in their place.
  const keys = names.map((name) => MARK + name);
  if (new Set(keys).size < keys.length) {
    throw new SherwoodError('malformed-file', 'The JSON repeats a name in "columns". Rename one.');
  }
  for (const [row, cells] of rows.entries()) {
    if (cells.length !== keys.length) {
      const message = `Row index ${row} has ${cells.length} cells in place of ${keys.length}.`;
      throw new SherwoodError('ragged-row', message, { row });
    }
    yield rowOf(keys, (_, index) => cells[index]);
  }
}

function* fromColumns(columns: Record<string, unknown[]>): Generator<JsonObject> {
  const keys = Object.keys(columns);
  const rows = Object.values(columns)[0]?.length ?? 0;
  const odd = keys.find((key) => columns[key]?.length !== rows);
  if (odd !== undefined) {
    const column = nameOf(odd);
    const message =
      `Column "${column}" has ${columns[odd]?.length} values, but the first has ${rows}. Give ` +
      'each the same number.';
    throw new SherwoodError('ragged-row', message, { column });
  }
  for (let row = 0; row < rows; row++) yield rowOf(keys, (key) => columns[key]?.[row]);
}

/** pandas' `orient='columns'` and `orient='index'`, which differ only in which keys are rows'. */
function* fromNested(
  object: Record<string, JsonObject>,
  { orient }: ConvertOptions,
): Generator<JsonObject> {
  const outer = Object.keys(object);
  const inner = new Set<string>();
  for (const part of Object.values(object)) for (const key in part) inner.add(key);
  const [outerCounts, innerCounts] = [areNumbers(outer), areNumbers([...inner])];
  if (orient === undefined && outerCounts === innerCounts) {
    const finding = `The JSON's keys ${listed(outer.slice(0, 3).map(nameOf))} may name columns or rows.`;
    const { message, advice } = advise(
      finding,
      ['orient'],
      "Set `orient` to 'columns' or to 'index'.",
    );
    throw new SherwoodError('ambiguous-input', message, { advice });
  }
  if (orient ? orient === 'index' : outerCounts) return yield* Object.values(object);
  checkSize(inner.size, outer.length);
  for (const label of inner) yield rowOf(outer, (key) => object[key]?.[label]);
}
