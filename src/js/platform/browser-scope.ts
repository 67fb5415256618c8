/** The inside of a browser's worker. `node-scope.ts` exports the same names. */

import type { Reply, Request } from '../runtime/protocol.js';

export function post(reply: Reply, transfer: ArrayBuffer[] = []): void {
  self.postMessage(reply, { transfer });
}

export function listen(onRequest: (request: Request) => void): void {
  self.addEventListener('message', (event) => onRequest(event.data));
  self.addEventListener('messageerror', () =>
    post({ kind: 'crashed', cause: 'a message to it could not be read' }),
  );
}

/** A browser sends no event when it kills a worker, but it does free the worker's locks. */
export const isWatched: Promise<unknown> = new Promise((resolve) => {
  const lock = `sherwood-worker-${Math.random()}`;
  const holdForLife = (): Promise<never> => {
    resolve(post({ kind: 'alive', lock }));
    return new Promise(() => {});
  };
  // Pages that are not secure, and sandboxed frames, have no locks.
  if (navigator.locks) navigator.locks.request(lock, holdForLife).catch(resolve);
  else resolve(undefined);
});

const turns = new MessageChannel();

/** Lets waiting messages in. A timer would add 4 ms each time. */
export function nextTurn(): Promise<unknown> {
  return new Promise((resolve) => {
    turns.port1.onmessage = resolve;
    turns.port2.postMessage(null);
  });
}
