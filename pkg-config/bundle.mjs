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
import { root, runPackage } from './shell.mjs';
import { useBuildTools } from './tools.mjs';
import { BUILD_NAMES, buildWasm } from './wasm.mjs';

const dist = join(root, 'dist');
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

/**
 * Each file is whole and imports no other, so that a bundler need only copy a worker's.
 * @param {string} entry under src/js
 * @param {string} file
 * @param {'browser' | 'node'} platform
 * @param {import('esbuild').BuildOptions} options
 */
async function buildScript(entry, file, platform, { plugins = [], ...options }) {
  const { build } = await import('esbuild');
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: [join('src/js', entry)],
    outfile: join(dist, file),
    bundle: true,
    format: 'esm',
    platform,
    target: 'es2022',
    plugins: [redirects(platform), ...plugins],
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
  for (const file of readdirSync(types, { recursive: true, encoding: 'utf8' })) {
    if (!file.endsWith('.d.ts')) continue;
    const up = '../'.repeat(file.split(sep).length - 1);
    const text = readFileSync(join(types, file), 'utf8');
    writeFileSync(join(types, file), text.replace(/#glue\/(\w+)/g, `./${up}glue-$1.js`));
  }
  for (const name of BUILD_NAMES)
    copyFileSync(join(root, 'build', name, 'sherwood.d.ts'), join(types, `glue-${name}.d.ts`));

  // TypeScript takes declarations for `require` only from a folder that says it is CommonJS.
  cpSync(types, join(dist, 'types-cjs'), { recursive: true });
  writeFileSync(join(dist, 'types-cjs/package.json'), '{ "type": "commonjs" }\n');
}

export async function buildPackage() {
  await useBuildTools();
  const modules = await Promise.all(
    BUILD_NAMES.map(async (name) => ({ name, path: await buildWasm(name) })),
  );
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist);
  for (const { name, path } of modules) copyFileSync(path, join(dist, `sherwood-${name}.wasm`));

  for (const platform of /** @type {const} */ (['browser', 'node'])) {
    // A copy that is named .mjs stays a module in any folder.
    const fileOf = (/** @type {string} */ name) =>
      platform === 'node' ? `node-${name}.mjs` : `${name}.js`;
    await buildScript('index.ts', `${platform}.js`, platform, { plugins: [withoutPool] });
    await buildScript('worker/main.ts', fileOf('worker'), platform, {
      minify: platform === 'browser',
    });
    for (const name of CONVERTERS)
      await buildConverter(name, join(dist, fileOf(name)), redirects(platform));
  }
  // For loaders that cannot require a module, such as Node's before 20.19.
  await buildScript('index.ts', 'node.cjs', 'node', {
    plugins: [withoutPool],
    format: 'cjs',
    define: { 'import.meta.url': 'ownUrl' },
    banner: { js: "'use strict';\nconst ownUrl = require('node:url').pathToFileURL(__filename);" },
  });
  await buildTypes();
  // The package carries the page, for `npx sherwood-ml`.
  await buildPage();
}

async function buildPage() {
  await runPackage('vite/bin/vite.js', ['build', 'www', '--logLevel', 'warn']);
}
