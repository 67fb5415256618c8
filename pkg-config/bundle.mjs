/** The package in dist/, and the page in build/www/. */

import {
  appendFileSync,
  copyFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join, sep } from 'node:path';
import { buildConverter, CONVERTERS, notices } from './converters.mjs';
import { generateTypes } from './declarations.mjs';
import { root, runPackage } from './shell.mjs';
import { useBuildTools } from './tools.mjs';
import { BUILD_NAMES, buildWasm } from './wasm.mjs';

const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const dist = join(root, 'dist');
const DEFINES = { PACKAGE_VERSION: JSON.stringify(version) };
export const PAGE = join(root, 'build/www');

/**
 * Points the sources' platform imports at one platform's files, and wasm-bindgen-rayon's helper at
 * ours.
 * @param {'browser' | 'node'} platform
 * @returns {import('esbuild').Plugin}
 */
function redirects(platform) {
  /** @type {[RegExp, string][]} */
  const routes = [
    [/^#platform$/, `platform/${platform}.ts`],
    [/^#worker-scope$/, `platform/${platform}-scope.ts`],
    [/workerHelpers\.js$/, 'worker/pool.ts'],
  ];
  return {
    name: 'redirects',
    setup(build) {
      for (const [filter, file] of routes) {
        build.onResolve({ filter }, () => ({
          path: join(root, 'src/js', file),
          sideEffects: false,
        }));
      }
    },
  };
}

/**
 * Only workers start threads. That code takes a lock as it loads, so a caller must get none of it.
 * @type {import('esbuild').Plugin}
 */
const withoutPool = {
  name: 'without-pool',
  setup(build) {
    build.onLoad({ filter: /worker[\\/]pool\.ts$/ }, () => ({
      contents: 'export let startWorkers;',
    }));
  },
};

/** The engine's classes that only workers use, and those that only callers do. */
const WORKER_CLASSES =
  'Candidate|FileScorer|Job|Labelled|Learning|Log|LogReader|Saveable|Scoring|Shard\\w*|Snapshot\\w+|SparseBuilder|Table\\w*';
const CALLER_CLASSES = 'Example|Learner|Merger|Policy|Sketch';

/**
 * An engine is its glue's whole namespace, so esbuild can drop none of it.
 * @param {string} names
 * @returns {import('esbuild').Plugin}
 */
function withoutClasses(names) {
  const declarations = new RegExp(
    `^export class (${names}) \\{$.*?^if \\(Symbol\\.dispose\\).*?$|^const (${names})Finalization .*?;$`,
    'gms',
  );
  return {
    name: 'without-classes',
    setup(build) {
      build.onLoad({ filter: /[\\/]sherwood\.js$/ }, ({ path }) => ({
        contents: readFileSync(path, 'utf8').replace(declarations, ''),
      }));
    },
  };
}

/**
 * Consoles show an object by its class's name. esbuild's `keepNames` would keep every function's too.
 * @type {import('esbuild').Plugin}
 */
const classNames = {
  name: 'class-names',
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(
        /^export class (\w+).*\{$/gm,
        "$& static name = '$1';",
      ),
      loader: 'ts',
    }));
  },
};

/**
 * The parts of the module that `toPython` writes. Their comments would only add to the download.
 * @type {import('esbuild').Plugin}
 */
const pythonParts = {
  name: 'python-parts',
  setup(build) {
    build.onLoad({ filter: /\.py$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(/\r|^ *#.*\r?\n/gm, ''),
      loader: 'text',
    }));
  },
};

/** The small entry points, each with an export that tells its module from the other's. */
const SMALL_ENTRIES = { predict: 'model_load', bandit: 'learner_new' };

/**
 * Gives a small entry point its own module, and that module's glue.
 * @param {keyof typeof SMALL_ENTRIES} name
 * @returns {import('esbuild').BuildOptions}
 */
