/** Every kind of long call, on simulated data. */

import { simulate } from './data.mjs';

const COLS = 20;

/**
 * @param {import('sherwood-ml').Workspace} ws
 * @param {number} rows
 * @returns {Promise<Record<string, (signal?: AbortSignal) => Promise<unknown>>>}
 */
export async function longCalls(ws, rows) {
  const { data, labels } = simulate(rows, COLS, 200);
  const names = Array.from({ length: COLS }, (_, col) => `x${col}`);
  const columns = {
    ...Object.fromEntries(
      names.map((name, col) => [name, labels.map((_, row) => data[row * COLS + col])]),
    ),
    action: labels.map((_, row) => row % 3),
    y: labels,
  };
  const table = await ws.table({ columns });
  const training = { target: 'y', rounds: 60 };
  const model = await ws.train(table, training);
  const design = /** @type {const} */ ({ action: 'action', reward: 'y', probability: 'uniform' });
  const [log, csv] = [await ws.logFromTable(table, design), await ws.toCsv(table)];
  const event = (/** @type {number} */ label, /** @type {number} */ row) =>
    `shared |U a:${data[row * COLS]} b:${data[row * COLS + 1]}\n0:${label}:0.5 |A one\n|A two\n\n`;
  const events = new Blob([Array.from(labels, event).join('')]);
  return {
    readTable: (signal) => ws.readTable(csv, { signal }),
    table: (signal) => ws.table({ columns }, { signal }),
    summarize: (signal) => ws.summarize(table, { signal }),
    toCsv: (signal) => ws.toCsv(table, { signal }),
    train: (signal) => ws.train(table, { ...training, signal }),
    crossValidate: (signal) => ws.crossValidate(table, { ...training, rounds: 10, signal }),
    predict: (signal) => ws.predict(model, table, { signal }),
    assess: (signal) => ws.assess(model, table, { signal }),
    leaves: (signal) => ws.leaves(model, table, { signal }),
    explain: (signal) => ws.explain(model, table, { signal }),
    importance: (signal) => ws.importance(model, table, { signal }),
    partialDependence: (signal) => ws.partialDependence(model, table, { column: 'x0', signal }),
    nodeStats: (signal) => ws.nodeStats(model, table, { tree: 0, signal }),
    learn: (signal) => ws.learn(events, '--cb_explore_adf -q UA', { signal }),
    readLog: (signal) => ws.readLog(events, { signal }),
    evaluate: (signal) => ws.evaluate(log, 'uniform', { signal }),
    findPolicy: (signal) => ws.findPolicy(log, { signal }),
  };
}
