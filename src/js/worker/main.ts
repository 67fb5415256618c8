/** The script of every worker. It becomes a pool thread or a helper in column-split training, or runs the workspace's calls in order. */

import { isWatched, listen, nextTurn, post } from '#worker-scope';
import { describe, isFailure } from '../errors.js';
import type { Answer, Request } from '../runtime/protocol.js';
import { stayWithinBudget } from './budget.js';
import { fitAsHelper } from './column-split.js';
import { prepareFor } from './extras.js';
import { type Context, SLICE_MS } from './job.js';
import { joinPool } from './pool.js';
import { service } from './service.js';

const CANCELLED = Symbol('cancelled');

/** The calls that are queued or running, and have not been cancelled. */
const wanted = new Set<number>();
let queue = Promise.resolve();
/** Wakes the running call, if it waits for an answer. */
let wake = (_?: Answer): void => {};

function crash(thrown: unknown): void {
  post({ kind: 'crashed', cause: describe(thrown) });
}

function contextFor(call: number): Context {
  let lastTurn = performance.now();
  let last: Answer | undefined;
  return {
    async ask(question) {
      const arrays = [...Object.values(question), last?.values].filter(ArrayBuffer.isView);
      post(
        { kind: 'question', call, question, spare: last?.values },
        arrays.map((it) => it.buffer as ArrayBuffer),
      );
      for (last = undefined; !last; ) {
        if (!wanted.has(call)) throw CANCELLED;
        last = await new Promise((resolve) => {
          wake = resolve;
        });
      }
      return last;
    },
    spareMargins: () => last?.margins,
    report(reports) {
      if (reports.length > 0) post({ kind: 'progress', call, reports });
    },
    async yieldIfDue() {
      stayWithinBudget();
      if (performance.now() - lastTurn < SLICE_MS / 2) return;
      await nextTurn();
      if (!wanted.has(call)) throw CANCELLED;
      lastTurn = performance.now();
    },
  };
}

async function run({ call, method, args }: Extract<Request, { kind: 'call' }>): Promise<void> {
  const start = performance.now();
  try {
    if (wanted.has(call)) await prepareFor(method, args);
    if (!wanted.has(call)) return;
    const handler = service[method] as (context: Context, ...args: unknown[]) => unknown;
    const value = await handler(contextFor(call), ...args);
    const arrays = (ArrayBuffer.isView(value) ? [value] : Object.values(value ?? {})).filter(
      ArrayBuffer.isView,
    );
    const buffers = arrays.map((array) => array.buffer as ArrayBuffer);
    post({ kind: 'result', call, value }, buffers);
  } catch (thrown) {
    if (isFailure(thrown)) post({ kind: 'failure', call, failure: thrown });
    else if (thrown !== CANCELLED) crash(thrown);
  } finally {
    wanted.delete(call);
  }
  // A cancel may be waiting behind the next chunks of a file.
  if (performance.now() - start > SLICE_MS) await nextTurn();
}

listen((request) => {
  if (request.kind === 'join-pool') void isWatched.then(() => joinPool(request.init)).catch(crash);
  if (request.kind === 'peers' && request.build)
    void fitAsHelper(request.build, request.ports, request.extras);
  if (request.kind === 'cancel' && wanted.delete(request.call)) wake();
  if (request.kind === 'answer') wake(request.answer);
  if (request.kind === 'call') {
    wanted.add(request.call);
    queue = queue.then(() => run(request));
  }
});
