/** Choosing between the threaded and the plain build, and starting its workers. */

import { coreCount, whyNoSharedMemory } from '#platform';
import type { BuildName } from './builds.js';
import { Crew } from './crew.js';
import { badParameter, describe, SherwoodError, toError } from './errors.js';
import { loadBuild } from './local-engine.js';
import type { WorkspaceInfo, WorkspaceOptions } from './types.js';

/** Each thread is a worker with its own stack, and few tables keep more than this many busy. */
const DEFAULT_MOST_THREADS = 16;
const MOST_THREADS = 256;

export interface Started {
  crew: Crew;
  info: WorkspaceInfo;
}

export async function startCrew({
  threads,
  parallel = 'auto',
}: WorkspaceOptions): Promise<Started> {
  if (!['auto', 'threads', 'off'].includes(parallel)) {
    throw badParameter(`parallel must be 'auto', 'threads' or 'off', not "${parallel}".`);
  }
  if (
    threads !== undefined &&
    !(Number.isInteger(threads) && threads >= 1 && threads <= MOST_THREADS)
  ) {
    throw badParameter(
      `threads must be a whole number from 1 to ${MOST_THREADS}, not "${threads}".`,
    );
  }
  const obstacle = parallel === 'off' ? "parallel is set to 'off'." : whyNoSharedMemory();
  if (obstacle && parallel === 'threads') throw new SherwoodError('threads-unavailable', obstacle);
  if (obstacle) return startPlain(obstacle);

  const cores = coreCount();
  const count = threads ?? Math.min(cores, DEFAULT_MOST_THREADS);
  const reason = `threads is ${threads ? 'set to' : 'by default at most'} ${count}, of ${cores} cores.`;
  try {
    const info = { parallel: 'threads', threads: count, ...(count < cores && { reason }) } as const;
    return { crew: await start('threads', count), info };
  } catch (cause) {
    if (parallel === 'threads') throw cause;
    return startPlain(`Threads could not start. ${describe(cause)}.`);
  }
}

async function startPlain(reason: string): Promise<Started> {
  return { crew: await start('plain', 1), info: { parallel: 'off', threads: 1, reason } };
}

async function start(name: BuildName, threads: number): Promise<Crew> {
  try {
    return await Crew.start(await loadBuild(name), threads);
  } catch (thrown) {
    throw toError(thrown);
  }
}
