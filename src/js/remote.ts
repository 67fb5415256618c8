/** Handles to big values, which live in a workspace's worker. */

import type { Crew } from './crew.js';
import { Resource } from './disposable.js';
import { badParameter, SherwoodError } from './errors.js';

/** A value in the worker. It is freed when the last handle or name lets go of it. */
export class Held<Facts = unknown> {
  #holders = 0;

  constructor(
    readonly crew: Crew,
    readonly id: number,
    readonly name: string,
    readonly facts: Facts,
  ) {}

  /** Runs calls that make a value under a new id, and frees what is left of it if they fail. */
  static async make<Facts>(
    crew: Crew,
    name: string,
    fill: (id: number) => Promise<Facts>,
  ): Promise<Held<Facts>> {
    const id = crew.newId();
    try {
      return new Held(crew, id, name, await fill(id));
    } catch (error) {
      crew.release(id);
      throw error;
    }
  }

  /** Gives the function that lets go again, which refers to no handle. */
  hold(): () => void {
    this.#holders++;
    return () => {
      if (--this.#holders === 0) this.crew.release(this.id);
    };
  }
}

const forgotten = new FinalizationRegistry<() => void>((letGo) => letGo());

export abstract class Remote<Facts = unknown> extends Resource {
  abstract readonly kind: 'table' | 'log';
  readonly name: string;
  readonly #held: Held<Facts>;
  #letGo: (() => void) | undefined;

  /** @internal */
  constructor(held: Held<Facts>) {
    super();
    this.name = held.name;
    this.#held = held;
    this.#letGo = held.hold();
    forgotten.register(this, this.#letGo, this);
  }

  /** @internal */
  static heldIn<Facts>(crew: Crew, value: Remote<Facts>, kind: Remote['kind']): Held<Facts> {
    if (!(value instanceof Remote) || value.kind !== kind) {
      const makers =
        kind === 'table' ? 'ws.readTable or ws.table' : 'ws.readLog or ws.logFromTable';
      throw badParameter(`Expected a ${kind}. Await ${makers} to get one.`);
    }
    if (value.#held.crew !== crew)
      throw badParameter(`The ${kind} "${value.name}" is in another workspace.`);
    if (!value.#letGo) {
      throw new SherwoodError(
        'disposed',
        `The ${kind} "${value.name}" has been disposed. Read it again.`,
      );
    }
    return value.#held;
  }

  /** Frees it once the calls already made on it are over, unless a name or another handle has it. */
  dispose(): void {
    this.#letGo?.();
    this.#letGo = undefined;
    forgotten.unregister(this);
  }
}
