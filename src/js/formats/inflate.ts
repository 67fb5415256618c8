/** The two ways to inflate gzip: on the caller's thread for a model, and in a worker for data. */

import { spawnWorker } from '#platform';
import { describe } from '../errors.js';
import type { Reply } from '../runtime/protocol.js';
import { chunksOf, toStream } from '../runtime/streams.js';

export type Inflater = (
  parts: AsyncIterable<Uint8Array<ArrayBuffer>>,
  damaged: (cause: string) => Error,
  signal: AbortSignal,
) => AsyncGenerator<Uint8Array>;

export const inflateHere: Inflater = async function* (parts, damaged, signal) {
  try {
    yield* chunksOf(toStream(parts).pipeThrough(new DecompressionStream('gzip')), signal);
  } catch (cause) {
    throw damaged(describe(cause));
  }
};

export const inflateInWorker: Inflater = async function* (parts, damaged) {
  let answer = (_: Reply): void => {};
  let death: Reply | undefined;
  const onDeath = (cause: string): void => {
    death = { kind: 'crashed', cause };
    answer(death);
  };
  const worker = spawnWorker({ onReply: (reply) => answer(reply), onDeath }, 'json');
  async function unpack(bytes?: Uint8Array): Promise<Uint8Array[]> {
    const reply =
      death ??
      (await new Promise<Reply>((resolve) => {
        answer = resolve;
        worker.post({ kind: 'unpack', bytes: bytes?.slice() });
      }));
    if (reply.kind !== 'unpacked') {
      throw new Error(`the worker that unpacks gzip failed, as ${'cause' in reply && reply.cause}`);
    }
    if (reply.fault !== undefined) throw damaged(reply.fault);
    return reply.chunks;
  }
  try {
    for await (const part of parts) yield* await unpack(part);
    await unpack();
  } finally {
    void worker.terminate();
  }
};
