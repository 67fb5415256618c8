/** Logs that would give a confident wrong answer, and mistakes that need a useful message. */

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { openWorkspace } from 'sherwood-ml';
import { assertClose, failure } from '../../support/data.mjs';
import { abLog, abTest } from '../../support/policies.mjs';

const ws = await openWorkspace({ threads: 1 });
after(() => ws.close());
const logOf = (rows, options) => abLog(ws, rows, options);
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const bLessA = (log) => ws.evaluate(log, { action: 'B' }, { baseline: { action: 'A' } });
const drawX = (uniform) => ({ x: uniform() });
const byX = ({ x, a }, uniform) => Number(x < 0.5 === (a === 'B')) + uniform();

test('a column that gives the outcome away is left out, or else withholds the verdict', async () => {
  const rows = abTest(4000, 5, drawX, ({ a }, uniform) =>
    Number(uniform() < (a === 'B' ? 0.13 : 0.1)),
  );
  for (const leak of [({ r, x }) => r * (1 + 99 * x), ({ r }) => (r ? 'paid' : null)]) {
    const leaky = rows.map((row) => ({ ...row, revenue: leak(row) }));
    const log = await logOf(leaky);
    const clean = await bLessA(await logOf(leaky, { ignore: ['revenue'] }));
    assert.deepEqual([clean.supported, clean.warnings], [true, []]);
    assert.ok(clean.difference.dr.low < 0.03 && clean.difference.dr.high > 0.03);
    assert.deepEqual(
      [codes(log), log.warnings[0].column, (await bLessA(log)).difference],
      [['target-leak'], 'revenue', clean.difference],
    );
    const observed = await bLessA(await logOf(leaky, { probability: 'estimate' }));
    assert.deepEqual([observed.supported, observed.difference.verdict], [false, 'cannot-tell']);
  }
});

