/**
 * `node benches/accuracy.mjs [tuning|test] [OPTIONS_JSON] [TABLE...]`: held-out error on real
 * tables, beside default XGBoost and LightGBM. It uses the package as it was last built.
 */

import { basename, join } from 'node:path';
import { openWorkspace } from 'sherwood-ml';
import { main, SetupError, versions } from '../pkg-config/shell.mjs';
import { peersOn } from './accuracy-peers.mjs';
import { LISTS } from './accuracy-tables.mjs';

const PEERS = /** @type {const} */ (['xgboost', 'lightgbm']);
/** As in accuracy_peer.py. */
const MIN_PROBABILITY = 1e-15;

/** @param {number[]} numbers */
const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;

/** @param {(string | number)[]} cells */
const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);

/**
 * RMSE without classes, and log loss with them.
 * @param {import('sherwood-ml').Predictions} predictions
 * @param {readonly (string | number)[] | undefined} classes
 * @param {(string | number)[]} truth
 */
function errorOf({ values, outputs }, classes, truth) {
  if (!classes) return Math.sqrt(mean(truth.map((y, row) => (values[row] - Number(y)) ** 2)));
  // Yes and no, for one, may come back in lower case.
  const names = classes.map((name) => String(name).toLowerCase());
  const losses = truth.map((label, row) => {
    const index = names.indexOf(String(label).toLowerCase());
    if (index < 0) throw new Error(`The model lacks the class "${label}".`);
    const ofTwo = index === 1 ? values[row] : 1 - values[row];
    const probability = outputs === 1 ? ofTwo : values[row * outputs + index];
    return -Math.log(Math.max(probability, MIN_PROBABILITY));
  });
  return mean(losses);
}

/**
 * Our mean error over a table's splits, and the mean time of one training.
 * @param {import('sherwood-ml').Workspace} ws
 * @param {import('./accuracy-peers.mjs').Peers} peers
 * @param {import('sherwood-ml').TrainOptions} options
 */
async function measure(ws, { folder, classes, splits }, options) {
  const needsTask = classes > 2 && typeof splits[0].truth[0] === 'number';
  const task = needsTask ? 'classification' : undefined;
  const [errors, times] = [[], []];
  for (const [index, { truth }] of splits.entries()) {
    const train = await ws.readTable(join(folder, `train-${index}.csv`));
    const test = await ws.readTable(join(folder, `test-${index}.csv`));
    const start = performance.now();
    const model = await ws.train(train, { task, ...options });
    times.push((performance.now() - start) / 1000);
    errors.push(errorOf(await ws.predict(model, test), model.classes, truth));
    for (const held of [train, test, model]) held.dispose();
  }
  return { error: mean(errors), seconds: mean(times) };
}

/** @param {string[]} args */
function parseArguments([list = 'tuning', ...rest]) {
  if (!Object.hasOwn(LISTS, list)) throw new SetupError(`The lists are ${Object.keys(LISTS)}.`);
  const options = rest[0]?.startsWith('{') ? JSON.parse(String(rest.shift())) : {};
  const names = LISTS[list].map(({ source }) => basename(source));
  if (!rest.every((name) => names.includes(name))) throw new SetupError(`The tables are ${names}.`);
  const choices = LISTS[list].filter((_, at) => rest.length === 0 || rest.includes(names[at]));
  return { choices, options };
}

await main(async () => {
  const { choices, options } = parseArguments(process.argv.slice(2));
  const tables = [];
  for (const choice of choices) tables.push({ choice, peers: await peersOn(choice) });

  const ws = await openWorkspace();
  console.log(
    `Held-out RMSE or log loss. XGBoost ${versions.python.xgboost}, LightGBM ` +
      `${versions.accuracy.lightgbm}; our threads: ${ws.info.threads}\n`,
  );
  const head = ['Table', 'Rows', 'Task', 'Splits', 'Sherwood', 'XGBoost', 'LightGBM'];
  head.push('Over XGBoost', 'Over LightGBM', 'Our time');
  printRow(head);
  printRow(head.map(() => '---'));
  /** @type {number[][]} */
  const ratios = [];
  let totalSeconds = 0;
  for (const { choice, peers } of tables) {
    const { error, seconds } = await measure(ws, peers, { target: choice.target, ...options });
    const theirs = PEERS.map((peer) => mean(peers.splits.map((split) => split[peer])));
    const over = theirs.map((their) => error / their);
    ratios.push(over);
    totalSeconds += seconds;
    printRow([
      choice.source,
      peers.rows.toLocaleString('en'),
      peers.classes ? `${peers.classes} classes` : 'regression',
      peers.splits.length,
      ...[error, ...theirs].map((figure) => Number(figure.toPrecision(4))),
      ...over.map((ratio) => ratio.toFixed(3)),
      `${seconds.toFixed(2)} s`,
    ]);
  }
  await ws.close();

  const byPeer = PEERS.map((_, peer) => ratios.map((over) => over[peer]));
  const wins = byPeer.map((all) => `${all.filter((ratio) => ratio < 1).length} of ${all.length}`);
  const geometricMeans = byPeer.map((all) => Math.exp(mean(all.map(Math.log))).toFixed(3));
  const blanks = Array(head.length - PEERS.length - 2).fill('');
  printRow(['Our wins', ...blanks, ...wins, '']);
  printRow(['Geometric mean', ...blanks, ...geometricMeans, `${totalSeconds.toFixed(1)} s in all`]);
});
