/** Unpacking gzip, within limits. */

import { SherwoodError } from '../errors.js';
import type { Inflater } from './inflate.js';

/** Deflate reaches 1,032 on one repeated byte. */
const MAX_GROWTH = 500;
const SURELY_SAFE_BYTES = 64 << 20;
/** Each part is unpacked at once, so this bounds the time and memory of a step. */
const PART_BYTES = 1 << 15;

export async function* gunzip(
  packed: AsyncIterable<Uint8Array<ArrayBuffer>>,
  inflate: Inflater,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  let [packedBytes, bytes] = [0, 0];
  async function* parts(): AsyncGenerator<Uint8Array<ArrayBuffer>> {
    for await (const chunk of packed) {
      for (let start = 0; start < chunk.length; start += PART_BYTES) {
        packedBytes += Math.min(PART_BYTES, chunk.length - start);
        yield chunk.subarray(start, start + PART_BYTES);
      }
    }
  }
  const damaged = (cause: string): Error =>
    new Error(`its gzip data is damaged or cut short (${cause})`);
  for await (const data of inflate(parts(), damaged, signal)) {
    signal.throwIfAborted();
    bytes += data.length;
    if (bytes > Math.max(SURELY_SAFE_BYTES, packedBytes * MAX_GROWTH)) {
      const message =
        `The gzip data unpacks to over ${MAX_GROWTH} times its size, as a file made to fill ` +
        'memory does. If it is sound, unpack it first.';
      throw new SherwoodError('too-large', message);
    }
    yield data;
  }
}
