/** Compiling the builds, and the caller's own instance, where small things live. */

import { compileCore, compileFile, readExtras, whyNoSharedMemory } from '#platform';
import { badParameter, loadFailure } from '../errors.js';
import { chosenLocation } from '../platform/locations.js';
import { type Build, type BuildName, type Engine, instantiate } from './builds.js';

interface Local {
  build: Build;
  engine: Engine;
}

const builds = new Map<BuildName, Promise<Build>>();
const extras = new Map<BuildName, Promise<Uint8Array>>();
const locals = new Map<'core' | 'complete', Promise<Local>>();

/** A failure is forgotten, so that a later call tries again. */
function loadOnce<Key, T>(
  loads: Map<Key, Promise<T>>,
  key: Key,
  load: () => Promise<T>,
): Promise<T> {
  const loading =
    loads.get(key) ??
    load().catch((cause: unknown) => {
      loads.delete(key);
      throw loadFailure(cause);
    });
  loads.set(key, loading);
  return loading;
}

export function loadBuild(name: BuildName): Promise<Build> {
  return loadOnce(builds, name, async () => {
    const [whole, core] = [`sherwood-${name}.wasm`, `sherwood-${name}-core.wasm`] as const;
    // An app may serve the one whole file in place of the two parts.
    const isCore = chosenLocation(core) !== undefined || chosenLocation(whole) === undefined;
    const module = await (isCore ? compileCore(name) : compileFile(whole));
    return { name, module, isCore };
  });
}

export function loadExtras(name: BuildName): Promise<Uint8Array> {
  return loadOnce(extras, name, () => readExtras(name));
}

/**
 * Supplies the entry point's `.wasm` file, compiled already, for a runtime that may not fetch
 * or compile. Call it before anything else.
 */
export function useWasm(module: WebAssembly.Module): void {
  const isOurs =
    module instanceof WebAssembly.Module &&
    WebAssembly.Module.exports(module).some(({ name }) => name === 'log_find') &&
    !WebAssembly.Module.imports(module).some((it) => it.module === 'core');
  if (!isOurs) {
    throw badParameter(
      'useWasm takes a WebAssembly.Module of sherwood-plain.wasm or sherwood-threads.wasm.',
    );
  }
  const isShared = WebAssembly.Module.imports(module).some(({ kind }) => kind === 'memory');
  const name = isShared ? 'threads' : 'plain';
  builds.set(name, Promise.resolve({ name, module, isCore: false }));
}

/** Uses the build that workers use or will use, so that an app downloads only one. */
function startLocal(): Promise<Local> {
  return loadOnce(locals, 'core', async () => {
    const [loaded] = builds.values();
    const build = await (loaded ?? loadBuild(whyNoSharedMemory() ? 'plain' : 'threads'));
    return { build, engine: await instantiate(build) };
  });
}

/** Enough for models. */
export async function localEngine(): Promise<Engine> {
  return (await startLocal()).engine;
}

/** The same engine, once it has every export. */
export async function completeEngine(): Promise<Engine> {
  const complete = loadOnce(locals, 'complete', async () => {
    const { build, engine } = await startLocal();
    if (build.isCore) await engine.addExtras(await loadExtras(build.name));
    return { build, engine };
  });
  return (await complete).engine;
}
