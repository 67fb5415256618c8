/** Installing what a build needs, and putting it on this process's PATH. */

import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  addToPath,
  ask,
  cached,
  isCached,
  root,
  run,
  SetupError,
  versions,
  which,
} from './shell.mjs';

export const WASM_TARGET = 'wasm32-unknown-unknown';

/** @returns {string | undefined} */
export function findConda() {
  return which('micromamba', 'mamba', 'conda') ?? process.env.MAMBA_EXE ?? process.env.CONDA_EXE;
}

/**
 * Installs conda-forge packages, and puts their programs on PATH.
 * @param {string} name of the folder in the cache
 * @param {string[]} packages
 */
export async function useCondaPackages(name, packages) {
  const channel = ['--override-channels', '-c', 'conda-forge'];
  const create = (/** @type {string} */ folder) =>
    run(findConda() ?? 'conda', ['create', '-y', '-q', '-p', folder, ...channel, ...packages]);
  addToPath(join(await cached(name, create), 'bin'));
}

/**
 * Builds a crate's programs, and puts them on PATH.
 * @param {string} crate
 * @param {string} version
 */
export async function useCrate(crate, version) {
  // Optimising them would take minutes, and save seconds in a build.
  const install = (/** @type {string} */ folder) =>
    run('cargo', ['install', crate, '--version', version, '--debug', '--root', folder], {
      env: { CARGO_PROFILE_DEV_DEBUG: 'false' },
    });
  addToPath(join(await cached(`${crate}-${version}`, install), 'bin'));
}

/** Installs the npm packages, unless those at hand are the pinned ones. */
export async function useNodePackages() {
  const read = (/** @type {string} */ folder) => {
    const path = join(root, folder, 'package.json');
    return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {};
  };
  const pinned = Object.entries(read('.').devDependencies);
  if (pinned.every(([name, version]) => read(`node_modules/${name}`).version === version)) return;
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-dry-run'];
  const npm = process.env.npm_execpath;
  if (npm?.includes('npm-cli')) await run(process.execPath, [npm, ...args]);
  else await run('npm', args);
}

async function useRustup() {
  const { rust } = versions;
  const parts = ['clippy', 'rustfmt', 'rust-src', 'llvm-tools', `rust-std-${WASM_TARGET}`];
  const installed = ask('rustup', ['toolchain', 'list'])?.includes(`${rust}-`)
    ? ask('rustup', ['component', 'list', '--installed', '--toolchain', rust])
    : undefined;
  if (!parts.every((part) => installed?.includes(part))) {
    const wanted = [
      '--profile',
      'minimal',
      '-c',
      'clippy,rustfmt,rust-src,llvm-tools',
      '-t',
      WASM_TARGET,
    ];
    await run('rustup', ['toolchain', 'install', rust, '--no-self-update', ...wanted]);
  }
  process.env.RUSTUP_TOOLCHAIN = rust;
  addToPath(dirname(ask('rustup', ['which', 'cargo']) ?? ''));
}

async function useRust() {
  const { rust } = versions;
  const name = `rust-${rust}`;
  const packages = ['rust', `rust-std-${WASM_TARGET}`, 'rust-src'].map((part) => `${part}=${rust}`);
  const routes = [];
  if (isCached(name) || findConda()) routes.push(() => useCondaPackages(name, packages));
  if (which('rustup')) routes.push(useRustup);
  const problems = [];
  for (const route of routes) {
    try {
      return await route();
    } catch (error) {
      problems.push(`${/** @type {Error} */ (error).message}\n`);
    }
  }
  throw new SetupError(
    `${problems.join('')}Sherwood needs Rust ${rust}, which it installs with either rustup ` +
      '(https://rustup.rs) or micromamba, mamba or conda. ' +
      (routes.length > 0
        ? 'That failed, as shown above.'
        : 'None of them is on PATH: install one.'),
  );
}

/** Makes npm packages, Rust with its wasm target, and wasm-bindgen available. */
export async function useBuildTools() {
  if (Number.parseInt(process.versions.node, 10) < 20) {
    throw new SetupError(`Sherwood needs Node 20 or later, and this is ${process.version}.`);
  }
  if (process.platform !== 'win32' && !which('cc')) {
    throw new SetupError(
      'Rust needs a C linker, and there is no "cc" on PATH. Install build-essential (Debian, ' +
        "Ubuntu), gcc (Fedora) or Xcode's command line tools (macOS).",
    );
  }
  await useRust();
  await useNodePackages();
  // The program must be the very version of the crate, so the lock file pins both.
  const lock = readFileSync(join(root, 'Cargo.lock'), 'utf8');
  await useCrate(
    'wasm-bindgen-cli',
    lock.match(/name = "wasm-bindgen"\s+version = "(.+)"/)?.[1] ?? '',
  );
}
