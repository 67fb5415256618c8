/** Unpacking gzip, within limits. */

import { Inflate } from 'pako';
import { SherwoodError } from '../errors.js';

/** Deflate reaches 1,032 on one repeated byte. */
const MAX_GROWTH = 500;
const SURELY_SAFE_BYTES = 64 << 20;
/** Each part is unpacked at once, so this bounds the time and memory of a step. */
const PACKED_BYTES = 1 << 15;

/** `DecompressionStream` refuses a file of several members, as `cat` and bgzip make. */
export async function* gunzip(
  packed: AsyncIterable<Uint8Array>,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  const damaged = (cause: string): Error =>
    new Error(`its gzip data is damaged or cut short (${cause})`);
  const unpacked: Uint8Array[] = [];
  let [packedBytes, bytes] = [0, 0];
  let inflater: Inflate | undefined;
  for await (const chunk of packed) {
    for (let start = 0; start < chunk.length; start += PACKED_BYTES) {
      const part = chunk.subarray(start, start + PACKED_BYTES);
      packedBytes += part.length;
      if (!inflater || inflater.ended) {
        // Tapes and some servers pad the end.
        if (part.every((byte) => byte === 0)) continue;
        inflater = new Inflate({ windowBits: 16 + 15, chunkSize: 1 << 18 });
        inflater.onData = (data) => void unpacked.push(data);
      }
      if (!inflater.push(part)) throw damaged(inflater.msg);
      for (const data of unpacked.splice(0)) {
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
  }
  if (!inflater?.ended) throw damaged('its end is missing');
}
