/** Which sheet holds a workbook's table, when the caller names none. */

import type { Grid } from './sheet.js';

const NOTES_NAME =
  /^\W*(\d+\W*)?(notes?|read\W?me|about|cover( sheet| page)?|(table of )?contents|info(rmation)?|intro(duction)?|instructions?|meta\W?data|legend|definitions|(data )?dictionary|code\W?book)\W*$/i;
/** A longer sheet is a table, whatever it holds. */
const MAX_NOTES_ROWS = 500;
/** How far down another sheet its header is looked for. */
const MAX_HEADER_ROW = 20;

function rowsOf(grid: Grid): unknown[][] {
  return grid.flatMap((row) => [row.filter(() => true)]);
}

function isValue(cell: unknown): boolean {
  return typeof cell === 'number' || /^[-\d.,: ]+$/.test(String(cell));
}

/** Prose, or a list of terms with their meanings. */
function isText(rows: unknown[][]): boolean {
  const cells = rows.flat();
  const isList = rows.filter((row) => row.length > 2).length * 2 < rows.length;
  return isList && cells.filter(isValue).length * 5 <= cells.length;
}

/** Whether the rows name most of a table's columns, one in each. */
function describes(rows: unknown[][], table: unknown[][]): boolean {
  const terms = new Set(rows.slice(1).flatMap((row) => row.slice(0, 2)));
  const isDescribed = (names: unknown[]): boolean =>
    names.length > 1 &&
    names.filter((name) => !isValue(name) && terms.has(name)).length * 3 > names.length * 2;
  return (
    table.slice(0, MAX_HEADER_ROW).some(isDescribed) &&
    !rows.flat().some((it) => typeof it === 'number' && !Number.isInteger(it))
  );
}

/** The first sheet that is neither empty nor notes on a later one. */
export function chooseSheet<Sheet extends { name: string }>(
  sheets: Sheet[],
  read: (sheet: Sheet) => Grid,
): [Sheet, Grid] {
  let chosen: [Sheet, Grid] | undefined;
  for (const sheet of sheets) {
    const notes = rowsOf(chosen?.[1] ?? []);
    if (notes.length > MAX_NOTES_ROWS) break;
    if (notes.length === 0) {
      const grid = read(sheet);
      if (!chosen || grid.length > 0) chosen = [sheet, grid];
      continue;
    }
    const isNamedNotes = NOTES_NAME.test(chosen?.[0].name ?? '');
    const cells = notes.flat();
    if (!isNamedNotes && cells.filter(isValue).length * 3 > cells.length) break;
    if (NOTES_NAME.test(sheet.name)) continue;
    const grid = read(sheet);
    const rows = rowsOf(grid);
    const isFuller = rows.flat().length > cells.length || !isText(rows);
    const isAbout = (isText(notes) && isFuller && !hasCategories(notes)) || describes(notes, rows);
    if (rows.length > 1 && (isNamedNotes || isAbout)) chosen = [sheet, grid];
  }
  return chosen as [Sheet, Grid];
}

/** Even rows whose cells recur are data, though they are all text. */
function hasCategories(rows: unknown[][]): boolean {
  const last = rows.map((row) => row.at(-1));
  return (
    rows.every((row) => row.length === rows[0]?.length) && new Set(last).size * 4 < rows.length * 3
  );
}
