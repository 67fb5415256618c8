/** Column-split training on two workers, beside one. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openWorkspace } from 'sherwood-ml';
import { compare, folder, inPage } from './compare.mjs';
import { simulate } from './data.mjs';
import { timeTraining } from './jobs.mjs';
import { prepareInPage } from './trees.mjs';

const SHAPES = [
  { rows: 200_000, cols: 28, rounds: 100 },
  { rows: 50_000, cols: 500, rounds: 25 },
];

/** @param {import('./compare.mjs').Stage} stage */
export async function run(stage) {
  for (const shape of SHAPES) {
    const job = { ...shape, heldOutRows: 5000, params: { max_depth: 6, eta: 0.1 } };
    const { data, labels } = simulate(job.rows + job.heldOutRows, job.cols, 2014);
    const values = new Float32Array(await new Blob([data, labels]).arrayBuffer());
    writeFileSync(join(folder, 'values.f32'), values);
    await compare(`${job.rows} x ${job.cols}, ${job.rounds} rounds`, 'Held-out log loss', [
      await inPage(stage, 'Chromium, one worker', prepareInPage, [{ parallel: 'off' }, job]),
      await inPage(stage, 'Chromium, 2 workers', prepareInPage, [
        { parallel: 'columns', threads: 2 },
        job,
      ]),
    ]);

    const ws = await openWorkspace({ parallel: 'columns', threads: 2 });
    let sent = 0;
    const onProgress = (/** @type {import('sherwood-ml').TrainProgress} */ { bytesSent = 0 }) => {
      sent += bytesSent;
    };
    await timeTraining(ws, { ...job, rounds: 5, params: { ...job.params, onProgress } }, values);
    console.log(`\n${Math.round(sent / 5000)} KB sent for each tree.`);
    await ws.close();
  }
}