test('rows that were sure of their action say nothing of the others', async () => {
  for (const sure of [1, 0.9995]) {
    const rows = abTest(4000, 2, drawX, ({ a }, uniform) => 0.3 * (a === 'B') + uniform()).map(
      (row) => (row.x < 0.04 ? { ...row, a: 'A', p: sure } : { ...row, p: 0.5 }),
    );
    const log = await logOf(rows, { probability: 'p' });
    const { difference, warnings } = await bLessA(log);
    assert.equal(difference.verdict, 'cannot-tell');
    assert.match(warnings[0].message, /4% of the policy's choices .* never tried/);
    const probabilities = rows.map(({ x }) => (x < 0.04 ? [1, 0] : [0, 1]));
    const careful = await ws.evaluate(log, { probabilities }, { baseline: { action: 'A' } });
    assert.equal(careful.difference.verdict, 'better');
  }
});

test('a policy knows its log in any order and with rows added or lost, but not a fresh one', async () => {
  const drawHalf = (uniform) => ({
    x: Number(uniform() < 0.5),
    kind: `k${Math.floor(uniform() * 4)}`,
  });
  const clicks = (row, uniform) => Number(byX(row, uniform) > 0.7);
  for (const [draw, outcome] of [
    [drawX, byX],
    [drawHalf, clicks],
  ]) {
    const [rows, ...fresh] = [11, 222, 3333, 44444, 555555].map((seed) =>
      abTest(1000, seed, draw, outcome),
    );
    const { tree, boosted } = await ws.findPolicy(await logOf(rows));
    const same = [rows.toReversed(), [fresh[0][0], ...rows], rows.slice(30)];
    if (draw === drawX) same.push([...rows.slice(300), ...fresh[0].slice(700)], rows.slice(700));
    for (const other of [...same, ...fresh]) {
      const log = await logOf(other);
      for (const policy of [tree, boosted]) {
        assert.equal(
          codes(await ws.evaluate(log, policy)).includes('same-log'),
          same.includes(other),
        );
      }
    }
  }
});

test("a log of other actions supports no policy, and SNIPS is then the log's mean", async () => {
  const rows = abTest(600, 4, drawX, byX);
  const { tree, boosted } = await ws.findPolicy(await logOf(rows));
  const other = await logOf(rows.map((row) => ({ ...row, a: `${row.a}2` })));
  for (const policy of [tree, boosted]) {
    const { supported, snips, warnings } = await ws.evaluate(other, policy);
    assert.ok(!supported && snips.low < 0.05 && snips.high > 1.95);
    assert.match(warnings[0].message, /100%/);
    assertClose([snips.value], [rows.reduce((sum, { r }) => sum + r, 0) / rows.length]);
  }
});

test('a rule of three leaves gets three, unless a depth is asked for', async () => {
  const draw = (uniform) => ({ x: uniform(), y: uniform(), noise: uniform() });
  const outcome = ({ x, y, a }, uniform) =>
    Number(uniform() < ((x < 0.5 && y < 0.6) === (a === 'B') ? 0.5 : 0.3));
  const [pruned, exact, whole] = [[], [], []];
  for (const seed of [11, 222, 3333, 44444]) {
    const log = await logOf(abTest(6000, seed, draw, outcome));
    pruned.push((await ws.findPolicy(log, { holdout: 0.4 })).tree.nodes.length);
    whole.push((await ws.findPolicy(log)).tree.nodes.length);
    exact.push((await ws.findPolicy(log, { depth: 2 })).tree.nodes.length);
  }
  assert.deepEqual([pruned, Math.max(...exact)], [[5, 5, 5, 5], 7]);
  // In one whole log, a sliver beside the true threshold gains over a tenth.
  assert.deepEqual(whole, [5, 7, 5, 5]);
});

test('mistakes are named in the words of the caller', async () => {
  const rows = abTest(400, 6, drawX, byX);
  const log = await logOf(rows);
  for (const [options, mention] of [
    [{ minLeafSize: 0.05 }, /^minLeafSize must be a whole number of rows/],
    [{ depth: -1 }, /^depth must be .* 0 to 6/],
    [{ seed: 1.5 }, /^seed must be/],
    [{ holdout: '0.3' }, /^holdout must be/],
    [{ actionCosts: new Map([['B', 5]]) }, /Object.fromEntries/],
    [{ actionCosts: { B: Number.NaN } }, /finite numbers/],
    [{ baseline: { action: 'a' } }, /^The baseline names "a"/],
    [{ baseline: 'C' }, /^A baseline is/],
  ]) {
    await assert.rejects(ws.findPolicy(log, options), failure('bad-parameter', mention));
  }
  await assert.rejects(
    logOf(rows, { probability: { A: 50, B: 50 } }),
    failure('bad-parameter', /percentages/),
  );
  await assert.rejects(
    logOf(
      rows.map((row) => ({ ...row, r: row.a === 'A' ? row.r : null })),
      { probability: 'estimate', missingOutcome: 'unknown' },
    ),
    failure('bad-value', /Every row with an outcome got the action "A"/),
  );
  const clashing = rows.map((row) => ({ ...row, '(action) count': 1 }));
  await assert.rejects(
    logOf(clashing),
    failure('bad-value', /Rename/, { column: '(action) count' }),
  );
  assert.equal((await logOf(clashing, { ignore: ['(action) count'] })).columns.length, 1);
  const dated = rows.map((row, at) => ({ ...row, day: new Date(2024, 0, 1 + (at % 30)) }));
  const { warnings } = await ws.findPolicy(await logOf(dated));
  assert.equal(warnings.find(({ code }) => code === 'date-column').column, 'day');
});

const corpus = process.env.SHERWOOD_CORPUS;
const skip = !corpus && 'SHERWOOD_CORPUS is not set';

test('estimates that contradict each other give no verdict', { skip }, async () => {
  const found = await ws.findPolicy(await ws.readLog(join(corpus, 'vw/cb_test256.json')));
  for (const report of [found, found.values.boosted])
    assert.ok(codes(report).includes('estimates-disagree'));
  assert.equal(found.verdict, 'cannot-tell');
});

test('weak estimated probabilities are blamed on the columns', { skip }, async () => {
  const log = await ws.logFromTable(await ws.readTable(join(corpus, 'tables/star.csv')), {
    action: 'classk',
    reward: 'tmathssk',
    probability: 'estimate',
    ignore: ['treadssk'],
  });
  const [{ message }] = (await ws.evaluate(log, { action: 'small.class' })).warnings;
  assert.match(message, /nearly determine the action.*ignore.*state the design/);
  assert.doesNotMatch(message, /are wrong/);
});