function withSmallEngine(name) {
  const file = `sherwood-${name}.wasm`;
  const constants = {
    SMALL_FILE: file,
    SMALL_PATH: `./${file}`,
    SMALL_EXPORT: SMALL_ENTRIES[name],
  };
  /** @type {import('esbuild').Plugin} */
  const plugin = {
    name: 'small-engine',
    setup(build) {
      const to = (/** @type {string} */ path) => () => ({ path: join(root, path) });
      build.onResolve({ filter: /local-engine\.js$/ }, to('src/js/runtime/small-engine.ts'));
      build.onResolve({ filter: /^#glue\/plain$/ }, to(`build/${name}/sherwood.js`));
    },
  };
  const define = Object.entries(constants).map(([key, value]) => [key, JSON.stringify(value)]);
  // The glue lacks the other entry points' exports, which this one's code never calls.
  return {
    plugins: [plugin],
    define: Object.fromEntries(define),
    logOverride: { 'import-is-undefined': 'silent' },
  };
}

/**
 * Each file is whole and imports no other, so that a bundler need only copy a worker's.
 * @param {string} entry under src/js
 * @param {string} file
 * @param {'browser' | 'node'} platform
 * @param {import('esbuild').BuildOptions} options
 */
async function buildScript(entry, file, platform, { plugins = [], define, ...options }) {
  const { build } = await import('esbuild');
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: [join('src/js', entry)],
    outfile: join(dist, file),
    bundle: true,
    format: 'esm',
    platform,
    target: 'es2022',
    plugins: [...plugins, redirects(platform), classNames, pythonParts],
    define: { ...DEFINES, ...define },
    minify: platform === 'browser',
    ...options,
    metafile: true,
  });
  const [{ inputs }] = Object.values(metafile.outputs);
  appendFileSync(join(dist, file), notices(Object.keys(inputs)));
}

/** The declarations, which must resolve in an app, where `#glue` means nothing. */
async function buildTypes() {
  await runPackage('typescript/bin/tsc', ['-p', '.']);
  const types = join(dist, 'types');
  for (const name of BUILD_NAMES)
    copyFileSync(join(root, 'build', name, 'glue.d.ts'), join(types, `glue-${name}.d.ts`));
  for (const file of readdirSync(types, { recursive: true, encoding: 'utf8' })) {
    if (!file.endsWith('.d.ts')) continue;
    const up = '../'.repeat(file.split(sep).length - 1);
    const text = readFileSync(join(types, file), 'utf8')
      .replace(/#glue\/(\w+)/g, `./${up}glue-$1.js`)
      .replace('#generated/results', './generated/results.js');
    writeFileSync(join(types, file), text);
  }

  // TypeScript takes declarations for `require` only from a folder that says it is CommonJS.
  cpSync(types, join(dist, 'types-cjs'), { recursive: true });
  writeFileSync(join(dist, 'types-cjs/package.json'), '{ "type": "commonjs" }\n');
}

/**
 * @param {string} entry under src/js
 * @param {string} prefix of its files' names
 * @param {import('esbuild').BuildOptions} shared
 */
async function buildNodeEntry(entry, prefix, shared) {
  const options = { ...shared, inject: ['src/js/platform/node-globals.ts'] };
  await buildScript(entry, `${prefix}node.js`, 'node', options);
  // For loaders that cannot require a module, such as Jest's, and Node's before 20.19.
  await buildScript(entry, `${prefix}node.cjs`, 'node', {
    ...options,
    format: 'cjs',
    define: { ...options.define, 'import.meta.url': 'ownUrl' },
    banner: { js: "'use strict';\nconst ownUrl = require('node:url').pathToFileURL(__filename);" },
  });
}

/** @param {'browser' | 'node'} platform */
async function buildWorkers(platform) {
  // A copy that is named .mjs stays a module in any folder.
  const fileOf = (/** @type {string} */ name) =>
    platform === 'node' ? `node-${name}.mjs` : `${name}.js`;
  await buildScript('worker/main.ts', fileOf('worker'), platform, {
    plugins: [withoutClasses(CALLER_CLASSES)],
  });
  for (const name of CONVERTERS)
    await buildConverter(name, join(dist, fileOf(name)), redirects(platform), DEFINES);
}

/**
 * The main entry point. Node's scripts take a moment, and old ones would not fit the new modules.
 * @param {{ withSmallModules: boolean }} wanted
 */
async function buildMainEntry(wanted) {
  await useBuildTools();
  await buildWasm(wanted);
  generateTypes(BUILD_NAMES);
  if (wanted.withSmallModules) rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist, { recursive: true });
  for (const name of BUILD_NAMES) {
    for (const [part, suffix] of Object.entries({ whole: '', core: '-core', extras: '-extras' }))
      copyFileSync(
        join(root, 'build', name, `${part}.wasm`),
        join(dist, `sherwood-${name}${suffix}.wasm`),
      );
  }
  const forCallers = { plugins: [withoutPool, withoutClasses(WORKER_CLASSES)] };
  await buildScript('index.ts', 'browser.js', 'browser', forCallers);
  await buildWorkers('browser');
  await buildNodeEntry('index.ts', '', forCallers);
  await buildWorkers('node');
}

