/** Where a table's bytes or cells go: straight to the engine, or through a converting worker. */

import { spawnWorker } from '#platform';
import { SherwoodError, toError } from '../errors.js';
import type { ReadOptions } from '../generated/options.js';
import type { Warning } from '../generated/results.js';
import { toJson } from '../options.js';
import { growthChecker } from '../runtime/feed.js';
import type { Growth } from '../runtime/protocol.js';
import type { WorkerPool } from '../runtime/worker-pool.js';
import { type Batch, buffersOf, type Piece } from './batch.js';
import type { ConverterName } from './detect.js';
import { transcoder } from './encodings.js';

type Bytes = Uint8Array<ArrayBuffer>;

/** A table that is being made. */
export interface TableRequest<Result> {
  pool: WorkerPool;
  id: number;
  options: Omit<ReadOptions, 'name' | 'signal' | 'onProgress'>;
  signal: AbortSignal | undefined;
  /** If given, it follows each push, and may take the rows so far out of the reader. */
  takePart?: (() => Promise<undefined>) | undefined;
  /** The id of what scores those rows, and writes them again. */
  scorer?: number | undefined;
  /** Ends the reader. `warnings` are those of a file's converter. */
  finish(warnings: Warning[]): Promise<Result>;
}

export interface Intake<Input, Result> {
  /** May be called again before it has settled. */
  push(input: Input): Promise<Growth | undefined>;
  finish(warnings?: Warning[]): Promise<Result>;
}

/** For a text file that begins with `head`. */
export function decodingIntake<Result>(
  order: TableRequest<Result>,
  head: Uint8Array,
  expectedBytes?: number,
): Intake<Bytes, Result> {
  const toUtf8 = transcoder(order.options.encoding, head);
  const text = textIntake(order, false, expectedBytes);
  if (!toUtf8) return text;
  return {
    push: (bytes) => text.push(toUtf8(bytes)),
    finish: () => text.push(toUtf8()).then(() => text.finish()),
  };
}

function textIntake<Result>(
  order: TableRequest<Result>,
  typed: boolean,
  expectedBytes?: number,
): Intake<Bytes, Result> {
  const { pool, id, options, signal, takePart } = order;
  const opened = pool.call('openTable', [id, toJson(options), typed, !!takePart, expectedBytes], {
    signal,
  });
  return after(order, opened, (bytes) =>
    pool.call('push', [id, bytes], { signal, transfer: [bytes.buffer] }),
  );
}

/** `typed` says that the source knows its text from its numbers, and has nulls. */
export function pieceIntake<Result>(
  order: TableRequest<Result>,
  typed: boolean,
): Intake<Piece, Result> {
  const { pool, id, signal } = order;
  const options = {
    ...order.options,
    format: 'csv',
    delimiter: ',',
    encoding: 'utf-8',
  } as const;
  const cells = (): Intake<Batch, Result> =>
    after(
      order,
      pool.call('openCells', [id, toJson(options), typed, order.scorer], { signal }),
      (batch) => pool.call('pushCells', [id, batch], { signal, transfer: buffersOf(batch) }),
    );
  let text: Intake<Bytes, Result> | undefined;
  let batches: Intake<Batch, Result> | undefined;
  const store = (piece: Piece): Promise<Growth | undefined> => {
    if ('csv' in piece) {
      text ??= textIntake({ ...order, options }, typed);
      return text.push(piece.csv);
    }
    batches ??= cells();
    return batches.push(piece);
  };
  const checkGrowth = growthChecker();
  return {
    push: async (piece) => void checkGrowth(await store(piece)),
    finish: (warnings) => (text ?? batches ?? cells()).finish(warnings),
  };
}

/** If opening fails, so does each later call, but only the first failure says why. */
function after<Input, Result>(
  { takePart, finish }: TableRequest<Result>,
  opened: Promise<unknown>,
  push: (input: Input) => Promise<Growth>,
): Intake<Input, Result> {
  return {
    async push(input) {
      const [, growth] = await Promise.all([opened, push(input)]);
      return takePart ? takePart() : growth;
    },
    finish: async (warnings = []) => (await Promise.all([opened, finish(warnings)]))[1],
  };
}

/**
 * The libraries cannot pause, so each file gets a worker that can be ended at any moment. That
 * also frees all its memory, and keeps a failure from the workspace's own worker. It ends when
 * `stop` aborts, and aborts `stop` if it fails.
 */
export function convertingIntake<Result>(
  name: ConverterName,
  order: TableRequest<Result>,
  stop: AbortController,
): Intake<Bytes, Result> {
  const fail = (reason: unknown): void => stop.abort(reason);
  const pieces = pieceIntake(order, name !== 'json');
  const onTaken: (() => void)[] = [];
  let stored: Promise<unknown> = Promise.resolve();
  let onConverted = (_: Warning[]): void => {};
  const worker = spawnWorker(
    {
      onReply(reply) {
        if (stop.signal.aborted) return;
        if (reply.kind === 'chunk-taken') onTaken.shift()?.();
        if (reply.kind === 'converted') onConverted(reply.warnings);
        if (reply.kind === 'failure') fail(toError(reply.failure));
        if (reply.kind === 'crashed') fail(lost(name, reply.cause));
        if (reply.kind !== 'piece') return;
        stored = pieces.push(reply.piece).then(() => worker.post({ kind: 'piece-taken' }), fail);
      },
      onDeath: (cause) => fail(lost(name, cause)),
    },
    name,
  );
  stop.signal.addEventListener('abort', () => {
    void worker.terminate();
    for (const wake of onTaken) wake();
    onConverted([]);
  });
  const { format, encoding, decimal, sheet, key, orient } = order.options;
  worker.post({ kind: 'convert', options: { format, encoding, decimal, sheet, key, orient } });
  return {
    push(bytes) {
      stop.signal.throwIfAborted();
      worker.post({ kind: 'chunk', bytes }, [bytes.buffer]);
      return new Promise((resolve) => onTaken.push(() => resolve(undefined)));
    },
    async finish() {
      stop.signal.throwIfAborted();
      const warnings = await new Promise<Warning[]>((resolve) => {
        onConverted = resolve;
        worker.post({ kind: 'chunk' });
      });
      await stored;
      stop.signal.throwIfAborted();
      return pieces.finish(warnings);
    },
  };
}

function lost(name: ConverterName, cause: string): SherwoodError {
  const message = `The worker that reads ${name} files failed: ${cause}. The workspace is unharmed.`;
  return new SherwoodError('engine-failed', message);
}
