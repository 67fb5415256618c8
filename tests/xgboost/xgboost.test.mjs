import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { aimedAt, assertClose, simulatedRows, toCsv } from '../support/data.mjs';
import { ask, modelPath, saved, skip } from '../support/judge.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const training = await saved(ws, 'training.csv', toCsv(simulatedRows(4000)));
const fresh = await saved(ws, 'fresh.csv', toCsv(simulatedRows(1000, 2)));

async function assertPredicts(model, { table }, theirs) {
  assertClose((await ws.predict(model, table)).values, theirs);
}

const OBJECTIVES = {
  amount: { objective: 'reg:squarederror' },
  flag: { objective: 'binary:logistic' },
  grade: { objective: 'multi:softprob', num_class: 3 },
};
const SETTINGS = {
  defaults: {},
  penalties: { eta: 0.2, lambda: 5, alpha: 0.5, gamma: 0.4, min_child_weight: 4, max_depth: 7 },
  'other category rules': { max_cat_to_onehot: 1, max_cat_threshold: 4, max_depth: 5, lambda: 0.1 },
};

for (const [target, objective] of Object.entries(OBJECTIVES)) {
  test(`XGBoost predicts ${target} from our model as we do`, { skip }, async () => {
    const model = await ws.train(training.table, aimedAt(target, { subsample: 0.8 }));
    await assertPredicts(model, fresh, ask('predict', model, fresh, { reverseLevels: true }));
    await assertPredicts(model, fresh, ask('predict', model, fresh, { asCodes: true }));
  });

  for (const [name, settings] of Object.entries(SETTINGS)) {
    test(`our trees for ${target} equal XGBoost's, with ${name}`, { skip }, async (t) => {
      const [params, weighted] = [{ ...objective, ...settings }, name === 'penalties'];
      const options = {
        ...params,
        rounds: 6,
        ignore: ['fine', 'shop'],
        weight: weighted ? 'weight' : undefined,
      };
      const model = await ws.train(training.table, aimedAt(target, options));
      const { same, ties, differences } = ask('compare', model, training, { params, weighted });
      t.diagnostic(`${same} equal splits, ${ties} ties`);
      assert.deepEqual(differences, []);
      assert.ok(same > 100 && ties < same / 10, `${same} equal splits, ${ties} ties`);
    });
  }

  test(`we score XGBoost's own numeric model of ${target}, and its rounds on top of ours`, {
    skip,
  }, async () => {
    const numeric = aimedAt(target, { rounds: 3, ignore: ['colour', 'region', 'shop'] });
    for (const [options, onTop] of [
      [numeric, false],
      [aimedAt(target, { rounds: 3 }), true],
    ]) {
      const model = await ws.train(training.table, options);
      const params = { ...objective, ...(!onTop && { tree_method: 'exact', gamma: 3 }) };
      const theirs = ask('train', model, training, { params, onTop });
      await assertPredicts(await Model.load(modelPath), training, theirs);
    }
  });
}

test('our metrics equal XGBoost’s', { skip }, async () => {
  const metrics = {
    amount: ['rmse', 'mae'],
    flag: ['logloss', 'error', 'auc'],
    grade: ['mlogloss', 'merror'],
  };
  for (const [target, names] of Object.entries(metrics)) {
    for (const evalMetric of names) {
      const options = { rounds: 3, evalMetric, weight: 'weight', validation: fresh.table };
      const model = await ws.train(training.table, aimedAt(target, options));
      const theirs = ask('evaluate', model, fresh, { weighted: true });
      const { metrics: scores } = await ws.assess(model, fresh.table, { weight: 'weight' });
      const assessed = evalMetric.endsWith('error')
        ? 1 - scores.accuracy.value
        : scores[evalMetric.replace('mlog', 'log')].value;
      assertClose([model.training.validation[2], assessed], [theirs, theirs], 1e-6);
      assert.deepEqual(model.assessment.metrics, scores);
    }
  }
});

test('odd names, extreme numbers and a rare class open in XGBoost', { skip }, async () => {
  const rows = simulatedRows(3000).map(({ size, fine, region, amount }, index) => ({
    'size[cm]<5': size * 1e36,
    size_cm__5: fine * 1e-42,
    région: region && `é${region}`,
    y: amount * 1e9,
    common: index === 7 ? 0 : 1,
  }));
  const file = await saved(ws, 'odd.csv', toCsv(rows));
  for (const target of ['y', 'common']) {
    const model = await ws.train(file.table, { target, rounds: 10, minChildWeight: 0 });
    await assertPredicts(model, file, ask('predict', model, file, { asCodes: true }));
  }
});

const corpus = process.env.SHERWOOD_CORPUS;
test('XGBoost agrees on real diamonds', {
  skip: skip || (!corpus && 'SHERWOOD_CORPUS is not set'),
}, async (t) => {
  const csv = join(corpus, 'tables/diamonds.csv');
  const file = { csv, table: await ws.readTable(csv) };
  const model = await ws.train(file.table, { target: 'price' });
  await assertPredicts(model, file, ask('predict', model, file));

  const coarse = await ws.train(file.table, {
    target: 'price',
    ignore: ['carat', 'x', 'y', 'z'],
    rounds: 10,
  });
  const { same, ties, differences } = ask('compare', coarse, file, { params: {} });
  t.diagnostic(`${same} equal splits, ${ties} ties`);
  assert.deepEqual(differences, []);
  assert.ok(same > 400 && ties < same / 10);
});
