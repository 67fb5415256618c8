/** What an app downloads for each job. */

import { DOWNLOADS, gzippedKb } from '../../pkg-config/downloads.mjs';

export function run() {
  console.log('\n| Job | Gzipped | Budget |\n|---|---|---|');
  for (const [job, { budget, files }] of Object.entries(DOWNLOADS))
    console.log(`| ${job} | ${gzippedKb(files).toFixed(1)} KB | ${budget} KB |`);
  for (const file of ['sherwood-plain-extras.wasm', 'sherwood-threads-extras.wasm'])
    console.log(`| ${file} | ${gzippedKb([file]).toFixed(1)} KB | |`);
}
