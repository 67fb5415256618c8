/** The inside of a Node worker. `browser-scope.ts` exports the same names. */

import { setImmediate } from 'node:timers/promises';
import { parentPort } from 'node:worker_threads';
import type { Reply, Request } from '../runtime/protocol.js';

export function post(reply: Reply, transfer: ArrayBuffer[] = []): void {
  parentPort?.postMessage(reply, transfer);
}

export function listen(onRequest: (request: Request) => void): void {
  parentPort?.on('message', onRequest);
}

/** Node reports a worker's end by itself. */
export const isWatched: Promise<unknown> = Promise.resolve();

export const nextTurn: () => Promise<unknown> = setImmediate;
