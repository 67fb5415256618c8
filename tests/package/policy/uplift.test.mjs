import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { Model, openWorkspace, toDsjson } from 'sherwood-ml';
import { FRESH, gainError, mean, measureUplift } from '../../../benches/uplift/measures.mjs';
import { simulate, trueGain } from '../../../benches/uplift/worlds.mjs';
import { assertClose, failure } from '../../support/data.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const logOf = async (rows, options, space = ws) =>
  space.logFromTable(await space.table(rows), {
    action: 'action',
    reward: 'outcome',
    probability: 'uniform',
    ...options,
  });
const holds = ({ low, high }, truth) =>
  assert.ok(low <= truth && truth <= high, `${truth} is outside ${low} to ${high}`);
const width = ({ low, high }) => high - low;
const codes = ({ warnings }) => warnings.map(({ code }) => code);

const TWO = { shape: 'two actions', size: 1, rows: 4500 };
const rows = simulate(TWO, 1);
const log = await logOf(rows);
const found = await ws.uplift(log, { segments: ['kind', 'x'] });

test('effects hold the truth, and are tighter than a plain difference of means', async () => {
  const even = simulate({ shape: 'equal', size: 0.3, rows: 4000 }, 2);
  const { effects, baseline, shares } = await ws.uplift(await logOf(even));
  const [none, coupon] = effects;
  assert.deepEqual(
    [baseline, none.absolute, coupon.verdict, shares.asDesigned],
    ['none', undefined, 'better', true],
  );
  holds(coupon.absolute, 0.3);
  holds(coupon.relative, 0.3 / 3.893);
  assertClose(
    [coupon.absolute.value, coupon.relative.value],
    [coupon.mean.value - none.mean.value, coupon.mean.value / none.mean.value - 1],
  );
  const variances = ['none', 'coupon'].map((action, at) => {
    const own = even.filter((it) => it.action === action).map((it) => it.outcome);
    assert.equal(effects[at].rows, own.length);
    const centre = mean(own);
    return mean(own.map((it) => (it - centre) ** 2)) / own.length;
  });
  assert.ok(width(coupon.absolute) < 0.8 * 3.92 * Math.sqrt(variances[0] + variances[1]));
  // The noise has a deviation of 1, so no test of this size can see less than 2.8 standard errors.
  const least = 2.8 * Math.sqrt(4 / even.length);
  assert.ok(coupon.detectable > least && coupon.detectable < 1.2 * least, `${coupon.detectable}`);
});

test('intervals widen for several actions, and for users who repeat', async () => {
  const alone = await ws.evaluate(log, { action: 'coupon' }, { baseline: { action: 'none' } });
  const ratio =
    width(found.effects.find((it) => it.action === 'coupon').absolute) / width(alone.difference.dr);
  assert.ok(Math.abs(ratio - 2.236 / 1.96) < 0.03, `${ratio}`);
  const visits = simulate({ shape: 'none', size: 0, rows: 3000, visits: 10 }, 3);
  const byUser = await ws.uplift(await logOf(visits));
  const byRow = await ws.uplift(await logOf(visits, { group: false, ignore: ['user'] }));
  assert.deepEqual([byUser.group, byUser.groups], ['user', 300]);
  assert.ok(width(byUser.effects[1].absolute) > 2 * width(byRow.effects[1].absolute));
});

test('lost rows show in the shares, however the design was given', async () => {
  const lost = rows
    .filter((it, at) => it.action !== 'call' || at % 5 > 0)
    .map((it) => ({ ...it, p: 1 / 3 }));
  for (const options of [{ ignore: ['p'] }, { probability: 'p' }]) {
    const result = await ws.uplift(await logOf(lost, options));
    assert.equal(result.shares.asDesigned, false);
    assert.equal(codes(result).filter((it) => it === 'design-mismatch').length, 1);
    assertClose(
      result.effects.map((it) => it.expectedShare),
      [1 / 3, 1 / 3, 1 / 3],
    );
  }
  assert.equal((await ws.uplift(await logOf(rows, { probability: 'estimate' }))).shares, undefined);
});

