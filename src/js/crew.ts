/** A workspace's workers over its whole life. After a failure, the next call starts new ones. */

import type { SherwoodError } from './errors.js';
import type { Calls, Plan } from './protocol.js';
import { type CallOptions, Shift } from './shift.js';

export class Crew {
  readonly #plan: Plan;
  #shift: Shift;
  #isClosed = false;
  #lastId = 0;
  /** Values with ids up to this went with earlier workers. */
  #lastLostId = 0;

  static async start(plan: Plan): Promise<Crew> {
    const crew = new Crew(plan);
    await crew.#shift.started;
    return crew;
  }

  private constructor(plan: Plan) {
    this.#plan = plan;
    this.#shift = this.#hire();
  }

  /** Aborts, with the cause, when the present workers are stopped or lost. */
  get ended(): AbortSignal {
    return this.#shift.ended;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  get budget(): number {
    return this.#plan.budget;
  }

  newId(): number {
    return ++this.#lastId;
  }

  hasLost(id: number): boolean {
    return id <= this.#lastLostId;
  }

  /** Calls run one at a time, in the order they were made. */
  call<Method extends keyof Calls>(
    method: Method,
    args: Parameters<Calls[Method]>,
    options?: CallOptions<Method>,
  ): Promise<ReturnType<Calls[Method]>> {
    if (this.ended.aborted && !this.#isClosed) this.#shift = this.#hire();
    return this.#shift.call(method, args, options);
  }

  /** Frees a value or a reader, once the calls before it are over. */
  release(id: number): void {
    // It fails only when the workers are gone, and their memory with them.
    if (!this.hasLost(id)) this.#shift.call('release', [id]).catch(() => {});
  }

  /** Ends every worker for good. Pending and later calls reject with `reason`. */
  stop(reason: SherwoodError): Promise<unknown> {
    this.#isClosed = true;
    return this.#shift.stop(reason);
  }

  #hire(): Shift {
    const shift = new Shift(this.#plan);
    shift.ended.addEventListener('abort', () => {
      if (!this.#isClosed) this.#lastLostId = this.#lastId;
    });
    return shift;
  }
}
