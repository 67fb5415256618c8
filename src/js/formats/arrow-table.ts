/** An Arrow table in memory, from apache-arrow or Flechette. Neither library is needed here. */

import type { Warning } from '../generated/results.js';
import { isRecord } from '../options.js';
import type { PlainCell } from '../table/cells.js';
import type { ArrowTable } from '../table/types.js';
import { type Batch, checkDepth, dateText, timeText, toCell } from './batch.js';
import { type Field, type Run, toBatches } from './leaves.js';
import { pandasNotes } from './pandas.js';
import { decimalCell, floatCell, momentText } from './values.js';

interface ArrowField {
  name: string;
  type: ArrowType;
}

interface ArrowType {
  typeId: number;
  unit?: number;
  scale?: number;
  precision?: number;
  children?: ArrowField[];
  dictionary?: ArrowType;
}

/** A column's chunks, as Flechette has them. */
interface Chunked {
  data?: {
    length: number;
    nullCount?: number;
    values?: unknown;
    offsets?: Int32Array | BigInt64Array;
    isValid?: (row: number) => boolean;
    at?: (row: number) => unknown;
  }[];
}

/** The ids of Arrow's specification, and the one that both libraries give a dictionary. */
const TYPE = { dictionary: -1, int: 2, decimal: 7, date: 8, time: 9, timestamp: 10, struct: 13 };
const [FLOAT, DURATION, RUN_END_ENCODED] = [3, 18, 22];
const [SINGLE_PRECISION, DOUBLE_PRECISION] = [1, 2];
const STRING_TYPES = [5, 20];
const TEXTS_AT_ONCE = 1 << 14;
const MAX_DECODED_BYTES = 1 << 24;
/** Null, int, float, string, bool, large string and string view. */
const PLAIN_TYPES = [1, 2, 3, 5, 6, 20, 24];

export function isArrowTable(data: unknown): data is ArrowTable {
  return isRecord(data) && typeof data.getChildAt === 'function' && isRecord(data.schema);
}

function readerOf({ typeId, unit = 0, scale = 0, precision }: ArrowType): Field['read'] {
  const perSecond = 1000n ** BigInt(unit);
  // A library's options decide whether these come as numbers, dates or raw integers.
  const moment = (value: unknown): PlainCell =>
    typeof value === 'bigint' ? momentText(value, perSecond) : dateText(Number(value));
  const decimal = (value: unknown): PlainCell =>
    typeof value === 'number' ? value : decimalCell(BigInt(String(value)), scale);
  if (typeId === TYPE.date || typeId === TYPE.timestamp) return moment;
  if (typeId === TYPE.time) return (value) => timeText((Number(value) * 1000) / Number(perSecond));
  if (typeId === TYPE.decimal) return decimal;
  if (typeId === DURATION) return Number;
  if (typeId === FLOAT && precision === SINGLE_PRECISION) return floatCell;
  return PLAIN_TYPES.includes(typeId) ? toCell : undefined;
}

function describe({ name, type }: ArrowField, depth: number): Field {
  checkDepth(depth, name);
  const inner = (field: ArrowField): Field => describe(field, depth + 1);
  if (type.typeId === TYPE.struct) return { name, fields: (type.children ?? []).map(inner) };
  if (type.typeId === TYPE.dictionary && type.dictionary) {
    return { ...inner({ name, type: type.dictionary }), isCategory: true };
  }
  const values = type.typeId === RUN_END_ENCODED && type.children?.[1];
  if (values) return inner({ name, type: values.type });
  const read = readerOf(type);
  return read ? { name, read } : { name };
}

/** Flechette's own way is far slower, and by default throws at an integer that a double cannot hold. */
function storedNumbers({ data = [] }: Chunked): Iterable<unknown>[] {
  return data.map((chunk) => {
    const values = (chunk.values as Float64Array).subarray(0, chunk.length);
    return chunk.nullCount
      ? Array.from(values, (it, row) => (chunk.isValid?.(row) ? it : null))
      : values;
  });
}

/** Decoding many cells at once is far faster. Only in ASCII are the bytes' offsets those of the text. */
function* storedTexts({ data = [] }: Chunked): Generator<unknown[]> {
  for (const chunk of data) {
    for (let first = 0; first < chunk.length; first += TEXTS_AT_ONCE) {
      const count = Math.min(TEXTS_AT_ONCE, chunk.length - first);
      const offset = (row: number): number => Number(chunk.offsets?.[first + row]);
      const bytes = (chunk.values as Uint8Array).subarray(offset(0), offset(count));
      const isAscii = bytes.length < MAX_DECODED_BYTES && bytes.every((byte) => byte < 128);
      const [text, start] = [isAscii && new TextDecoder().decode(bytes), offset(0)];
      const cells: unknown[] = [];
      for (let row = 0; row < count; row++) {
        const isPlain = text && (!chunk.nullCount || chunk.isValid?.(first + row));
        cells.push(
          isPlain
            ? text.slice(offset(row) - start, offset(row + 1) - start)
            : chunk.at?.(first + row),
        );
      }
      yield cells;
    }
  }
}

export function arrowBatches(table: ArrowTable, warnings: Warning[]): Generator<Batch> {
  const fields = table.schema.fields as readonly ArrowField[];
  function* runs(wanted: number[]): Generator<Run> {
    for (const field of wanted) {
      const column = (table.getChildAt(field) ?? []) as Iterable<unknown> & Chunked;
      const { typeId, precision } = (fields[field] as ArrowField).type;
      const isNumber = typeId === TYPE.int || (typeId === FLOAT && precision === DOUBLE_PRECISION);
      const stored = isNumber ? storedNumbers : STRING_TYPES.includes(typeId) && storedTexts;
      for (const chunk of stored && column.data?.[0]?.isValid ? stored(column) : [column])
        yield [field, chunk];
    }
  }
  const described = fields.map((field) => describe(field, 1));
  const { metadata } = table.schema as { metadata?: Map<string, string> | null };
  const notes = pandasNotes(metadata?.get('pandas'));
  return toBatches(described, table.numRows, runs, notes, warnings);
}
