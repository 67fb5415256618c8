/** Choosing between threads, column splitting and one worker, and starting the workers. */

import { coreCount, whyNoSharedMemory } from '#platform';
import { badParameter, describe, SherwoodError, toError } from '../errors.js';
import type { WorkspaceInfo, WorkspaceOptions } from '../types.js';
import { LARGEST_BUDGET } from './budget.js';
import type { BuildName } from './builds.js';
import { WorkerPool } from './worker-pool.js';

/** Each thread is a worker with its own stack, and few tables keep more than this many busy. */
const DEFAULT_MAX_THREADS = 16;
const MAX_THREADS = 256;
const MIN_BUDGET = 1_000_000;
/** Each has a port to every other. */
const MAX_COLUMN_WORKERS = 32;

export interface Started {
  pool: WorkerPool;
  info: WorkspaceInfo;
}

export async function startWorkerPool({
  threads,
  parallel = 'auto',
  memoryBudget = LARGEST_BUDGET,
}: WorkspaceOptions): Promise<Started> {
  if (!['auto', 'threads', 'columns', 'off'].includes(parallel)) {
    throw badParameter(
      `parallel must be 'auto', 'threads', 'columns' or 'off', not "${parallel}".`,
    );
  }
  const most = parallel === 'columns' ? MAX_COLUMN_WORKERS : MAX_THREADS;
  if (threads !== undefined && !(Number.isInteger(threads) && threads >= 1 && threads <= most)) {
    throw badParameter(`threads must be a whole number from 1 to ${most}, not "${threads}".`);
  }
  if (!(typeof memoryBudget === 'number' && memoryBudget >= MIN_BUDGET)) {
    throw badParameter(
      `memoryBudget is in bytes, and at least ${MIN_BUDGET}, not "${memoryBudget}".`,
    );
  }
  const cores = coreCount();
  const count = threads ?? Math.min(cores, DEFAULT_MAX_THREADS);
  const fewer = count < cores && {
    reason: `threads is ${threads ? 'set to' : 'by default at most'} ${count}, of ${cores} cores.`,
  };

  async function start(name: BuildName, info: WorkspaceInfo): Promise<Started> {
    try {
      const settings = {
        threads: info.threads,
        alwaysSplits: parallel === 'columns',
        budget: Math.min(memoryBudget, LARGEST_BUDGET),
      };
      return { pool: await WorkerPool.start(name, settings), info };
    } catch (thrown) {
      throw toError(thrown);
    }
  }
  const withoutThreads = (reason: string): Promise<Started> =>
    start('plain', {
      parallel: count > 1 ? 'columns' : 'off',
      threads: Math.min(count, MAX_COLUMN_WORKERS),
      reason,
    });

  if (parallel === 'off')
    return start('plain', { parallel, threads: 1, reason: "parallel is set to 'off'." });
  if (parallel === 'columns') return start('plain', { parallel, threads: count, ...fewer });
  const obstacle = whyNoSharedMemory();
  if (obstacle && parallel === 'threads') throw new SherwoodError('threads-unavailable', obstacle);
  if (obstacle) return withoutThreads(obstacle);
  try {
    return await start('threads', { parallel: 'threads', threads: count, ...fewer });
  } catch (cause) {
    if (parallel === 'threads') throw cause;
    return withoutThreads(`Threads could not start. ${describe(cause)}.`);
  }
}
