/** Quick versions of `node benches/scores.mjs simulated`, on its first few seeds. */

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openWorkspace } from 'sherwood-ml';
import { describeSplit, seedsUpTo } from '../../../benches/scores/report.mjs';
import { placeFresh, runTrial } from '../../../benches/scores/trials.mjs';
import { KINDS } from '../../support/structures.mjs';

const ws = await openWorkspace({ threads: 1 });
after(() => ws.close());
const TABLES = 4;
const FRESH_ROWS = 2000;

const done = new Map();
async function trialsOf(name, count = TABLES, rows = KINDS[name].sizes[0]) {
  const trials = [];
  for (const seed of seedsUpTo(count)) {
    const key = `${name} ${rows} ${seed}`;
    if (!done.has(key)) done.set(key, await runTrial({ ws }, name, rows, seed, FRESH_ROWS));
    trials.push(done.get(key));
  }
  return trials;
}

async function trialsWhere(isChosen) {
  const trials = [];
  for (const [name, kind] of Object.entries(KINDS)) {
    if (isChosen(kind)) trials.push(...(await trialsOf(name)));
  }
  return trials;
}

/** Fails if so many trials go wrong that the promised rate would do it under once in 100 runs. */
function assertRare(trials, isWrong, rate, what) {
  const [count, wrong] = [trials.length, trials.filter(isWrong).length];
  let [chanceOfFewer, term] = [0, (1 - rate) ** count];
  for (let fewer = 0; fewer < wrong; fewer++) {
    chanceOfFewer += term;
    term *= ((count - fewer) / (fewer + 1)) * (rate / (1 - rate));
  }
  assert.ok(count > 0 && chanceOfFewer < 0.99, `${what} in ${wrong} of ${count} tables`);
}

const misses = (trial, metric) => !placeFresh(trial, metric).holds;
const isBetter = ({ claim }) => claim.verdict === 'better';

for (const name of Object.keys(KINDS)) {
  test(`simulated ${name}: the split is right, and the interval holds on fresh rows`, async () => {
    const trials = await trialsOf(name);
    const splits = trials.map(({ claim }) => describeSplit(claim.split)).join('; ');
    assertRare(trials, ({ isExpected }) => !isExpected, 0.1, `Of ${splits}, the split is wrong`);
    assertRare(trials, (trial) => misses(trial), 0.1, 'The interval misses');
  });
}

// Four tables show only gross faults, and all kinds together show smaller ones.
test('over all kinds, the intervals of each metric hold nine times in ten', async () => {
  const trials = await trialsWhere(() => true);
  for (const metric of ['rmse', 'mae', 'r2', 'logloss', 'accuracy', 'auc', 'averagePrecision']) {
    const scored = trials.filter(({ claim }) => claim.metrics[metric]);
    assertRare(scored, (trial) => misses(trial, metric), 0.1, `The interval of ${metric} misses`);
  }
});

test('groups, copies, order and drift do not make noise look better than its baseline', async () => {
  const trials = await trialsWhere(({ signal }) => signal === 'none');
  assert.ok(trials.every(({ claim }) => claim.verdict));
  assertRare(trials, isBetter, 0.05, 'The verdict is better');
});

test('noise of 30 rows is seldom called better, and all its rows are scored', async () => {
  for (const name of ['noise-amounts', 'noise-classes']) {
    const trials = await trialsOf(name, 30, 30);
    assert.ok(trials.every(({ claim }) => claim.rows === 30));
    assertRare(trials, isBetter, 0.05, `${name} is better`);
  }
});

test('a clear signal is called better', async () => {
  const trials = await trialsWhere(({ signal }) => signal === 'clear');
  assertRare(trials, (trial) => !isBetter(trial), 0.1, 'The verdict is not better');
});
