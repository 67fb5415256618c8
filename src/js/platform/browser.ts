/** What differs in a browser. `node.ts` exports the same names. */

import type { BuildName } from '../runtime/builds.js';
import type { Reply, WorkerHandle, WorkerListeners } from '../runtime/protocol.js';
import type { OpenFile } from '../runtime/streams.js';
import { chosenLocation, type PackageFile, type ScriptName } from './locations.js';

export { openStore } from './indexed-db.js';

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

/**
 * Bundlers find a file only when its URL is spelled out like this. Outside `new Worker(...)` they
 * copy a script as it is, which suits ours, since they import nothing.
 */
const FILES = {
  'sherwood-plain-core.wasm': () => new URL('./sherwood-plain-core.wasm', import.meta.url),
  'sherwood-plain-extras.wasm': () => new URL('./sherwood-plain-extras.wasm', import.meta.url),
  'sherwood-threads-core.wasm': () => new URL('./sherwood-threads-core.wasm', import.meta.url),
  'sherwood-threads-extras.wasm': () => new URL('./sherwood-threads-extras.wasm', import.meta.url),
  'worker.js': () => new URL('./worker.js', import.meta.url),
  'json.js': () => new URL('./json.js', import.meta.url),
  'parquet.js': () => new URL('./parquet.js', import.meta.url),
  'arrow.js': () => new URL('./arrow.js', import.meta.url),
  'xlsx.js': () => new URL('./xlsx.js', import.meta.url),
};

function locate(file: PackageFile, beside?: () => URL): URL {
  // Before version 8, Vite's dev server moves this module and leaves its files behind:
  // https://github.com/vitejs/vite/issues/8427
  const location =
    chosenLocation(file) ?? beside?.().href.replace('/.vite/deps/', '/sherwood-ml/dist/') ?? file;
  return new URL(location, globalThis.document?.baseURI ?? globalThis.location?.href);
}

export function compileCore(name: BuildName): Promise<WebAssembly.Module> {
  return compileFile(`sherwood-${name}-core.wasm`, FILES[`sherwood-${name}-core.wasm`]);
}

async function fetchWasm(url: URL): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  const type = response.headers.get('content-type');
  if (type?.startsWith('text/html')) throw new Error(`${url} answered with a web page`);
  return response;
}

export async function readExtras(name: BuildName): Promise<Uint8Array> {
  const response = await fetchWasm(
    locate(`sherwood-${name}-extras.wasm`, FILES[`sherwood-${name}-extras.wasm`]),
  );
  return new Uint8Array(await response.arrayBuffer());
}

export async function compileFile(
  file: PackageFile,
  beside?: () => URL,
): Promise<WebAssembly.Module> {
  const response = await fetchWasm(locate(file, beside));
  const type = response.headers.get('content-type');
  // Streaming compiles during the download, but refuses a file that is served as any other type.
  if (type === 'application/wasm') return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** For each script on another origin, the URL of a blob that imports it. */
const importers = new Map<string, string>();

/** A worker must start from the page's own origin, but may then import from any. */
function startingPoint({ href, origin, protocol }: URL): string {
  if (origin === globalThis.origin || protocol === 'file:') return href;
  const importer =
    importers.get(href) ??
    URL.createObjectURL(new Blob([`import ${JSON.stringify(href)};`], { type: 'text/javascript' }));
  importers.set(href, importer);
  return importer;
}

export function spawnWorker(
  { onReply, onDeath }: WorkerListeners,
  script: ScriptName = 'worker',
): WorkerHandle {
  const url = locate(`${script}.js`, FILES[`${script}.js`]);
  const worker = new Worker(startingPoint(url), { type: 'module' });
  worker.onmessage = ({ data }: MessageEvent<Reply>) => {
    if (data.kind !== 'alive') onReply(data);
    else void navigator.locks.request(data.lock, () => onDeath('it was killed'));
  };
  worker.onmessageerror = () => onDeath('a message from it could not be read');
  // A browser does not tell why a script did not load.
  const notLoaded = `its script, ${url}, is missing, or the page's or its own headers forbid it`;
  worker.onerror = (event) => onDeath(event.message || notLoaded);
  return {
    post: (request, transfer = []) => worker.postMessage(request, transfer),
    holdProcess: () => {},
    terminate: async () => worker.terminate(),
  };
}

export function fetchLocation(
  location: string | URL,
  signal: AbortSignal,
): Promise<Response | OpenFile> {
  return fetch(location, { signal });
}

export async function toOwnBlob(blob: Blob): Promise<Blob> {
  return blob;
}
