/** A browser's `DecompressionStream` refuses a file of several members, as `cat` and bgzip make. */

import { Inflate } from 'pako';

export async function* inflate(
  parts: AsyncIterable<Uint8Array<ArrayBuffer>>,
  damaged: (cause: string) => Error,
  _: AbortSignal,
): AsyncGenerator<Uint8Array> {
  const unpacked: Uint8Array[] = [];
  let inflater: Inflate | undefined;
  for await (const part of parts) {
    if (!inflater || inflater.ended) {
      // Tapes and some servers pad the end.
      if (part.every((byte) => byte === 0)) continue;
      inflater = new Inflate({ windowBits: 16 + 15, chunkSize: 1 << 18 });
      inflater.onData = (data) => void unpacked.push(data);
    }
    if (!inflater.push(part)) throw damaged(inflater.msg);
    yield* unpacked.splice(0);
  }
  if (!inflater?.ended) throw damaged('its end is missing');
}
