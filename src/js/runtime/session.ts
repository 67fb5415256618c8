/** One set of a workspace's workers: calling the coordinator, and watching over all of them. */

import type { CallbackInput } from '#glue/plain';
import { spawnWorker } from '#platform';
import { SherwoodError, toError } from '../errors.js';
import type { Cancellable } from '../generated/options.js';
import { Helpers } from './helpers.js';
import { loadExtras } from './local-engine.js';
import type { Answer, Calls, Plan, ProgressOf, Reply, WorkerHandle } from './protocol.js';

export interface CallOptions<Method extends keyof Calls> extends Cancellable {
  onProgress?: ((progress: ProgressOf<Method>) => unknown) | null | undefined;
  onQuestion?: ((question: CallbackInput, spare?: Float32Array) => Answer) | undefined;
  transfer?: ArrayBuffer[];
}

interface Pending extends Pick<CallOptions<'train'>, 'onQuestion'> {
  resolve(value: unknown): void;
  reject(reason: unknown): void;
  onProgress: ((progress: never) => unknown) | null | undefined;
}

/** Calls a caller's callback. `fail` hears what it throws, even from an async function. */
export function notify(callback: () => unknown, fail: (thrown: unknown) => void): void {
  try {
    Promise.resolve(callback()).catch(fail);
  } catch (thrown) {
    fail(thrown);
  }
}

export class Session {
  #plan: Plan | undefined;
  #helpers: Helpers | undefined;
  /** Once the coordinator has them. */
  #extras: Uint8Array | undefined;
  readonly #coordinator: WorkerHandle;
  readonly #pool: WorkerHandle[] = [];
  readonly #pending = new Map<number, Pending>();
  readonly #end = new AbortController();
  #stopped: Promise<unknown> | undefined;
  #unjoined = 0;
  #lastId = 0;

  /** The workers load their script while the module is compiled. */
  constructor(poolSize: number) {
    this.#coordinator = this.#spawn();
    try {
      while (this.#pool.length < poolSize) this.#pool.push(this.#spawn());
      for (const worker of this.#pool) worker.holdProcess(false);
    } catch (refusal) {
      this.stop(toError(refusal));
    }
  }

  /** Settles once the engine runs. Calls may be made before that. */
  start(plan: Plan): Promise<unknown> {
    this.#plan = plan;
    this.#helpers = new Helpers(plan.build, this.#coordinator);
    const started = this.call('start', [plan]);
    started.catch((thrown) => this.stop(toError(thrown)));
    return started;
  }

  /** Aborts, with the cause, when the workers are stopped or lost. */
  get ended(): AbortSignal {
    return this.#end.signal;
  }

  /** Calls run one at a time, in the order they were made. */
  call<Method extends keyof Calls>(
    method: Method,
    args: Parameters<Calls[Method]>,
    { signal, onProgress, onQuestion, transfer }: CallOptions<Method> = {},
  ): Promise<ReturnType<Calls[Method]>> {
    const call = ++this.#lastId;
    const cancel = (): void => this.#cancel(call, signal?.reason);
    const answer = new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      this.ended.throwIfAborted();
      this.#coordinator.post({ kind: 'call', call, method, args }, transfer);
      this.#pending.set(call, { resolve, reject, onProgress, onQuestion });
      this.#coordinator.holdProcess(true);
      signal?.addEventListener('abort', cancel);
    });
    const cleanUp = (): void => signal?.removeEventListener('abort', cancel);
    return answer.finally(cleanUp) as Promise<ReturnType<Calls[Method]>>;
  }

  /** Ends every worker. Pending and later calls reject with `reason`. */
  stop(reason: SherwoodError): Promise<unknown> {
    this.#end.abort(reason);
    for (const call of this.#pending.keys()) this.#take(call)?.reject(reason);
    this.#stopped ??= Promise.all(
      [this.#coordinator, ...this.#pool, ...(this.#helpers?.dismiss() ?? [])].map((worker) => {
        worker.holdProcess(true);
        return worker.terminate();
      }),
    );
    return this.#stopped;
  }

  #spawn(): WorkerHandle {
    return spawnWorker({
      onReply: (reply) => this.ended.aborted || this.#hear(reply),
      onDeath: (cause) => this.#fail(cause),
    });
  }

  #hear(reply: Reply): void {
    switch (reply.kind) {
      case 'result':
        this.#take(reply.call)?.resolve(reply.value);
        break;
      case 'failure':
        this.#take(reply.call)?.reject(toError(reply.failure));
        break;
      case 'progress':
        this.#report(reply.call, reply.reports);
        break;
      case 'question':
        this.#answer(reply);
        break;
      case 'need-pool':
        this.#unjoined = this.#pool.length;
        for (const worker of this.#pool) worker.post({ kind: 'join-pool', init: reply.init });
        break;
      case 'need-peers':
        this.#helpers?.connect(reply.size, this.#extras);
        break;
      case 'need-extras':
        void this.#sendExtras();
        break;
      case 'joined':
        if (--this.#unjoined === 0) this.#coordinator.post({ kind: 'pool-ready' });
        break;
      case 'crashed':
        this.#fail(reply.cause);
    }
  }

  async #sendExtras(): Promise<void> {
    const loaded = await loadExtras((this.#plan as Plan).build.name).then(
      (bytes) => {
        this.#extras = bytes;
        return { bytes };
      },
      ({ code, message }: SherwoodError) => ({ failure: { code, message } }),
    );
    if (!this.ended.aborted) this.#coordinator.post({ kind: 'extras', ...loaded });
  }

  #answer({ call, question, spare }: Extract<Reply, { kind: 'question' }>): void {
    try {
      const answer = this.#pending.get(call)?.onQuestion?.(question, spare);
      if (!answer) return;
      const buffers = [answer.values.buffer, answer.margins.buffer] as ArrayBuffer[];
      this.#coordinator.post({ kind: 'answer', answer }, buffers);
    } catch (thrown) {
      this.#cancel(call, thrown);
    }
  }

  #report(call: number, reports: object[]): void {
    for (const report of reports) {
      // The callback may cancel the call, and then hears no more of it.
      notify(
        () => this.#pending.get(call)?.onProgress?.(report as never),
        (thrown) => this.#cancel(call, thrown),
      );
    }
  }

  #cancel(call: number, reason: unknown): void {
    if (this.#pending.has(call)) this.#coordinator.post({ kind: 'cancel', call });
    this.#take(call)?.reject(reason);
  }

  #take(call: number): Pending | undefined {
    const pending = this.#pending.get(call);
    if (this.#pending.delete(call)) this.#coordinator.holdProcess(this.#pending.size > 0);
    return pending;
  }

  #fail(cause: string): void {
    const message =
      `A worker failed: ${cause}. It may have run out of memory. The workspace starts again, without ` +
      'its tables and logs. Models, bandits and policies are kept.';
    this.stop(new SherwoodError('engine-failed', message));
  }
}
