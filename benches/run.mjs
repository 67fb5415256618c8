/** `npm run bench`: training in Chromium and in Node, beside native XGBoost, with runs interleaved. */

import { spawn } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { findChromium, launchBrowser } from '../pkg-config/browsers.mjs';
import { buildPackage } from '../pkg-config/bundle.mjs';
import { LEAST_PYTHON, usePython } from '../pkg-config/python.mjs';
import { serve } from '../pkg-config/serve.mjs';
import { main, root, SetupError, versions } from '../pkg-config/shell.mjs';
import { simulate } from './data.mjs';
import { timeTraining } from './sherwood.mjs';

/**
 * @typedef {import('./sherwood.mjs').Timing} Timing
 * @typedef {{ name: string, time: () => Promise<Timing>, close: () => unknown }} Trainer
 * @typedef {import('sherwood-ml').WorkspaceOptions} WorkspaceOptions
 */

const REPEATS = 5;
const JOB = {
  rows: 200_000,
  heldOutRows: 50_000,
  cols: 28,
  rounds: 100,
  params: { objective: 'binary:logistic', max_depth: 6, eta: 0.1 },
};
const folder = join(root, 'build/bench');

/** @returns {Float32Array} */
function writeFiles() {
  const { data, labels } = simulate(JOB.rows + JOB.heldOutRows, JOB.cols, 20_160_813);
  const values = new Float32Array(data.length + labels.length);
  values.set(data);
  values.set(labels, data.length);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'values.f32'), values);
  writeFileSync(join(folder, 'index.html'), '<!doctype html><title>Benchmark</title>');
  cpSync(join(root, 'dist'), join(folder, 'dist'), { recursive: true });
  cpSync(join(root, 'benches/sherwood.mjs'), join(folder, 'sherwood.mjs'));
  return values;
}

/**
 * @param {string} python
 * @param {number} threads
 * @returns {Trainer}
 */
function inXgboost(python, threads) {
  const args = [
    join(root, 'benches/xgboost_peer.py'),
    JSON.stringify(JOB),
    join(folder, 'values.f32'),
  ];
  const peer = spawn(python, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const answers = createInterface({ input: peer.stdout })[Symbol.asyncIterator]();
  const time = async () => {
    peer.stdin.write(`${threads}\n`);
    return JSON.parse((await answers.next()).value);
  };
  return { name: 'XGBoost, native', time, close: () => peer.stdin.end() };
}

/**
 * @param {Float32Array} values
 * @param {WorkspaceOptions} options
 * @returns {Promise<Trainer>}
 */
async function inNode(values, options) {
  const ws = await (await import('sherwood-ml')).openWorkspace(options);
  return {
    name: 'Sherwood, Node',
    time: () => timeTraining(ws, JOB, values),
    close: () => ws.close(),
  };
}

/**
 * @param {import('playwright-core').Browser} browser
 * @param {string} url
 * @param {WorkspaceOptions} options
 * @returns {Promise<Trainer>}
 */
async function inPage(browser, url, options) {
  const page = await browser.newPage();
  await page.goto(url);
  const run = await page.evaluateHandle(
    async ([options, job]) => {
      const ws = await (await import('./dist/browser.js')).openWorkspace(options);
      const { timeTraining } = await import('./sherwood.mjs');
      const values = new Float32Array(await (await fetch('values.f32')).arrayBuffer());
      return () => timeTraining(ws, job, values);
    },
    [options, JOB],
  );
  const name = `Sherwood, Chromium${options.parallel === 'off' ? ', unthreaded build' : ''}`;
  return { name, time: () => run.evaluate((run) => run()), close: () => page.close() };
}

/**
 * @param {number} threads
 * @param {Trainer[]} trainers the peer first
 */
async function compare(threads, trainers) {
  /** @type {Timing[][]} */
  const timings = trainers.map(() => []);
  for (let repeat = 0; repeat <= REPEATS; repeat++) {
    for (const [index, trainer] of trainers.entries()) timings[index].push(await trainer.time());
  }
  const results = timings.map(([first, ...later]) => ({
    ...first,
    median: later.map(({ seconds }) => seconds).sort((a, b) => a - b)[REPEATS >> 1],
  }));
  const [peer] = results;
  for (const [index, { median, seconds, logLoss }] of results.entries()) {
    const ratios = [median, median / peer.median, seconds / peer.seconds].map((x) => x.toFixed(2));
    const loss = `${logLoss.toFixed(5)} (${(100 * (logLoss / peer.logLoss - 1)).toFixed(2)}%)`;
    console.log(`| ${[threads, trainers[index].name, ...ratios, loss].join(' | ')} |`);
    await trainers[index].close();
  }
}

await main(async () => {
  const python = await usePython();
  if (!python) throw new SetupError(`The benchmark needs Python ${LEAST_PYTHON} or later on PATH.`);
  if (!findChromium()) throw new SetupError('The benchmark needs Chromium or Chrome on PATH.');
  await buildPackage();
  const values = writeFiles();
  const [server, browser] = [await serve(folder), await launchBrowser('chromium')];

  console.log(
    `${cpus()[0]?.model}, ${cpus().length} cores; XGBoost ${versions.python.xgboost}, Node ${process.version}, Chromium ${browser.version()}\n`,
  );
  console.log(
    '| Threads | Trainer | Median seconds | Over XGBoost | First run over its first | Held-out log loss |',
  );
  console.log('|---|---|---|---|---|---|');
  for (const threads of [1, 2]) {
    const options = /** @type {const} */ ({ threads, parallel: 'threads' });
    const trainers = [
      inXgboost(python, threads),
      await inPage(browser, server.url, options),
      await inNode(values, options),
    ];
    if (threads === 1) trainers.push(await inPage(browser, server.url, { parallel: 'off' }));
    await compare(threads, trainers);
  }
  await Promise.all([browser.close(), server.close()]);
});
