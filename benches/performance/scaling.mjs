/**
 * Where two threads work and wait while they train the dense shape in Chromium, and what that
 * predicts for more. It samples with Linux's `perf`.
 */

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { CHROMIUM_FLAGS, findChromium } from '../../pkg-config/browsers.mjs';
import { root, which } from '../../pkg-config/shell.mjs';
import { folder, inPage, printHeadings, printRow } from './compare.mjs';
import { SHAPES, writeData } from './shapes.mjs';

const [RUNS, HERTZ, BLOCK_ROWS] = [3, 4000, 16_384];
const JOB = { ...SHAPES.dense, predicts: false };
const BLOCKS = JOB.rows / BLOCK_ROWS;
const SERIAL = 'Serial';

/**
 * Each loop that threads share: its functions, how many times a tree they wait for each other at its
 * end, and into how many pieces it can be cut.
 * @type {Record<string, [symbols: RegExp, barriers: number, pieces: number]>}
 */
const LOOPS = {
  'Histograms and split search': [/histogram|thresholds|HistogramSearch4scan|Task/, 6, Infinity],
  'Moving rows': [/bitmap_partition|Router|Rows9partition/, 6, BLOCKS],
  'Lining up gradients': [/(Block|Rows)6gather/, 5, BLOCKS],
  Gradients: [/objective|round_to_grid|Margins9gradients|Rows5reset/, 4, BLOCKS],
  'Margins and the metric': [/add_values|end_round|metrics/, 3, BLOCKS],
  'Profiling and binning columns': [
    /sketch|cuts|bin_search|4bins|RawColumn|rofile|append/,
    0,
    JOB.cols,
  ],
};

/** @param {import('./jobs.mjs').Job} job */
async function prepareWithNames(job) {
  const sherwood = await import('./dist/browser.js');
  sherwood.locateFiles((file) => (file === 'sherwood-threads.wasm' ? '/named.wasm' : undefined));
  const ws = await sherwood.openWorkspace({ threads: 2, parallel: 'threads' });
  const read = async (/** @type {string} */ name) => (await fetch(name)).arrayBuffer();
  return (await import('./jobs.mjs')).prepareTraining(ws, job, read);
}

/**
 * @param {import('./compare.mjs').Stage} stage
 * @returns {Promise<[seconds: number, samples: string]>} of one run, and of all
 */
async function record(stage) {
  cpSync(join(root, 'build/threads/sherwood_bg.wasm'), join(folder, 'named.wasm'));
  const log = `--no-logfile-per-isolate --logfile=${join(folder, 'v8.log')}`;
  const args = [...CHROMIUM_FLAGS, `--js-flags=--perf-basic-prof ${log}`];
  const browser = await chromium.launch({ executablePath: findChromium(), args });
  const { time } = await inPage({ ...stage, browser }, 'Chromium', prepareWithNames, JOB);
  await time();
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  const tabs = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id);
  const file = join(folder, 'perf.data');
  const perf = spawn(
    'perf',
    `record -q -e cpu-clock -F ${HERTZ} -p ${tabs} -o`.split(' ').concat(file),
  );
  await setTimeout(1000);
  let seconds = 0;
  for (let run = 0; run < RUNS; run++) seconds += (await time()).seconds / RUNS;
  perf.kill('SIGINT');
  await once(perf, 'exit');
  await browser.close();
  const fields = ['-F', 'tid,time,ip,sym', '--no-demangle'];
  const samples = execFileSync('perf', ['script', '-i', file, ...fields], { maxBuffer: 2 ** 28 });
  return [seconds, String(samples)];
}

/**
 * By loop, the seconds of a run in which any thread is in it, and those that all threads work in it.
 * Copying and filling memory count for the loop that their thread was last in.
 * @param {string} samples
 */
function tally(samples) {
  const loops = Object.fromEntries(Object.keys(LOOPS).map((name) => [name, { wall: 0, work: 0 }]));
  /** @type {[Map<string, string | undefined>, Set<number>]} */
  const [lastLoops, ticks] = [new Map(), new Set()];
  for (const [, thread, time, symbol] of samples.matchAll(/^\s*(\d+)\s+([\d.]+):\s+\w+ (.*)/gm)) {
    const isCopy = /^__mem(set|move)/.test(symbol);
    const name = isCopy
      ? lastLoops.get(thread)
      : Object.keys(LOOPS).find((it) => LOOPS[it][0].test(symbol));
    lastLoops.set(thread, name);
    if (!name) continue;
    const tick = Math.floor(Number(time) * HERTZ);
    loops[name].work += 1 / HERTZ / RUNS;
    if (!ticks.has(tick)) loops[name].wall += 1 / HERTZ / RUNS;
    ticks.add(tick);
  }
  return loops;
}

/** @param {import('./compare.mjs').Stage} stage */
export async function run(stage) {
  if (!which('perf')) return console.log('\nThe benchmark of scaling needs perf on PATH.');
  writeData(JOB);
  const [seconds, samples] = await record(stage);
  const loops = Object.entries(tally(samples));
  const serial = loops.reduce((rest, [, { wall }]) => rest - wall, seconds);
  const total = loops.reduce((sum, [, { work }]) => sum + work, serial);
  const percent = (/** @type {number} */ part) => `${((100 * part) / total).toFixed(1)}%`;
  printHeadings(['Part', 'Share of the work', 'Barriers for each tree', 'Wait at each']);
  for (const [name, { wall, work }] of loops) {
    const [barriers, waited] = [LOOPS[name][1], 2 * wall - work];
    const wait = barriers ? `${Math.round((1e6 * waited) / barriers / JOB.rounds)} µs` : '';
    printRow([name, percent(work), barriers || '', wait]);
  }
  printRow([SERIAL, percent(serial), '', '']);
  // The time that is lost at a barrier is taken to stay what it is with two threads.
  const predict = (/** @type {number} */ threads) =>
    loops.reduce((sum, [name, { wall, work }]) => {
      const pieces = LOOPS[name][2];
      const share = pieces > threads ** 2 ? 1 / threads : Math.ceil(pieces / threads) / pieces;
      return sum + work * share + wall - work / 2;
    }, serial);
  const gains = [8, 16].map((threads) => `${(total / predict(threads)).toFixed(1)} on ${threads}`);
  console.log(
    `\nTimes as fast: ${(total / seconds).toFixed(2)} on 2, and by that ${gains.join(' and ')}.`,
  );
}
