/** On a real table in Chromium: training with no options, and predicting one row. */

import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openWorkspace } from 'sherwood-ml';
import { root } from '../../pkg-config/shell.mjs';
import { compare, folder, inPage, inPython } from './compare.mjs';
import { withPeers } from './peers.mjs';

const SOURCE = join(root, 'www/samples/diamonds.csv');
const PREDICTED_ROWS = 5000;

/** @param {[import('sherwood-ml').WorkspaceOptions, number]} input with how many rows to take */
async function trainInPage([options, count]) {
  const ws = await (await import('./dist/browser.js')).openWorkspace(options);
  const all = await ws.readTable('diamonds.csv');
  const [rows, step] = [await ws.rows(all, { count: all.rows }), Math.ceil(all.rows / count)];
  const table = await ws.table(rows.filter((_, row) => row % step === 0));
  return async () => {
    const start = performance.now();
    const { assessment } = await ws.train(table, { target: 'price' });
    return { seconds: (performance.now() - start) / 1000, loss: assessment.metrics.rmse.value };
  };
}

/** @param {import('sherwood-ml').Row[]} rows */
async function predictInPage(rows) {
  const model = await (await import('./dist/browser.js')).Model.load('diamonds.json');
  return () => {
    const start = performance.now();
    const sum = rows.reduce((sum, row) => sum + model.predictRow(row).value, 0);
    return { seconds: (performance.now() - start) / 1000 / rows.length, loss: sum / rows.length };
  };
}

/** @param {import('./compare.mjs').Stage} stage */
export async function predictRows(stage) {
  const [ws, peers] = [await openWorkspace(), await withPeers(stage)];
  const table = await ws.readTable(SOURCE);
  const all = await ws.rows(table, { count: table.rows });
  const rows = Array.from({ length: PREDICTED_ROWS }, (_, at) => all[(at * 7919) % all.length]);
  const files = ['diamonds.json', 'diamonds.f32'].map((name) => join(folder, name));
  for (const options of [{ rounds: 200 }, {}]) {
    const model = await ws.train(table, { target: 'price', ...options });
    writeFileSync(files[0], model.save());
    writeFileSync(files[1], (await ws.features(model, await ws.table(rows))).values);
    await compare(`One row, ${model.treeCount} trees`, 'Mean price', [
      inPython(peers, 'XGBoost, from features', ['row_peer.py', ...files], ''),
      await inPage(stage, 'Chromium', predictInPage, rows),
    ]);
  }
  await ws.close();
}

/** @param {import('./compare.mjs').Stage} stage */
export async function run(stage) {
  cpSync(SOURCE, join(folder, 'diamonds.csv'));
  for (const count of [2000, 53_940]) {
    await compare(`No options, about ${count} rows`, 'Held-out RMSE', [
      await inPage(stage, 'One thread', trainInPage, [{ threads: 1 }, count]),
      await inPage(stage, 'Two threads', trainInPage, [{ threads: 2 }, count]),
    ]);
  }
  await predictRows(stage);
}
