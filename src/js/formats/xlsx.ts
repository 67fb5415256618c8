/** The worker for Excel workbooks. */

import { unzipSync, zipSync } from 'fflate';
import { readSheet, SheetNotFoundError } from 'read-excel-file/universal';
import { badParameter, SherwoodError } from '../errors.js';
import { listed, timeText, tooLarge } from './batch.js';
import { gridToCsv } from './grid.js';
import { serve, wholeFile } from './serve.js';

type Parts = Record<string, Uint8Array>;

/** Of the file, and of the XML in it. */
const MOST_MEBIBYTES = 256;
const MOST_ROWS = 1 << 20;
const MOST_CELLS = 30_000_000;
const INDEX_PARTS = ['xl/workbook.xml', 'xl/_rels/workbook.xml.rels'];
const DAY_MS = 86_400_000;
/** A time of day with no date falls before this, on Excel's day 0. */
const FIRST_DAY = Date.UTC(1900, 0, 1);

/** The library would unpack any amount, and start workers of its own to do it. */
function unpack(file: Uint8Array): Parts {
  let bytes = 0;
  return unzipSync(file, {
    filter({ name, size, originalSize }) {
      if (!/^xl\/.*\.(xml|rels)$/.test(name) || /pivotCache|calcChain/.test(name)) return false;
      bytes += Math.max(size, originalSize);
      if (bytes <= MOST_MEBIBYTES << 20) return true;
      throw tooLarge(`The workbook unpacks to over ${MOST_MEBIBYTES} MiB. Save the sheet as CSV.`);
    },
  });
}

/** The library fills the whole rectangle up to a sheet's farthest cell. */
function isTooWide(xml: Uint8Array): boolean {
  const places = /[<:](?:c|row)\s(?:[^<>]*?\s)?r\s*=\s*["']([A-Z]*)([^"'<>]*)[^<>]*?(\/?)>/g;
  let [lastRow, rows, columns] = [0, 0, 0];
  for (const [, letters = '', row, isEmpty] of new TextDecoder().decode(xml).matchAll(places)) {
    lastRow = Math.max(lastRow, Number(row) || 0);
    if (isEmpty || !letters) continue;
    let column = 0;
    for (const letter of letters) column = column * 26 + letter.charCodeAt(0) - 64;
    [rows, columns] = [lastRow, Math.max(columns, column)];
  }
  return lastRow > MOST_ROWS || rows * columns > MOST_CELLS;
}

function read(parts: [string, Uint8Array][], sheet: number): Promise<unknown[][]> {
  const stored = zipSync(Object.fromEntries(parts), { level: 0 });
  return readSheet(stored.buffer as ArrayBuffer, sheet + 1);
}

async function sheetNames(parts: Parts): Promise<string[]> {
  if (!INDEX_PARTS.every((name) => name in parts)) {
    const message =
      'This is a zip archive, but no xlsx workbook. Unpack it, or save the table as xlsx or CSV.';
    throw new SherwoodError('malformed-file', message);
  }
  // Short of reading every sheet, the library lists them only in this error.
  const index = Object.entries(parts).filter(([name]) => INDEX_PARTS.includes(name));
  const refusal = await read(index, Number.MAX_SAFE_INTEGER).catch((thrown: unknown) => thrown);
  if (refusal instanceof SheetNotFoundError) return Reflect.get(refusal, 'sheets');
  throw refusal;
}

function withTimes(cell: unknown): unknown {
  if (!(cell instanceof Date)) return cell;
  // A fraction of a day is rarely a whole millisecond.
  const moment = Math.round(cell.getTime() / 10) * 10;
  const isTime = moment < FIRST_DAY && moment >= FIRST_DAY - 2 * DAY_MS;
  return isTime ? timeText(moment) : new Date(moment);
}

serve('an Excel workbook', async function* (chunks, options, warnings) {
  const parts = unpack(await wholeFile(chunks, MOST_MEBIBYTES));
  const names = await sheetNames(parts);
  const { sheet = 0 } = options;
  const index = typeof sheet === 'string' ? names.indexOf(sheet) : sheet;
  const [name, others] = [JSON.stringify(names[index]), names.filter((_, at) => at !== index)];
  if (others.length === names.length) {
    throw badParameter(`There is no sheet ${JSON.stringify(sheet)}. There are ${listed(names)}.`);
  }
  const refused = Object.entries(parts).flatMap(([part, xml]) => (isTooWide(xml) ? [part] : []));
  const readable = Object.entries(parts).filter(([part]) => !refused.includes(part));
  const rows = await read(readable, index).catch((thrown: Error) => {
    if (!refused.some((part) => thrown.message.includes(part))) throw thrown;
    throw tooLarge(
      `Sheet ${name} spans over ${MOST_CELLS} cells. Delete any stray cell far from the table, or ` +
        'save it as CSV.',
    );
  });
  const advice = others.length > 0 ? ` Set \`sheet\` to read another: ${listed(others)}.` : '';
  if (rows.length === 0) throw new SherwoodError('empty-input', `Sheet ${name} is empty.${advice}`);
  if (advice && options.sheet === undefined) {
    const message = `Read the first sheet, ${name}.${advice}`;
    warnings.push({ code: 'other-sheets', message, count: others.length });
  }
  yield* gridToCsv(
    rows.map((row) => row.map(withTimes)),
    options,
  );
});
