/** Taking a model of `sherwood-ml/predict` where a whole one is needed. */

import { Remote } from '../runtime/remote.js';
import type { WorkerPool } from '../runtime/worker-pool.js';
import { Model } from './model.js';

/**
 * Makes `call` with the whole model, at once if it is one. Loading a small one takes a while, and
 * disposing of `tables` meanwhile must not free them.
 */
export async function withWholeModel<T>(
  pool: WorkerPool,
  model: unknown,
  tables: readonly unknown[],
  call: (whole: Model) => Promise<T>,
): Promise<T> {
  if (model instanceof Model) return call(model);
  const held = tables.map((table) => Remote.heldIn(pool, table, 'table'));
  const releases = held.map((table) => table.hold());
  try {
    return await call(await Model.from(model));
  } finally {
    for (const release of releases) release();
  }
}
