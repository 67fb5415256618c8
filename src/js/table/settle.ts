/** Other options to read a file with, where a model or the error itself shows what is meant. */

import { SherwoodError } from '../errors.js';
import type { ReadOptions } from '../generated/options.js';
import type { ColumnInfo } from '../generated/results.js';
import type { Predictor } from '../model/predictor.js';

/** A model reads text as it read its training rows. A type that the user gave stands. */
function asText(options: ReadOptions, columns: string[]): ReadOptions | undefined {
  const open = columns.filter((name) => !Object.hasOwn(options.types ?? {}, name));
  if (open.length === 0) return undefined;
  return {
    ...options,
    types: { ...options.types, ...Object.fromEntries(open.map((name) => [name, 'text'])) },
  };
}

/** Nothing, if only a person can tell. */
export function settle(
  options: ReadOptions,
  error: unknown,
  model?: Predictor,
): ReadOptions | undefined {
  if (!(error instanceof SherwoodError) || error.column === undefined) return undefined;
  const { code, column } = error;
  if (code === 'late-type-change') return asText(options, [column]);
  if (!model || !['ambiguous-input', 'bad-value', 'infinite-value'].includes(code))
    return undefined;
  const own = model.inputs.find(({ name }) => name === column);
  if (own?.type !== 'number' && own?.type !== 'date') return asText(options, [column]);
  const key = own.type === 'date' ? 'dateOrder' : 'decimal';
  const known = own[key] ?? (key === 'decimal' && model.inputs.find((it) => it[key])?.[key]);
  return code === 'ambiguous-input' && known && !options[key]
    ? { ...options, [key]: known }
    : undefined;
}

/** Read as numbers, labels such as `3.10` may lose the spelling that tells them apart. */
export function withLabelsAsText(
  options: ReadOptions,
  columns: readonly ColumnInfo[],
  model?: Predictor,
): ReadOptions | undefined {
  const numbers = new Set(columns.flatMap(({ name, type }) => (type === 'number' ? name : [])));
  const labels = model?.inputs.filter(({ name, categories }) => categories && numbers.has(name));
  return asText(options, labels?.map(({ name }) => name) ?? []);
}
