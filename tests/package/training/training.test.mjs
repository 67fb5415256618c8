import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openWorkspace } from 'sherwood-ml';
import { aimedAt, assertClose, failure, simulatedRows } from '../../support/data.mjs';

const ws = await openWorkspace();
after(() => ws.close());
const rows = simulatedRows(900);
const table = await ws.table(rows);

test('cross-validation predicts each row from a model that did not see it', async () => {
  // With a class for noise, a model that had seen a row would know it.
  const target = rows.map((_, index) => (index === 5 ? null : Math.sin(index * index) > 0));
  const progress = [];
  const onProgress = ({ fold, round }) => progress.push([fold, round]);
  const noise = await ws.crossValidate(
    table,
    aimedAt('flag', { rounds: 20, folds: 3, onProgress }),
  );
  const chance = await ws.crossValidate(table, { target, rounds: 20, folds: 4 });
  assert.ok(Math.abs(chance.metrics.auc.value - 0.5) < 0.06 && noise.metrics.auc.value > 0.85);
  assert.ok(
    (await ws.assess(await ws.train(table, { target, rounds: 20 }), table, { target })).metrics.auc
      .value > 0.9,
  );
  assert.deepEqual(
    chance.folds.map((fold) => fold.rows),
    [225, 225, 225, 224],
  );
  assert.deepEqual(
    chance.warnings.map(({ code }) => code),
    ['missing-target'],
  );
  assert.ok(Number.isNaN(chance.predictions.values[5]));
  assert.deepEqual([progress.length, progress.at(-1), noise.classes], [60, [2, 20], ['no', 'yes']]);

  const losses = rows.map(
    (row, at) => -Math.log(Math.abs(noise.predictions.values[at] - (row.flag === 'no'))),
  );
  const loss = losses.reduce((sum, one) => sum + one) / rows.length;
  const { curve, metrics, assessment } = noise;
  assertClose(
    [assessment.metrics.logloss.value, metrics.logloss.value, curve.validation[19]],
    [loss, loss, loss],
  );
  assert.equal(curve.validation[curve.bestRounds - 1], Math.min(...curve.validation));

  const auto = await ws.crossValidate(table, aimedAt('amount', { folds: 2 }));
  assert.ok(auto.curve === undefined && auto.metrics.rmse.value < auto.metrics.rmse.baseline * 0.6);
  for (const wrong of [{ folds: 1 }, { folds: 901 }, { folds: '5' }, { validation: table }]) {
    await assert.rejects(
      ws.crossValidate(table, aimedAt('amount', wrong)),
      failure('bad-parameter', /folds|share/),
    );
  }
});

test('a model is continued with its own settings, and stays as it was', async () => {
  const settings = { rounds: 2, eta: 0.1, maxLeaves: 5, growPolicy: 'lossguide' };
  const first = await ws.train(table, aimedAt('grade', settings));
  const [before, longer] = [first.save(), await ws.train(table, { from: first, rounds: 3 })];
  const whole = await ws.train(table, aimedAt('grade', { ...first.params, rounds: 5 }));
  assert.deepEqual(
    [longer.params, longer.tree(14), first.save()],
    [whole.params, whole.tree(14), before],
  );
  assert.equal(first.params.growPolicy, 'lossguide');
  await assert.rejects(
    ws.train(table, { from: first, task: 'regression' }),
    failure('bad-parameter', /multi:softprob/),
  );
  await assert.rejects(
    ws.train(table, { xgb_model: first, ignore: ['age'] }),
    failure('bad-parameter', /"age"/),
  );
  await assert.rejects(
    ws.train(table, { from: before }),
    failure('bad-parameter', /Expected a model/),
  );
});

