/** Rows of cells as CSV, for the reader that finds titles, headers and units. */

import { CELLS_PER_BATCH, type ConvertOptions, type Piece, toCell } from './batch.js';

export function* gridToCsv(
  rows: Iterable<readonly unknown[]>,
  { decimal = '.' }: ConvertOptions,
): Generator<Piece> {
  const spell = (value: unknown): string => {
    const cell = toCell(value);
    if (typeof cell === 'string') return `"${cell.replaceAll('"', '""')}"`;
    if (cell === null) return '';
    return decimal === ',' ? `"${String(cell).replace('.', ',')}"` : String(cell);
  };
  const encoder = new TextEncoder();
  let [csv, cells] = ['', 0];
  for (const row of rows) {
    csv += `${row.map(spell).join(',')}\n`;
    cells += row.length;
    if (cells < CELLS_PER_BATCH) continue;
    yield { csv: encoder.encode(csv) };
    [csv, cells] = ['', 0];
  }
  yield { csv: encoder.encode(csv) };
}
