/** What each job downloads, and the budgets that the tests hold it to. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { root } from './shell.mjs';

/** Budgets are in KB, gzipped. A test checks in a browser that a job fetches only these files. */
export const DOWNLOADS = {
  predict: { budget: 150, files: ['predict-browser.js', 'sherwood-predict.wasm'] },
  bandit: { budget: 180, files: ['bandit-browser.js', 'sherwood-bandit.wasm'] },
  train: { budget: 750, files: ['browser.js', 'worker.js', 'sherwood-plain-core.wasm'] },
  'train with threads': {
    budget: 750,
    files: ['browser.js', 'worker.js', 'sherwood-threads-core.wasm'],
  },
};

/** @param {string[]} files in dist */
export function gzippedKb(files) {
  const sizes = files.map((file) => gzipSync(readFileSync(join(root, 'dist', file)), { level: 9 }));
  return sizes.reduce((sum, { length }) => sum + length, 0) / 1000;
}
