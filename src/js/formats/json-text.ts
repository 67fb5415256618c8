/** `JSON.parse`, made to keep what a table needs. */

import { describe, SherwoodError } from '../errors.js';

/** Goes before a key of only digits, which an object would move to the front and sort. */
export const MARK = '\0';
const MAY_NEED_CARE = /(?<![\d.])\d{16}|NaN|Infinity|"\d+"\s*:/;
/** Strings come first, so that nothing inside one is taken for anything else. */
const TOKENS = /"(\d+)"(\s*:)|"[^"\\]*(?:\\.[^"\\]*)*"?|-?(?:\d[\d.eE+-]*|Infinity)|NaN/g;
/** Long integers would be rounded, and Python writes the other two although JSON has neither. */
const KEPT_AS_TEXT = /^-?(\d{16,}|Infinity)$/;

function withCare(token: string, digits?: string, colon?: string): string {
  if (digits) return `"\\u0000${digits}"${colon}`;
  if (token === 'NaN') return 'null';
  return KEPT_AS_TEXT.test(token) ? `"${token}"` : token;
}

/** A parsed object's key as the file has it. */
export function nameOf(key: string): string {
  return key.startsWith(MARK) ? key.slice(1) : key;
}

/** `firstLine` is the line of the file on which the text starts. */
export function parseJson(text: string, firstLine: number): unknown {
  const kept = MAY_NEED_CARE.test(text) ? text.replace(TOKENS, withCare) : text;
  try {
    return JSON.parse(kept);
  } catch (cause) {
    const problem = describe(cause);
    // Engines differ in whether and how they say where.
    const [position, ownLine] = [/position (\d+)/.exec(problem), /at line (\d+)/.exec(problem)];
    let line: number | undefined;
    if (!kept.includes('\n')) line = firstLine;
    else if (ownLine) line = firstLine + Number(ownLine[1]) - 1;
    else if (position) line = firstLine + countLines(kept.slice(0, Number(position[1])));
    const reason = problem.replace(/ (in JSON )?at (position|line) .*/s, '');
    const message = `${line ? `Line ${line}` : 'The file'} is not valid JSON: ${reason}.`;
    throw new SherwoodError('malformed-file', message, { line });
  }
}

function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}