test('the model of gains is accurate, and explained, saved and exported like any other', async () => {
  const { model, actions, effects } = found;
  assert.deepEqual(
    [actions, effects.map((it) => it.varies), model.outputs],
    [['call', 'coupon'], [undefined, true, true], 2],
  );
  const { values } = await ws.predict(model, await ws.table(FRESH));
  assert.ok(gainError(TWO, actions, values) < 0.2);
  const [loaded, { predict }] = [
    await Model.load(model.save()),
    await import(`data:text/javascript,${encodeURIComponent(model.toJavaScript())}`),
  ];
  for (const [at, row] of FRESH.slice(0, 50).entries()) {
    const own = [...values.subarray(2 * at, 2 * at + 2)];
    assertClose([...loaded.predictRow(row).values, ...predict(row).values], [...own, ...own]);
  }
  const reason = (output) =>
    model
      .explainRow({ ...FRESH[0], x: 0.95, y: 0.95 }, { output })
      .contributions.toSorted((a, b) => b.contribution - a.contribution)[0].column;
  assert.deepEqual([0, 1].map(reason), ['y', 'x']);
  assert.ok(model.tree(0).nodes.length > 0 && model.toSql({ from: 't' }).includes('prediction'));
  const emptied = await ws.drift(
    model,
    await ws.table(FRESH.slice(0, 500).map((it) => ({ ...it, x: null }))),
  );
  assert.equal(emptied.columns.find(({ name }) => name === 'x').status, 'broken');
});

test('where effects do not differ, the model is the mean effect and says so', async () => {
  const result = await ws.uplift(
    await logOf(simulate({ shape: 'equal', size: 0.5, rows: 3000 }, 4)),
  );
  const { model, effects, qini } = result;
  assert.deepEqual(
    [effects[1].varies, qini.verdict, codes(result), codes(model)],
    [false, 'cannot-tell', ['equal-effects'], ['equal-effects']],
  );
  assertClose(
    FRESH.slice(0, 9).map((row) => model.predictRow(row).value),
    Array(9).fill(effects[1].absolute.value),
  );
  const { pays, covers } = await measureUplift(ws, { shape: 'equal', size: 0.3, rows: 600 }, 40);
  assert.ok(pays <= 0.05 && covers >= 0.9, `${pays}, ${covers}`);
});

test('the curve, the fifths and the segments agree with the truth', () => {
  const { qini, segments } = found;
  const best = FRESH.map((row) =>
    Math.max(...['call', 'coupon'].map((it) => trueGain(TWO, row, it))),
  ).sort((a, b) => b - a);
  assert.deepEqual([qini.verdict, qini.curve.length, qini.curve[0].gain.value], ['better', 101, 0]);
  for (const step of [20, 50, 100])
    holds(qini.curve[step].gain, (mean(best.slice(0, 200 * step)) * step) / 100);
  assertClose([mean(qini.fifths.map((it) => it.gain.value))], [qini.curve[100].gain.value], 0.005);
  assert.ok(
    qini.fifths.every((it, at) => at === 0 || it.predicted < qini.fifths[at - 1].predicted),
  );
  const [kind, x] = segments;
  assert.deepEqual(
    [kind.differ, kind.segments.map((it) => it.label), x.differ],
    [false, ['k0', 'k1', 'k2', 'k3'], true],
  );
  for (const [at, segment] of x.segments.entries()) {
    holds(segment.effects.find((it) => it.action === 'coupon').absolute, 3 * (0.2 * at - 0.4));
    assert.match(segment.label, /^[\d.]+ to [\d.]+$/);
  }
  assert.equal(
    x.segments.reduce((sum, it) => sum + it.rows, 0),
    rows.length,
  );
});

test('targeting does not pay where the action harms everyone', async () => {
  const harmed = simulate({ shape: 'step', size: 1, rows: 2000 }, 5).map((it) => ({
    ...it,
    outcome: it.outcome - 3 * (it.action === 'coupon'),
  }));
  const { qini } = await ws.uplift(await logOf(harmed));
  assert.deepEqual([qini.verdict, qini.pays, found.qini.pays], ['better', false, true]);
});

