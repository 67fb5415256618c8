/** Training and predicting beside native XGBoost and LightGBM. `SHAPES=dense,wide` picks some. */

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openWorkspace } from 'sherwood-ml';
import { usePeerPython } from '../accuracy-peers.mjs';
import { folder, inPage, inPython, median, race } from './compare.mjs';
import { prepareTraining } from './jobs.mjs';
import { SHAPES, writeData } from './shapes.mjs';

/** @typedef {import('./jobs.mjs').Timing} Timing */

const REPEATS = 3;
const HEADINGS = [
  'Shape',
  'Threads',
  'XGBoost',
  'LightGBM',
  'Chromium',
  'Node',
  'Over XGBoost',
  'Over the faster',
  'The same, cold',
  'Peak MB: XGBoost, LightGBM, our wasm',
  'Log loss: the same',
];

/** @param {[import('sherwood-ml').WorkspaceOptions, import('./jobs.mjs').Job]} input */
export async function prepareInPage([options, job]) {
  const ws = await (await import('./dist/browser.js')).openWorkspace(options);
  const read = async (/** @type {string} */ name) =>
    (await fetch(name, { cache: 'no-store' })).arrayBuffer();
  return (await import('./jobs.mjs')).prepareTraining(ws, job, read);
}

/**
 * @param {import('sherwood-ml').WorkspaceOptions} options
 * @param {import('./jobs.mjs').Job} job
 * @returns {Promise<import('./compare.mjs').Contestant>}
 */
export async function inNode(options, job) {
  const ws = await openWorkspace(options);
  const read = async (/** @type {string} */ name) =>
    new Uint8Array(await readFile(join(folder, name))).buffer;
  return { name: 'Node', time: await prepareTraining(ws, job, read), close: () => ws.close() };
}

/** @param {import('./compare.mjs').Stage} stage */
export async function run(stage) {
  const [peers, predictions] = [{ ...stage, python: await usePeerPython() }, []];
  console.log(`\n| ${HEADINGS.join(' | ')} |\n${'|---'.repeat(HEADINGS.length)}|`);
  for (const shape of process.env.SHAPES?.split(',') ?? Object.keys(SHAPES)) {
    const job = writeData(SHAPES[shape]);
    if (!job) console.log(`| ${shape} | SHERWOOD_CORPUS is not set |`);
    for (const threads of job ? [1, 2] : []) {
      const options = /** @type {const} */ ({ threads, parallel: 'threads' });
      const peer = (/** @type {string} */ name) =>
        inPython(peers, name, ['trees_peer.py', name, JSON.stringify(job), folder], threads);
      const contestants = [
        peer('xgboost'),
        peer('lightgbm'),
        await inPage(stage, 'Chromium', prepareInPage, [options, job]),
        await inNode(options, job),
      ];
      const timings = await race(contestants, REPEATS);
      console.log(`| ${[shape, threads, ...describe(timings)].join(' | ')} |`);
      if (!job.predicts) continue;
      const seconds = timings.map((runs) => median(runs.slice(1).map((it) => it.predicting)));
      predictions.push(
        `threads: ${threads}; ${seconds.map(inSeconds).join(', ')}; over XGBoost ${ours(seconds, seconds[0])}`,
      );
    }
  }
  for (const line of predictions) console.log(`\nPredicting the training rows, ${line}`);
}

const inSeconds = (/** @type {number} */ seconds) => `${seconds.toFixed(2)} s`;

/** @type {(seconds: number[], peer: number) => string} Chromium's ratio and Node's */
const ours = (seconds, peer) =>
  seconds
    .slice(2)
    .map((it) => (it / peer).toFixed(2))
    .join(', ');

/** @param {Timing[][]} timings */
function describe(timings) {
  const warm = timings.map((runs) => median(runs.slice(1).map(({ seconds }) => seconds)));
  const cold = timings.map(([first]) => first.seconds);
  const last = timings.slice(0, 3).map((runs) => runs[REPEATS]);
  return [
    ...warm.map(inSeconds),
    ours(warm, warm[0]),
    ours(warm, Math.min(warm[0], warm[1])),
    ours(cold, Math.min(cold[0], cold[1])),
    last.map(({ bytes = 0 }) => Math.round(bytes / 2 ** 20)).join(', '),
    last.map(({ loss }) => loss.toFixed(4)).join(', '),
  ];
}
