/** What differs in a browser. `node.ts` exports the same names. */

import type { BuildName } from '../builds.js';
import type { ConverterName } from '../formats/detect.js';
import type { Reply, WorkerHandle, WorkerListeners } from '../protocol.js';

export function coreCount(): number {
  return globalThis.navigator?.hardwareConcurrency || 1;
}

export function whyNoSharedMemory(): string | undefined {
  if (globalThis.crossOriginIsolated && typeof SharedArrayBuffer === 'function') return undefined;
  return (
    'Threads need a cross-origin isolated page: serve it over HTTPS or from localhost, with ' +
    '"Cross-Origin-Opener-Policy: same-origin" and "Cross-Origin-Embedder-Policy: require-corp".'
  );
}

export async function compile(name: BuildName): Promise<WebAssembly.Module> {
  // Bundlers find a file only when its URL is spelled out like this.
  const url =
    name === 'threads'
      ? new URL('./sherwood-threads.wasm', import.meta.url)
      : new URL('./sherwood-plain.wasm', import.meta.url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  // Compiling from bytes also works on servers that give .wasm the wrong type.
  return WebAssembly.compile(await response.arrayBuffer());
}

/** Bundlers find a worker's script only when it is spelled out like this. */
const WORKERS = {
  worker: () => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }),
  json: () => new Worker(new URL('./json.js', import.meta.url), { type: 'module' }),
  parquet: () => new Worker(new URL('./parquet.js', import.meta.url), { type: 'module' }),
  arrow: () => new Worker(new URL('./arrow.js', import.meta.url), { type: 'module' }),
  xlsx: () => new Worker(new URL('./xlsx.js', import.meta.url), { type: 'module' }),
};

export function spawnWorker(
  { onReply, onDeath }: WorkerListeners,
  script: ConverterName | 'worker' = 'worker',
): WorkerHandle {
  const worker = WORKERS[script]();
  worker.onmessage = ({ data }: MessageEvent<Reply>) => {
    if (data.kind !== 'alive') onReply(data);
    else void navigator.locks.request(data.lock, () => onDeath('it was killed'));
  };
  worker.onmessageerror = () => onDeath('a message from it could not be read');
  worker.onerror = (event) => onDeath(event.message || 'its script could not be loaded');
  return {
    post: (request, transfer = []) => worker.postMessage(request, transfer),
    holdProcess: () => {},
    terminate: async () => worker.terminate(),
  };
}

export function fetchLocation(location: string | URL, signal: AbortSignal): Promise<Response> {
  return fetch(location, { signal });
}
