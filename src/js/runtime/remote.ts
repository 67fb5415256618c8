/** Handles to big values, which live in a workspace's worker. */

import type { TableFacts } from '#glue/plain';
import { Resource } from '../disposable.js';
import { badParameter, SherwoodError } from '../errors.js';
import type { WorkerPool } from './worker-pool.js';

type Kind = 'table' | 'log';

/** A value in the worker. It is freed when the last handle or name lets go of it. */
export class Held<Facts extends TableFacts = TableFacts> {
  #holders = 0;

  constructor(
    readonly pool: WorkerPool,
    readonly id: number,
    readonly kind: Kind,
    readonly name: string,
    readonly facts: Facts,
    /** The table that a log was made from, whose columns it shares. */
    readonly base?: Held,
  ) {}

  /** Runs calls that make a value under a new id, and frees what is left of it if they fail. */
  static async make<Facts extends TableFacts>(
    pool: WorkerPool,
    name: string,
    fill: (id: number) => Promise<Facts>,
    base?: Held,
  ): Promise<Held<Facts>> {
    const id = pool.newId();
    try {
      const facts = await fill(id);
      return new Held(pool, id, 'measure' in facts ? 'log' : 'table', name, facts, base);
    } catch (error) {
      pool.release(id);
      throw error;
    }
  }

  get isLost(): boolean {
    return this.pool.hasLost(this.id);
  }

  checkNotLost(): void {
    if (!this.isLost) return;
    const message = `The ${this.kind} "${this.name}" was lost when a worker failed. Read it again.`;
    throw new SherwoodError('data-lost', message);
  }

  /** Gives the function that lets go again, which refers to no handle. */
  hold(): () => void {
    this.#holders++;
    const releaseBase = this.base?.hold();
    return () => {
      releaseBase?.();
      if (--this.#holders === 0) this.pool.release(this.id);
    };
  }
}

const forgotten = new FinalizationRegistry<() => void>((release) => release());

export abstract class Remote extends Resource {
  /** Tells a `Table` from a `Log`. */
  abstract readonly kind: Kind;
  /** Its label in messages: by default the file's name, or for a table's log the table's. */
  readonly name: string;
  readonly #held: Held;
  #release: (() => void) | undefined;

  /** @internal */
  constructor(held: Held) {
    super();
    this.name = held.name;
    this.#held = held;
    this.#release = held.hold();
    forgotten.register(this, this.#release, this);
  }

  /** @internal */
  static heldIn(pool: WorkerPool, value: unknown, kind: Kind): Held {
    if (!(value instanceof Remote) || value.kind !== kind) {
      const makers =
        kind === 'table' ? 'ws.readTable or ws.table' : 'ws.readLog or ws.logFromTable';
      throw badParameter(`Expected a ${kind}. Await ${makers} to get one.`);
    }
    if (value.#held.pool !== pool)
      throw badParameter(`The ${kind} "${value.name}" is in another workspace.`);
    if (!value.#release) {
      throw new SherwoodError(
        'disposed',
        `The ${kind} "${value.name}" has been disposed. Read it again.`,
      );
    }
    value.#held.checkNotLost();
    return value.#held;
  }

  /** Frees it once the calls already made on it end, unless a name or another handle has it. */
  dispose(): void {
    this.#release?.();
    this.#release = undefined;
    forgotten.unregister(this);
  }
}
