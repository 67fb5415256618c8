/** What each of a Parquet file's columns means. */

import { Type, tableFromIPC } from '@uwdata/flechette';
import { type FileMetaData, parquetSchema, type SchemaElement, type SchemaTree } from 'hyparquet';
import { checkDepth, timeText, toCell } from './batch.js';
import type { Field } from './leaves.js';
import { pandasNotes } from './pandas.js';
import { decimalCell, floatCell } from './values.js';

export interface ParquetField extends Field {
  /** From the schema's root. */
  path: SchemaTree[];
  /** The index of its chunk in each row group. */
  chunk: number;
}

const MILLISECONDS_PER_UNIT = { MILLIS: 1, MICROS: 1e-3, NANOS: 1e-6 };
const NO_CELLS = /^(LIST|MAP|MAP_KEY_VALUE|VARIANT|BSON|INTERVAL|GEOMETRY|GEOGRAPHY)$/;

function meaningOf({ logical_type: logical, converted_type: converted }: SchemaElement): string {
  return logical?.type ?? converted ?? '';
}

export function isDecimal(element: SchemaElement): boolean {
  return meaningOf(element) === 'DECIMAL';
}

export function noteOf(
  { key_value_metadata: notes }: FileMetaData,
  name: string,
): string | undefined {
  return notes?.find(({ key }) => key === name)?.value;
}

function digitsOf(value: unknown): bigint {
  if (!(value instanceof Uint8Array)) return BigInt(value as number | bigint);
  const unsigned = value.reduce((digits, byte) => (digits << 8n) | BigInt(byte), 0n);
  return BigInt.asIntN(8 * value.length, unsigned);
}

function readerOf(element: SchemaElement): Field['read'] {
  const { type, logical_type: logical } = element;
  const meaning = meaningOf(element);
  if (type?.endsWith('BYTE_ARRAY') && !meaning) return undefined;
  if (isDecimal(element)) {
    const scale = logical?.type === 'DECIMAL' ? logical.scale : (element.scale ?? 0);
    return (value) => decimalCell(digitsOf(value), scale);
  }
  if (/^TIME(_|$)/.test(meaning)) {
    const unit = logical?.type === 'TIME' ? logical.unit : type === 'INT32' ? 'MILLIS' : 'MICROS';
    return (count) => timeText(Number(count) * MILLISECONDS_PER_UNIT[unit]);
  }
  return type === 'FLOAT' ? floatCell : toCell;
}

/** Parquet has no type for a category or a duration, so writers note them in their own ways. */
function notedTypes(metadata: FileMetaData): { categories: Set<unknown>; durations: Set<unknown> } {
  const [categories, durations] = [new Set(), new Set()];
  for (const column of pandasNotes(noteOf(metadata, 'pandas')).columns ?? []) {
    if (column.pandas_type === 'categorical') categories.add(column.field_name);
    if (column.numpy_type?.startsWith('timedelta')) durations.add(column.field_name);
  }
  const schema = Uint8Array.from(atob(noteOf(metadata, 'ARROW:schema') ?? ''), (it) =>
    it.charCodeAt(0),
  );
  for (const { name, type } of schema.length > 0 ? tableFromIPC(schema).schema.fields : []) {
    if (type.typeId === Type.Dictionary) categories.add(name);
    if (type.typeId === Type.Duration) durations.add(name);
  }
  return { categories, durations };
}

/** Each field of a struct is one of these, since it is stored by itself. */
export function parquetFields(metadata: FileMetaData): ParquetField[] {
  const { categories, durations } = notedTypes(metadata);
  let chunks = 0;
  const countLeaves = ({ children }: SchemaTree): number =>
    children.reduce((sum, child) => sum + countLeaves(child), 0) || 1;
  const describe = (node: SchemaTree, parents: SchemaTree[]): ParquetField[] => {
    const { element, children } = node;
    const [name, path, chunk] = [node.path.join('.'), [...parents, node], chunks];
    checkDepth(parents.length, name);
    const holdsCells = element.repetition_type !== 'REPEATED' && !NO_CELLS.test(meaningOf(element));
    if (holdsCells && children.length > 0) return children.flatMap((it) => describe(it, path));
    chunks += countLeaves(node);
    const read = durations.has(name) && element.type === 'INT64' ? Number : readerOf(element);
    if (!holdsCells || !read) return [{ name, path, chunk }];
    return [{ name, path, chunk, read, isCategory: categories.has(name) }];
  };
  const root = parquetSchema(metadata);
  return root.children.flatMap((child) => describe(child, [root]));
}
