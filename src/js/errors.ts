/** The kinds of failure. They are stable, so test these and not the message. */
export type ErrorCode =
  | 'empty-input'
  | 'ragged-row'
  | 'malformed-file'
  | 'bad-encoding'
  | 'ambiguous-input'
  | 'late-type-change'
  | 'bad-value'
  | 'infinite-value'
  | 'unknown-column'
  | 'missing-column'
  | 'bad-target'
  | 'constant-target'
  | 'no-features'
  | 'unknown-parameter'
  | 'bad-parameter'
  | 'bad-model'
  | 'unsupported-model'
  | 'diverged'
  | 'too-large'
  | 'bad-label'
  | 'bad-event'
  | 'bad-cache'
  | 'bad-snapshot'
  | 'unknown-name'
  | 'wrong-format'
  | 'unreadable-source'
  | 'threads-unavailable'
  | 'engine-failed'
  | 'data-lost'
  | 'disposed';

/** An error as plain data: what the engine throws, and what passes between workers. */
export interface Failure {
  code: ErrorCode;
  message: string;
  line?: number | undefined;
  row?: number | undefined;
  column?: string | undefined;
}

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

  /** The last argument gives the `line`, `row`, `column` and `cause`, where they apply. */
  constructor(
    code: ErrorCode,
    message: string,
    { cause, ...place }: Omit<Failure, 'code' | 'message'> & { cause?: unknown } = {},
  ) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    Object.assign(this, withoutUndefined(place));
  }
}

export function isFailure(thrown: unknown): thrown is Failure {
  return thrown instanceof Object && !(thrown instanceof Error) && 'code' in thrown;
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
  return (thrown instanceof Error ? thrown.message : String(thrown)).replace(/\.$/, '');
}

export function badParameter(message: string): SherwoodError {
  return new SherwoodError('bad-parameter', message);
}

/** Rust's `None` arrives as `undefined`; the API leaves such properties out. */
export function withoutUndefined<T extends object>(record: T): T {
  return Object.fromEntries(Object.entries(record).filter(([, value]) => value !== undefined)) as T;
}