/** The command imports the package, as any app would. */
function buildCommand() {
  /** @type {import('esbuild').Plugin} */
  const plugin = {
    name: 'public-api',
    setup: (build) =>
      build.onResolve({ filter: /\/index\.js$/ }, () => ({ path: './node.js', external: true })),
  };
  return buildScript('cli/main.ts', 'cli.js', 'node', { plugins: [plugin] });
}

/** The page's own elements, for other apps. They load the package only if they must load a model. */
async function buildElements() {
  const { transform } = await import('esbuild');
  await runPackage('typescript/bin/tsc', ['-p', 'www/tsconfig.elements.json']);
  for (const [format, file, main, types] of /** @type {const} */ ([
    ['esm', 'elements.js', './browser.js', 'types'],
    ['cjs', 'elements.cjs', './node.cjs', 'types-cjs'],
  ])) {
    /** @type {import('esbuild').Plugin} */
    const plugin = {
      name: 'elements',
      setup(build) {
        build.onResolve({ filter: /^sherwood-ml$/ }, () => ({ path: main, external: true }));
        build.onLoad({ filter: /\.css$/ }, async ({ path }) => ({
          contents: (await transform(readFileSync(path), { loader: 'css', minify: true })).code,
          loader: 'text',
        }));
      },
    };
    await buildScript('../../www/src/elements/index.tsx', file, 'browser', {
      format,
      plugins: [plugin],
    });
    mkdirSync(join(dist, types, 'elements'), { recursive: true });
    for (const name of ['index', 'ModelElement']) {
      const text = readFileSync(join(root, 'build/elements/elements', `${name}.d.ts`), 'utf8')
        .replace("'./ModelElement'", "'./ModelElement.js'")
        .replace("'sherwood-ml'", "'../index.js'");
      writeFileSync(join(dist, types, 'elements', `${name}.d.ts`), text);
    }
  }
}

export async function buildPageAlone() {
  await buildMainEntry({ withSmallModules: false });
  await buildPage();
}

export async function buildPackage() {
  await buildMainEntry({ withSmallModules: true });
  for (const name of /** @type {(keyof typeof SMALL_ENTRIES)[]} */ (Object.keys(SMALL_ENTRIES))) {
    copyFileSync(join(root, 'build', name, 'whole.wasm'), join(dist, `sherwood-${name}.wasm`));
    await buildScript(`${name}.ts`, `${name}-browser.js`, 'browser', withSmallEngine(name));
    await buildNodeEntry(`${name}.ts`, `${name}-`, withSmallEngine(name));
  }
  await buildCommand();
  await buildTypes();
  await buildElements();
  // The package carries the page, for `npx sherwood-ml`.
  await buildPage();
}

async function buildPage() {
  await runPackage('vite/bin/vite.js', ['build', 'www', '--logLevel', 'warn']);
}
