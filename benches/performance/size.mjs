/** What an app downloads: the entry script, the worker's, and one of the wasm builds. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { root } from '../../pkg-config/shell.mjs';

export function run() {
  console.log('\n| File | Gzipped |\n|---|---|');
  for (const file of ['sherwood-plain.wasm', 'sherwood-threads.wasm', 'browser.js', 'worker.js']) {
    const { length } = gzipSync(readFileSync(join(root, 'dist', file)), { level: 9 });
    console.log(`| ${file} | ${Math.round(length / 1000)} KB |`);
  }
}
