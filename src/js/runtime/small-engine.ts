/**
 * The engine of `sherwood-ml/predict` and `sherwood-ml/bandit`. Their bundles have this file in place
 * of `local-engine.ts`, and the glue of their own small module in place of the plain build's.
 */

import * as glue from '#glue/plain';
import { compileFile } from '#platform';
import { badParameter, loadFailure } from '../errors.js';
import type { PackageFile } from '../platform/locations.js';
import type { Engine } from './builds.js';

/** The bundler defines these: the module's file, that beside the script, and an export of its own. */
declare const SMALL_FILE: PackageFile;
declare const SMALL_PATH: string;
declare const SMALL_EXPORT: string;

let supplied: WebAssembly.Module | undefined;
let local: Promise<Engine> | undefined;

export function useWasm(module: WebAssembly.Module): void {
  const names =
    module instanceof WebAssembly.Module
      ? WebAssembly.Module.exports(module).map(({ name }) => name)
      : [];
  if (!names.includes(SMALL_EXPORT) || names.includes('job_advance')) {
    throw badParameter(`Here useWasm takes a WebAssembly.Module of ${SMALL_FILE}.`);
  }
  supplied = module;
}

async function start(): Promise<Engine> {
  const module =
    supplied ?? (await compileFile(SMALL_FILE, () => new URL(SMALL_PATH, import.meta.url)));
  await glue.default({ module_or_path: module });
  return glue;
}

export function localEngine(): Promise<Engine> {
  local ??= start().catch((cause: unknown) => {
    local = undefined;
    throw loadFailure(cause);
  });
  return local;
}

export { localEngine as completeEngine };
