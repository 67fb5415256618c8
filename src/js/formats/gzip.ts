/** Unpacking gzip, within limits. */

import { describe, SherwoodError } from '../errors.js';
import { chunksOf } from '../streams.js';

/** Deflate reaches 1,032 on one repeated byte. */
const MOST_GROWTH = 500;
const SURELY_SAFE_BYTES = 64 << 20;
const PACKED_BYTES = 1 << 16;

export async function* gunzip(
  packed: AsyncIterable<Uint8Array<ArrayBuffer>>,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  const { readable, writable } = new DecompressionStream('gzip');
  const writer = writable.getWriter();
  let [packedBytes, bytes] = [0, 0];
  let sourceFailure: unknown;
  // By hand and in small parts, since a stream may unpack all it is given before it is read.
  const pump = async (): Promise<void> => {
    for await (const chunk of packed) {
      for (let start = 0; start < chunk.length; start += PACKED_BYTES) {
        const part = chunk.subarray(start, start + PACKED_BYTES);
        packedBytes += part.length;
        const isTaken = await writer.write(part).then(
          () => true,
          () => false,
        );
        // The reader hears why not.
        if (!isTaken) return;
      }
    }
    await writer.close().catch(() => {});
  };
  pump().catch((cause) => {
    sourceFailure = cause;
    return writer.abort(cause).catch(() => {});
  });
  try {
    for await (const chunk of chunksOf(readable, signal)) {
      bytes += chunk.length;
      if (bytes > Math.max(SURELY_SAFE_BYTES, packedBytes * MOST_GROWTH)) {
        const message =
          `The gzip data unpacks to over ${MOST_GROWTH} times its size, as a file made to fill ` +
          'memory does. If it is sound, unpack it first.';
        throw new SherwoodError('too-large', message);
      }
      yield chunk;
    }
  } catch (cause) {
    if (sourceFailure ?? cause instanceof SherwoodError) throw sourceFailure ?? cause;
    throw new Error(`its gzip data is damaged or cut short (${describe(cause)})`, { cause });
  }
}
