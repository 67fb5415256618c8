/** Compiling the builds, and the caller's own instance, where small things live. */

import { compile, whyNoSharedMemory } from '#platform';
import { badParameter, loadFailure } from '../errors.js';
import { type Build, type BuildName, type Engine, instantiate } from './builds.js';

const builds = new Map<BuildName, Promise<Build>>();
let local: Promise<Engine> | undefined;

/** Compiles a build once. A failure is forgotten, so that a later call tries again. */
export function loadBuild(name: BuildName): Promise<Build> {
  const build =
    builds.get(name) ??
    compile(name).then(
      (module) => ({ name, module }),
      (cause: unknown) => {
        builds.delete(name);
        throw loadFailure(cause);
      },
    );
  builds.set(name, build);
  return build;
}

/**
 * Supplies the entry point's `.wasm` file, compiled already, for a runtime that may not fetch
 * or compile. Call it before anything else.
 */
export function useWasm(module: WebAssembly.Module): void {
  const isOurs =
    module instanceof WebAssembly.Module &&
    WebAssembly.Module.exports(module).some(({ name }) => name === 'job_advance');
  if (!isOurs) {
 throw badParameter('useWasm takes a WebAssembly.Module of sherwood-plain.wasm or sherwood-threads.wasm.');
}
  const isShared = WebAssembly.Module.imports(module).some(({ kind }) => kind === 'memory');
  const name = isShared ? 'threads' : 'plain';
  builds.set(name, Promise.resolve({ name, module }));
}

/** Uses the build that workers use or will use, so that an app downloads only one. */
export function localEngine(): Promise<Engine> {
  const [loaded] = builds.values();
  local ??= (loaded ?? loadBuild(whyNoSharedMemory() ? 'plain' : 'threads'))
    .then(instantiate)
    .catch((cause: unknown) => {
      local = undefined;
      throw loadFailure(cause);
    });
  return local;
}
