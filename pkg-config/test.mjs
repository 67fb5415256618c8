/**
 * `npm test [suite...] [--no-skips]`. With `--no-skips` it installs Firefox if that is missing, and
 * fails where it would otherwise leave tests out.
 */

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { installFirefox, useBrowser } from './browsers.mjs';
import { buildPackage } from './bundle.mjs';
import { MIN_PYTHON, useOtherXgboosts, usePython } from './python.mjs';
import { main, nativeFeatures, root, run, SetupError, versions, which } from './shell.mjs';
import { testWasm } from './wasm-tests.mjs';

const args = process.argv.slice(2);
const allowsSkips = !args.includes('--no-skips');
/** @type {string[]} */
const skipped = [];

/** @param {string} what */
function skip(what) {
  if (!allowsSkips) throw new SetupError(`--no-skips forbids skipping ${what}`);
  skipped.push(what);
}

/**
 * @param {string} suite
 * @param {number} together how many of its files run at once
 */
function testInNode(suite, together = 2) {
  const names = readdirSync(join(root, 'tests', suite), { recursive: true, encoding: 'utf8' });
  const files = names
    .filter((name) => name.endsWith('.test.mjs'))
    .map((name) => join('tests', suite, name));
  const flags = ['--test', `--test-concurrency=${together}`, '--test-reporter=spec'];
  return run(process.execPath, [...flags, ...files], { isReport: true });
}

/**
 * @param {string} peer a suite that needs Python
 * @param {Record<string, string>} [packages] that only it needs
 */
async function testAgainst(peer, packages) {
  const python = await usePython(packages);
  if (python) process.env.SHERWOOD_PYTHON = python;
  else skip(`the tests against ${peer}: they need Python ${MIN_PYTHON} or later, with venv.`);
  if (python && peer === 'xgboost')
    process.env.SHERWOOD_XGBOOSTS = JSON.stringify(await useOtherXgboosts(python));
  await testInNode(peer);
}

/** @type {Record<string, () => Promise<void>>} */
const SUITES = {
  native() {
    // The tests of public data are marked as ignored, so that without it they count as skipped.
    const onCorpus = process.env.SHERWOOD_CORPUS ? ['--', '--include-ignored'] : [];
    return run('cargo', ['test', '--locked', ...nativeFeatures, ...onCorpus], { isReport: true });
  },
  async wasm() {
    await useBrowser();
    for (const name of await testWasm())
      skip(`the tests in ${name}: it or its WebDriver is not on PATH.`);
  },
  package: () => testInNode('package'),
  xgboost: () => testAgainst('xgboost'),
  vw: () => testAgainst('vw'),
  exports: () => testAgainst('exports'),
  async browser() {
    await useBrowser();
    await testInNode('browser');
  },
  async page() {
    await useBrowser();
    await testInNode('page');
  },
  async install() {
    await useBrowser();
    // Both of its files build the package.
    await testInNode('install', 1);
  },
  engines: () => testAgainst('engines', versions.engines),
};

/** Dask, Spark and MySQL are slow to install and to start, so their suite runs only by name. */
const USUAL_SUITES = Object.keys(SUITES).filter((name) => name !== 'engines');

await main(async () => {
  const asked = args.filter((arg) => arg !== '--no-skips');
  const unknown = asked.find((name) => !Object.hasOwn(SUITES, name));
  if (unknown) throw new SetupError(`"${unknown}" is none of ${Object.keys(SUITES).join(', ')}.`);
  if (!process.env.SHERWOOD_CORPUS) skip('the tests on public data: SHERWOOD_CORPUS is not set.');
  if (!process.env.SHERWOOD_MPI) skip('the test over MPI: SHERWOOD_MPI is not set.');
  if (!allowsSkips) process.env.SHERWOOD_NO_SKIPS = '1';
  await buildPackage();
  if (!allowsSkips && !which('firefox')) await installFirefox();
  for (const name of asked.length > 0 ? asked : USUAL_SUITES) {
    console.log(`\n== ${name} tests`);
    await SUITES[name]();
  }
  console.log(`\nAll tests that ran passed.${skipped.map((what) => `\nSkipped ${what}`).join('')}`);
});
