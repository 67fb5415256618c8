/**
 * `node benches/bandit-tables.mjs [LIST]`: real tables of classes, played as bandits from their raw
 * columns. The reward is 1 for naming a row's class, so regret is the share of wrong names,
 * less that of boosted trees that were shown every label and are scored on held-out rows.
 */

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Bandit, openWorkspace } from 'sherwood-ml';
import { usePython } from '../pkg-config/python.mjs';
import { root } from '../pkg-config/shell.mjs';
import { exportTables } from './accuracy/peers.mjs';
import { LISTS } from './accuracy/tables.mjs';
import { generator } from './data.mjs';

const MIN_ROWS = 500;
const MAX_ROWS = 10_000;
const SEEDS = [1, 2, 3];

const [ws, python] = [await openWorkspace(), await usePython()];
if (!python) throw new Error('The benchmark needs Python on PATH.');
const choices = LISTS[process.argv[2] ?? 'test'].filter((it) => it.classes);

/**
 * @param {Record<string, unknown>[]} rows
 * @param {number} seed
 */
function shuffled(rows, seed) {
  const uniform = generator(seed * 2_654_435_761);
  const keyed = rows.map((row) => ({ row, key: uniform() }));
  return keyed
    .sort((a, b) => a.key - b.key)
    .slice(0, MAX_ROWS)
    .map(({ row }) => row);
}

console.log(
  "| Table | Rows | Classes | Trees' errors | Our errors | VW's best explorer | Its errors | Ratio of errors | Ratio of regrets |",
);
console.log('|---'.repeat(9).concat('|'));
/** @type {[number[], number[][]]} */
const [errors, regrets] = [[], []];
for (const { choice, folder, rows: count } of await exportTables(choices)) {
  if (count < MIN_ROWS) continue;
  const table = await ws.readTable(join(folder, 'train-0.csv'));
  const rows = await ws.rows(table, { count: table.rows });
  const { target, dates = [] } = choice;
  const actions = [...new Set(rows.map((row) => String(row[target])))].sort();
  const plays = SEEDS.map((seed) =>
    shuffled(rows, seed).map(({ [target]: label, ...cells }) => ({
      context: Object.fromEntries(Object.entries(cells).filter(([name]) => !dates.includes(name))),
      right: actions.indexOf(String(label)),
    })),
  );
  let wrong = 0;
  for (const [at, visits] of plays.entries()) {
    const bandit = await Bandit.create({ seed: SEEDS[at] });
    for (const { context, right } of visits) {
      const choice = bandit.choose({ context, actions });
      bandit.learn({ context, actions, ...choice, reward: Number(choice.index === right) });
      wrong += Number(choice.index !== right) / visits.length / SEEDS.length;
    }
    bandit.dispose();
  }
  const file = join(folder, 'bandit.json');
  writeFileSync(file, JSON.stringify({ actions: actions.length, plays }));
  const printed = execFileSync(python, [join(root, 'benches/bandit_tables_peer.py'), file]);
  /** @type {[string, number][]} */
  const [[explorer, best]] = JSON.parse(String(printed));
  const plain = { task: /** @type {const} */ ('classification'), group: false, time: false };
  const { assessment } = await ws.train(table, { target, ignore: dates, ...plain });
  const floor = 1 - assessment.metrics.accuracy.value;
  errors.push(wrong / best);
  regrets.push([wrong - floor, best - floor]);
  const figures = [floor.toFixed(3), wrong.toFixed(3), `\`${explorer}\``, best.toFixed(3)];
  // Where VW does as well as the trees, it has no regret to divide by.
  const ratios = [
    (wrong / best).toFixed(2),
    best > floor ? ((wrong - floor) / (best - floor)).toFixed(2) : '',
  ];
  console.log(
    `| ${[choice.source, plays[0].length, actions.length, ...figures, ...ratios].join(' | ')} |`,
  );
}
const mean = Math.exp(errors.reduce((sum, ratio) => sum + Math.log(ratio), 0) / errors.length);
const [ours, theirs] = [0, 1].map((side) => regrets.reduce((sum, it) => sum + it[side], 0));
console.log(
  `\nErrors: a geometric mean of ${mean.toFixed(3)}. Total regret: ${(ours / theirs).toFixed(3)}.`,
);
await ws.close();
