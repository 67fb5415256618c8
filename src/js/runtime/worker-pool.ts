/** A workspace's workers over its whole life. After a failure, the next call starts new ones. */

import type { SherwoodError } from '../errors.js';
import type { ClassThreshold } from '../model/class-threshold.js';
import type { BuildName, Engine } from './builds.js';
import { loadBuild } from './local-engine.js';
import type { Calls, Plan } from './protocol.js';
import { type CallOptions, Session } from './session.js';
import { totalLength } from './streams.js';

/** Where a workspace's calls run: its workers, and the caller's own instance. */
export interface Runtime {
  readonly pool: WorkerPool;
  readonly engine: Engine;
}

/** The worker keeps the latest model, and earlier ones up to this count and packed size. */
const MAX_KEPT_MODELS = 8;
const MAX_KEPT_BYTES = 32 << 20;

export class WorkerPool {
  /** The ids of the packed models that the worker has, the one used longest ago first. */
  readonly #models = new Map<Uint8Array, number>();
  readonly #plan: Plan;
  #session: Session;
  #isClosed = false;
  #lastId = 0;
  /** Values with ids up to this went with earlier workers. */
  #lastLostId = 0;

  static async start(name: BuildName, settings: Omit<Plan, 'build'>): Promise<WorkerPool> {
    const session = new Session(name === 'threads' ? settings.threads : 0);
    const build = await loadBuild(name).catch(async (failure: SherwoodError) => {
      await session.stop(failure);
      throw failure;
    });
    const pool = new WorkerPool({ ...settings, build }, session);
    await pool.#start();
    return pool;
  }

  private constructor(plan: Plan, session: Session) {
    this.#plan = plan;
    this.#session = session;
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
    if (this.ended.aborted && !this.#isClosed) {
      const { build, threads } = this.#plan;
      this.#session = new Session(build.name === 'threads' ? threads : 0);
      void this.#start();
    }
    return this.#session.call(method, args, options);
  }

  /** The id of the worker's copy of a packed model, which is sent only if it has none. */
  modelId(packed: Uint8Array, threshold?: ClassThreshold): number {
    let id = this.#models.get(packed);
    if (id === undefined || this.hasLost(id)) {
      id = this.newId();
      // It fails only when the workers do, and then so does the call that needs it.
      this.call('keepModel', [id, packed, threshold]).catch(() => {});
    }
    this.#models.delete(packed);
    for (const [idlest, itsId] of this.#models) {
      const bytes = totalLength([...this.#models.keys()]);
      if (this.#models.size < MAX_KEPT_MODELS && bytes <= MAX_KEPT_BYTES) break;
      this.#models.delete(idlest);
      this.release(itsId);
    }
    this.#models.set(packed, id);
    return id;
  }

  /** Frees a value or a reader, once the calls before it are over. */
  release(id: number): void {
    // It fails only when the workers are gone, and their memory with them.
    if (!this.hasLost(id)) this.#session.call('release', [id]).catch(() => {});
  }

  /** Ends every worker for good. Pending and later calls reject with `reason`. */
  stop(reason: SherwoodError): Promise<unknown> {
    this.#isClosed = true;
    this.#models.clear();
    return this.#session.stop(reason);
  }

  #start(): Promise<unknown> {
    const noteLoss = (): void => {
      if (!this.#isClosed) this.#lastLostId = this.#lastId;
    };
    if (this.ended.aborted) noteLoss();
    this.ended.addEventListener('abort', noteLoss);
    return this.#session.start(this.#plan);
  }
}
