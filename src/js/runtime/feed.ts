/** Streaming a source to something in the workspace that takes chunks. */

import { toError } from '../errors.js';
import { inflateInWorker } from '../formats/inflate.js';
import type { ReadOptions } from '../generated/options.js';
import type { Source } from '../types.js';
import { overBudget } from './budget.js';
import type { Growth } from './protocol.js';
import { notify } from './session.js';
import { readSource } from './sources.js';
import type { WorkerPool } from './worker-pool.js';

/** Chunks that may wait for the worker, so that reading and parsing overlap in bounded memory. */
const CHUNKS_IN_FLIGHT = 4;

/** Buffers that double take up to twice what they hold. */
const MAX_SLACK = 2;

/** Refuses a file as soon as its start shows that the rest cannot fit. */
export function growthChecker(): (growth: Growth | undefined, shareRead?: number) => void {
  let [total, largest] = [0, 0];
  return (growth, shareRead = 1) => {
    if (!growth) return;
    total += growth.grown;
    // The largest step may be the one that made room for all the rest, and will not recur.
    largest = Math.max(largest, growth.grown);
    const [need, room] = [(total - largest) / shareRead + largest, growth.room + total];
    if (total > room || (total > room / 16 && need > MAX_SLACK * room)) {
      const likely = largest > 2 * (total - largest) ? need : total / shareRead;
      throw toError(
        overBudget(`Reading this needs ${shareRead < 1 ? 'about' : 'at least'}`, likely, room),
      );
    }
  };
}

export async function feed(
  pool: WorkerPool,
  source: Source,
  { signal: cancelled, onProgress }: Pick<ReadOptions, 'signal' | 'onProgress'>,
  push: (bytes: Uint8Array<ArrayBuffer>, signal: AbortSignal) => Promise<Growth | undefined>,
): Promise<void> {
  // The first failure on either side ends the other, even if the source has stalled.
  const stop = new AbortController();
  const { signal } = stop;
  const fail = (reason: unknown): void => stop.abort(reason);
  const watched = cancelled ? [cancelled, pool.ended] : [pool.ended];
  const relay = (): void => fail(watched.find((outer) => outer.aborted)?.reason);
  for (const outer of watched) outer.throwIfAborted();
  for (const outer of watched) outer.addEventListener('abort', relay);
  try {
    const checkGrowth = growthChecker();
    let shareRead: number | undefined;
    const report: typeof onProgress = (progress) => {
      shareRead = progress.totalBytes && progress.bytes / progress.totalBytes;
      notify(() => onProgress?.(progress), fail);
    };
    const inFlight: Promise<unknown>[] = [];
    for await (const bytes of readSource(source, inflateInWorker, signal, report)) {
      const share = shareRead;
      inFlight.push(
        push(bytes, signal)
          .then((growth) => checkGrowth(growth, share))
          .catch(fail),
      );
      if (inFlight.length > CHUNKS_IN_FLIGHT) await inFlight.shift();
      signal.throwIfAborted();
    }
    await Promise.all(inFlight);
    signal.throwIfAborted();
  } finally {
    for (const outer of watched) outer.removeEventListener('abort', relay);
  }
}
