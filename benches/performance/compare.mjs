/** Timing contestants in turn, in Python, Node and Chromium. */

import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { root } from '../../pkg-config/shell.mjs';

/**
 * @typedef {import('./jobs.mjs').Timing} Timing
 * @typedef {{ name: string, time: () => Promise<Timing> | Timing, close: () => unknown }} Contestant
 * @typedef {{ python: string, pythonPath?: string, browser: import('playwright-core').Browser, url: string }} Stage
 */

export const REPEATS = 5;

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
export function inPython({ python, pythonPath }, name, [script, ...args], question) {
  const peer = spawn(python, [join(root, 'benches/performance', script), ...args], {
    stdio: ['pipe', 'pipe', 'inherit'],
    env: { ...process.env, PYTHONPATH: pythonPath },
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
 * The median of the ratios of runs that were made one after the other, with their range.
 * @param {number[]} ours
 * @param {number[]} theirs
 */
export function pairedRatio(ours, theirs) {
  const ratios = ours.map((seconds, run) => seconds / theirs[run]);
  const [middle, low, high] = [median(ratios), Math.min(...ratios), Math.max(...ratios)];
  return `${middle.toFixed(2)} (${low.toFixed(2)} to ${high.toFixed(2)})`;
}

/** @param {number} seconds */
export function duration(seconds) {
  return seconds < 0.01 ? `${(seconds * 1e6).toFixed(1)} µs` : `${seconds.toFixed(2)} s`;
}

/** @param {unknown[]} cells */
export function printRow(cells) {
  console.log(`| ${cells.join(' | ')} |`);
}

/** @param {string[]} headings */
export function printHeadings(headings) {
  console.log(`\n| ${headings.join(' | ')} |\n${'|---'.repeat(headings.length)}|`);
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
  const timings = await race(contestants, REPEATS);
  const [[peerFirst, ...peer]] = timings.map(secondsOf);
  printHeadings([title, 'Median time', 'Over the peer', 'First run over its first', lossName]);
  for (const [index, runs] of timings.entries()) {
    const [first, ...later] = secondsOf(runs);
    const ratios = [pairedRatio(later, peer), (first / peerFirst).toFixed(2)];
    printRow([
      contestants[index].name,
      duration(median(later)),
      ...ratios,
      runs[0].loss.toFixed(5),
    ]);
  }
}

/** @param {Timing[]} runs */
export function secondsOf(runs) {
  return runs.map(({ seconds }) => seconds);
}
