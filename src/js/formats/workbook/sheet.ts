/** The cells of one sheet, each of the type that the workbook gives it. */

import type { PlainCell } from '../../table/cells.js';
import { tooLarge } from '../batch.js';
import { fromSerial, type NumberKind } from './number-formats.js';
import { type Visitor, walk } from './xml.js';

/** Rows and cells that are empty are holes. */
export type Grid = PlainCell[][];

export interface Shared {
  strings: string[];
  kinds: NumberKind[];
  is1904: boolean;
}

const MAX_CELLS = 30_000_000;
const TIME = /^\d\d:\d\d:\d\d$/;

/** Gathers the text of `<t>` and `<v>`, but not the pronunciations that Japanese cells carry. */
function gatherer(): Required<Visitor> & { take(): string } {
  let [gathered, isInside, isPhonetic] = ['', false, false];
  return {
    open(tag) {
      isPhonetic ||= tag === 'rPh';
      isInside = !isPhonetic && (tag === 't' || tag === 'v');
    },
    close(tag) {
      isPhonetic &&= tag !== 'rPh';
      isInside = false;
    },
    text(text) {
      if (isInside) gathered += text;
    },
    take() {
      const text = gathered;
      gathered = '';
      if (!text.includes('_x')) return text;
      const character = (_: string, code: string): string =>
        String.fromCharCode(Number(`0x${code}`));
      return text.replace(/_x([\da-fA-F]{4})_/g, character).replaceAll('\0', '');
    },
  };
}

export function sharedStrings(xml: string | undefined): string[] {
  const [strings, texts] = [[] as string[], gatherer()];
  const close = (tag: string): void =>
    tag === 'si' ? void strings.push(texts.take()) : texts.close(tag);
  if (xml) walk(xml, { ...texts, close });
  return strings;
}

/** From 0. */
function placeOf(reference: string): [row: number, column: number] {
  const [, letters, digits] = /^([A-Z]{1,3})([1-9]\d{0,6})$/.exec(reference) ?? [];
  if (!letters) throw new Error(`there can be no cell ${reference.slice(0, 20)}`);
  let column = 0;
  for (const letter of letters) column = column * 26 + letter.charCodeAt(0) - 64;
  return [Number(digits) - 1, column - 1];
}

function cellOf(
  text: string,
  type: string | undefined,
  kind: NumberKind,
  shared: Shared,
): PlainCell {
  if (text === '' || type === 'e') return null;
  if (type === 'b') return String(text === '1' || text === 'true');
  if (type === 'd')
    return (
      text
        .replace(/(T00:00:00)?(\.0+)?Z?$/, '')
        .replace('T', ' ')
        .trim() || '00:00:00'
    );
  if (type === 'str' || type === 'inlineStr') return text;
  const value = type === 's' ? shared.strings[Number(text)] : Number(text);
  if (value === undefined || Number.isNaN(value)) throw new Error('a cell has an impossible value');
  return typeof value === 'string' ? value || null : fromSerial(value, kind, shared.is1904);
}

export function readSheet(xml: string, name: string, shared: Shared): Grid {
  const [grid, texts] = [[] as Grid, gatherer()];
  /** The columns in which a cell that is formatted as a time of day has a day or more. */
  const timed = new Set<number>();
  let [row, column, width, merged] = [-1, -1, 0, 0];
  let [type, kind]: [string | undefined, NumberKind] = [undefined, 'number'];

  function put(cell: PlainCell): void {
    width = Math.max(width, column + 1);
    if (Math.max(grid.length, row + 1) * width > MAX_CELLS) {
      throw tooLarge(
        `Sheet ${JSON.stringify(name)} spans over ${MAX_CELLS} cells. Delete any stray cell far ` +
          'from the table, or save it as CSV.',
      );
    }
    grid[row] ??= [];
    (grid[row] as PlainCell[])[column] = cell;
  }

  /** A label that is merged down a column belongs to each of those rows. An amount does not. */
  function fillDown([first = '', last = first]: string[]): void {
    const [[top, left], [bottom, right]] = [placeOf(first), placeOf(last)];
    const cell = grid[top]?.[left];
    if (cell === undefined || right > left || (typeof cell === 'number' && !opensRow(top, left)))
      return;
    for (const cells of grid.slice(top + 1, bottom + 1)) {
      if (++merged > MAX_CELLS) throw new Error('its merged cells overlap');
      if (cells) cells[left] = cell;
    }
  }

  /** So it is a key, such as a year. */
  const opensRow = (at: number, left: number): boolean =>
    !grid[at]?.slice(0, left).some((cell) => typeof cell === 'string');

  walk(xml, {
    text: texts.text,
    open(tag, attribute) {
      texts.open(tag, attribute);
      if (tag === 'row') [row, column] = [Number(attribute('r') ?? row + 2) - 1, -1];
      if (tag === 'mergeCell') fillDown(attribute('ref')?.split(':') ?? []);
      if (tag !== 'c') return;
      const reference = attribute('r');
      [row, column] = reference ? placeOf(reference) : [row, column + 1];
      if (!(row >= 0 && Number.isInteger(row))) throw new Error('a cell is in no row');
      [type, kind] = [attribute('t'), shared.kinds[Number(attribute('s') ?? 0)] ?? 'number'];
    },
    close(tag) {
      texts.close(tag);
      const cell = tag === 'c' ? cellOf(texts.take(), type, kind, shared) : null;
      if (kind === 'time' && typeof cell === 'number') timed.add(column);
      if (cell !== null) put(cell);
    },
  });
  for (const at of timed) {
    grid.forEach((cells) => {
      const cell = cells[at];
      if (typeof cell === 'string' && TIME.test(cell.slice(0, 8)))
        cells[at] = Date.parse(`1970-01-01T${cell}Z`) / 3_600_000;
    });
  }
  return grid;
}
