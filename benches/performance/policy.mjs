/** The search for a policy tree of depth 2, beside boosting on the same table. */

import { openWorkspace } from 'sherwood-ml';
import { generator, simulate } from '../data.mjs';
import { compare } from './compare.mjs';

const [ROWS, COLS, ACTIONS] = [100_000, 20, 5];
const HOLDOUT = 0.1;
/** Searching is the stretch from 0.5 to 0.98 of the progress, and the last search begins here. */
const LAST_SEARCH = 0.86;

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
 * Times the searches of `findPolicy`: those of the folds, and one on all rows not held out.
 * @param {import('sherwood-ml').Workspace} ws
 * @param {import('sherwood-ml').Log} log
 * @param {number} from the share of the progress at which to start the clock
 */
async function timeSearching(ws, log, from) {
  let [start, end] = [0, 0];
  const onProgress = (/** @type {import('sherwood-ml').PolicyProgress} */ { share, stage }) => {
    if (stage === 'modelling' || share < from) start = performance.now();
    else end = performance.now();
  };
  const { values } = await ws.findPolicy(log, { depth: 2, holdout: HOLDOUT, onProgress });
  return { seconds: (end - start) / 1000, loss: Number(values.tree?.dr.value) };
}

export async function run() {
  const ws = await openWorkspace();
  const searching = async (/** @type {number} */ rows, from = LAST_SEARCH) => {
    const { log } = await experiment(ws, Math.round(rows / (1 - HOLDOUT)));
    const name = `${from === LAST_SEARCH ? 'One search' : 'With cross-validation'}, ${rows} rows`;
    return { name, time: () => timeSearching(ws, log, from), close() {} };
  };
  const { table } = await experiment(ws, ROWS);
  async function timeBoosting() {
    const start = performance.now();
    await ws.train(table, { target: 'reward', task: 'regression', rounds: 100 });
    return { seconds: (performance.now() - start) / 1000, loss: Number.NaN };
  }
  await compare('Searching for a tree of depth 2', "The tree's reward", [
    { name: `100 boosted trees of depth 6, ${ROWS} rows`, time: timeBoosting, close() {} },
    await searching(ROWS),
    await searching(2 * ROWS),
    await searching(ROWS, 0),
  ]);
  await ws.close();
}
