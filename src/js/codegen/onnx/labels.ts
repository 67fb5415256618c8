/** The spellings of a category's labels. ONNX can look a string up, but not trim or fold it. */

import type { MissingWords } from '#glue/plain';
import type { Column } from '../spec.js';
import { isPlainNumber, truthCodes } from '../spellings.js';

function cases(text: string): string[] {
  const lower = text.toLowerCase();
  const raise = (letters: RegExp) => lower.replace(letters, (it) => it.toUpperCase());
  return [text, lower, raise(/.+/gs), raise(/^./g), raise(/(^|\s)./g)];
}

/** The code of each spelling, or NaN for one that means missing. */
export function codesOf(column: Column, words: MissingWords): Map<string, number> {
  const { categories: levels = [], missing = [], caseSensitive } = column;
  const codes = new Map<string, number>();
  // The surer ways come first. One that fits two labels stands for neither.
  const offer = (spell: (level: string) => readonly string[]): void => {
    const found = new Map<string, number>();
    for (const [code, level] of levels.entries()) {
      for (const text of spell(level))
        found.set(text, (found.get(text) ?? code) === code ? code : -1);
    }
    keep(found);
  };
  const keep = (found: Iterable<[string, number]>): void => {
    for (const [text, code] of found) if (code !== -1 && !codes.has(text)) codes.set(text, code);
  };
  offer((level) => [level]);
  offer((level) => [` ${level}`, `${level} `]);
  const usual = [' ', 'NaN', ...words.anywhere].flatMap(cases);
  const gaps = [...missing, ...usual.filter((it) => !words.lookalikes.includes(it))];
  keep(gaps.map((it) => [it, NaN]));
  const forms = (level: string) => [level.normalize(), level.normalize('NFD')];
  offer(forms);
  if (!caseSensitive) offer((level) => forms(level).flatMap(cases));
  offer((level) => (isPlainNumber(level) ? ['', '.0', '.00'].map((it) => +level + it) : []));
  for (const [word, code] of truthCodes(levels)) keep(cases(word).map((it) => [it, code]));
  return codes;
}
