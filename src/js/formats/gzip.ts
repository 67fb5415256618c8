/** Unpacking gzip, within limits. */

import { describe, SherwoodError } from '../errors.js';

/** Deflate reaches 1,032 on one repeated byte. */
const MOST_GROWTH = 500;
const SURELY_SAFE_BYTES = 64 << 20;
const PACKED_BYTES = 1 << 16;

export async function* gunzip(
  packed: AsyncIterable<Uint8Array<ArrayBuffer>>,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  const { readable, writable } = new DecompressionStream('gzip');
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  let [packedBytes, bytes, isWanted] = [0, 0, true];
  let sourceFailure: { cause: unknown } | undefined;
  // The reader hears of whatever the writer fails at.
  const ignore = (): void => {};

  // By hand and in small parts, since a stream may unpack all it is given before it is read.
  async function pump(): Promise<void> {
    for await (const chunk of packed) {
      for (let start = 0; start < chunk.length && isWanted; start += PACKED_BYTES) {
        const part = chunk.subarray(start, start + PACKED_BYTES);
        packedBytes += part.length;
        await writer.write(part).catch(ignore);
      }
      if (!isWanted) break;
    }
    await writer.close().catch(ignore);
  }

  async function read(): Promise<Uint8Array | undefined> {
    const next = await reader.read().catch((cause) => {
      if (sourceFailure) throw sourceFailure.cause;
      throw new Error(`its gzip data is damaged or cut short (${describe(cause)})`, { cause });
    });
    return next.value;
  }

  async function drain(): Promise<void> {
    while (await read());
  }

  pump().catch((cause) => {
    sourceFailure = { cause };
    return writer.abort(cause).catch(ignore);
  });
  try {
    for (let chunk = await read(); chunk; chunk = await read()) {
      signal.throwIfAborted();
      bytes += chunk.length;
      if (bytes > Math.max(SURELY_SAFE_BYTES, packedBytes * MOST_GROWTH)) {
        const message =
          `The gzip data unpacks to over ${MOST_GROWTH} times its size, as a file made to fill ` +
          'memory does. If it is sound, unpack it first.';
        throw new SherwoodError('too-large', message);
      }
      yield chunk;
    }
    if (sourceFailure) throw sourceFailure.cause;
  } finally {
    isWanted = false;
    // Cancelling the reader while it unpacks can throw an uncaught error in Node 20.
    drain().catch(ignore);
  }
}
