/** Matching labels as `features/level_index.rs` does, as far as SQL can. */

import type { MissingWords } from '#glue/plain';
import type { Column } from '../spec.js';
import { isPlainNumber, truthCodes } from '../spellings.js';
import type { Dialect } from './dialects.js';
import { lookUp, uncompiled } from './expressions.js';
import type { Bind } from './steps.js';

/** What is left of a text's spellings once SQL has evened out its spacing and case. */
export function keyOf(text: string, hasCase: boolean | undefined, dialect: Dialect): string {
  const spaces = ['\t', '\n', '\r', '\u00a0', '   ', '  ', '  '].reduce(
    (inner, space) => `REPLACE(${inner}, ${dialect.text(space)}, ' ')`,
    hasCase ? text : `REPLACE(LOWER(${text}), 'ß', 'ss')`,
  );
  return `TRIM(${spaces})`;
}

/** The values of `keyOf` for a label. SQL cannot compose accents, and SQLite lowers only ASCII. */
export function keysOf(label: string, hasCase?: boolean): string[] {
  const text = label.trim().replace(/[ \t\n\r\u00a0]+/g, ' ');
  const whole = /^([+-]?\d+)(\.0)?$/.exec(text)?.[1];
  if (whole) return [whole, `${whole}.0`];
  const lower = text.toLowerCase();
  const titled = lower.replace(/(?<!\p{L})./gu, (it) => it.toUpperCase());
  const forms = (hasCase ? [text] : [text, lower, titled, text.toUpperCase()])
    .flatMap((it) => [it, it.normalize(), it.normalize('NFD'), it.replace(/\s+/g, ' ')])
    .map((it) =>
      hasCase ? it : it.replace(/[A-Z]/g, (capital) => capital.toLowerCase()).replaceAll('ß', 'ss'),
    );
  return [...new Set(forms)];
}

/** The code of a cell's level, or NULL for a gap. */
export function labelCode(
  cell: string,
  { categories = [], missing = [], caseSensitive, open, unseenCode }: Column,
  words: MissingWords,
  dialect: Dialect,
  bind: Bind,
): string {
  type Pairs = [text: string, code: number | 'NULL'][];
  const text = bind(`CAST(${cell} AS ${dialect.textType})`);
  const key = bind(keyOf(text, caseSensitive, dialect));
  const unseen = (open ? undefined : unseenCode) ?? 'NULL';
  const isMissing = (it: string): boolean =>
    words.anywhere.includes(it.trim().toLowerCase()) && !words.lookalikes.includes(it.trim());
  /** Levels that share a key match by neither. */
  const index = (keys: (level: string) => string[]): Pairs => {
    const codes = new Map<string, number>();
    for (const [code, level] of categories.entries()) {
      for (const it of keys(level)) codes.set(it, codes.has(it) ? -1 : code);
    }
    return [...codes].filter(([, code]) => code >= 0);
  };
  const byValue = (level: string): string[] =>
    isPlainNumber(level) ? ['', '.0', '.00'].map((end) => Number(level) + end) : [];
  const gaps = (texts: readonly string[]): Pairs => texts.map((it) => [it, 'NULL']);
  const among = (subject: string, pairs: Pairs, otherwise: string): string =>
    lookUp(
      dialect.exact(subject),
      pairs.map(([it, code]) => [dialect.text(it), code]),
      otherwise,
    );
  const loose = [...index((level) => keysOf(level, caseSensitive)), ...index(byValue)];
  const lookalikes = words.lookalikes.map((it): Pairs[number] => [
    it,
    loose.find(([key]) => key === keysOf(it, caseSensitive)[0])?.[1] ?? unseen,
  ]);
  const exact: Pairs = [...index((level) => [level]), ...gaps(missing), ...lookalikes];
  const near: Pairs = [
    ...gaps(missing.flatMap((it) => [...keysOf(it, true), ...byValue(it)])),
    // `NA` is a gap, and no spelling of sodium.
    ...loose.filter(([it, code]) => !isMissing(it) || isMissing(categories[code as number] ?? '')),
  ];
  const usual = [...truthCodes(categories), ...gaps(words.anywhere)];
  const last = among(`COALESCE(LOWER(${key}), '')`, usual, `${unseen}`);
  const code = among(text, exact, among(key, near, last));
  return dialect.id === 'spark' ? `${uncompiled([code])}[0]` : code;
}
