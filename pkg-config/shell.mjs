/** Running programs, and the places that the scripts share. */

import { spawn, spawnSync } from 'node:child_process';
import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** Tools live outside the checkout, so that a fresh clone does not install them again. */
export const cache =
  process.env.SHERWOOD_CACHE ??
  join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'sherwood');

export const versions = JSON.parse(readFileSync(join(root, 'pkg-config/versions.json'), 'utf8'));

/** A problem that its message explains in full, so no stack is shown. */
export class SetupError extends Error {}

/**
 * The first of these programs that is on PATH.
 * @param {...string} names
 * @returns {string | undefined}
 */
export function which(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const suffix = process.platform === 'win32' ? '.exe' : '';
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name + suffix)))
    .find(isProgram);
}

/** @param {string} path */
function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** @param {string} folder */
export function addToPath(folder) {
  process.env.PATH = folder + delimiter + process.env.PATH;
}

/**
 * Runs a program in the checkout. Its output goes to standard error unless `isReport`, which leaves
 * standard output to `npm pack --json`.
 * @param {string} program
 * @param {string[]} args
 * @param {{ env?: Record<string, string | undefined>, isReport?: boolean }} [options]
 * @returns {Promise<void>}
 */
export function run(program, args, { env, isReport = false } = {}) {
  const child = spawn(program, args, {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: ['ignore', isReport ? 1 : 2, 2],
  });
  return new Promise((resolve, reject) => {
    const fail = (/** @type {string} */ cause) =>
      reject(new SetupError(`"${[program, ...args].join(' ')}" failed: ${cause}`));
    child.on('error', (error) => fail(error.message));
    child.on('exit', (code, signal) =>
      code === 0 ? resolve() : fail(signal ?? `exit code ${code}`),
    );
  });
}

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {string | undefined} what it printed, or nothing if it failed
 */
export function ask(program, args) {
  const result = spawnSync(program, args, { cwd: root, encoding: 'utf8' });
  return result.status === 0 ? result.stdout.trim() : undefined;
}

/**
 * Runs a program of an npm package.
 * @param {string} path under node_modules
 * @param {string[]} args
 */
export function runPackage(path, args) {
  return run(process.execPath, [join(root, 'node_modules', path), ...args]);
}

/**
 * Fills a folder of the cache once. An install that was cut short is done again.
 * @param {string} name
 * @param {(folder: string) => Promise<void>} install
 * @returns {Promise<string>} the folder
 */
export async function cached(name, install) {
  const folder = join(cache, name);
  if (!isCached(name)) {
    console.error(`Installing ${name} in ${cache}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(cache, { recursive: true });
    await install(folder);
    writeFileSync(join(folder, '.installed'), '');
  }
  return folder;
}

/** @param {string} name */
export function isCached(name) {
  return existsSync(join(cache, name, '.installed'));
}

/**
 * Runs a script's work, and reports a set-up problem plainly.
 * @param {() => unknown} work
 */
export async function main(work) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    console.error(`\n${error.message}`);
    process.exit(1);
  }
}

/** The same for every native build, so that the crate compiles once. */
export const nativeFeatures = process.env.SHERWOOD_MPI ? ['--features', 'mpi'] : [];
