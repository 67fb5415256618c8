/** The workers that help the coordinator with column-split training. They start when first needed. */

import { spawnWorker } from '#platform';
import { describe } from '../errors.js';
import type { Build } from './builds.js';
import type { WorkerHandle } from './protocol.js';

export class Helpers {
  #workers: WorkerHandle[] = [];

  constructor(
    readonly build: Build,
    readonly coordinator: WorkerHandle,
  ) {}

  /** Gives each worker of a fit, the coordinator being the first, a port to every other. */
  connect(size: number, extras: Uint8Array | undefined): void {
    const ports = Array.from({ length: size }, (): MessagePort[] => []);
    for (const [member, own] of ports.entries()) {
      for (const theirs of ports.slice(member + 1)) {
        const { port1, port2 } = new MessageChannel();
        own.push(port1);
        theirs.push(port2);
      }
    }
    const [first = [], ...others] = ports;
    this.coordinator.post({ kind: 'peers', ports: first }, first);
    try {
      for (const [index, own] of others.entries()) {
        this.#workers[index] ??= this.#spawn();
        this.#workers[index].post({ kind: 'peers', ports: own, build: this.build, extras }, own);
      }
    } catch (refusal) {
      this.#lose(describe(refusal));
    }
  }

  /** Hands the workers over, to be ended. */
  dismiss(): WorkerHandle[] {
    return this.#workers.splice(0);
  }

  #spawn(): WorkerHandle {
    const onDeath = (cause: string): unknown => this.#workers.includes(worker) && this.#lose(cause);
    const worker = spawnWorker({
      onReply: (reply) => reply.kind === 'crashed' && onDeath(reply.cause),
      onDeath,
    });
    worker.holdProcess(false);
    return worker;
  }

  /** Helpers hold nothing that lasts, so only the running call fails. */
  #lose(cause: string): void {
    for (const worker of this.dismiss()) void worker.terminate();
    this.coordinator.post({ kind: 'peer-lost', cause });
  }
}
