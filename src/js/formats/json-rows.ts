/** Gathers row objects into columns, which may first appear in any row. */

import type { Warning } from '../generated/results.js';
import { isRecord } from '../options.js';
import type { PlainCell } from '../table/cells.js';
import {
  type Batch,
  CELLS_PER_BATCH,
  checkDepth,
  checkSize,
  leftOut,
  pack,
  toCell,
  tooLarge,
} from './batch.js';
import { nameOf } from './json-text.js';

/** With more columns than this, one cell in `CELLS_PER_VALUE` must have a key. */
const MAX_THIN_COLUMNS = 2000;
const CELLS_PER_VALUE = 100;

/** One path of keys. */
interface Slot {
  name: string;
  inner: Map<string, Slot>;
  /** Those of the present batch, with holes where rows lack the key. */
  cells: PlainCell[];
  hasValues: boolean;
  hasLists: boolean;
  column?: number;
}

export class JsonRows {
  readonly #top = new Map<string, Slot>();
  readonly #slots: Slot[] = [];
  #columns = 0;
  #rowsBefore = 0;
  #rows = 0;
  #values = 0;

  /** Gives a batch whenever one is full. */
  add(row: Record<string, unknown>): Batch | undefined {
    this.#put(row, this.#top, '', 1);
    this.#rows++;
    const isFull = this.#rows >= 32 && this.#rows * (this.#slots.length + 1) >= CELLS_PER_BATCH;
    return isFull ? this.flush() : undefined;
  }

  flush(): Batch {
    const [rowsBefore, rows, width] = [this.#rowsBefore, this.#rows, this.#slots.length];
    checkSize(rowsBefore + rows, width);
    if (width > MAX_THIN_COLUMNS && this.#values * CELLS_PER_VALUE < (rowsBefore + rows) * width) {
      throw tooLarge(
        `The rows have ${width} different keys, such as "${this.#slots.at(-1)?.name}", and few of ` +
          'them each. If the keys are data, make them values, or pass sparse rows to ws.table.',
      );
    }
    const batch: Batch = { added: [], rowsBefore, parts: [] };
    for (const slot of this.#slots) {
      // A null in place of an object or a list makes no column.
      if (slot.column === undefined && (slot.hasValues || !(slot.hasLists || slot.inner.size))) {
        slot.column = this.#columns++;
        batch.added.push({ name: slot.name, isCategory: false });
      }
      slot.cells.length = rows;
      if (slot.column !== undefined) batch.parts.push([slot.column, pack(slot.cells)]);
      slot.cells = [];
    }
    [this.#rowsBefore, this.#rows] = [rowsBefore + rows, 0];
    return batch;
  }

  warnings(): Warning[] {
    return leftOut(this.#slots.filter((slot) => slot.hasLists).map((slot) => slot.name));
  }

  #put(object: Record<string, unknown>, slots: Map<string, Slot>, prefix: string, depth: number) {
    checkDepth(depth, prefix);
    for (const key in object) {
      const value = object[key];
      const slot = slots.get(nameOf(key)) ?? this.#newSlot(slots, nameOf(key), prefix);
      this.#values++;
      if (Array.isArray(value)) slot.hasLists = true;
      else if (isRecord(value)) this.#put(value, slot.inner, `${slot.name}.`, depth + 1);
      else if (value !== null) {
        slot.cells[this.#rows] = toCell(value);
        slot.hasValues = true;
      }
    }
  }

  #newSlot(slots: Map<string, Slot>, key: string, prefix: string): Slot {
    const name = prefix + key;
    const slot = { name, inner: new Map(), cells: [], hasValues: false, hasLists: false };
    slots.set(key, slot);
    this.#slots.push(slot);
    return slot;
  }
}