test('quantiles cover their shares of new rows', async () => {
  const quantileAlpha = [0.1, 0.5, 0.9];
  const options = aimedAt('amount', { objective: 'reg:quantileerror', quantileAlpha });
  const [model, fresh] = [
    await ws.train(await ws.table(simulatedRows(5000)), options),
    simulatedRows(2000, 2),
  ];
  const below = quantileAlpha.map(
    (_, at) => fresh.filter((row) => row.amount < model.predictRow(row).values[at]).length / 2000,
  );
  assertClose(below, quantileAlpha, 0.07);
  const { pinball } = model.assessment.metrics;
  assert.ok(pinball.value < pinball.baseline / 2);
});

test('sparse rows train as dense ones with gaps do, and a stored zero is no gap', async () => {
  const [count, cols] = [3000, 60];
  const dense = new Float32Array(count * cols).fill(Number.NaN);
  const [indptr, indices, data, target] = [[0], [], [], []];
  for (let row = 0; row < count; row++) {
    for (let column = 0; column < cols; column++) {
      const draw = Math.abs(Math.sin(row * 61 + column * column * 1.7) * 1e4) % 1;
      if (draw >= (column < 5 ? 0.5 : 0.04)) continue;
      indices.push(column);
      data.push(column === 9 ? 0 : Math.fround(draw));
      dense[row * cols + column] = data.at(-1);
    }
    indptr.push(data.length);
    target.push(
      indices.slice(indptr.at(-2)).includes(9) ? 5 : (dense[row * cols + 20] || 0) * 50 + (row % 3),
    );
  }
  const tables = [
    await ws.table({ indptr, indices, data, cols }),
    await ws.table({ data: dense, rows: count, cols }),
  ];
  assert.deepEqual(tables[0].columns, tables[1].columns);
  const weight = target.map((_, row) => 1 + (row % 4));
  for (const options of [
    {},
    { maxBin: 8, weight, subsample: 0.7 },
    { treeMethod: 'exact', maxLeaves: 9, growPolicy: 'lossguide' },
  ]) {
    const train = (source) => ws.train(source, { target, rounds: 6, validation: 0.2, ...options });
    const [model, other] = [await train(tables[0]), await train(tables[1])];
    assert.deepEqual(model.save(), other.save());
    assert.deepEqual(await ws.predict(model, tables[0]), await ws.predict(model, tables[1]));
    const pair = await ws.readTable({ text: '0 9:0\n0\n' });
    const [withZero, without] = (await ws.predict(model, pair)).values;
    assert.ok(withZero > without + 2);
  }
});

test('sparse rows take memory for their values alone, and bad ones are refused', async () => {
  // As a matrix, this would take 80 GB.
  const count = 200_000;
  const indices = Uint32Array.from({ length: count * 2 }, (_, at) =>
    at % 2 ? 2 + ((at * 31) % 99_998) : (at >> 1) % 2,
  );
  const indptr = BigInt64Array.from({ length: count + 1 }, (_, row) => BigInt(row * 2));
  const wide = await ws.table({
    indptr,
    indices,
    data: new Float32Array(count * 2).fill(1),
    cols: 100_000,
  });
  const model = await ws.train(wide, {
    target: Array.from({ length: count }, (_, row) => row % 2),
    rounds: 2,
  });
  assert.deepEqual((await ws.predict(model, wide)).labels.slice(0, 4), [0, 1, 0, 1]);

  const good = { indptr: [0, 1, 3], indices: [0, 0, 1], data: [1, 2, 3], cols: 2 };
  for (const [change, code, mention] of [
    [{ indptr: [0, 3, 1] }, 'bad-parameter', /must rise/],
    [{ rows: 3 }, 'bad-parameter', /one entry more/],
    [{ indices: [0, 2, 1] }, 'bad-parameter', /indices\[1\]/],
    [{ indices: [0, 1, 1] }, 'bad-value', /row index 1, index 1 comes twice/],
    [{ data: [1, 2, 1e39] }, 'infinite-value', /row index 1/],
    [{ cols: 2 ** 31 }, 'too-large', /at most/],
    [{ names: ['a', 'a'] }, 'bad-parameter', /repeated/],
  ]) {
    await assert.rejects(ws.table({ ...good, ...change }), failure(code, mention));
  }
});
