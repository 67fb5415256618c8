import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { Bandit, openWorkspace, toDsjson } from 'sherwood-ml';
import { ACTIONS, coverage, simulateLog } from '../../../benches/experiments.mjs';
import { assertClose, failure } from '../../support/data.mjs';

const ws = await openWorkspace();
after(() => ws.close());
const SETTING = { rows: 1500, skew: 2, rewards: 'clicks', effect: 0.5 };
const COLUMNS = { action: 'action', reward: 'reward', probability: 'p' };
const rows = simulateLog(SETTING, 1);
const logOf = async (data, options) =>
  ws.logFromTable(await ws.table(data), { ...COLUMNS, ...options });
const log = await logOf(rows);
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const mean = (term) => rows.reduce((sum, row, index) => sum + term(row, index), 0) / rows.length;
const holds = ({ low, high }, value) => low <= value && value <= high;

test('each way to name a policy gives the estimates of its definition', async () => {
  const shares = { a: 0.2, b: 0.8 };
  const cases = [
    ['logged', (row) => row.p],
    ['uniform', () => 1 / 3],
    [{ action: 'b' }, (row) => Number(row.action === 'b')],
    [{ probabilities: shares }, (row) => shares[row.action] ?? 0],
    [
      { probabilities: rows.map(({ x }) => [x, 0, 1 - x]) },
      ({ x, action }) => ({ a: x, b: 0, c: 1 - x })[action],
    ],
  ];
  for (const [policy, chance] of cases) {
    const { ips, snips, dr, dm, effectiveSampleSize, weights, supported } = await ws.evaluate(
      log,
      policy,
    );
    const weight = (row) => chance(row) / row.p;
    const [total, earned] = [mean(weight), mean((row) => weight(row) * row.reward)];
    assertClose(
      [ips.value, snips.value, effectiveSampleSize, weights.mean, weights.max],
      [
        earned,
        earned / total,
        (rows.length * total ** 2) / mean((row) => weight(row) ** 2),
        total,
        Math.max(...rows.map(weight)),
      ],
    );
    assert.ok(supported && holds(dr, snips.value) && /bias/.test(dm.note));
  }
});

test('a difference is paired, and a log of costs mirrors one of rewards', async () => {
  const near = { probabilities: [0.3, 0.35, 0.35] };
  const [found, uniform] = [
    await ws.evaluate(log, near, { baseline: 'uniform' }),
    await ws.evaluate(log, 'uniform'),
  ];
  const width = ({ low, high }) => high - low;
  assertClose([found.difference.dr.value], [found.dr.value - uniform.dr.value], 1e-12);
  assert.ok(width(found.difference.dr) < width(found.dr) / 5);

  const costs = await logOf(
    rows.map((row) => ({ ...row, reward: -row.reward })),
    { reward: undefined, cost: 'reward' },
  );
  const options = { baseline: { action: 'b' }, actionCosts: { a: 0.5 } };
  const [up, down] = await Promise.all(
    [log, costs].map((source) => ws.evaluate(source, { action: 'a' }, options)),
  );
  assertClose(
    [down.snips.value, down.snips.low, down.ips.high],
    [-up.snips.value, -up.snips.high, -up.ips.low],
    1e-9,
  );
  assert.deepEqual(
    [up.measure, down.measure, up.difference.verdict, down.difference.verdict],
    ['reward', 'cost', 'worse', 'worse'],
  );
  assertClose([up.dr.value + 0.5], [(await ws.evaluate(log, { action: 'a' })).dr.value], 1e-9);
});

