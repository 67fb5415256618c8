/** Timing contestants in turn, in Python, Node and Chromium. */

import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { root } from '../../pkg-config/shell.mjs';

/**
 * @typedef {import('./jobs.mjs').Timing} Timing
 * @typedef {{ name: string, time: () => Promise<Timing> | Timing, close: () => unknown }} Contestant
 * @typedef {{ python: string, browser: import('playwright-core').Browser, url: string }} Stage
 */

const REPEATS = 5;

/** What the pages are served, and where the data goes. */
export const folder = join(root, 'build/bench');

/**
 * A script that answers each line of its input with a timing.
 * @param {Stage} stage
 * @param {string} name
 * @param {string[]} args a script beside this file, and its arguments
 * @param {string | number} question
 * @returns {Contestant}
 */
export function inPython({ python }, name, [script, ...args], question) {
  const peer = spawn(python, [join(root, 'benches/performance', script), ...args], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const answers = createInterface({ input: peer.stdout })[Symbol.asyncIterator]();
  const time = async () => {
    peer.stdin.write(`${question}\n`);
    return JSON.parse((await answers.next()).value);
  };
  return { name, time, close: () => peer.stdin.end() };
}

/**
 * @template Input
 * @param {Stage} stage
 * @param {string} name
 * @param {(input: Input) => Promise<() => Promise<Timing> | Timing>} prepare runs in the page
 * @param {Input} input
 * @returns {Promise<Contestant>}
 */
export async function inPage({ browser, url }, name, prepare, input) {
  const page = await browser.newPage();
  await page.goto(url);
  const run = await page.evaluateHandle(prepare, input);
  return { name, time: () => run.evaluate((run) => run()), close: () => page.close() };
}

/** @param {number[]} values */
export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/**
 * Times each contestant in turn, once cold and then `repeats` times more, and closes them.
 * @param {Contestant[]} contestants
 * @param {number} repeats
 */
export async function race(contestants, repeats) {
  /** @type {Timing[][]} */
  const timings = contestants.map(() => []);
  for (let repeat = 0; repeat <= repeats; repeat++) {
    for (const [index, { time }] of contestants.entries()) timings[index].push(await time());
  }
  for (const { close } of contestants) await close();
  return timings;
}

/**
 * Prints a table of interleaved runs.
 * @param {string} title
 * @param {string} lossName
 * @param {Contestant[]} contestants the peer first
 */
export async function compare(title, lossName, contestants) {
  const results = (await race(contestants, REPEATS)).map(([first, ...later]) => ({
    ...first,
    median: median(later.map(({ seconds }) => seconds)),
  }));
  const [peer] = results;
  console.log(
    `\n| ${title} | Median time | Over the peer | First run over its first | ${lossName} |`,
  );
  console.log('|---|---|---|---|---|');
  for (const [index, { median, seconds, loss }] of results.entries()) {
    const time = median < 0.01 ? `${(median * 1e6).toFixed(1)} µs` : `${median.toFixed(2)} s`;
    const ratios = [median / peer.median, seconds / peer.seconds].map((ratio) => ratio.toFixed(2));
    console.log(`| ${[contestants[index].name, time, ...ratios, loss.toFixed(5)].join(' | ')} |`);
  }
}
