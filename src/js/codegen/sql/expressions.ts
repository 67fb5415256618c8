/** Pieces of SQL that are the same in every dialect. */

import { floatBelow } from '../floats.js';

/** With an exponent it is a double, and no decimal that is cast to a column's type. */
export const double = (number: number): string => `${number}`.replace(/^[^e]*$/, '$&e0');

/**
 * A tree rounds a number to 32 bits and then compares it. So the bound for a database's doubles
 * lies half way from the threshold to the 32-bit float below it.
 */
export function below(threshold: number): string {
  const bound = Math.fround(threshold);
  const middle = (bound + floatBelow(bound)) / 2;
  if (!Number.isFinite(middle)) return `< ${double(bound)}`;
  return `${Math.fround(middle) < bound ? '<=' : '<'} ${double(middle)}`;
}

/** Veltkamp's splitting: it rounds a double to a float's 24 bits, where a cast may fail or be absent. */
export const rounded = (name: string): string =>
  `(${name} * 536870913e0 - (${name} * 536870913e0 - ${name}))`;

/** The result of the first pair whose key is the subject. */
export function lookUp(
  subject: string,
  pairs: readonly (readonly [key: string | number, result: string | number])[],
  otherwise: string,
): string {
  const whens = pairs.map(([key, result]) => ` WHEN ${key} THEN ${result}`).join('');
  // PostgreSQL takes a CASE of only NULLs for text.
  if (pairs.every(([, result]) => result === otherwise)) return otherwise;
  return `CASE ${subject}${whens} ELSE ${otherwise} END`;
}

export const choose = (test: string, yes: string, no: string): string =>
  `CASE WHEN ${test} THEN ${yes} ELSE ${no} END`;

/** An array that Spark interprets. It would take minutes to compile long items, or run out of memory. */
export const uncompiled = (items: readonly string[]): string =>
  `ZIP_WITH(ARRAY(${items}), ARRAY(0), (a, b) -> a)`;

export function chunks<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) =>
    items.slice(at * size, (at + 1) * size),
  );
}

/** SQLite gives a function about a hundred arguments, and a long chain of `+` is a deep expression. */
export const GROUP = 100;

/** Applies a function or an operator whose order does not matter to any number of terms. */
export function combine(name: string, separator: string, terms: readonly string[]): string {
  if (terms.length === 1) return terms[0] as string;
  const groups = chunks(terms, GROUP).map((it) =>
    it[1] ? `${name}(${it.join(separator)})` : `${it}`,
  );
  return combine(name, separator, groups);
}
