/** Predicting a file of any size, a part at a time. */

import { badParameter, guarded } from '../errors.js';
import type { ReadOptions } from '../generated/options.js';
import type { ScoredFile } from '../generated/results.js';
import { checkControls, toJson } from '../options.js';
import type { Runtime } from '../runtime/worker-pool.js';
import { type Destination, readOnce } from '../table/read.js';
import { settle } from '../table/settle.js';
import type { Source } from '../types.js';
import type { Model } from './model.js';
import { outputColumns } from './output-columns.js';
import type { Predictor } from './predictor.js';
import { withWholeModel } from './whole-model.js';

/** For `ws.predictFile`. */
export interface PredictFileOptions extends Omit<ReadOptions, 'name'> {
  /** Takes the next lines of the result, in UTF-8. If it gives a promise, the reading waits for that. */
  write: (bytes: Uint8Array<ArrayBuffer>) => unknown;
}

export function predictFile(
  runtime: Runtime,
  model: Predictor,
  source: Source,
  options: PredictFileOptions,
): Promise<ScoredFile> {
  checkControls('predictFile', options);
  const { write, ...read } = options;
  if (typeof write !== 'function') throw badParameter('predictFile needs a function as write.');
  guarded(() => runtime.engine.checkReadOptions(toJson(read)));
  return withWholeModel(runtime.pool, model, [], (whole) =>
    inParts(runtime, whole, source, read, write),
  );
}

async function inParts(
  { pool }: Runtime,
  model: Model,
  source: Source,
  given: ReadOptions,
  write: PredictFileOptions['write'],
): Promise<ScoredFile> {
  const [id, reader] = [pool.newId(), pool.newId()];
  const added = outputColumns({
    ...model,
    centralOutput: model.centralOutput(),
    hasInterval: model.interval !== undefined,
  });
  let options = given;
  const destination: Destination<ScoredFile> = (signal, head = new Uint8Array()) => {
    // Only text can be read again. The head is soon handed to the worker, which empties it.
    const isText = head.length > 0;
    // A spreadsheet needs the byte-order mark, if the file had one, and Windows its line ends.
    let mark = /^(239,187,191|255,254|254,255),/.test(head.subarray(0, 4).join());
    const lineEnd = head.subarray(0, head.indexOf(10) + 1).includes(13) ? '\r\n' : '\n';
    const take = async (isLast: boolean): Promise<undefined> => {
      let lines: Uint8Array<ArrayBuffer> | undefined;
      try {
        [lines] = await pool.call('scorePart', [id, reader, toJson(options), isLast, lineEnd], {
          signal,
        });
      } catch (error) {
        const next = isText && settle(options, error, model);
        if (!next) throw error;
        options = next;
        return take(isLast);
      }
      if (!lines) return;
      if (mark) await write(Uint8Array.of(239, 187, 191));
      mark = false;
      await write(lines);
    };
    let queue: Promise<undefined> = Promise.resolve(undefined);
    const inTurn = (isLast: boolean): Promise<undefined> => {
      queue = queue.then(() => take(isLast));
      return queue;
    };
    return {
      takePart: () => inTurn(false),
      scorer: id,
      async finish(converting) {
        await inTurn(true);
        const scored = await pool.call('finishScorer', [id], { signal });
        return { ...scored, warnings: [...scored.warnings, ...converting] };
      },
    };
  };
  try {
    const [names, holds] = [added.map((it) => it.name), added.map((it) => `${it.holds}`)];
    await pool.call('openScorer', [id, model.idIn(pool), names, holds], {
      signal: given.signal,
    });
    return await readOnce(pool, reader, source, { ...given }, destination);
  } finally {
    pool.release(reader);
    pool.release(id);
  }
}
