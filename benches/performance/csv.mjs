/** Reading CSV beside Polars and pandas, and the time and memory of a 1 GB file in Chromium. */

import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openWorkspace } from 'sherwood-ml';
import { simulate } from '../data.mjs';
import { compare, folder, inPython } from './compare.mjs';
import { timeReading } from './jobs.mjs';
import { withPeers } from './peers.mjs';

const [DECIMALS, WHOLES, LABELS] = [20, 5, 3];
const COLS = DECIMALS + WHOLES + LABELS;
const BLOCK_ROWS = 50_000;
const WORDS = ['north', 'south', 'east', 'west', 'centre', 'islands', 'abroad'];
const ROUNDS = 5;

/**
 * Decimals, whole numbers, labels and a target. A block of rows is repeated up to the size.
 * @param {number} megabytes
 * @param {(value: number) => string} spell how decimals are written
 * @param {string} quote what stands on each side of a label
 */
export function writeCsv(megabytes, spell, quote = '') {
  const { data, labels } = simulate(BLOCK_ROWS, COLS, 2016);
  const cell = (/** @type {number} */ value, /** @type {number} */ col) => {
    if (col < DECIMALS) return spell(value * 10 ** (col % 3));
    const whole = Math.floor(Math.abs(value) * 1000);
    return col < DECIMALS + WHOLES ? whole : quote + WORDS[whole % WORDS.length] + quote;
  };
  const line = (/** @type {number} */ label, /** @type {number} */ row) =>
    `${Array.from(data.subarray(row * COLS, (row + 1) * COLS), cell)},${label}\n`;
  const lines = Array.from(labels, line);
  const rows = Math.round((megabytes * 1e6 * BLOCK_ROWS) / lines.join('').length);
  const path = join(folder, 'rows.csv');
  writeFileSync(path, `${Array.from({ length: COLS }, (_, col) => `x${col}`)},y\n`);
  for (let done = 0; done < rows; done += BLOCK_ROWS) {
    appendFileSync(path, lines.slice(0, rows - done).join(''));
  }
  return { path, rows };
}

/**
 * A page with a workspace, and the file as a user would have picked it.
 * @param {import('./compare.mjs').Stage} stage
 * @param {string} path
 * @param {number} threads
 */
async function pageWith({ browser, url }, path, threads) {
  const page = await browser.newPage();
  await page.goto(url);
  await page.setContent('<input type="file">');
  await page.setInputFiles('input', path);
  const held = await page.evaluateHandle(async (threads) => {
    const ws = await (await import('./dist/browser.js')).openWorkspace({ threads });
    return { ws, file: document.querySelector('input').files[0], ...(await import('./jobs.mjs')) };
  }, threads);
  return { held, close: () => page.close() };
}

/**
 * The most memory that any of the browser's tabs has had resident, in MB. Only Linux tells.
 * @param {import('playwright-core').Browser} browser
 */
async function peakMegabytes(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  const files = processInfo
    .filter(({ type }) => type === 'renderer')
    .map(({ id }) => `/proc/${id}/status`)
    .filter(existsSync);
  const peaks = files.map((file) => readFileSync(file, 'utf8').match(/VmHWM:\s*(\d+)/)?.[1] ?? 0);
  return peaks.length > 0 ? (Math.max(...peaks) * 1024) / 1e6 : Number.NaN;
}

export const fourDecimals = (/** @type {number} */ value) => value.toFixed(4);

/**
 * @param {import('./compare.mjs').Stage} stage
 * @param {string} path
 * @param {number} threads
 * @returns {Promise<import('./compare.mjs').Contestant>}
 */
export async function readerInPage(stage, path, threads) {
  const { held, close } = await pageWith(stage, path, threads);
  const time = () => held.evaluate(({ timeReading, ws, file }) => timeReading(ws, file));
  return { name: `Chromium, threads: ${threads}`, time, close };
}

/** @param {import('./compare.mjs').Stage} stage */
export async function besidePeers(stage) {
  const peers = await withPeers(stage);
  for (const [kind, spell, quote] of [
    ['four decimals', fourDecimals],
    ['labels in quotes', fourDecimals, '"'],
    ['full doubles', String],
  ]) {
    const { path } = writeCsv(100, spell, quote);
    const ws = await openWorkspace({ threads: 2 });
    await compare(`100 MB of CSV, ${kind}`, 'Largest x0', [
      ...['polars', 'pandas'].map((name) => inPython(peers, name, ['table_peer.py', path], name)),
      await readerInPage(stage, path, 1),
      await readerInPage(stage, path, 2),
      { name: 'Node, threads: 2', time: () => timeReading(ws, path), close: () => ws.close() },
    ]);
  }
}

/** @param {import('./compare.mjs').Stage} stage */
export async function atScale(stage) {
  console.log(
    `\n| CSV in Chromium | Rows | Reading | ${ROUNDS} rounds | Values as floats | Idle tab | Peak, read | Peak, trained | Over the values |`,
  );
  console.log('|---|---|---|---|---|---|---|---|---|');
  for (const megabytes of [100, 1000]) {
    const { path, rows } = writeCsv(megabytes, fourDecimals);
    const { held, close } = await pageWith(stage, path, 2);
    const [seconds, peaks] = [[], [await peakMegabytes(stage.browser)]];
    for (const step of [
      async (it) => void Object.assign(it, { table: await it.ws.readTable(it.file) }),
      async (it, rounds) => void (await it.ws.train(it.table, { target: 'y', rounds })),
    ]) {
      const start = performance.now();
      await held.evaluate(step, ROUNDS);
      seconds.push(`${((performance.now() - start) / 1000).toFixed(2)} s`);
      peaks.push(await peakMegabytes(stage.browser));
    }
    await close();
    rmSync(path);
    const values = (rows * (COLS + 1) * 4) / 1e6;
    const sizes = [values, ...peaks].map((size) => `${size.toFixed(0)} MB`);
    const cells = [`${megabytes} MB`, rows, ...seconds, ...sizes, (peaks[2] / values).toFixed(2)];
    console.log(`| ${cells.join(' | ')} |`);
  }
}

/** @param {import('./compare.mjs').Stage} stage */
export async function run(stage) {
  await besidePeers(stage);
  await atScale(stage);
}
