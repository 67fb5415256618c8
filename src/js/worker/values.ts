/** What the worker holds, by the ids that its caller picked. */

import { type Failure, isFailure } from '../errors.js';

interface Value {
  free(): void;
}

const values = new Map<number, Value>();

export function keep<T extends Value>(id: number, value: T): T {
  values.set(id, value);
  return value;
}

/** The protocol says of which class it is. */
export function find<T extends Value>(id: number): T {
  const value = values.get(id);
  if (value) return value as T;
  throw { code: 'disposed', message: 'The table or log has been disposed.' } satisfies Failure;
}

/** For a call that uses the value up. */
export function take<T extends Value>(id: number): T {
  const value = find<T>(id);
  values.delete(id);
  return value;
}

export function release(id: number): undefined {
  values.get(id)?.free();
  values.delete(id);
}

/** More chunks may be on their way, and must not reach a reader that has failed. */
export function pushing<Result>(id: number, push: () => Result): Result {
  try {
    return push();
  } catch (thrown) {
    if (isFailure(thrown)) release(id);
    throw thrown;
  }
}
