/** A scored file as text, in the dialect that it came in. */

import type { Dialect } from './dialect';
import { numericOf, type Sheet } from './sheet';

const FORMULA = /^ *[=+\-@\t\r\n＝＋－＠]./s;
const PLAIN_NUMBER = /^[+-][\d.,]+(e[+-]?\d+)?%?$/i;
/** In a column of numbers, `-$1 200` is one too. */
const AMOUNT = /^[+-][\d.,'’% \u00a0\u202f\p{Sc}]+$/u;

export async function toDelimited(sheet: Sheet, { delimiter, decimal, lineEnd, hasBom }: Dialect) {
  let escapedCells = 0;
  function write(cell: string | number | null, isNumber: boolean): string {
    let text = typeof cell === 'number' ? String(cell).replace('.', decimal) : (cell ?? '');
    const isHarmless = PLAIN_NUMBER.test(text) || (isNumber && AMOUNT.test(text));
    if (FORMULA.test(text) && !isHarmless) {
      text = `'${text}`;
      escapedCells++;
    }
    // A spreadsheet may split at any of these, whichever the file was meant to have.
    const mustQuote = text.includes(delimiter) || /[;\t"\r\n]|,(?!\d)/.test(text);
    return mustQuote ? `"${text.replaceAll('"', '""')}"` : text;
  }

  const line = (cells: readonly (string | number | null)[], numeric: readonly boolean[]) =>
    cells.map((cell, at) => write(cell, numeric[at] ?? false)).join(delimiter) + lineEnd;
  const parts: BlobPart[] = [hasBom ? '\ufeff' : '', line(sheet.names, [])];
  const numeric = numericOf(sheet);
  for await (const rows of sheet.batches()) {
    parts.push(new Blob([rows.map((cells) => line(cells, numeric)).join('')]));
  }
  return { text: new Blob(parts), escapedCells };
}
