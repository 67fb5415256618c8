/** A workspace's workers over its whole life. After a failure, the next call starts new ones. */

import type { SherwoodError } from '../errors.js';
import type { Calls, Plan } from './protocol.js';
import { type CallOptions, Session } from './session.js';

export class WorkerPool {
  readonly #plan: Plan;
  #session: Session;
  #isClosed = false;
  #lastId = 0;
  /** Values with ids up to this went with earlier workers. */
  #lastLostId = 0;

  static async start(plan: Plan): Promise<WorkerPool> {
    const pool = new WorkerPool(plan);
    await pool.#session.started;
    return pool;
  }

  private constructor(plan: Plan) {
    this.#plan = plan;
    this.#session = this.#hire();
  }

  /** Aborts, with the cause, when the present workers are stopped or lost. */
  get ended(): AbortSignal {
    return this.#session.ended;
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
    if (this.ended.aborted && !this.#isClosed) this.#session = this.#hire();
    return this.#session.call(method, args, options);
  }

  /** Frees a value or a reader, once the calls before it are over. */
  release(id: number): void {
    // It fails only when the workers are gone, and their memory with them.
    if (!this.hasLost(id)) this.#session.call('release', [id]).catch(() => {});
  }

  /** Ends every worker for good. Pending and later calls reject with `reason`. */
  stop(reason: SherwoodError): Promise<unknown> {
    this.#isClosed = true;
    return this.#session.stop(reason);
  }

  #hire(): Session {
    const session = new Session(this.#plan);
    session.ended.addEventListener('abort', () => {
      if (!this.#isClosed) this.#lastLostId = this.#lastId;
    });
    return session;
  }
}
