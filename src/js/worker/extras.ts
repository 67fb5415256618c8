/** Loading the engine's rare jobs, when a call first needs one. */

import { listen, post } from '#worker-scope';
import { describe, type Failure } from '../errors.js';
import type { Build, Engine } from '../runtime/builds.js';
import type { Calls, Request, ScoringCall } from '../runtime/protocol.js';

/** These use only the exports that `coreExports` in pkg-config/modules.mjs lists. */
const CORE_CALLS: readonly (keyof Calls | ScoringCall)[] = [
  'start',
  'release',
  'heap',
  'openTable',
  'push',
  'openCells',
  'pushCells',
  'finishTable',
  'buildTable',
  'rows',
  'train',
  'keepModel',
  'predict',
  'assess',
];

let lacking: { build: Build; engine: Engine } | undefined;
let onExtras = (_: Extract<Request, { kind: 'extras' }>): void => {};
listen((request) => request.kind === 'extras' && onExtras(request));

export function noteEngine(build: Build, engine: Engine): void {
  if (build.isCore) lacking = { build, engine };
  else engine.supplyExtras();
}

export function hasExtras(): boolean {
  return !lacking;
}

export async function prepareFor(method: keyof Calls, [first]: unknown[]): Promise<void> {
  if (!CORE_CALLS.includes(method === 'score' ? (first as ScoringCall) : method)) await addExtras();
}

/** The caller fetches them, since it knows where the package's files are. */
export async function addExtras(): Promise<void> {
  if (!lacking) return;
  const { bytes, failure } = await new Promise<Parameters<typeof onExtras>[0]>((resolve) => {
    onExtras = resolve;
    post({ kind: 'need-extras' });
  });
  if (!bytes) throw failure;
  await lacking.engine.addExtras(bytes).catch((cause: unknown) => {
    const message = `Sherwood's WebAssembly could not be loaded: ${describe(cause)}. Check that all of its .wasm files are of one version.`;
    throw { code: 'engine-failed', message } satisfies Failure;
  });
  if (lacking.build.name === 'threads') lacking.engine.addExtrasToPool(bytes);
  lacking.engine.supplyExtras();
  lacking = undefined;
}
