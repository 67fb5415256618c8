/** The package in dist/, and the page in build/www/. */

import {
  copyFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { root, runPackage } from './shell.mjs';
import { useBuildTools } from './tools.mjs';
import { BUILD_NAMES, buildWasm } from './wasm.mjs';

const dist = join(root, 'dist');
export const PAGE = join(root, 'build/www');

/** @type {Record<string, string>} */
const WORKERS = {
  worker: 'src/js/worker/main.ts',
  json: 'src/js/formats/json.ts',
  parquet: 'src/js/formats/parquet.ts',
  arrow: 'src/js/formats/arrow.ts',
  xlsx: 'src/js/formats/xlsx.ts',
};

/**
 * Points the sources' platform imports at one platform's files, and wasm-bindgen-rayon's helper at
 * ours. Only workers start threads, so the callers' bundles get none of that code.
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

/** The notices of the packages that a bundle's files come from. @param {string[]} files */
function notices(files) {
  const folders = files.flatMap(
    (file) => file.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  const notice = (/** @type {string} */ folder) => {
    const read = (/** @type {string} */ name) => readFileSync(join(root, folder, name), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json'));
    const texts = readdirSync(join(root, folder)).filter((name) => /^licen[cs]e/i.test(name));
    return `/*! ${[`${name} ${version}, ${license}`, ...texts.map(read)].join('\n\n')} */\n`;
  };
  return [...new Set(folders)].map(notice).join('');
}

/**
 * A worker's script, with its libraries inside. It imports no other file, so that bundlers need
 * only copy it.
 * @param {string} name
 * @param {'browser' | 'node'} platform
 */
async function buildWorker(name, platform) {
  const { build } = await import('esbuild');
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [WORKERS[name]],
    bundle: true,
    minify: true,
    format: 'esm',
    // The libraries' browser builds run in Node too, and their Node builds do not bundle.
    platform: 'browser',
    external: ['node:*'],
    target: 'es2022',
    plugins: [redirects(platform)],
    metafile: true,
    write: false,
  });
  // A copy that is named .mjs stays a module in any folder.
  const file = join(dist, platform === 'node' ? `node-${name}.mjs` : `${name}.js`);
  const [{ inputs }] = Object.values(metafile.outputs);
  writeFileSync(file, notices(Object.keys(inputs)) + outputFiles[0].text);
}

/**
 * What an app imports.
 * @param {string} file
 * @param {'browser' | 'node'} platform
 * @param {import('esbuild').BuildOptions} [options]
 */
async function buildEntry(file, platform, options) {
  const { build } = await import('esbuild');
  await build({
    absWorkingDir: root,
    entryPoints: ['src/js/index.ts'],
    outfile: join(dist, file),
    bundle: true,
    format: 'esm',
    platform,
    target: 'es2022',
    plugins: [redirects(platform)],
    ...options,
  });
}

/** TypeScript takes declarations for CommonJS only from a folder that says it is CommonJS. */
function copyTypesForRequire() {
  const folder = join(dist, 'types-cjs');
  cpSync(join(dist, 'types'), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "type": "commonjs" }\n');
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
    await buildEntry(`${platform}.js`, platform);
    for (const name of Object.keys(WORKERS)) await buildWorker(name, platform);
  }
  // For loaders that cannot require a module, such as Node's before 20.19.
  await buildEntry('node.cjs', 'node', {
    format: 'cjs',
    define: { 'import.meta.url': 'ownUrl' },
    banner: { js: "'use strict';\nconst ownUrl = require('node:url').pathToFileURL(__filename);" },
  });
  await runPackage('typescript/bin/tsc', ['-p', '.']);
  copyTypesForRequire();
  // The package carries the page, for `npx sherwood-ml`.
  await buildPage();
}

export async function buildPage() {
  await runPackage('vite/bin/vite.js', ['build', 'www', '--logLevel', 'warn']);
}
