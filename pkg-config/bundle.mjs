/** The package in dist/, and the page in build/www/. */

import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, runPackage } from './shell.mjs';
import { useBuildTools } from './tools.mjs';
import { BUILD_NAMES, buildWasm } from './wasm.mjs';

const dist = join(root, 'dist');
export const PAGE = join(root, 'build/www');
const CONVERTERS = ['json', 'parquet', 'arrow', 'xlsx'];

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
 * A worker that reads one format, with its libraries inside. It is fetched when first needed.
 * @param {string} name
 * @param {'browser' | 'node'} platform
 */
async function buildConverter(name, platform) {
  const { build } = await import('esbuild');
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [`src/js/formats/${name}.ts`],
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
  const file = join(dist, platform === 'node' ? `node-${name}.js` : `${name}.js`);
  const [{ inputs }] = Object.values(metafile.outputs);
  writeFileSync(file, notices(Object.keys(inputs)) + outputFiles[0].text);
}

export async function buildPackage() {
  await useBuildTools();
  const modules = await Promise.all(
    BUILD_NAMES.map(async (name) => ({ name, path: await buildWasm(name) })),
  );
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist);
  for (const { name, path } of modules) copyFileSync(path, join(dist, `sherwood-${name}.wasm`));

  const { build } = await import('esbuild');
  for (const [platform, worker] of /** @type {const} */ ([
    ['browser', 'worker'],
    ['node', 'node-worker'],
  ])) {
    // Each file is whole and imports no other, since bundlers break workers that do.
    await build({
      absWorkingDir: root,
      entryPoints: { [platform]: 'src/js/index.ts', [worker]: 'src/js/worker/main.ts' },
      outdir: dist,
      bundle: true,
      format: 'esm',
      platform,
      target: 'es2022',
      plugins: [redirects(platform)],
    });
    for (const name of CONVERTERS) await buildConverter(name, platform);
  }
  await runPackage('typescript/bin/tsc', ['-p', '.']);
  // The package carries the page, for `npx sherwood-ml`.
  await buildPage();
}

export async function buildPage() {
  await runPackage('vite/bin/vite.js', ['build', 'www', '--logLevel', 'warn']);
}