test('the design is stated, estimated or refused, and never guessed', async () => {
  const table = await ws.table(rows);
  const make = (options) => ws.logFromTable(table, { ...COLUMNS, ignore: ['p'], ...options });
  const estimated = await ws.evaluate(await make({ probability: 'estimate' }), { action: 'a' });
  assert.match(estimated.assumptions[0], /estimated/);
  assert.ok(holds(estimated.dr, (await ws.evaluate(log, { action: 'a' })).dr.value));
  assert.match(
    (await ws.evaluate(await make({ probability: 'uniform' }), 'logged')).assumptions[0],
    /equally likely/,
  );
  assert.ok(
    codes(await make({ probability: { a: 0.1, b: 0.1, c: 0.8 } })).includes('design-mismatch'),
  );
  for (const [options, code, mention] of [
    [{ probability: undefined }, 'bad-parameter', /'uniform'.*'estimate'/],
    [{ probability: { a: 0.5, b: 0.5 } }, 'bad-parameter', /"c"/],
    [{ probability: { a: 0.5, b: 0.5, c: 0.5 } }, 'bad-parameter', /sum to 1/],
    [{ probability: 0.5 }, 'bad-parameter', /probability/],
    [{ cost: 'x' }, 'bad-parameter', /either reward or cost/],
    [{ reward: 'rewards' }, 'unknown-column', /"reward"/],
    [{ reward: 'kind' }, 'bad-value', /number/],
    [{ action: 'x' }, 'bad-value', /over 1,000/],
  ]) {
    await assert.rejects(make(options), failure(code, mention));
  }
  for (const p of [0, 1.2, null, -0.1]) {
    await assert.rejects(
      logOf(rows.with(7, { ...rows[7], p })),
      failure('bad-value', /row index 7/, { row: 7, column: 'p' }),
    );
  }
  const words = await logOf(
    rows.map((row, index) => ({ ...row, reward: index === 3 ? null : row.reward ? 'Yes' : 'no' })),
  );
  assert.deepEqual([words.rows, codes(words)], [1499, ['missing-outcome']]);
});

test('a log that cannot support an estimate says so', async () => {
  const never = await logOf(rows, { probability: { a: 0.33, b: 0.33, c: 0.33, d: 0.01 } });
  const cases = [
    [never, { action: 'd' }, /never tried/],
    [await logOf(rows.slice(0, 40)), { action: 'a' }, /30 are needed/],
    [await logOf(rows.map((row) => ({ ...row, p: row.p / 2 }))), 'uniform', /average 2\.0/],
    [await logOf(rows.map((row) => ({ ...row, reward: 0 }))), 'uniform', /the same/],
  ];
  for (const [source, policy, cause] of cases) {
    const { supported, warnings, dr, difference } = await ws.evaluate(source, policy, {
      baseline: 'logged',
    });
    assert.deepEqual(
      [supported, warnings[0].code, difference.verdict],
      [false, 'weak-log', 'cannot-tell'],
    );
    assert.match(warnings[0].message, cause);
    assert.ok(dr.low <= 0 && dr.high >= 1);
  }
  assert.deepEqual(
    (await ws.evaluate(never, 'uniform')).rareActions.map(({ action, tried }) => [action, tried]),
    [['d', 0]],
  );
  for (const [policy, mention] of [
    [{ action: 'z' }, /"a", "b", "c"/],
    [undefined, /no evaluation labels/],
    ['best', /A policy is/],
    [{ probabilities: [1, 0] }, /2 numbers/],
  ]) {
    await assert.rejects(ws.evaluate(log, policy), failure('bad-parameter', mention));
  }
});

test('VW text, DSJSON and a table give one evaluation of a bandit, which knows its own log', async () => {
  const decisions = rows.map(({ action, reward, p, x, kind }) => ({
    context: { x: Number(x.toFixed(2)), kind },
    actions: ACTIONS,
    index: ACTIONS.indexOf(action),
    probability: p,
    reward,
  }));
  const text = decisions.map((it) => `${toDsjson(it)}\n`).join('');
  const vw = decisions.map(({ context, index, probability, reward }) => {
    const lines = ACTIONS.map(
      (id, at) => `${at === index ? `0:${-reward}:${probability} ` : ''}|A id:${id}\n`,
    );
    return `shared |U x:${context.x} kind:${context.kind}\n${lines.join('')}\n`;
  });
  const fromTable = await logOf(
    decisions.map(({ context }, at) => ({
      ...context,
      action: rows[at].action,
      reward: rows[at].reward,
      p: rows[at].p,
    })),
  );
  const logs = [await ws.readLog({ text }), await ws.readLog({ text: vw.join('') }), fromTable];
  const [taught, stranger] = [
    await Bandit.load((await ws.learn({ text })).learner.save()),
    await Bandit.create(),
  ];
  for (const { action, reward, p, ...context } of simulateLog(SETTING, 2)) {
    stranger.learn({
      context,
      actions: ACTIONS,
      index: ACTIONS.indexOf(action),
      probability: p,
      reward,
    });
  }
  for (const bandit of [taught, stranger]) {
    const expected = mean(
      (row, at) => (bandit.predict(decisions[at])[decisions[at].index] / row.p) * row.reward,
    );
    for (const source of logs) {
      const found = await ws.evaluate(source, bandit);
      assert.deepEqual(
        [source.actions, source.columns.map(({ name }) => name).sort()],
        [ACTIONS, ['kind', 'x']],
      );
      assertClose([found.ips.value], [source.measure === 'cost' ? -expected : expected]);
      assert.equal(codes(found).includes('same-log'), bandit === taught);
    }
  }
  await assert.rejects(
    ws.evaluate(logs[0], await Bandit.create('--cb_explore 3')),
    failure('wrong-format', /another kind/),
  );
});

