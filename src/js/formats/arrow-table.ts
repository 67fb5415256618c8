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
    isValid?: (row: number) => boolean;
  }[];
}

/** The ids of Arrow's specification, and the one that both libraries give a dictionary. */
const TYPE = { dictionary: -1, int: 2, decimal: 7, date: 8, time: 9, timestamp: 10, struct: 13 };
const [FLOAT, DURATION, RUN_END_ENCODED] = [3, 18, 22];
const SINGLE_PRECISION = 1;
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

/** By default, Flechette throws at an integer that a double cannot hold. */
function* exactIntegers({ data = [] }: Chunked): Generator<unknown> {
  for (const chunk of data) {
    const values = chunk.values as ArrayLike<unknown>;
    for (let row = 0; row < chunk.length; row++) {
      yield !chunk.nullCount || chunk.isValid?.(row) ? values[row] : null;
    }
  }
}

export function arrowBatches(table: ArrowTable, warnings: Warning[]): Generator<Batch> {
  const fields = table.schema.fields as readonly ArrowField[];
  const run = (field: number): Run => {
    const column = (table.getChildAt(field) ?? []) as Iterable<unknown> & Chunked;
    const isRaw = fields[field]?.type.typeId === TYPE.int && column.data?.[0]?.isValid;
    return [field, isRaw ? exactIntegers(column) : column];
  };
  const described = fields.map((field) => describe(field, 1));
  const { metadata } = table.schema as { metadata?: Map<string, string> | null };
  const notes = pandasNotes(metadata?.get('pandas'));
  return toBatches(described, table.numRows, (wanted) => wanted.map(run), notes, warnings);
}
