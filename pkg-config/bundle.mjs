/** The package in dist/, and the page in build/www/. */

import { copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildConverter, CONVERTERS } from './converters.mjs';
import { root, runPackage } from './shell.mjs';
import { useBuildTools } from './tools.mjs';
import { BUILD_NAMES, buildWasm } from './wasm.mjs';

const dist = join(root, 'dist');
export const PAGE = join(root, 'build/www');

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
    for (const name of CONVERTERS) {
      const file = platform === 'node' ? `node-${name}.js` : `${name}.js`;
      await buildConverter(name, join(dist, file), redirects(platform));
    }
  }
  await runPackage('typescript/bin/tsc', ['-p', '.']);
  // The package carries the page, for `npx sherwood-ml`.
  await buildPage();
}

export async function buildPage() {
  await runPackage('vite/bin/vite.js', ['build', 'www', '--logLevel', 'warn']);
}
