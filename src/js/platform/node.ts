/** What differs in Node. `browser.ts` exports the same names. */

import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { BuildName } from '../builds.js';
import type { ConverterName } from '../formats/detect.js';
import type { WorkerHandle, WorkerListeners } from '../protocol.js';
import { toStream } from '../streams.js';

export const coreCount: () => number = availableParallelism;

export function whyNoSharedMemory(): string | undefined {
  return undefined;
}

export async function compile(name: BuildName): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await readFile(new URL(`./sherwood-${name}.wasm`, import.meta.url)));
}

export function spawnWorker(
  { onReply, onDeath }: WorkerListeners,
  script: ConverterName | 'worker' = 'worker',
): WorkerHandle {
  // The app's own flags, such as --input-type or a loader, are not meant for this script.
  const worker = new Worker(new URL(`./node-${script}.js`, import.meta.url), { execArgv: [] });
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
): Promise<Response> {
  const text = String(location);
  if (/^(https?|data|blob):/i.test(text)) return fetch(location, { signal });
  const path = /^file:/i.test(text) ? new URL(text) : text;
  const { size } = await stat(path);
  const chunks = createReadStream(path, { highWaterMark: 1 << 20 });
  return new Response(toStream(chunks), { headers: { 'content-length': String(size) } });
}
