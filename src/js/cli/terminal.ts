/** What people read: messages and progress on standard error, and results as aligned text. */

import type { ReadProgress } from '../index.js';

const PROGRESS_EVERY_MS = 100;

let shownAt = 0;

/** A file's text must not move the cursor, or pass for a line of ours. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (it) =>
    JSON.stringify(it)
      .slice(1, -1)
      .replace(/\p{Cc}/u, '?'),
  );
}

export function clearProgress(): void {
  if (shownAt > 0) process.stderr.write('\r\x1b[K');
  shownAt = 0;
}

export function tell(message: string): void {
  clearProgress();
  process.stderr.write(`${printable(message)}\n`);
}

/** Only on a terminal, so that logs stay clean. */
export function showProgress(doing: string, done: string): void {
  if (!process.stderr.isTTY || Date.now() - shownAt < PROGRESS_EVERY_MS) return;
  process.stderr.write(`\r\x1b[K${doing}: ${done}`);
  shownAt = Date.now();
}

export const percent = (share: number): string => `${Math.round(100 * share)}%`;

export function bytesRead(doing: string): (progress: ReadProgress) => void {
  return ({ bytes, totalBytes }) =>
    showProgress(doing, totalBytes ? percent(bytes / totalBytes) : `${Math.round(bytes / 1e6)} MB`);
}

/** Four significant digits. */
export const short = (number: number): string => String(Number(number.toPrecision(4)));

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export function aligned(rows: readonly (readonly (string | number)[])[]): string {
  const texts = rows.map((row) =>
    row.map((cell) => printable(typeof cell === 'number' ? short(cell) : cell)),
  );
  const widths = (texts[0] ?? []).map((_, at) =>
    texts.reduce((widest, row) => Math.max(widest, row[at]?.length ?? 0), 0),
  );
  const line = (row: string[]): string =>
    row
      .map((cell, at) => cell.padEnd(widths[at] ?? 0))
      .join('  ')
      .trimEnd();
  return texts.map(line).join('\n');
}