test('single lines, evaluation labels and bad probabilities in a log', async () => {
  const labelled = await ws.readLog({ text: '2 2:-1:0.5 | a\n1 2:-1:0.5 | b\n3 3:4:0.25 | a\n' });
  assert.deepEqual(labelled.actions, [1, 2, 3]);
  assertClose([(await ws.evaluate(labelled)).ips.value], [(-2 + 16) / 3]);
  const listed = await ws.readLog({ text: '1:1:0.5 3 | a\n2:2:0.25 | b\n' }, { actions: 4 });
  assert.equal(listed.actions, undefined);
  assertClose([(await ws.evaluate(listed, 'uniform')).ips.value], [1.5]);
  for (const label of ['1:1:0', '1:1:1.5', '1:1', '0:1:0.5']) {
    const text = `1:1:0.5 | a\n2:0:0.5 | a\n${label} | b\n`;
    await assert.rejects(
      ws.readLog({ text }),
      failure('bad-label', /probability|numbered/, { line: 3 }),
    );
    assert.equal((await ws.readLog({ text }, { skipBad: true })).rows, 2);
  }
  await assert.rejects(
    ws.readLog({ text: '1 | a\n0 | b\n' }),
    failure('wrong-format', /probability/),
  );
});

test('intervals cover the truth in small, skewed and rarely rewarded logs', async () => {
  for (const change of [
    { rows: 300, skew: 1 },
    { rows: 600, skew: 6, rewards: 'revenue' },
    { rows: 600, skew: 1, rewards: 'rare clicks' },
  ]) {
    const { flagged, ...covered } = await coverage(ws, { ...SETTING, ...change }, 60);
    assert.ok(
      flagged < 0.8 && Math.min(...Object.values(covered)) >= 0.9,
      JSON.stringify([flagged, covered]),
    );
  }
});

const corpus = process.env.SHERWOOD_CORPUS;
const skip = !corpus && 'SHERWOOD_CORPUS is not set';

test('on the Open Bandit logs, intervals hold the measured value and personalising is no win', {
  skip,
}, async () => {
  for (const [file, figures] of [
    ['random', [0.0046, 0.0046, 10_000]],
    ['bts', [0.00300863, 0.00318942, 655.7]],
  ]) {
    const table = await ws.readTable(join(corpus, `obd/${file}-men.csv`));
    const source = await ws.logFromTable(table, {
      action: 'item_id',
      reward: 'click',
      probability: 'propensity_score',
      ignore: ['f0'],
    });
    const { ips, snips, dr, effectiveSampleSize, supported } = await ws.evaluate(source, 'uniform');
    assertClose([ips.value, snips.value], figures.slice(0, 2), 5e-9);
    assertClose([effectiveSampleSize], figures.slice(2), 1e-4);
    assert.ok(supported && holds(snips, 0.0046) && holds(dr, 0.0046) && dr.high < 0.012);
    const { verdict, comparisons } = await ws.findPolicy(source);
    assert.ok(verdict !== 'better' && comparisons.bestAction.verdict !== 'better');
  }
});

test('in Project STAR, reading scores are a consequence and small classes help', {
  skip,
}, async () => {
  const table = await ws.readTable(join(corpus, 'tables/star.csv'));
  const make = (options) =>
    ws.logFromTable(table, { action: 'classk', reward: 'tmathssk', ...options });
  for (const probability of ['uniform', 'estimate']) {
    const { warnings } = await make({ probability });
    assert.deepEqual(
      warnings.filter(({ code }) => code === 'consequence-column').map(({ column }) => column),
      ['treadssk'],
    );
  }
  const source = await make({
    probability: { regular: 0.35, 'regular.with.aide': 0.35, 'small.class': 0.3 },
    ignore: ['treadssk'],
  });
  const found = await ws.findPolicy(source, { baseline: { action: 'regular' } });
  assert.deepEqual([found.verdict, found.bestAction], ['better', 'small.class']);
});
