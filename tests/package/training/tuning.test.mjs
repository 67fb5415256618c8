import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openWorkspace } from 'sherwood-ml';
import { failure } from '../../support/data.mjs';
import { rmse, smoothRows } from '../../support/prose.mjs';
import { randomSource } from '../../support/random.mjs';

const ws = await openWorkspace();
after(() => ws.close());
const table = await ws.table(smoothRows(400, 'seen'));

test('trials keep to their ranges, the poor ones are dropped, and the winner trains the model', async () => {
  const ranges = { max_depth: [1, 6], eta: [0.05, 0.5], subsample: { values: [0.5, 1] } };
  const options = { target: 'y', trials: 12, ranges, lambda: 2, metric: 'mae' };
  const { model, trials, best, metric } = await ws.tune(table, options);
  assert.deepEqual([trials.length, metric, model.params.lambda], [12, 'mae', 2]);
  for (const { params } of trials) {
    assert.ok([1, 2, 3, 4, 5, 6].includes(params.max_depth) && [0.5, 1].includes(params.subsample));
    assert.ok(params.eta >= 0.05 && params.eta <= 0.5);
  }
  assert.ok(new Set(trials.map(({ params }) => params.max_depth)).size >= 5);
  const [dropped, kept] = [true, false].map((side) => trials.filter((it) => it.dropped === side));
  assert.equal(kept.length, 3);
  assert.ok(kept.every((it) => dropped.every(({ firstScore }) => it.firstScore <= firstScore)));
  assert.equal(trials[best].score, Math.min(...kept.map(({ score }) => score)));
  const { max_depth, eta } = trials[best].params;
  assert.deepEqual(
    [model.params.maxDepth, model.params.eta, model.rounds],
    [max_depth, eta, trials[best].rounds],
  );
  assert.notEqual(model.assessment.metrics.mae.value, trials[best].score);
  assert.deepEqual((await ws.tune(table, options)).model.save(), model.save());
});

test('with no ranges it is no worse than training, and a validation table only scores', async () => {
  const fresh = smoothRows(2000, 'fresh');
  const { model, trials } = await ws.tune(table, { target: 'y', trials: 8 });
  assert.ok(
    rmse(model, fresh, 'y') < 1.03 * rmse(await ws.train(table, { target: 'y' }), fresh, 'y'),
  );
  const given = await ws.tune(table, { target: 'y', trials: 8, validation: await ws.table(fresh) });
  assert.deepEqual(given.trials, trials);
  assert.ok(
    Math.abs(given.model.assessment.metrics.rmse.value - rmse(given.model, fresh, 'y')) < 1e-4,
  );
});

test('on noise the winning trials look good, and the models do not', async () => {
  const [claimed, won] = [[], []];
  for (let seed = 0; seed < 10; seed++) {
    const random = randomSource(`noise ${seed}`);
    const rows = smoothRows(160, `${seed}`).map((row) => ({ ...row, y: random.below(2) }));
    const { model, trials, best } = await ws.tune(await ws.table(rows), {
      target: 'y',
      trials: 24,
      metric: 'auc',
    });
    claimed.push(model.assessment.metrics.auc.value);
    won.push(trials[best].score);
  }
  const mean = (scores) => scores.reduce((sum, score) => sum + score) / scores.length;
  assert.ok(mean(won) > 0.55 && mean(claimed) < 0.54, `${mean(won)} and ${mean(claimed)}`);
});

test('trials are scored on whole groups, where a random split would reward memorising', async () => {
  const patients = smoothRows(60, 'patients').map((row, at) => ({
    ...row,
    patient: `p${at}`,
    y: at % 2,
  }));
  const random = randomSource('visits');
  const rows = patients.flatMap((row) =>
    Array.from({ length: 6 }, () => ({ ...row, a: row.a + random.normal() / 100 })),
  );
  const { model, trials } = await ws.tune(await ws.table(rows), {
    target: 'y',
    trials: 6,
    metric: 'accuracy',
  });
  assert.equal(model.assessment.split.column, 'patient');
  assert.ok(
    trials.every(({ score }) => score > 0.1),
    JSON.stringify(trials),
  );
});

test('a search that cannot be made is refused by its cause', async () => {
  for (const [options, code, mention] of [
    [{ ranges: { maxDepht: [1, 3] } }, 'unknown-parameter', /maxDepth/],
    [{ ranges: { eta: [0.5, 0.1] } }, 'bad-parameter', /lowest value first/],
    [{ ranges: { subsample: [0, 1] } }, 'bad-parameter', /subsample must be a share/],
    [{ ranges: { eta: 0.1 } }, 'bad-parameter', /\[low, high\]/],
    [{ ranges: { seed: [1, 9] } }, 'bad-parameter', /trials can differ in/],
    [{ ranges: { rounds: [5, 50] } }, 'bad-parameter', /trials can differ in/],
    [{ from: await ws.train(table, { target: 'y', rounds: 1 }) }, 'bad-parameter', /continue/],
    [{ ranges: {} }, 'bad-parameter', /names no setting/],
    [
      { ranges: { eta: [0.1, 0.2] }, learning_rate: 0.3 },
      'bad-parameter',
      /both a range and a value/,
    ],
    [{ trials: 0 }, 'bad-parameter', /trials must be/],
    [{ metric: 'auc' }, 'bad-parameter', /does not suit/],
    [{ metric: 'mae', evalMetric: 'rmse' }, 'bad-parameter', /two metrics/],
  ]) {
    await assert.rejects(ws.tune(table, { target: 'y', ...options }), failure(code, mention));
  }
  const few = await ws.table(smoothRows(10, 'few'));
  await assert.rejects(ws.tune(few, { target: 'y' }), failure('bad-parameter', /at least 20 rows/));
});
