import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { Model as Predictor } from 'sherwood-ml/predict';
import { assertClose, failure } from '../../support/data.mjs';
import { TASKS, taskRows, withRoles } from '../../support/tasks.mjs';

const ws = await openWorkspace();
after(() => ws.close());
const [rows, freshRows] = [taskRows(4000), taskRows(1000, 2)];
const [table, fresh] = [await ws.table(rows), await ws.table(freshRows)];
const options = withRoles(TASKS.cox);
const MODELS = {
  cox: await ws.train(table, options),
  aft: await ws.train(table, { ...options, objective: 'survival:aft' }),
  bounds: await ws.train(table, withRoles(TASKS.bounds)),
};
const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;

for (const [name, trained] of Object.entries(MODELS)) {
  test(`the chances of lasting under ${name} are near those that the rows were drawn with`, async () => {
    const model = trained.withTimes([4, 12, 24]);
    assert.deepEqual([model.task, model.assessment.verdict], ['survival', 'better']);
    const { survival, median } = await ws.predict(model, fresh);
    for (const [at, time] of model.times.entries()) {
      const misses = freshRows.map(
        (row, index) => survival[3 * index + at] - Math.exp(-time / Math.exp(row.amount)),
      );
      const [bias, error] = [mean(misses), mean(misses.map(Math.abs))];
      assert.ok(Math.abs(bias) < 0.04 && error < 0.11, `at ${time}, off by ${bias} and ${error}`);
    }
    const small = await Predictor.load(model.save());
    for (const [index, row] of freshRows.slice(0, 50).entries()) {
      const found = small.predictRow(row);
      assert.deepEqual(found.survival, [...survival.subarray(3 * index, 3 * index + 3)]);
      assert.equal(found.median ?? Number.NaN, median[index]);
      assert.equal(small.survival(row, 12), found.survival[1]);
      assert.equal(small.survival(row, found.median ?? small.followUp) <= 0.5, 'median' in found);
    }
  });
}

test('the concordance is the share of comparable pairs that are in order', async () => {
  for (const [model, sign] of [
    [MODELS.cox, 1],
    [MODELS.aft, -1],
    [await ws.train(table, { ...options, rounds: 1, maxDepth: 2 }), 1],
  ]) {
    const { values } = await ws.predict(model, fresh, { margin: true });
    const pairs = freshRows.flatMap((first, a) =>
      freshRows.flatMap((later, b) => {
        const isLater =
          later.time > first.time || (later.time === first.time && later.ended === 'no');
        return first.ended === 'yes' && isLater
          ? (1 + sign * Math.sign(values[a] - values[b])) / 2
          : [];
      }),
    );
    const { value, baseline } = (await ws.assess(model, fresh)).metrics.concordance;
    assertClose([value, baseline], [mean(pairs), 0.5]);
  }
});

test('with nothing to learn from, the curve is that of Kaplan and Meier', async () => {
  const level = await ws.train(table, { ...options, rounds: 1, gamma: 1e9, validation: table });
  let chance = 1;
  for (let time = 1; time <= 25; time++) {
    const left = rows.filter((it) => it.time >= time);
    chance *= 1 - left.filter((it) => it.time === time && it.ended === 'yes').length / left.length;
    assertClose([level.survival({}, time)], [chance], 0.002);
  }
});

test('an event is read however it is spelt', async () => {
  const fixed = { ...options, rounds: 3 };
  const expected = (await ws.predict(await ws.train(table, fixed), fresh)).values;
  for (const [came, other, positive] of [
    [1, 0],
    [true, false],
    ['Y', 'N'],
    ['left', 'stayed', 'left'],
    [2, 1, 2],
  ]) {
    const own = await ws.table(
      rows.map((it) => ({ ...it, ended: it.ended === 'yes' ? came : other })),
    );
    assert.deepEqual(
      (await ws.predict(await ws.train(own, { ...fixed, positive }), fresh)).values,
      expected,
    );
  }
});

test('a column that tells whether the event came, or grows with the time, is named as a leak', async () => {
  const leaky = await ws.table(
    rows.map((it, at) => ({
      ...it,
      spent: it.time * (1 + (at % 7) / 5),
      reason: it.ended === 'yes' ? `r${at % 4}` : null,
    })),
  );
  const model = await ws.train(leaky, { ...options, effort: 'fast' });
  const leaks = model.warnings.filter(({ code }) => code === 'target-leak');
  assert.deepEqual(
    leaks.map(({ column }) => column),
    ['spent', 'reason'],
  );
});

test('a model that has seen all its rows gives no chances, which would be overconfident', async () => {
  for (const settings of [
    { ...options, rounds: 3 },
    { from: MODELS.cox, rounds: 1 },
  ]) {
    const model = await ws.train(table, settings);
    assert.throws(() => model.survival(rows[0], 1), failure('unsupported-model', /validation/));
  }
});

test('a few events in noise give no verdict', async () => {
  for (let events = 1; events <= 6; events++) {
    const noise = await ws.table(
      rows.slice(0, 300).map(({ size, fine }, at) => ({
        size,
        fine,
        time: 1 + ((at * 37 + events) % 101),
        ended: at < events,
      })),
    );
    const objective = events % 2 ? 'survival:aft' : 'survival:cox';
    const { assessment } = await ws.train(noise, { ...TASKS.cox, objective, effort: 'fast' });
    assert.equal(assessment.verdict, 'cannot-tell');
  }
});

test('what says nothing of how long rows last is refused by name', async () => {
  const changed = (change) => ws.table(rows.map((it, at) => ({ ...it, ...change(it, at) })));
  for (const [of, settings, code, mention] of [
    [
      await changed((_, at) => at === 4 && { time: -2 }),
      options,
      'bad-value',
      /row index 4.*negative/,
    ],
    [
      await changed(() => ({ ended: 'no' })),
      options,
      'constant-target',
      /No row has had its event/,
    ],
    [
      await changed((it) => ({ ended: it.ended === 'yes' ? 'b' : 'a' })),
      options,
      'bad-target',
      /unclear.*positive/,
    ],
    [
      await changed((it) => it.ended === 'no' && { ended: null }),
      options,
      'bad-value',
      /no row says no/,
    ],
    [
      await changed((_, at) => at === 2 && { lower: 9, upper: 3 }),
      TASKS.bounds,
      'bad-value',
      /row index 2.*below the lower/,
    ],
    [table, { ...TASKS.bounds, objective: 'survival:cox' }, 'bad-parameter', /survival:aft/],
    [table, { target: 'time', task: 'survival' }, 'bad-parameter', /as event/],
    [
      await changed((it) => ({ is_censored: it.ended === 'no' })),
      { target: 'time', event: 'is_censored' },
      'bad-target',
      /has not come.*positive/,
    ],
    [table, { lowerBound: 'lower' }, 'bad-parameter', /upperBound/],
    [table, { ...options, event: 'Ended' }, 'unknown-column', /Did you mean "ended"/],
  ])
    await assert.rejects(ws.train(of, settings), failure(code, mention));
  for (const time of [-1, MODELS.cox.followUp + 1, Number.NaN, '3'])
    assert.throws(() => MODELS.cox.survival(rows[0], time), failure('bad-parameter', /from 0 to/));
  const shorter = await Model.load(MODELS.cox.save(), { rounds: 1 });
  assert.throws(() => shorter.survival(rows[0], 1), failure('unsupported-model', /all its rounds/));
});
