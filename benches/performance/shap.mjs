/** SHAP values beside native XGBoost's `pred_contribs`, from one model file. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openWorkspace } from 'sherwood-ml';
import { simulate } from '../data.mjs';
import { compare, folder, inPage, inPython } from './compare.mjs';
import { timeExplaining } from './jobs.mjs';
import { withPeers } from './peers.mjs';

const [TRAINING_ROWS, ROWS, COLS] = [50_000, 5000, 28];

/** @param {[number, number, number]} input */
async function prepareInPage([threads, rows, cols]) {
  const { Model, openWorkspace } = await import('./dist/browser.js');
  const { timeExplaining } = await import('./jobs.mjs');
  const ws = await openWorkspace({ threads });
  const data = new Float32Array(await (await fetch('explained.f32')).arrayBuffer());
  const [model, table] = [await Model.load('model.json'), await ws.table({ data, rows, cols })];
  return () => timeExplaining(ws, model, table);
}

/** @param {import('./compare.mjs').Stage} stage */
export async function run(stage) {
  const { data, labels } = simulate(TRAINING_ROWS, COLS, 2018);
  const explained = { data: data.slice(0, ROWS * COLS), rows: ROWS, cols: COLS };
  const paths = [join(folder, 'model.json'), join(folder, 'explained.f32')];
  writeFileSync(paths[1], explained.data);
  for (const threads of [1, 2]) {
    const ws = await openWorkspace({ threads });
    const training = await ws.table({ data, rows: TRAINING_ROWS, cols: COLS });
    const model = await ws.train(training, { target: labels, rounds: 100, eta: 0.1 });
    writeFileSync(paths[0], model.save());
    const table = await ws.table(explained);
    await compare(`SHAP, threads: ${threads}`, 'Mean absolute value', [
      inPython(await withPeers(stage), 'XGBoost, native', ['shap_peer.py', ...paths], threads),
      await inPage(stage, 'Chromium', prepareInPage, [threads, ROWS, COLS]),
      { name: 'Node', time: () => timeExplaining(ws, model, table), close: () => ws.close() },
    ]);
  }
}
