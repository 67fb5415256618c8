import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { aimedAt, assertClose, failure, simulatedRows } from '../../support/data.mjs';
import { squaredError } from '../../support/tasks.mjs';

const ws = await openWorkspace();
after(() => ws.close());
const rows = simulatedRows(2000);
const table = await ws.table(rows);
const predict = async (model) => (await ws.predict(model, table)).values;

function meanMiss(predictions, labels) {
  return predictions.reduce((sum, it, row) => sum + Math.abs(it - labels[row]), 0) / labels.length;
}

test('a squared error in JavaScript gives the built-in trees, with one call a round', async () => {
  let calls = 0;
  const objective = (margins, labels, info) => {
    calls++;
    assert.ok(margins instanceof Float32Array);
    assert.ok(
      info.rows.every(
        (row, at) =>
          Math.fround(rows[row].amount) === labels[at] && rows[row].weight === info.weights[at],
      ),
    );
    return squaredError(margins, labels);
  };
  const fixed = aimedAt('amount', { rounds: 12, weight: 'weight', baseScore: 2.5, subsample: 0.8 });
  const own = await Model.load((await ws.train(table, { ...fixed, objective })).save());
  assert.deepEqual(await predict(own), await predict(await ws.train(table, fixed)));
  assert.equal(calls, 12);
});

test('automatic rounds work with no metric, and are as good as with the built-in loss', async () => {
  const [own, usual] = [
    await ws.train(table, aimedAt('amount', { objective: squaredError })),
    await ws.train(table, aimedAt('amount', { effort: 'fast' })),
  ];
  const ratio = own.assessment.metrics.rmse.value / usual.assessment.metrics.rmse.value;
  assert.ok(ratio < 1.06, String(ratio));
});

test('a metric in JavaScript stops training where the same built-in one does', async () => {
  const fixed = aimedAt('amount', { rounds: 200, validation: 0.2, earlyStoppingRounds: 5 });
  const usual = await ws.train(table, { ...fixed, evalMetric: 'mae' });
  const lowest = await ws.train(table, { ...fixed, evalMetric: meanMiss });
  const highest = await ws.train(table, {
    ...fixed,
    evalMetric: (...args) => -meanMiss(...args),
    maximize: true,
  });
  assert.ok(usual.rounds < 200);
  assert.deepEqual([lowest.rounds, highest.rounds], [usual.rounds, usual.rounds]);
  assertClose(lowest.training.validation, usual.training.validation);
});

test('a function that fails ends the call, and the workspace goes on', async () => {
  const mine = new RangeError('mine');
  const throwing = () => {
    throw mine;
  };
  const spoilt = (part, value) => (margins, labels) => {
    const found = squaredError(margins, labels);
    found[part][7] = value;
    return found;
  };
  for (const [options, expected] of [
    [{ objective: throwing }, (error) => error === mine],
    [{ evalMetric: throwing }, (error) => error === mine],
    [{ objective: spoilt('gradient', Number.NaN) }, failure('bad-value', /gradient.*NaN/)],
    [{ objective: spoilt('hessian', -1) }, failure('bad-value', /hessian/)],
    [
      { objective: () => ({ gradient: [1], hessian: [1] }) },
      failure('bad-parameter', /each of the/),
    ],
    [{ objective: async (...args) => squaredError(...args) }, failure('bad-parameter', /at once/)],
    [{ evalMetric: () => Number.NaN }, failure('bad-value', /NaN/)],
    [{ maximize: true }, failure('bad-parameter', /maximize/)],
  ]) {
    for (const rounds of [3, 'auto'])
      await assert.rejects(ws.train(table, aimedAt('amount', { ...options, rounds })), expected);
  }
  const stop = new AbortController();
  const objective = (...args) => {
    stop.abort();
    return squaredError(...args);
  };
  await assert.rejects(ws.train(table, aimedAt('amount', { objective, signal: stop.signal })), {
    name: 'AbortError',
  });
  assert.equal(
    (await ws.train(table, aimedAt('amount', { objective: squaredError, rounds: 2 }))).rounds,
    2,
  );
});
