/** Training beside native XGBoost. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openWorkspace } from 'sherwood-ml';
import { compare, folder, inPage, inPython } from './compare.mjs';
import { simulate } from './data.mjs';
import { timeTraining } from './jobs.mjs';

const JOB = {
  rows: 200_000,
  heldOutRows: 50_000,
  cols: 28,
  rounds: 100,
  params: { objective: 'binary:logistic', max_depth: 6, eta: 0.1 },
};

/** @param {[import('sherwood-ml').WorkspaceOptions, typeof JOB]} input */
export async function prepareInPage([options, job]) {
  const ws = await (await import('./dist/browser.js')).openWorkspace(options);
  const { timeTraining } = await import('./jobs.mjs');
  const values = new Float32Array(await (await fetch('values.f32')).arrayBuffer());
  return () => timeTraining(ws, job, values);
}

/** @param {import('./compare.mjs').Stage} stage */
export async function run(stage) {
  const { data, labels } = simulate(JOB.rows + JOB.heldOutRows, JOB.cols, 20_160_813);
  const values = new Float32Array(data.length + labels.length);
  values.set(data);
  values.set(labels, data.length);
  const path = join(folder, 'values.f32');
  writeFileSync(path, values);

  for (const threads of [1, 2]) {
    const options = /** @type {const} */ ({ threads, parallel: 'threads' });
    const ws = await openWorkspace(options);
    const unthreaded = () =>
      inPage(stage, 'Chromium, unthreaded build', prepareInPage, [{ parallel: 'off' }, JOB]);
    await compare(`Training, threads: ${threads}`, 'Held-out log loss', [
      inPython(stage, 'XGBoost, native', ['xgboost_peer.py', JSON.stringify(JOB), path], threads),
      await inPage(stage, 'Chromium', prepareInPage, [options, JOB]),
      { name: 'Node', time: () => timeTraining(ws, JOB, values), close: () => ws.close() },
      ...(threads === 1 ? [await unthreaded()] : []),
    ]);
  }
}