test('costs keep their sign in the effects, and a gain is a saving', async () => {
  const negated = rows.map((it) => ({ ...it, outcome: -it.outcome }));
  const costs = await ws.uplift(await logOf(negated, { reward: undefined, cost: 'outcome' }));
  const figures = ({ effects, qini, model }, sign) => [
    sign * effects[1].absolute.value,
    sign * effects[1].relative.value,
    qini.lead.value,
    model.predictRow(FRESH[0]).value,
  ];
  assertClose(figures(costs, -1), figures(found, 1), 0.02);
  const net = await ws.uplift(log, { actionCosts: { call: 2 } });
  assertClose([net.effects[1].absolute.value], [found.effects[1].absolute.value - 2]);
  assert.equal(net.effects[1].verdict, 'worse');
});

test('a log of events, or one with no columns, is an experiment too', async () => {
  const actions = ['none', 'coupon', 'call'];
  const line = ({ action, outcome, x, y }) =>
    toDsjson({
      context: { x, y },
      actions,
      index: actions.indexOf(action),
      probability: 1 / 3,
      reward: outcome,
    });
  const events = await ws.uplift(await ws.readLog({ text: rows.map(line).join('\n') }));
  assert.equal(events.qini.verdict, 'better');
  assert.ok(
    events.model.predictRow({ x: 0.9, y: 0.1 }).values[events.actions.indexOf('coupon')] > 0.8,
  );
  const bare = await ws.uplift(
    await logOf(rows.map(({ action, outcome }) => ({ action: actions.indexOf(action), outcome }))),
  );
  assert.deepEqual([bare.baseline, bare.actions], [0, [1, 2]]);
  assertClose(
    bare.model.predictRow({}).values,
    bare.effects.slice(1).map((it) => it.absolute.value),
  );
});

test('threads change nothing, and bad requests are named', async () => {
  const one = await openWorkspace({ threads: 1 });
  const again = await one.uplift(await logOf(rows, {}, one), { baseline: 'none' });
  assert.deepEqual(
    [again.model.save(), again.effects, again.qini],
    [found.model.save(), found.effects, found.qini],
  );
  await one.close();
  const unnamed = await logOf(
    rows.map((it) => ({ ...it, action: it.action.replace('none', 'old') })),
  );
  await assert.rejects(ws.uplift(unnamed), failure('bad-parameter', /Set baseline.*"old"/));
  await assert.rejects(
    ws.uplift(log, { baseline: 'cupon' }),
    failure('bad-parameter', /Did you mean "coupon"/),
  );
  for (const name of ['action', 'outcome'])
    await assert.rejects(
      ws.uplift(log, { segments: [name] }),
      failure('bad-parameter', /known beforehand/),
    );
  await assert.rejects(ws.uplift(log, { segments: ['knd'] }), failure('unknown-column', /"kind"/));
  await assert.rejects(
    ws.uplift(log, { segment: ['kind'] }),
    failure('unknown-parameter', /segments/),
  );
  const few = await ws.uplift(await logOf(rows.slice(0, 30)));
  assert.deepEqual(
    [few.effects[1].supported, few.effects[1].verdict, codes(few)[0]],
    [false, 'cannot-tell', 'weak-log'],
  );
});

const star = join(process.env.SHERWOOD_CORPUS ?? '', 'tables/star.csv');

test("STAR's effects agree with statsmodels'", {
  skip: !existsSync(star) && 'SHERWOOD_CORPUS is not set',
}, async () => {
  const table = await ws.readTable(star);
  // Its OLS with the teacher's experience, sex, free lunch and race, and HC2 errors.
  const theirs = { 'small.class': [8.2, 5.18, 11.2], 'regular.with.aide': [-0.107, -2.88, 2.66] };
  for (const probability of [
    'uniform',
    { 'small.class': 0.3, regular: 0.35, 'regular.with.aide': 0.35 },
  ]) {
    const design = {
      action: 'classk',
      reward: 'tmathssk',
      probability,
      ignore: ['treadssk', 'schidkn'],
    };
    const { effects } = await ws.uplift(await ws.logFromTable(table, design), {
      baseline: 'regular',
    });
    for (const { action, absolute } of effects.slice(1)) {
      const [value, low, high] = theirs[action];
      holds(absolute, value);
      holds({ low, high }, absolute.value);
      assert.ok(width(absolute) < 1.25 * (high - low));
    }
  }
});
