/** Training and predicting beside native XGBoost, LightGBM and CatBoost. `SHAPES=dense,wide` picks some. */

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openWorkspace } from 'sherwood-ml';
import {
  duration,
  folder,
  inPage,
  inPython,
  median,
  pairedRatio,
  printHeadings,
  printRow,
  REPEATS,
  race,
  secondsOf,
} from './compare.mjs';
import { prepareTraining } from './jobs.mjs';
import { withPeers } from './peers.mjs';
import { SHAPES, writeData } from './shapes.mjs';

/** @typedef {import('./jobs.mjs').Timing} Timing */

const PEERS = ['xgboost', 'lightgbm', 'catboost'];
const HEADINGS = [
  'Shape',
  'Threads',
  'XGBoost',
  'LightGBM',
  'CatBoost',
  'Chromium',
  'Over XGBoost',
  'Over the fastest',
  'The same, cold',
  'Peak MB: the same four',
  'Log loss: the same four',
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

/**
 * The peers, and then Sherwood in Chromium, each in a new process.
 * @param {import('./compare.mjs').Stage} stage with the peers' Python
 * @param {import('./jobs.mjs').Job} job
 * @param {number} threads
 */
export async function trainers(stage, job, threads) {
  const options = /** @type {const} */ ({ threads, parallel: 'threads' });
  const peer = (/** @type {string} */ name) =>
    inPython(stage, name, ['trees_peer.py', name, JSON.stringify(job), folder], threads);
  return [...PEERS.map(peer), await inPage(stage, 'Chromium', prepareInPage, [options, job])];
}

/**
 * In each run, the time of the fastest.
 * @param {number[][]} peers
 */
export function fastestOf(peers) {
  return peers[0].map((_, run) => Math.min(...peers.map((seconds) => seconds[run])));
}

/** @param {import('./compare.mjs').Stage} stage */
export async function run(stage) {
  const [peers, predictions] = [await withPeers(stage), []];
  printHeadings(HEADINGS);
  for (const shape of process.env.SHAPES?.split(',') ?? Object.keys(SHAPES)) {
    const job = writeData(SHAPES[shape]);
    if (!job) printRow([shape, 'SHERWOOD_CORPUS is not set']);
    for (const threads of job ? [1, 2] : []) {
      const timings = await race(await trainers(peers, job, threads), job.repeats ?? REPEATS);
      printRow([shape, threads, ...describe(timings)]);
      if (!job.predicts) continue;
      const seconds = timings.map((runs) => runs.slice(1).map((it) => it.predicting));
      const ratio = pairedRatio(seconds[PEERS.length], seconds[0]);
      predictions.push([threads, ...seconds.map((it) => median(it).toFixed(3)), ratio]);
    }
  }
  if (predictions.length > 0) printHeadings(['Predicting', ...HEADINGS.slice(2, 7)]);
  predictions.forEach(printRow);
}

/** @param {Timing[][]} timings */
function describe(timings) {
  const all = timings.map(secondsOf);
  const [[first, ...ours], [peerFirst, ...fastest]] = [
    all[PEERS.length],
    fastestOf(all.slice(0, -1)),
  ];
  const last = timings.map((runs) => runs[runs.length - 1]);
  return [
    ...all.map((seconds) => duration(median(seconds.slice(1)))),
    pairedRatio(ours, all[0].slice(1)),
    pairedRatio(ours, fastest),
    (first / peerFirst).toFixed(2),
    last.map(({ bytes = 0 }) => Math.round(bytes / 2 ** 20)).join(', '),
    last.map(({ loss }) => loss.toFixed(4)).join(', '),
  ];
}
