import type { Engine } from './builds.js';
import type { WorkerPool } from './worker-pool.js';

/** Where a workspace's calls run: its workers, and the caller's own instance. */
export interface Runtime {
  readonly pool: WorkerPool;
  readonly engine: Engine;
}
