/** Streaming a source to something in the workspace that takes chunks. */

import type { Crew } from './crew.js';
import { notify } from './shift.js';
import { readSource } from './sources.js';
import type { ReadOptions, Source } from './types.js';

/** Chunks that may wait for the worker, so that reading and parsing overlap in bounded memory. */
const CHUNKS_IN_FLIGHT = 4;

export async function feed(
  crew: Crew,
  source: Source,
  { signal: cancelled, onProgress }: Pick<ReadOptions, 'signal' | 'onProgress'>,
  push: (bytes: Uint8Array<ArrayBuffer>, signal: AbortSignal) => Promise<unknown>,
): Promise<void> {
  // The first failure on either side ends the other, even if the source has stalled.
  const stop = new AbortController();
  const { signal } = stop;
  const fail = (reason: unknown): void => stop.abort(reason);
  const watched = cancelled ? [cancelled, crew.ended] : [crew.ended];
  const relay = (): void => fail(watched.find((outer) => outer.aborted)?.reason);
  for (const outer of watched) outer.throwIfAborted();
  for (const outer of watched) outer.addEventListener('abort', relay);
  try {
    const report: typeof onProgress = (progress) => notify(() => onProgress?.(progress), fail);
    const inFlight: Promise<unknown>[] = [];
    for await (const bytes of readSource(source, signal, report)) {
      inFlight.push(push(bytes, signal).catch(fail));
      if (inFlight.length > CHUNKS_IN_FLIGHT) await inFlight.shift();
      signal.throwIfAborted();
    }
    await Promise.all(inFlight);
    signal.throwIfAborted();
  } finally {
    for (const outer of watched) outer.removeEventListener('abort', relay);
  }
}
