/** `JSON.parse`, made to keep what a table needs. */

import { describe, SherwoodError } from '../errors.js';
import { tooLarge } from './batch.js';

/** Goes before a key of only digits, which an object would move to the front and sort. */
export const MARK = '\x7f';
/** Each takes hundreds of bytes to parse. */
const MAX_MARKS = 4_000_000;
/** No string can hold this, since its quotes would be escaped. */
const NUMBER_KEYS = /([{,])\s*"(\d+)"(?=\s*:)/g;

/** Long integers would be rounded, and Python writes the other two although JSON has neither. */
const MAY_HAVE_ODD_NUMBERS = /(?<![\d.])\d{16}|NaN|Infinity/;
/** Strings come first, so that nothing inside one is taken for a number. */
const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?(?:\d[\d.eE+-]*|Infinity)|NaN/g;

function keepNumbers(text: string): string {
  if (!MAY_HAVE_ODD_NUMBERS.test(text)) return text;
  let [kept, done] = ['', 0];
  for (const { 0: token, index } of text.matchAll(TOKENS)) {
    if (!/^(NaN|-?Infinity|-?\d{16,})$/.test(token)) continue;
    kept += text.slice(done, index) + (token === 'NaN' ? 'null' : `"${token}"`);
    done = index + token.length;
  }
  return kept + text.slice(done);
}

/** Keys that count up from 0, as pandas' usual index does, are in order as they are. */
function keepOrder(text: string): string {
  if (!/"\d+"\s*:/.test(text)) return text;
  let [count, next, isInOrder] = [0, Number.NaN, true];
  for (const [, before, key] of text.matchAll(NUMBER_KEYS)) {
    isInOrder &&= Number(key) === (before === '{' ? 0 : next);
    next = Number(key) + 1;
    count++;
  }
  if (isInOrder) return text;
  if (count <= MAX_MARKS) return text.replace(/[{,]\s*"(?=\d+"\s*:)/g, `$&${MARK}`);
  throw tooLarge(
    `The JSON has over ${MAX_MARKS} keys that are numbers. Save it as JSON Lines, with one row ` +
      'on each line.',
  );
}

/** A parsed object's key as the file has it. */
export function nameOf(key: string): string {
  return key.startsWith(MARK) ? key.slice(1) : key;
}

/** `firstLine` is the line of the file on which the text starts. */
export function parseJson(text: string, firstLine: number): unknown {
  const kept = keepOrder(keepNumbers(text));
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
