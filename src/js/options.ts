/** Checking options that are handled here, and passing the rest to the engine. */

import { badParameter, describe, SherwoodError } from './errors.js';
import { isA } from './realms.js';
import type { Engine } from './runtime/builds.js';

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The options that the package handles for every long call. The engine checks the others. */
export function checkControls(call: string, options: unknown): void {
  if (!isRecord(options)) throw badParameter(`The options of ${call} must be an object.`);
  if (options.signal != null && !isA(options.signal, 'AbortSignal')) {
    throw badParameter("signal must be an AbortSignal, such as an AbortController's signal.");
  }
  for (const name of ['onProgress', 'onModel']) {
    if (options[name] != null && typeof options[name] !== 'function') {
      throw badParameter(`${name} must be a function.`);
    }
  }
}

/** For a call whose options never reach the engine. With an `engine`, it suggests a spelling. */
export function checkOptions(
  call: string,
  options: unknown,
  known: readonly string[],
  engine?: Engine,
): void {
  checkControls(call, options);
  const unknown = Object.keys(options as object).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const close = engine?.closest(unknown, [...known]);
  const advice = close ? `Did you mean "${close}"?` : `It takes ${known.join(', ') || 'none'}.`;
  throw new SherwoodError(
    'unknown-parameter',
    `"${unknown}" is not an option of ${call}. ${advice}`,
  );
}

/** A call's options, for the engine to check and read. */
export function optionsJson(call: string, options: unknown): string {
  checkControls(call, options);
  return toJson(options);
}

/** An object after a call's last argument would be options, and ignored. `map`'s index is none. */
export function refuseOptions(call: string, [options]: readonly unknown[]): void {
  if (isRecord(options)) checkOptions(call, options, []);
}

export function checkIndex(noun: string, index: number, count: number): void {
  if (Number.isInteger(index) && index >= 0 && index < count) return;
  throw badParameter(`There is no ${noun} ${index}: they run from 0 to ${count - 1}.`);
}

/** What JSON would drop or turn into null goes as text, so that the engine refuses it by name. */
export function toJson(options: unknown): string {
  const keep = (name: string, value: unknown): unknown => {
    if (isA(value, 'Map')) throw new Error(`${name} is a Map. Convert it with Object.fromEntries`);
    if (typeof value === 'function' || isA(value, 'Set')) {
      return `a ${value.constructor.name}`;
    }
    const isLost =
      typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value));
    return isLost ? String(value) : value;
  };
  try {
    return JSON.stringify(options, keep);
  } catch (cause) {
    throw badParameter(`The options must be plain data: ${describe(cause)}.`);
  }
}
