/** The search for a policy tree of depth 2, beside boosting on the same table. */

import { openWorkspace } from 'sherwood-ml';
import { compare } from './compare.mjs';
import { generator, simulate } from './data.mjs';

const [ROWS, COLS, ACTIONS] = [100_000, 20, 5];

/**
 * @param {import('sherwood-ml').Workspace} ws
 * @param {number} rows
 */
async function experiment(ws, rows) {
  const [{ data, labels }, uniform] = [simulate(rows, COLS, 2021), generator(5)];
  const column = (/** @type {number} */ col) => [
    `x${col}`,
    labels.map((_, row) => data[row * COLS + col]),
  ];
  const action = labels.map(() => Math.floor(uniform() * ACTIONS));
  const isRight = (/** @type {number} */ row) =>
    action[row] === 2 * Number(data[row * COLS] > 0) + Number(data[row * COLS + 1] > 0);
  const reward = labels.map((label, row) => label + 0.3 * Number(isRight(row)));
  const columns = Object.fromEntries(Array.from({ length: COLS }, (_, col) => column(col)));
  const table = await ws.table({ columns: { ...columns, action, reward } });
  return {
    table,
    log: await ws.logFromTable(table, {
      action: 'action',
      reward: 'reward',
      probability: 'uniform',
    }),
  };
}

/**
 * Times the stage in which `findPolicy` searches. That is four searches, over 2.7 times the rows.
 * @param {import('sherwood-ml').Workspace} ws
 * @param {import('sherwood-ml').Log} log
 */
async function timeSearching(ws, log) {
  let [start, end] = [0, 0];
  const onProgress = (/** @type {import('sherwood-ml').PolicyProgress} */ { stage }) => {
    if (stage === 'modelling') start = performance.now();
    else end = performance.now();
  };
  const { values } = await ws.findPolicy(log, { depth: 2, holdout: 0.1, onProgress });
  return { seconds: (end - start) / 1000, loss: Number(values.tree?.dr.value) };
}

export async function run() {
  const ws = await openWorkspace();
  const [small, whole] = [await experiment(ws, ROWS / 2), await experiment(ws, ROWS)];
  async function timeBoosting() {
    const start = performance.now();
    await ws.train(whole.table, { target: 'reward', task: 'regression', rounds: 100 });
    return { seconds: (performance.now() - start) / 1000, loss: Number.NaN };
  }
  await compare('Searching, with cross-validation', "The tree's reward", [
    { name: '100 boosted trees of depth 6, 100,000 rows', time: timeBoosting, close() {} },
    { name: '100,000 rows', time: () => timeSearching(ws, whole.log), close() {} },
    { name: '50,000 rows', time: () => timeSearching(ws, small.log), close: () => ws.close() },
  ]);
}
