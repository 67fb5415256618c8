/** Streaming a CSV or TSV source to the workspace's reader. */

import { type Crew, notify } from './crew.js';
import { badParameter, SherwoodError } from './errors.js';
import { toJson } from './options.js';
import type { TableFacts } from './protocol.js';
import { canReadTwice, isText, readSource } from './sources.js';
import type { ReadOptions, Source } from './types.js';

/** Chunks that may wait for the worker, so that reading and parsing overlap in bounded memory. */
const CHUNKS_IN_FLIGHT = 4;

export async function readCsv(
  crew: Crew,
  id: number,
  source: Source,
  options: ReadOptions,
): Promise<TableFacts> {
  try {
    return await readOnce(crew, id, source, options);
  } catch (error) {
    const column =
      error instanceof SherwoodError && error.code === 'late-type-change' && error.column;
    if (!column || !canReadTwice(source) || Object.hasOwn(options.types ?? {}, column)) throw error;
    return readCsv(crew, id, source, { ...options, types: { ...options.types, [column]: 'text' } });
  }
}

async function readOnce(
  crew: Crew,
  id: number,
  source: Source,
  { name: _, format, signal: cancelled, onProgress, ...dialect }: ReadOptions,
): Promise<TableFacts> {
  if (format !== undefined && format !== 'csv' && format !== 'tsv') {
    throw badParameter(`format must be 'csv' or 'tsv', not "${format}".`);
  }
  if (format === 'tsv') dialect.delimiter ??= '\t';
  if (isText(source)) dialect.encoding = 'utf-8';

  // The first failure on either side ends the other, even if the source has stalled.
  const stop = new AbortController();
  const { signal } = stop;
  const fail = (reason: unknown): void => stop.abort(reason);
  const watched = cancelled ? [cancelled, crew.ended] : [crew.ended];
  const relay = (): void => fail(watched.find((outer) => outer.aborted)?.reason);
  for (const outer of watched) outer.addEventListener('abort', relay);
  try {
    await crew.call('openCsv', [id, toJson(dialect)], { signal: cancelled });
    const report: typeof onProgress = (progress) => notify(() => onProgress?.(progress), fail);
    const inFlight: Promise<unknown>[] = [];
    for await (const bytes of readSource(source, signal, report)) {
      inFlight.push(
        crew.call('pushCsv', [id, bytes], { signal, transfer: [bytes.buffer] }).catch(fail),
      );
      if (inFlight.length > CHUNKS_IN_FLIGHT) await inFlight.shift();
      signal.throwIfAborted();
    }
    await Promise.all(inFlight);
    return await crew.call('finishCsv', [id], { signal });
  } finally {
    for (const outer of watched) outer.removeEventListener('abort', relay);
  }
}
