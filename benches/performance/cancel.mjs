/** How long after a cancel the workspace answers its next call. */

import { setTimeout } from 'node:timers/promises';
import { openWorkspace } from 'sherwood-ml';
import { longCalls } from '../long-calls.mjs';

const ROWS = 500_000;
const DELAYS = [5, 30, 100, 300, 1000];

export async function run() {
  const ws = await openWorkspace();
  console.log(`\n| Cancelling, on ${ROWS} rows | Longest wait |\n|---|---|`);
  for (const [name, call] of Object.entries(await longCalls(ws, ROWS))) {
    let longest = 0;
    for (const delay of DELAYS) {
      const abort = new AbortController();
      const outcome = call(abort.signal).then(
        (made) => made?.dispose?.(),
        (thrown) => thrown === abort.signal.reason || Promise.reject(thrown),
      );
      await setTimeout(delay);
      const start = performance.now();
      abort.abort();
      await Promise.all([outcome, ws.heap()]);
      longest = Math.max(longest, performance.now() - start);
    }
    console.log(`| ${name} | ${Math.round(longest)} ms |`);
  }
  await ws.close();
}
