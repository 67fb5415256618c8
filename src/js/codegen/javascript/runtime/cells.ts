/** Generated code's copy of `table/cells.ts`, `infer/words.rs` and `infer/folding.rs`. */

import type { MissingWords } from '#glue/plain';
import { literal } from '../source.js';

export const cellSource = (words: MissingWords): string => String.raw`
const fround = Math.fround;

const refuse = (code, column, problem) => {
  throw Object.assign(new TypeError('Column "' + column + '" ' + problem + '.'), { code, column });
};

const own = (row, key) => (key in {} && !Object.hasOwn(row, key) ? undefined : row[key]);

const kindOf = (cell) => Object.prototype.toString.call(cell).slice(8, -1);

const plainCell = (cell, name) => {
  if (cell == null || typeof cell === 'number') return cell ?? NaN;
  if (kindOf(cell) === 'Date') return cell.toJSON() ?? NaN;
  if (/^(string|boolean|bigint)/.test(typeof cell)) return String(cell);
  refuse('bad-value', name, 'needs a number, text or a date');
};

const trim = (text) => text.replace(/^\p{White_Space}+|\p{White_Space}+$/gu, '');

const textOf = (cell) => {
  if (typeof cell !== 'number' || (cell !== 0 && !/[eI]/.test(cell))) return String(cell);
  return cell.toLocaleString('en', { useGrouping: false, maximumSignificantDigits: 21 }).replace('∞', 'inf');
};

const isMissing = (text) =>
  ${literal(words.anywhere)}.includes(trim(text).toLowerCase()) &&
  !${literal(words.lookalikes)}.includes(trim(text));

const isMissingNumber = (text) =>
  isMissing(text) || ${literal(words.amongNumbers)}.includes(trim(text).toLowerCase());

const truthOf = (text) =>
  /^(t|true|y|yes|1|1\.0)$/i.test(trim(text)) ? 1 : /^(f|false|n|no|0|0\.0)$/i.test(trim(text)) ? 0 : NaN;

const whole = (text) => text.replace(/^([+-]?\d+)\.0$/, '$1');

const labelKey = (text, hasCase) => {
  let key = text.replace(/[^²³¹⁰-\u209f]+/g, (part) => part.normalize('NFKD'));
  key = key.replace(/[\xad\u200b\u2060\ufeff]/g, '');
  if (!hasCase) key = key.toLowerCase().replace(/ß/g, 'ss').replace(/ς/g, 'σ').replace(/i\u0307/g, 'i');
  return whole(trim(key).replace(/\p{White_Space}+/gu, ' '));
};
`;
