/**
 * Keeping learners that were dropped from filling the wasm memory. A garbage collector sees only
 * their small handles, so it is in no hurry. The tables of those that were used longest ago
 * therefore move into JavaScript arrays, which it does see, and move back when they are needed.
 */

import type { Learner as Handle } from '#glue/plain';

const MAX_RESIDENT_BYTES = 2 ** 31;
/** So many stay whatever their size, as a learner and its copy must. */
const MIN_RESIDENTS = 2;

/** The slots whose tables are in wasm. */
const residents = new Set<LearnerSlot>();
let residentBytes = 0;
/** It grows with each table that is called back, so that learners in use stop taking turns. */
let allowance = 64 * 2 ** 20;
let clock = 0;

export class LearnerSlot {
  readonly #handle: Handle;
  #bytes = 0;
  #offloaded: Uint32Array | undefined;
  #lastUse = ++clock;

  constructor(handle: Handle) {
    this.#handle = handle;
    this.#moveIn();
  }

  /** The handle, with its table in place. */
  open(): Handle {
    this.#lastUse = ++clock;
    if (this.#offloaded) {
      this.#handle.restore(this.#offloaded);
      this.#offloaded = undefined;
      allowance = Math.min(allowance + this.#bytes, MAX_RESIDENT_BYTES);
      this.#moveIn();
    }
    return this.#handle;
  }

  free(): void {
    this.#moveOut();
    this.#handle.free();
  }

  #moveIn(): void {
    this.#bytes = this.#handle.tableBytes();
    residents.add(this);
    residentBytes += this.#bytes;
    while (residentBytes > allowance && residents.size > MIN_RESIDENTS) {
      const idlest = [...residents].reduce((a, b) => (b.#lastUse < a.#lastUse ? b : a));
      idlest.#offloaded = idlest.#handle.offload();
      idlest.#moveOut();
    }
  }

  #moveOut(): void {
    if (residents.delete(this)) residentBytes -= this.#bytes;
  }
}
