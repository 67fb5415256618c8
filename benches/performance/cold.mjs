/** The first training in a new tab, beside the first in a new process of each peer. */

import {
  duration,
  median,
  pairedRatio,
  printHeadings,
  printRow,
  REPEATS,
  race,
} from './compare.mjs';
import { withPeers } from './peers.mjs';
import { SHAPES, writeData } from './shapes.mjs';
import { fastestOf, trainers } from './trees.mjs';

/** @param {import('./compare.mjs').Stage} stage */
export async function run(stage) {
  const [peers, job] = [await withPeers(stage), writeData(SHAPES.small)];
  printHeadings(['Threads', 'XGBoost', 'LightGBM', 'CatBoost', 'Chromium', 'Over the fastest']);
  for (const threads of [1, 2]) {
    /** @type {number[][]} */
    const all = [[], [], [], []];
    for (let run = 0; run < REPEATS; run++) {
      const timings = await race(await trainers(peers, job, threads), 0);
      for (const [index, [{ seconds }]] of timings.entries()) all[index].push(seconds);
    }
    const ratio = pairedRatio(all[3], fastestOf(all.slice(0, 3)));
    printRow([threads, ...all.map((seconds) => duration(median(seconds))), ratio]);
  }
}
