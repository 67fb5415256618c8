/** The inside of a worker that converts one file. */

import { listen, post } from '#worker-scope';
import { describe, type Failure, SherwoodError } from '../errors.js';
import type { Warning } from '../generated/results.js';
import { joinChunks } from '../runtime/streams.js';
import { buffersOf, type Converter, type ConvertOptions, tooLarge } from './batch.js';

/** Pieces that may wait for the engine, so that converting and storing overlap in bounded memory. */
const PIECES_IN_FLIGHT = 3;

/** For a format that cannot be streamed. */
export async function wholeFile(
  chunks: AsyncIterable<Uint8Array>,
  maxMegabytes: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const all = [];
  let length = 0;
  for await (const chunk of chunks) {
    length += chunk.length;
    if (length > maxMegabytes * 1e6) {
      throw tooLarge(
        `A file of this format is read whole, and may be ${maxMegabytes} MB at most. Save it as ` +
          'CSV or JSON Lines, which are streamed.',
      );
    }
    all.push(chunk);
  }
  if (length === 0) throw new SherwoodError('empty-input', 'The file is empty.');
  return joinChunks(all);
}

function toFailure(thrown: unknown, noun: string): Failure {
  if (thrown instanceof SherwoodError) return { ...thrown, message: thrown.message };
  const message =
    `The file cannot be read as ${noun}: ${describe(thrown)}. It may be damaged or cut short, so ` +
    'save or download it again.';
  return { code: 'malformed-file', message };
}

export function serve(noun: string, convert: Converter): void {
  /** The file ends with `undefined`. */
  const waiting: (Uint8Array | undefined)[] = [];
  let inFlight = 0;
  let wake = (): void => {};

  async function until(isReady: () => boolean): Promise<void> {
    while (!isReady()) {
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
  }

  async function* chunks(): AsyncGenerator<Uint8Array> {
    for (;;) {
      await until(() => waiting.length > 0);
      const chunk = waiting.shift();
      if (!chunk) return;
      post({ kind: 'chunk-taken' });
      yield chunk;
    }
  }

  async function run(options: ConvertOptions): Promise<void> {
    const warnings: Warning[] = [];
    try {
      for await (const piece of convert(chunks(), options, warnings)) {
        await until(() => inFlight < PIECES_IN_FLIGHT);
        inFlight++;
        post({ kind: 'piece', piece }, 'csv' in piece ? [] : buffersOf(piece));
      }
      post({ kind: 'converted', warnings });
    } catch (thrown) {
      post({ kind: 'failure', call: 0, failure: toFailure(thrown, noun) });
    }
  }

  listen((request) => {
    if (request.kind === 'convert') void run(request.options);
    if (request.kind === 'chunk') waiting.push(request.bytes);
    if (request.kind === 'piece-taken') inFlight--;
    wake();
  });
}
