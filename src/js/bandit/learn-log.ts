/** Streaming a log to the workspace's learner. */

import { badParameter, guarded } from '../errors.js';
import { converterFor } from '../formats/detect.js';
import type { LearnControls, LearnerOptions } from '../generated/options.js';
import type { LearnProgress, LogFormat, RunSummary } from '../generated/results.js';
import { checkControls, isRecord, toJson } from '../options.js';
import { feed } from '../runtime/feed.js';
import { completeEngine } from '../runtime/local-engine.js';
import { readHead } from '../runtime/sources.js';
import { joinChunks } from '../runtime/streams.js';
import type { WorkerPool } from '../runtime/worker-pool.js';
import type { Source } from '../types.js';
import { Bandit } from './bandit.js';
import { LinearModel } from './linear-model.js';

const CONTROLS = [
  'from',
  'skipBad',
  'missingOutcome',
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
  source: Source,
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
  const id = pool.newId();
  try {
    await pool.call('openLog', [id, toJson(options), toJson(controls), from?.save()], { signal });
    await feed(pool, source, { signal }, (bytes, signal) =>
      pool.call('pushLog', [id, bytes], { signal, onProgress, transfer: [bytes.buffer] }),
    );
    const {
      learner: saved,
      summary,
      cache,
    } = await pool.call('finishLog', [id], { signal, onProgress });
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
  } finally {
    pool.release(id);
  }
}

export async function detect(source: Source, signal?: AbortSignal): Promise<Detected> {
  const head = joinChunks(await readHead(source, HEAD_BYTES, signal)).subarray(0, HEAD_BYTES);
  if ((converterFor(head) ?? 'json') !== 'json') return { kind: 'table' };
  const engine = await completeEngine();
  const format = guarded(() => engine.logFormat(head));
  const isRows = format === 'json' && !LOG_KEYS.test(new TextDecoder().decode(head));
  return format && !isRows ? { kind: 'log', format } : { kind: 'table' };
}
