import type { Sketch as Handle } from '#glue/plain';
import { Resource } from './disposable.js';
import { badParameter, guarded, SherwoodError } from './errors.js';
import { checkOptions } from './options.js';
import { isA } from './realms.js';
import { completeEngine } from './runtime/local-engine.js';
import { readModelFile } from './runtime/sources.js';
import { isList } from './table/cells.js';
import type { Source } from './types.js';

/** How many values are copied into wasm at once, so that its memory stays small. */
const CHUNK = 1 << 16;

/** For `QuantileSketch.create`. A smaller error takes more memory. */
export interface SketchOptions {
  /** The most that a rank may be off, as a share of the total weight. The default is 0.001. */
  error?: number | undefined;
}

/** `null` and `undefined` become NaN. Text would be converted silently, so it is refused. */
function numbersOf(name: string, values: ArrayLike<unknown>): Float32Array | Float64Array {
  if (isA(values, 'Float32Array', 'Float64Array')) return values;
  return new Float64Array(values.length).map((_, row) => {
    const value = values[row] ?? Number.NaN;
    if (typeof value === 'number' || typeof value === 'bigint') return Number(value);
    const message = `${name}[${row}] is of type ${typeof value}, and no number. Nothing was added.`;
    throw new SherwoodError('bad-value', message, { row });
  });
}

/** Quantiles of any number of weighted values, in little memory and with a guaranteed error. */
export class QuantileSketch extends Resource {
  #handle: Handle | undefined;

  private constructor(handle: Handle) {
    super();
    this.#handle = handle;
  }

  /** An empty sketch. It lives with its caller and answers at once. */
  static async create(options: SketchOptions = {}): Promise<QuantileSketch> {
    const engine = await completeEngine();
    checkOptions('QuantileSketch.create', options, ['error'], engine);
    const { error = 0.001 } = options;
    if (typeof error !== 'number') throw badParameter('error must be a number, such as 0.001.');
    return guarded(() => new QuantileSketch(new engine.Sketch(error)));
  }

  /** Reads what `save` wrote. */
  static async load(source: Source): Promise<QuantileSketch> {
    const [engine, bytes] = await Promise.all([completeEngine(), readModelFile(source)]);
    return guarded(() => new QuantileSketch(engine.Sketch.load(bytes)));
  }

  /** The requested error. After a merge, the larger of the two. */
  get error(): number {
    return this.#total(0);
  }

  /** How many values of some weight it has taken in. */
  get count(): number {
    return this.#total(1);
  }

  /** How many NaNs it has passed over. */
  get skipped(): number {
    return this.#total(2);
  }

  /** The sum of the weights added. It equals `count` if each weight was 1. */
  get totalWeight(): number {
    return this.#total(3);
  }

  /** Exact, like `max`. NaN while it is empty. */
  get min(): number {
    return this.quantile(0);
  }

  /** The greatest value added, exactly. NaN while it is empty. */
  get max(): number {
    return this.quantile(1);
  }

  /** Adds a value or an array, with one weight or one for each. On an error, nothing is added. */
  add(
    values: number | ArrayLike<number | null | undefined>,
    weights?: number | ArrayLike<number>,
  ): this {
    if (typeof values === 'number' && (weights === undefined || typeof weights === 'number')) {
      this.#use((handle) => handle.addOne(values, weights ?? 1));
      return this;
    }
    const each =
      typeof weights === 'number' && isList(values)
        ? new Float64Array(values.length).fill(weights)
        : weights;
    if (
      !isList(values) ||
      (each !== undefined && !(isList(each) && each.length === values.length))
    ) {
      throw badParameter('add takes a number or an array of them, and one weight or one for each.');
    }
    const [numbers, heavy] = [
      numbersOf('values', values),
      each && numbersOf('weights', each as ArrayLike<number>),
    ];
    const part = (all: Float32Array | Float64Array, start: number): Float64Array =>
      new Float64Array(all.subarray(start, start + CHUNK));
    this.#use((handle) => {
      for (let start = 0, sum = 0; heavy && start < heavy.length; start += CHUNK) {
        sum = handle.check(part(heavy, start), start, sum);
      }
      for (let start = 0; start < numbers.length; start += CHUNK) {
        handle.add(part(numbers, start), heavy ? part(heavy, start) : undefined);
      }
    });
    return this;
  }

  /** Takes in another sketch's values. That one stays as it is. */
  merge(other: QuantileSketch): this {
    if (!(other instanceof QuantileSketch)) throw badParameter('merge takes a QuantileSketch.');
    // The engine cannot borrow one sketch twice.
    const copy = other.#use((handle) => handle.copy());
    try {
      this.#use((handle) => handle.merge(copy));
    } finally {
      copy.free();
    }
    return this;
  }

  /** A value that was added, at a share of the total weight from 0 to 1. NaN while it is empty. */
  quantile(share: number): number {
    if (!(typeof share === 'number' && share >= 0 && share <= 1)) {
      throw badParameter(
        `quantile takes a share from 0 to 1, not ${typeof share === 'number' ? share : `this ${typeof share}`}.`,
      );
    }
    return this.#use((handle) => handle.quantile(share)) ?? Number.NaN;
  }

  /** The share of the total weight on or below a value. NaN while it is empty. */
  rank(value: number): number {
    if (typeof value !== 'number' || Number.isNaN(value))
      throw badParameter(`rank takes a number, not ${value}.`);
    return this.#use((handle) => handle.rank(value)) ?? Number.NaN;
  }

  /** The lower edges of at most `bins` bins of about equal weight. The first is the minimum. */
  boundaries(bins: number): number[] {
    if (!Number.isInteger(bins) || bins < 1 || bins >= 2 ** 32) {
      throw badParameter(`boundaries takes a whole number of bins from 1 up, not ${bins}.`);
    }
    return [...this.#use((handle) => handle.boundaries(bins))];
  }

  /** The most that any rank is off now, as a share of the total weight. It is at most `error`. */
  errorBound(): number {
    return this.#use((handle) => handle.errorBound());
  }

  /** Everything, so that the loaded sketch goes on as this one would. */
  save(): Uint8Array<ArrayBuffer> {
    return this.#use((handle) => handle.save() as Uint8Array<ArrayBuffer>);
  }

  /** Frees it now. Using it then throws. Doing so twice is harmless. */
  dispose(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }

  #total(index: number): number {
    return this.#use((handle) => handle.totals()[index] as number);
  }

  #use<T>(call: (handle: Handle) => T): T {
    const handle = this.#handle;
    if (handle) return guarded(() => call(handle));
    throw new SherwoodError('disposed', 'The sketch has been disposed. Create or load it again.');
  }
}
