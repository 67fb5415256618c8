/** The two wasm builds, each with its JavaScript glue, under build/. */

import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { root, run, runPackage } from './shell.mjs';
import { WASM_TARGET } from './tools.mjs';

const SHARED_MEMORY_LINK_ARGS = [
  '--shared-memory',
  '--import-memory',
  '--max-memory=4294967296',
  ...['__wasm_init_tls', '__tls_size', '__tls_align', '__tls_base', '__heap_base'].map(
    (symbol) => `--export=${symbol}`,
  ),
];

const BUILDS = {
  plain: { flags: ['-Ctarget-feature=+simd128'], cargo: [], features: [] },
  threads: {
    flags: [
      '-Ctarget-feature=+simd128,+atomics,+bulk-memory',
      ...SHARED_MEMORY_LINK_ARGS.map((arg) => `-Clink-arg=${arg}`),
    ],
    // The standard library that Rust ships for wasm has no atomics, so it is built again.
    cargo: ['--features', 'threads', '-Zbuild-std=panic_abort,std'],
    features: ['threads'],
  },
};

const FEATURES = [
  'simd',
  'bulk-memory',
  'sign-ext',
  'mutable-globals',
  'nontrapping-float-to-int',
  'reference-types',
  'multivalue',
];

export const BUILD_NAMES = /** @type {(keyof typeof BUILDS)[]} */ (Object.keys(BUILDS));

/**
 * The environment in which cargo works on a build.
 * @param {keyof typeof BUILDS} name
 */
export function cargoEnvironment(name) {
  // Panic messages name source files, and should not carry the builder's home folder.
  const flags = [...BUILDS[name].flags, `--remap-path-prefix=${homedir()}=~`];
  return {
    // Allows the unstable options: building the standard library, and the next one.
    RUSTC_BOOTSTRAP: '1',
    // Sources count as changed by their content, so a new clone reuses a shared target folder.
    CARGO_UNSTABLE_CHECKSUM_FRESHNESS: 'true',
    CARGO_ENCODED_RUSTFLAGS: flags.join('\x1f'),
    CARGO_TARGET_DIR: resolve(root, process.env.CARGO_TARGET_DIR ?? 'target', name),
  };
}

/**
 * @param {keyof typeof BUILDS} name
 * @param {string} command
 * @param {string[]} args
 */
export function cargoForWasm(name, command, args) {
  const common = ['--locked', '--target', WASM_TARGET, ...BUILDS[name].cargo];
  return run('cargo', [command, ...common, ...args], { env: cargoEnvironment(name) });
}

/**
 * @param {keyof typeof BUILDS} name
 * @returns {Promise<string>} the path of the optimised module
 */
export async function buildWasm(name) {
  await cargoForWasm(name, 'build', ['--release', '--lib']);
  const compiled = join(
    cargoEnvironment(name).CARGO_TARGET_DIR,
    WASM_TARGET,
    'release/sherwood.wasm',
  );
  const folder = join(root, 'build', name);
  const [module, stamp] = [join(folder, 'sherwood_bg.wasm'), join(folder, 'stamp')];
  const inputs = [compiled, new URL(import.meta.url), join(root, 'package-lock.json')];
  const digest = inputs
    .reduce((hash, path) => hash.update(readFileSync(path)), createHash('sha256'))
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return module;

  rmSync(folder, { recursive: true, force: true });
  await run('wasm-bindgen', [
    compiled,
    '--target',
    'web',
    '--omit-default-module-path',
    '--out-dir',
    folder,
  ]);
  const features = [...FEATURES, ...BUILDS[name].features].map((feature) => `--enable-${feature}`);
  // The lowest addresses are the far end of the stack, so small offsets may move into the loads.
  const passes = ['-O1', '--low-memory-unused'];
  await runPackage('binaryen/bin/wasm-opt', [module, ...passes, ...features, '-o', module]);
  writeFileSync(stamp, digest);
  return module;
}
