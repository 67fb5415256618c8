/** Streaming a log to the workspace's learner. */

import type { LearnResults } from '#glue/plain';
import { badParameter, guarded, SherwoodError } from '../errors.js';
import { converterFor } from '../formats/detect.js';
import { inflateInWorker } from '../formats/inflate.js';
import type { LearnControls, LearnerOptions } from '../generated/options.js';
import type { LearnProgress, LogFormat, RunSummary } from '../generated/results.js';
import { checkControls, isRecord, toJson } from '../options.js';
import type { Log } from '../policy/log.js';
import { feed } from '../runtime/feed.js';
import { completeEngine } from '../runtime/local-engine.js';
import { Remote } from '../runtime/remote.js';
import { canReadTwice, readHead } from '../runtime/sources.js';
import { joinChunks } from '../runtime/streams.js';
import type { WorkerPool } from '../runtime/worker-pool.js';
import type { Source } from '../types.js';
import { Bandit } from './bandit.js';
import { LinearModel } from './linear-model.js';

const CONTROLS = [
  'from',
  'skipBad',
  'missingOutcome',
  'joinRewards',
  'names',
  'predictions',
  'cache',
  'progressEvery',
  'signal',
  'onProgress',
];

/** Enough of a file to tell a log from a table, even one with long lines. */
const HEAD_BYTES = 1 << 20;

/** Any JSON object is a valid event, so only these tell a log from a table in JSON Lines. */
const LOG_KEYS = /"_(label\w*|multi|text|tag)"\s*:/;

/** The third argument of `ws.learn`. These may also go in its options object. */
export interface LearnSettings extends LearnControls {
  /** A learner to go on from, or with `-t` to test. It is copied, and stays as it is. */
  from?: Bandit | LinearModel | undefined;
}

/** What `ws.detect` takes a source for. Whatever is no log counts as a table. */
export type Detected = { kind: 'table' } | { kind: 'log'; format: LogFormat };

/** The parts of what `ws.learn` gives that are plain data. */
export interface LearnSummary extends Omit<RunSummary, 'averageLoss'> {
  /** For a bandit, an estimate of its mean cost. Null if no event had a label. */
  readonly averageLoss: number | null;
  /** Every row that was reported. `formatProgress` writes them as a table. */
  readonly progress: readonly LearnProgress[];
  /** A source for `ws.learn` that needs no parsing. Absent unless `cache` was set. */
  readonly cache?: Uint8Array<ArrayBuffer>;
}

/** What `ws.learn` gives: a learner, which outlives the workspace, and how the run went. */
export interface LearnResult extends LearnSummary {
  /** Its `kind` tells which. */
  readonly learner: Bandit | LinearModel;
}

/** An options object may hold the settings too. */
function separate(options: unknown, settings: LearnSettings): [unknown, LearnSettings] {
  if (!isRecord(options)) return [options, settings];
  const part = (isControl: boolean): object =>
    Object.fromEntries(
      Object.entries(options).filter(([key]) => CONTROLS.includes(key) === isControl),
    );
  return [part(false), { ...part(true), ...settings }];
}

export async function learnLog(
  pool: WorkerPool,
  source: Source | Log,
  given: string | (LearnerOptions & LearnSettings),
  settings: LearnSettings,
): Promise<LearnResult> {
  checkControls('learn', settings);
  const [options, merged] = separate(given, settings);
  checkControls('learn', merged);
  const { from, signal, onProgress: report, ...controls } = merged;
  if (from !== undefined && !(from instanceof Bandit || from instanceof LinearModel)) {
    throw badParameter('from must be a Bandit or a LinearModel.');
  }
  const progress: LearnProgress[] = [];
  const onProgress = (row: LearnProgress): unknown => {
    progress.push(row);
    return report?.(row);
  };
  const [json, start] = [toJson(options), from?.save()];
  const stream = async (file: Source, controls: object): Promise<LearnResults> => {
    const id = pool.newId();
    try {
      await pool.call('openLog', [id, json, toJson(controls), start], { signal });
      await feed(pool, file, { signal }, (bytes, signal) =>
        pool.call('pushLog', [id, bytes], { signal, onProgress, transfer: [bytes.buffer] }),
      );
      return await pool.call('finishLog', [id], { signal, onProgress });
    } catch (error) {
      // Rewards turned up only after their decisions had been learned.
      const mustJoin =
        error instanceof SherwoodError && error.advice?.options[0]?.name === 'joinRewards';
      if (!mustJoin || !canReadTwice(file) || 'joinRewards' in controls) throw error;
      progress.length = 0;
    } finally {
      pool.release(id);
    }
    return stream(file, { ...controls, joinRewards: true });
  };
  const {
    learner: saved,
    summary,
    cache,
  } = await (source instanceof Remote
    ? pool.call('learnDecisions', [logId(pool, source), json, toJson(controls), start], {
        signal,
        onProgress,
      })
    : stream(source, controls));
  const engine = await completeEngine();
  const handle = guarded(() => engine.Learner.load(saved));
  handle.seedDraws();
  return {
    ...summary,
    averageLoss: summary.averageLoss ?? null,
    progress,
    ...(cache && { cache: cache as Uint8Array<ArrayBuffer> }),
    learner: handle.isBandit() ? new Bandit(handle) : new LinearModel(handle),
  };
}

function logId(pool: WorkerPool, source: Remote): number {
  if (source.kind === 'log') return Remote.heldIn(pool, source, 'log').id;
  throw badParameter(
    'A table does not say which columns are the action and the reward. Pass ws.learn the result of ' +
      'ws.logFromTable(table, { action, reward, probability }).',
  );
}

export async function detect(source: Source, signal?: AbortSignal): Promise<Detected> {
  const head = joinChunks(await readHead(source, inflateInWorker, HEAD_BYTES, signal)).subarray(
    0,
    HEAD_BYTES,
  );
  if ((converterFor(head) ?? 'json') !== 'json') return { kind: 'table' };
  const engine = await completeEngine();
  const format = guarded(() => engine.logFormat(head));
  const isRows = format === 'json' && !LOG_KEYS.test(new TextDecoder().decode(head));
  return format && !isRows ? { kind: 'log', format } : { kind: 'table' };
}
