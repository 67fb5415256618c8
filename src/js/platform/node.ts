/** What differs in Node. `browser.ts` exports the same names. */

import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import type { BuildName } from '../runtime/builds.js';
import type { WorkerHandle, WorkerListeners } from '../runtime/protocol.js';
import { type OpenFile, toStream } from '../runtime/streams.js';
import { chosenLocation, type PackageFile, type ScriptName } from './locations.js';

export { openStore } from './folder-store.js';

export const coreCount: () => number = availableParallelism;

export function whyNoSharedMemory(): string | undefined {
  return undefined;
}

/** Bundlers for servers, too, find a file only when its URL is spelled out like this. */
const FILES = {
  'sherwood-plain-core.wasm': () => new URL('./sherwood-plain-core.wasm', import.meta.url),
  'sherwood-plain-extras.wasm': () => new URL('./sherwood-plain-extras.wasm', import.meta.url),
  'sherwood-threads-core.wasm': () => new URL('./sherwood-threads-core.wasm', import.meta.url),
  'sherwood-threads-extras.wasm': () => new URL('./sherwood-threads-extras.wasm', import.meta.url),
  'node-worker.mjs': () => new URL('./node-worker.mjs', import.meta.url),
  'node-json.mjs': () => new URL('./node-json.mjs', import.meta.url),
  'node-parquet.mjs': () => new URL('./node-parquet.mjs', import.meta.url),
  'node-arrow.mjs': () => new URL('./node-arrow.mjs', import.meta.url),
  'node-xlsx.mjs': () => new URL('./node-xlsx.mjs', import.meta.url),
};

function locate(file: PackageFile, beside?: () => URL): URL {
  const location = chosenLocation(file) ?? beside?.().href ?? file;
  return /^file:/i.test(location) ? new URL(location) : pathToFileURL(location);
}

export function compileCore(name: BuildName): Promise<WebAssembly.Module> {
  return compileFile(`sherwood-${name}-core.wasm`, FILES[`sherwood-${name}-core.wasm`]);
}

export async function compileFile(
  file: PackageFile,
  beside?: () => URL,
): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await readFile(locate(file, beside)));
}

export function readExtras(name: BuildName): Promise<Uint8Array> {
  return readFile(locate(`sherwood-${name}-extras.wasm`, FILES[`sherwood-${name}-extras.wasm`]));
}

export function spawnWorker(
  { onReply, onDeath }: WorkerListeners,
  script: ScriptName = 'worker',
): WorkerHandle {
  // The app's own flags, such as --input-type or a loader, are not meant for this script.
  const file = `node-${script}.mjs` as const;
  const worker = new Worker(locate(file, FILES[file]), { execArgv: [] });
  worker.on('message', onReply);
  worker.on('error', (error) => onDeath(error.message));
  worker.on('exit', (code) => onDeath(`it exited with code ${code}`));
  return {
    post: (request, transfer = []) => worker.postMessage(request, transfer as ArrayBuffer[]),
    holdProcess: (hold) => (hold ? worker.ref() : worker.unref()),
    terminate: () => worker.terminate(),
  };
}

export async function fetchLocation(
  location: string | URL,
  signal: AbortSignal,
): Promise<Response | OpenFile> {
  const text = String(location);
  if (/^(https?|data|blob):/i.test(text)) return fetch(location, { signal });
  const path = /^file:/i.test(text) ? new URL(text) : text;
  const { size } = await stat(path);
  return { stream: toStream(createReadStream(path, { highWaterMark: 1 << 20 })), size };
}

/** Only a `FileReader` can read one of jsdom's blobs. */
export async function toOwnBlob(blob: Blob): Promise<Blob> {
  if (typeof blob.stream === 'function') return blob;
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    [reader.onload, reader.onerror] = [resolve, () => reject(reader.error)];
    reader.readAsArrayBuffer(blob);
  });
  return new Blob([new Uint8Array(reader.result as ArrayBuffer)]);
}
