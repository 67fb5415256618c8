/** The wasm modules, each with its JavaScript glue in a folder under build/. */

import { createHash } from 'node:crypto';
import { appendFileSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { findConstants } from './constants.mjs';
import { link, optimise } from './link.mjs';
import { coreExports, SMALL_MODULES } from './modules.mjs';
import { root, run } from './shell.mjs';
import { WASM_TARGET } from './tools.mjs';

const SHARED_MEMORY_LINK_ARGS = [
  '--shared-memory',
  '--import-memory',
  '--max-memory=4294967296',
  ...['__wasm_init_tls', '__tls_size', '__tls_align', '__tls_base', '__heap_base'].map(
    (symbol) => `--export=${symbol}`,
  ),
];

const FEATURES = [
  'SIMD128',
  'BulkMemory',
  'BulkMemoryOpt',
  'SignExt',
  'MutableGlobals',
  'NontrappingFPToInt',
  'ReferenceTypes',
  'CallIndirectOverlong',
  'Multivalue',
];

const BUILDS = {
  plain: { target: '+simd128', cargo: [], link: [], features: FEATURES },
  threads: {
    target: '+simd128,+atomics,+bulk-memory',
    // The standard library that Rust ships for wasm has no atomics, so it is built again.
    cargo: ['--features', 'threads', '-Zbuild-std=panic_abort,std'],
    link: SHARED_MEMORY_LINK_ARGS,
    features: [...FEATURES, 'Atomics'],
  },
};

/** Lets the glue take the exports of an `extras.wasm`, which imports from the running core. */
const EXTRAS_GLUE = `
const extrasImports = () => ({ ...__wbg_get_imports(wasm.memory), core: wasm });
export async function addExtras(bytes) {
  const { instance } = await WebAssembly.instantiate(bytes, extrasImports());
  wasm = { ...wasm, ...instance.exports };
}
function addExtrasSync(bytes) {
  new WebAssembly.Instance(new WebAssembly.Module(bytes.slice()), extrasImports());
}
`;

export const BUILD_NAMES = /** @type {(keyof typeof BUILDS)[]} */ (Object.keys(BUILDS));

/**
 * The environment in which cargo works on a build.
 * @param {keyof typeof BUILDS} name
 */
export function cargoEnvironment(name) {
  // Panic messages name source files, and should not carry the builder's home folder.
  const flags = [`-Ctarget-feature=${BUILDS[name].target}`, `--remap-path-prefix=${homedir()}=~`];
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
 * Runs `make`, unless it last ran on the same inputs.
 * @param {string} stamp a file that remembers them
 * @param {string[]} inputs
 * @param {() => Promise<void>} make
 */
async function unlessFresh(stamp, inputs, make) {
  const digest = inputs
    .reduce((hash, path) => hash.update(readFileSync(resolve(root, path))), createHash('sha256'))
    .update(process.env.SHERWOOD_KEEP_NAMES ?? '')
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  rmSync(stamp, { force: true });
  await make();
  writeFileSync(stamp, digest);
}

/**
 * @param {keyof typeof BUILDS} name
 * @returns {Promise<[string, string]>} the crate's optimised object, and its dependencies' library
 */
async function compile(name) {
  const folder = join(cargoEnvironment(name).CARGO_TARGET_DIR, WASM_TARGET, 'release');
  const [bitcode, object] = [join(folder, 'sherwood.bc'), join(folder, 'sherwood.o')];
  await cargoForWasm(name, 'rustc', [
    ...['--release', '--lib', '--crate-type=staticlib', '--'],
    // rustc stops at bitcode, whose names then show the types that generic code is made for.
    ...['-Clinker-plugin-lto', '-Cno-prepopulate-passes', '-Csymbol-mangling-version=v0'],
    // The place of each possible panic would add 4% to a download.
    '-Zlocation-detail=none',
    `--emit=llvm-bc=${bitcode}`,
  ]);
  const inputs = [bitcode, 'pkg-config/link.mjs', 'pkg-config/modules.mjs'];
  await unlessFresh(`${object}.stamp`, inputs, () => optimise(bitcode, object));
  return [object, join(folder, 'libsherwood.a')];
}

/**
 * Makes `whole.wasm` and its glue, and given `ofCore` also `core.wasm` and `extras.wasm`.
 * @param {string} name of the folder
 * @param {(typeof BUILDS)[keyof typeof BUILDS]} build
 * @param {string[]} objects
 * @param {RegExp} exports
 * @param {RegExp} [ofCore]
 */
async function buildModule(name, build, objects, exports, ofCore) {
  // Made in cargo's folder, so that clones which share that share these too.
  const folder = `${objects[0]}.${name}`;
  const scripts = ['wasm', 'link', 'modules', 'split', 'ordering', 'constants', 'sections'].map(
    (it) => `pkg-config/${it}.mjs`,
  );
  await unlessFresh(
    join(folder, 'stamp'),
    [...objects, ...scripts, 'package-lock.json'],
    async () => {
      rmSync(folder, { recursive: true, force: true });
      const linked = `${objects[0]}.${name}.wasm`;
      const cold = ofCore && link(objects, ofCore, build.link, linked);
      link(objects, exports, build.link, linked);
      await run('wasm-bindgen', [
        ...[linked, '--target', 'web', '--omit-default-module-path', '--no-demangle'],
        ...['--out-dir', folder, '--out-name', 'sherwood'],
      ]);
      if (cold) {
        const functions = [...cold].map((piece) => piece.match(/\(([^()]+)\)$/)?.[1]);
        const constants = findConstants(readFileSync(`${linked}.map`, 'utf8'), cold);
        writeFileSync(join(folder, 'cold.json'), JSON.stringify({ functions, constants }));
        appendFileSync(join(folder, 'sherwood.js'), EXTRAS_GLUE);
      }
      // In a process of its own, so that the two builds run side by side.
      await run(process.execPath, ['pkg-config/split.mjs', folder, build.features.join()]);
    },
  );
  rmSync(join(root, 'build', name), { recursive: true, force: true });
  cpSync(folder, join(root, 'build', name), { recursive: true });
}

/**
 * The small entry points are compiled wholly for size, the standard library too, and a panic in
 * them is a bare trap.
 */
async function buildSmallModules() {
  const plain = cargoEnvironment('plain');
  const flags = [
    '-Zlocation-detail=none',
    '-Zfmt-debug=none',
    '-Zunstable-options',
    '-Cpanic=immediate-abort',
  ];
  const env = {
    ...plain,
    CARGO_ENCODED_RUSTFLAGS: [plain.CARGO_ENCODED_RUSTFLAGS, ...flags].join('\x1f'),
    CARGO_TARGET_DIR: join(plain.CARGO_TARGET_DIR, '../small'),
  };
  await run(
    'cargo',
    [
      ...['rustc', '--locked', '--target', WASM_TARGET, '--profile=small', '--features=small'],
      ...['--lib', '--crate-type=staticlib', '-Zbuild-std=panic_abort,std'],
      '-Zbuild-std-features=optimize_for_size',
    ],
    { env },
  );
  const library = join(env.CARGO_TARGET_DIR, WASM_TARGET, 'small/libsherwood.a');
  for (const [name, exports] of Object.entries(SMALL_MODULES))
    await buildModule(name, BUILDS.plain, [library], exports);
}

/** The package has only the threaded build's glue, so each of the plain one's imports must be there. */
function checkSharedGlue() {
  const [plain, threads] = BUILD_NAMES.map((name) =>
    readFileSync(join(root, 'build', name, 'sherwood.js'), 'utf8'),
  );
  const lacking = plain
    .match(/^ {8}__wb\w+: function.*?^ {8}\}/gms)
    ?.find((it) => !threads.includes(it));
  if (lacking) throw new Error(`The threaded build's glue lacks this import:\n${lacking}`);
}

/** @param {{ withSmallModules: boolean }} wanted */
export async function buildWasm({ withSmallModules }) {
  const builds = BUILD_NAMES.map(async (name) =>
    buildModule(name, BUILDS[name], await compile(name), /./, coreExports(name === 'threads')),
  );
  await Promise.all([...builds, withSmallModules && buildSmallModules()]);
  checkSharedGlue();
}
