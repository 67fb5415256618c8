/** Checking one row of cells by column name. */

import { badParameter, SherwoodError } from '../errors.js';
import type { Engine } from '../runtime/builds.js';
import { isKeyed } from './cells.js';

export function checkRow(call: string, row: unknown): void {
  if (isKeyed(row)) return;
  throw badParameter(
    `${call} takes an object of cells by column name. Await a promise first, and pass a Map or a ` +
      'FormData through Object.fromEntries.',
  );
}

/**
 * A misspelt key would otherwise pass for a missing value. So would a row with no known key at all,
 * unless rows `mayBeSparse`.
 */
export function refuseMisspeltKeys(
  engine: Engine,
  row: object,
  columns: readonly string[],
  { target, mayBeSparse }: { target?: string | undefined; mayBeSparse?: boolean },
): void {
  const names = new Set(columns);
  const absent = columns.filter((name) => !(name in row));
  const strays = Object.keys(row).filter((key) => !names.has(key) && key !== target);
  const digits = (name: string): string => name.replace(/\D/g, '');
  for (const key of absent.length > 0 ? strays : []) {
    // Names that are short, or differ in a number, are close without being slips.
    const alike = (name: string): boolean =>
      name.toLowerCase() === key.toLowerCase() || (name.length > 3 && digits(name) === digits(key));
    // A table names a column with no name `f` and its index.
    const renamed = key === '' ? absent.find((name) => /^f\d+(_\d+)?$/.test(name)) : undefined;
    const isAlien = absent.length === names.size && (!mayBeSparse || key === 'context');
    const column =
      renamed ?? engine.closest(key, absent.filter(alike)) ?? (isAlien ? absent[0] : undefined);
    if (column === undefined) continue;
    const message =
      `The row has "${key}" but lacks the model's column "${column}". Rename it, or set ` +
      `"${column}" to null if its value is missing.`;
    throw new SherwoodError('missing-column', message, { column });
  }
}
