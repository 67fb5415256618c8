/**
 * `node benches/accuracy.mjs LIST [PEER] [OPTIONS_JSON] [TABLE...]`: held-out error, time and size on
 * real tables, beside a peer. Beside `optuna` it tunes. It uses the package as it was last built.
 */

import { basename, join } from 'node:path';
import { openWorkspace } from 'sherwood-ml';
import { main, SetupError } from '../pkg-config/shell.mjs';
import { exportTables, peerResults, THREADS } from './accuracy/peers.mjs';
import { LISTS } from './accuracy/tables.mjs';

const PEERS = ['catboost', 'xgboost', 'lightgbm', 'optuna', 'tfidf'];
/** As in peers.py. */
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
 * Our mean error over a table's splits, and the mean time and size of one model.
 * @param {import('sherwood-ml').Workspace} ws
 * @param {import('./accuracy/peers.mjs').ExportedTable} table
 * @param {import('sherwood-ml').TrainOptions} given
 * @param {boolean} tunes
 */
async function measure(ws, { choice, folder, classes, truths }, given, tunes) {
  const needsTask = classes > 2 && typeof truths[0][0] === 'number';
  const options = { target: choice.target, ...(needsTask && { task: 'classification' }), ...given };
  const [errors, times, sizes] = [[], [], []];
  for (const [index, truth] of truths.entries()) {
    const train = await ws.readTable(join(folder, `train-${index}.csv`));
    const test = await ws.readTable(join(folder, `test-${index}.csv`));
    if (test.rows !== truth.length)
      throw new Error(`${choice.source} has rows that are all empty.`);
    const start = performance.now();
    const model = tunes ? (await ws.tune(train, options)).model : await ws.train(train, options);
    times.push((performance.now() - start) / 1000);
    errors.push(errorOf(await ws.predict(model, test), model.classes, truth));
    sizes.push(model.save().length / 1000);
    for (const held of [train, test, model]) held.dispose();
  }
  return { error: mean(errors), seconds: mean(times), size: mean(sizes) };
}

/** @param {string[]} args */
function parseArguments([list = 'tuning', ...rest]) {
  if (!Object.hasOwn(LISTS, list)) throw new SetupError(`The lists are ${Object.keys(LISTS)}.`);
  const usual = list.endsWith('Text') ? 'tfidf' : 'catboost';
  const peer = PEERS.includes(rest[0]) ? String(rest.shift()) : usual;
  const options = rest[0]?.startsWith('{') ? JSON.parse(String(rest.shift())) : {};
  const names = LISTS[list].map(({ source }) => basename(source));
  if (!rest.every((name) => names.includes(name))) throw new SetupError(`The tables are ${names}.`);
  const choices = LISTS[list].filter((_, at) => rest.length === 0 || rest.includes(names[at]));
  return { choices, peer, options };
}

await main(async () => {
  const { choices, peer, options } = parseArguments(process.argv.slice(2));
  const tables = await exportTables(choices);
  const results = await peerResults(peer, choices);
  const ws = await openWorkspace({ threads: THREADS });
  const head = [
    'Table',
    'Rows',
    'Classes',
    'Our error',
    `Over ${peer}'s`,
    'Our time',
    'Its time',
    'KB',
  ];
  printRow(head);
  printRow(head.map(() => '---'));
  const [ratios, totals] = [[], { ours: 0, theirs: 0 }];
  for (const [at, table] of tables.entries()) {
    const [ours, theirs] = [await measure(ws, table, options, peer === 'optuna'), results[at]];
    ratios.push(ours.error / theirs.error);
    totals.ours += ours.seconds;
    totals.theirs += theirs.seconds;
    printRow([
      table.choice.source,
      table.rows.toLocaleString('en'),
      table.classes || '',
      Number(ours.error.toPrecision(4)),
      ratios[at].toFixed(3),
      ...[ours, theirs].map(({ seconds }) => `${seconds.toFixed(2)} s`),
      Math.round(ours.size),
    ]);
  }
  await ws.close();
  const geometricMean = Math.exp(mean(ratios.map(Math.log)));
  console.log(
    `\nGeometric mean ${geometricMean.toFixed(3)}, worst ${Math.max(...ratios).toFixed(3)}, ` +
      `${ratios.filter((ratio) => ratio < 1).length} of ${ratios.length} won. ` +
      `${totals.ours.toFixed(1)} s against ${totals.theirs.toFixed(1)} s.`,
  );
  if (results.some(({ threads }) => threads !== THREADS))
    console.log(`Not all of its runs had ${THREADS} threads.`);
});
