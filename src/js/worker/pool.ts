/**
 * Starting rayon's threads. The build puts this in place of wasm-bindgen-rayon's own helper, which
 * has no Node support and cannot watch or end its workers:
 * https://github.com/RReverser/wasm-bindgen-rayon/issues/24 and /issues/29.
 *
 * The caller starts the threads' workers, because a coordinator that is blocked on a dead thread
 * could never report it.
 */

import { initSync, type wbg_rayon_PoolBuilder, wbg_rayon_start_worker } from '#glue/threads';
import { listen, post } from '#worker-scope';
import type { ThreadInit } from '../runtime/protocol.js';

/** The threads read from the builder, so it must never be collected. */
const builders: wbg_rayon_PoolBuilder[] = [];

export async function startWorkers(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
  builder: wbg_rayon_PoolBuilder,
): Promise<void> {
  builders.push(builder);
  const init = { module, memory, receiver: builder.receiver() };
  await new Promise<void>((resolve) => {
    listen((request) => request.kind === 'pool-ready' && resolve());
    post({ kind: 'need-pool', init });
  });
  builder.build();
}

/** Never returns. */
export function joinPool({ module, memory, receiver }: ThreadInit): void {
  initSync({ module, memory });
  post({ kind: 'joined' });
  wbg_rayon_start_worker(receiver);
}
