/** The class that matters, and thresholds on its probability. */

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { simulate } from '../../support/structures.mjs';

const ws = await openWorkspace({ threads: 1 });
after(() => ws.close());

const train = async (rows, options) => ws.train(await ws.table(rows), { target: 'y', ...options });
const loans = simulate('plain-rare-class', 3000, 1, 20_000);
const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;

test('it is 1, true or yes, and among other labels the rarer', async () => {
  for (const [common, rare, positive] of [
    [1, 0, 1],
    [1, -1, 1],
    [true, false, 'true'],
    ['Yes', 'No', 'Yes'],
    ['good', 'bad', 'bad'],
    ['alive', 'dead', 'dead'],
    [2, 1, 1],
    [1, 2, 2],
  ]) {
    const rows = loans.train
      .slice(0, 200)
      .map(({ x1, y }) => ({ x1, y: y === 'bad' ? rare : common }));
    assert.equal((await train(rows, { rounds: 1 })).positive, positive);
  }
});

test('scores are the rare class’s, and values change only if it is named', async () => {
  const [model, named] = [await train(loans.train), await train(loans.train, { positive: 'bad' })];
  const fresh = await ws.table(loans.fresh);
  const share = mean(loans.fresh.map(({ y }) => Number(y === 'bad')));
  for (const each of [model, named, await Model.load(model.save())]) {
    const { metrics, curves } = await ws.assess(each, fresh);
    assert.ok(Math.abs(metrics.averagePrecision.baseline - share) < 1e-9);
    assert.ok(metrics.averagePrecision.value < 0.5 && each.classes[curves[0].classIndex] === 'bad');
  }
  assert.deepEqual(
    [model.classes, named.classes],
    [
      ['bad', 'good'],
      ['good', 'bad'],
    ],
  );
  assert.ok(Math.abs(mean((await ws.predict(model, fresh)).values) - (1 - share)) < 0.02);
  assert.ok(Math.abs(mean((await ws.predict(named, fresh)).values) - share) < 0.02);
});

test('scalePosWeight and aucpr follow it', async () => {
  const options = { rounds: 5, scalePosWeight: 10, evalMetric: 'aucpr' };
  const [model, named] = [
    await train(loans.train, options),
    await train(loans.train, { ...options, positive: 'bad' }),
  ];
  const chance = (each) =>
    each.predictRow(loans.fresh[0]).probabilities[each.classes.indexOf('bad')];
  assert.ok(Math.abs(chance(model) - chance(named)) < 1e-4);
  assert.ok(Math.abs(model.training.train[4] - named.training.train[4]) < 1e-3);
});

test('of several classes, the areas are the named one’s', async () => {
  const rows = simulate('plain-four-classes', 300, 1, 1).train;
  const { assessment, classes } = await train(rows, { positive: 'yew' });
  assert.equal(assessment.metrics.auc.value, assessment.curves[classes.indexOf('yew')].auc);
  await assert.rejects(train(rows, { positive: 'fir' }), { message: /It has "ash", "elm"/ });
  await assert.rejects(train(rows, { target: 'x1', positive: 1 }), { message: /is a number/ });
});

test('a threshold finds on fresh rows about what it found on held-out ones', async () => {
  for (const kind of ['plain-rare-class', 'noise-classes']) {
    for (const seed of [1, 2, 3, 4]) {
      const { train: rows, fresh } = simulate(kind, 6000, seed, 10_000);
      const model = await train(rows);
      const [{ classIndex, points }] = model.assessment.curves;
      const members = fresh.filter(({ y }) => y === model.positive);
      const { values } = await ws.predict(model, await ws.table(members));
      for (const share of [0.3, 0.5, 0.7]) {
        const { threshold, truePositiveRate } = points.find((it) => it.truePositiveRate >= share);
        const found = mean(
          Array.from(values, (it) => Number((classIndex ? it : 1 - it) >= threshold)),
        );
        assert.ok(
          Math.abs(found - truePositiveRate) < 0.12,
          `${kind}: ${found}, ${truePositiveRate}`,
        );
      }
    }
  }
});
