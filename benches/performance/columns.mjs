/** Column-split training on two workers, beside one. */

import { compare, inPage } from './compare.mjs';
import { SHAPES, writeData } from './shapes.mjs';
import { inNode, prepareInPage } from './trees.mjs';

/** @param {import('./compare.mjs').Stage} stage */
export async function run(stage) {
  const split = /** @type {const} */ ({ parallel: 'columns', threads: 2 });
  for (const job of [
    { ...SHAPES.dense, predicts: false },
    { ...SHAPES.wide, rounds: 40 },
  ]) {
    writeData(job);
    await compare(`${job.rows} x ${job.cols}, ${job.rounds} rounds`, 'Held-out log loss', [
      await inPage(stage, 'Chromium, one worker', prepareInPage, [{ parallel: 'off' }, job]),
      await inPage(stage, 'Chromium, 2 workers', prepareInPage, [split, job]),
    ]);
    const counter = await inNode(split, { ...job, rounds: 5 });
    const { bytesSent = 0 } = await counter.time();
    console.log(`\n${Math.round(bytesSent / 5 / 1024)} KB sent for each tree.`);
    await counter.close();
  }
}
