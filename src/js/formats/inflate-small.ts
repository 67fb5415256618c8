/** `inflate.ts` for the small entry points. They read only models, and so can save pako's 10 KB. */

import { describe } from '../errors.js';
import { chunksOf, toStream } from '../runtime/streams.js';

export async function* inflate(
  parts: AsyncIterable<Uint8Array<ArrayBuffer>>,
  damaged: (cause: string) => Error,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  try {
    yield* chunksOf(toStream(parts).pipeThrough(new DecompressionStream('gzip')), signal);
  } catch (cause) {
    throw damaged(describe(cause));
  }
}
