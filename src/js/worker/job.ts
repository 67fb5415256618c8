/** Long work in the engine, a slice of time at once. */

import type { CallbackInput, JobOf } from '#glue/plain';
import type { Answer } from '../runtime/protocol.js';
import { checkBudget } from './budget.js';
import { addExtras } from './extras.js';

/** How long wasm runs before the worker looks for a cancel. */
export const SLICE_MS = 25;

export interface Context {
  report(reports: object[]): void;
  /** Has the caller run the user's functions. The arrays are good until the next question. */
  ask(question: CallbackInput): Promise<Answer>;
  spareMargins(): Float32Array | undefined;
  /** Lets messages in if it is time to, and throws if the call has been cancelled. */
  yieldIfDue(): Promise<void>;
}

/** Runs `work` and finishes the job. If the work is refused or cancelled, the job is freed. */
export async function complete<Result>(
  job: { finish(): Result; free(): void },
  work: () => Promise<void>,
): Promise<Result> {
  try {
    await work();
  } catch (thrown) {
    // After a trap the instance is broken, and freeing would only hide the cause.
    if (!(thrown instanceof Error)) job.free();
    throw thrown;
  }
  return job.finish();
}

/** Runs a job to its end. `betweenSlices` may take a part of the work over. */
export function run<Result>(
  context: Context,
  job: JobOf<Result>,
  betweenSlices?: () => Promise<void>,
): Promise<Result> {
  return complete(job, async () => {
    while (!job.isDone()) {
      await context.yieldIfDue();
      const reports = job.advance(SLICE_MS);
      const reservation = job.reservation();
      if (reservation) checkBudget(reservation.purpose, reservation.bytes);
      // Started first, so that a question to the caller does not wait behind the reports.
      const pending = job.needsExtras() ? addExtras() : betweenSlices?.();
      context.report(reports);
      await pending;
    }
  });
}

/** `map`, with room for a cancel between the items. */
export async function mapCancellable<Item, Result>(
  context: Context,
  items: Iterable<Item>,
  work: (item: Item) => Result,
): Promise<Result[]> {
  const results = [];
  for (const item of items) {
    results.push(work(item));
    await context.yieldIfDue();
  }
  return results;
}
