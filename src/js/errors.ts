import { shareAcrossEntries } from './entries.js';
import type { Advice, Diagnostic, ErrorCode } from './generated/results.js';
import { isA } from './realms.js';

/** An error as plain data: what the engine throws, and what passes between workers. */
export type Failure = Diagnostic<ErrorCode>;

type Details = Omit<Failure, 'code' | 'message'> & { cause?: unknown };

/** Every failure of this package. The code is stable; the message is for people. */
export class SherwoodError extends Error {
  /** The same for every failure. `code` tells them apart. */
  override readonly name = 'SherwoodError';
  /** The kind of failure. It is stable, unlike the message. */
  readonly code: ErrorCode;
  /** The 1-based line of the file. */
  declare readonly line?: number;
  /** The 0-based row, for data that came from no file. */
  declare readonly row?: number;
  /** The column's name. */
  declare readonly column?: string;

  /** How many rows or cells it concerns. */
  declare readonly count?: number;
  /** How many there are in all, where `count` is a part of them. */
  declare readonly total?: number;
  /** Present where an option would settle it. */
  declare readonly advice?: Advice;

  /** The last argument gives the `cause` and the fields above, where they apply. */
  constructor(
    code: ErrorCode,
    message: string,
    { cause, ...details }: { [Name in keyof Details]?: Details[Name] | undefined } = {},
  ) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    Object.assign(this, withoutUndefined(details));
  }
}
shareAcrossEntries(SherwoodError, 'SherwoodError');

/** A message that ends with a sentence about `options`, and its parts as fields. */
export function advise(
  finding: string,
  options: string[],
  sentence: string,
): { message: string; advice: Advice } {
  const advice = { finding, options: options.map((name) => ({ name })) };
  return { message: `${finding} ${sentence}`, advice };
}

export function isFailure(thrown: unknown): thrown is Failure {
  return isA(thrown, 'Object') && 'code' in thrown;
}

export function toError(thrown: unknown): SherwoodError {
  if (thrown instanceof SherwoodError) return thrown;
  if (isFailure(thrown)) {
    const { code, message, ...place } = thrown;
    return new SherwoodError(code, message, place);
  }
  const message = `The engine failed, perhaps for lack of memory: ${describe(thrown)}.`;
  return new SherwoodError('engine-failed', message, { cause: thrown });
}

/** Runs a call into wasm, and turns whatever it throws into a `SherwoodError`. */
export function guarded<T>(call: () => T): T {
  try {
    return call();
  } catch (thrown) {
    throw toError(thrown);
  }
}

export function describe(thrown: unknown): string {
  return (
    thrown instanceof Error || isA(thrown, 'Error') ? thrown.message : String(thrown)
  ).replace(/\.$/, '');
}

export function loadFailure(cause: unknown): SherwoodError {
  if (cause instanceof SherwoodError) return cause;
  const message =
    `Sherwood's WebAssembly could not be loaded: ${describe(cause)}. Check that the package's ` +
    '.wasm files are served, or say where they are with locateFiles, and that the browser supports ' +
    'WebAssembly SIMD.';
  return new SherwoodError('engine-failed', message, { cause });
}

export function badParameter(message: string): SherwoodError {
  return new SherwoodError('bad-parameter', message);
}

/** The API leaves out a property that has no value. */
export function withoutUndefined<T extends object>(record: T): T {
  return Object.fromEntries(Object.entries(record).filter(([, value]) => value !== undefined)) as T;
}
