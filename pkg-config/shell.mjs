/** Running programs, and the places that the scripts share. */

import { spawnSync } from 'node:child_process';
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
 * Runs a program in the checkout, with its output shown.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {string} what it printed, if `stdio` pipes that
 */
export function run(program, args, options = {}) {
  const env = { ...process.env, ...options.env };
  // Progress goes to standard error, which leaves standard output to `npm pack --json`.
  const stdio = options.stdio ?? ['ignore', 2, 2];
  const result = spawnSync(program, args, { cwd: root, ...options, stdio, env, encoding: 'utf8' });
  if (result.status === 0) return result.stdout?.trim() ?? '';
  const cause = result.error?.message ?? result.signal ?? `exit code ${result.status}`;
  throw new SetupError(`"${[program, ...args].join(' ')}" failed: ${cause}`);
}

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {string | undefined} what it printed, or nothing if it failed
 */
export function ask(program, args) {
  try {
    return run(program, args, { stdio: 'pipe' });
  } catch {
    return undefined;
  }
}

/**
 * Runs a program of an npm package.
 * @param {string} path under node_modules
 * @param {string[]} args
 */
export function runPackage(path, args) {
  run(process.execPath, [join(root, 'node_modules', path), ...args]);
}

/**
 * Fills a folder of the cache once. An install that was cut short is done again.
 * @param {string} name
 * @param {(folder: string) => void} install
 * @returns {string} the folder
 */
export function cached(name, install) {
  const folder = join(cache, name);
  if (!isCached(name)) {
    console.error(`Installing ${name} in ${cache}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(cache, { recursive: true });
    install(folder);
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
