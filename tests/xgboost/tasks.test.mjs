import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { assertClose, toCsv } from '../support/data.mjs';
import { ask, modelPath, saved, skip } from '../support/judge.mjs';
import { TASKS, taskRows, withRoles } from '../support/tasks.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const training = await saved(ws, 'training.csv', toCsv(taskRows(3000)));
const fresh = await saved(ws, 'fresh.csv', toCsv(taskRows(800, 2)));

const RANKING = [TASKS.ranking, { query: 'query' }];
const CLICKS = [{ ...TASKS.ranking, target: 'click' }, { query: 'query' }];
const BOUNDS = [TASKS.bounds, { lower: 'lower', upper: 'upper' }];
const OFFSET = [TASKS.offset, { offset: 'logExposure' }];
const AFT = { objective: 'survival:aft', aft_loss_distribution_scale: 1.2 };

/** XGBoost's parameters, our other options, and how the judge is to fill XGBoost's matrix. */
const CASES = [
  [{ objective: 'rank:ndcg' }, ...RANKING],
  [{ objective: 'rank:ndcg', ndcg_exp_gain: false, lambdarank_num_pair_per_sample: 3 }, ...RANKING],
  [
    { objective: 'rank:ndcg', lambda: 2 },
    { ...TASKS.ranking, weight: 'weight' },
    { query: 'query', weighted: true },
  ],
  [{ objective: 'rank:pairwise' }, ...RANKING],
  [{ objective: 'rank:map', min_child_weight: 0.2 }, ...CLICKS],
  [{ objective: 'survival:cox' }, TASKS.cox, { labels: 'signed' }],
  [{ objective: 'survival:cox', eta: 0.1 }, { target: 'signed' }, {}],
  ...['normal', 'logistic', 'extreme'].map((it) => [
    { ...AFT, aft_loss_distribution: it },
    ...BOUNDS,
  ]),
  // Among categories whose steps all reach max_delta_step, XGBoost has no order to split in.
  [{ objective: 'count:poisson' }, { ...TASKS.offset, ignore: ['region'] }, OFFSET[1]],
  [{ objective: 'binary:logistic' }, { ...TASKS.offset, target: 'flag' }, OFFSET[1]],
  [{ objective: 'reg:pseudohubererror', huber_slope: 2 }, { target: 'amount' }, {}],
  [{ objective: 'reg:squaredlogerror' }, { target: 'amount' }, {}],
  [{ objective: 'reg:squarederror' }, TASKS.amounts, { labels: TASKS.amounts.target }],
  [
    {
      interaction_constraints: [
        ['size', 'age'],
        ['age', 'colour'],
      ],
    },
    { target: 'amount' },
    {},
  ],
  [{ objective: 'binary:logistic', num_parallel_tree: 3 }, { target: 'flag' }, {}],
];

for (const [params, options, matrix] of CASES) {
  test(`our trees equal XGBoost's with ${JSON.stringify({ ...params, ...options })}`, {
    skip,
  }, async (t) => {
    const all = withRoles({
      ...params,
      ...options,
      rounds: 5,
      ignore: ['fine', 'shop', ...(options.ignore ?? [])],
    });
    const model = await ws.train(training.table, all);
    const { same, ties, differences } = ask('compare', model, training, { params, ...matrix });
    t.diagnostic(`${same} equal splits, ${ties} ties`);
    assert.deepEqual(differences, []);
    assert.ok(same > 50 && ties < same / 5, `${same} equal splits, ${ties} ties`);
  });
}

for (const [name, options] of Object.entries(TASKS)) {
  test(`XGBoost predicts as we do from a model of ${name}, with automatic rounds`, {
    skip,
  }, async () => {
    const model = await ws.train(training.table, withRoles({ ...options, effort: 'fast' }));
    const details = { ...(!model.target && { labels: 'click' }), ...(options.offset && OFFSET[1]) };
    const { values } = await ws.predict(model, fresh.table);
    for (const format of ['json', 'ubj'])
      assertClose(values, ask('predict', model, fresh, { ...details, format }));
    assert.deepEqual(
      (await ws.predict(await Model.load(modelPath.replace(/json$/, 'ubj')), fresh.table)).values,
      values,
    );
  });
}

test('the metrics of these tasks equal XGBoost’s', { skip }, async () => {
  for (const [metric, objective, options, matrix] of [
    ['ndcg@5', 'rank:ndcg', ...RANKING],
    ['ndcg@32', 'rank:pairwise', ...RANKING],
    ['map@3', 'rank:map', ...CLICKS],
    ['cox-nloglik', 'survival:cox', TASKS.cox, { labels: 'signed' }],
    ['aft-nloglik', 'survival:aft', ...BOUNDS],
    ['mphe', 'reg:pseudohubererror', { target: 'amount' }, {}],
    ['rmsle', 'reg:squaredlogerror', { target: 'amount' }, {}],
  ]) {
    const settings = {
      objective,
      evalMetric: metric,
      rounds: 30,
      minChildWeight: 0.1,
      validation: fresh.table,
    };
    const model = await ws.train(training.table, withRoles({ ...options, ...settings }));
    assertClose(
      [model.training.validation[29]],
      [ask('evaluate', model, fresh, { ...matrix, metric })],
    );
  }
});

const NUMERIC = { rounds: 1, ignore: ['colour', 'region', 'shop'] };

test("XGBoost's own model takes its base_margin as an offset", { skip }, async () => {
  const ours = await ws.train(training.table, withRoles({ ...TASKS.offset, ...NUMERIC }));
  const theirs = ask('train', ours, training, {
    params: { objective: 'count:poisson' },
    ...OFFSET[1],
  });
  const loaded = await Model.load(modelPath, OFFSET[1]);
  for (const model of [loaded, await Model.load(loaded.save())])
    assertClose((await ws.predict(model, training.table)).values, theirs);
  assert.equal(
    (await ws.train(training.table, { from: loaded, target: 'claims', rounds: 1 })).offset,
    'logExposure',
  );
});

test("XGBoost's rankers are continued only by the rules that they began with", {
  skip,
}, async () => {
  const ours = await ws.train(training.table, withRoles({ ...TASKS.ranking, ...NUMERIC }));
  const continued = async (settings) => {
    ask('train', ours, training, {
      params: { objective: 'rank:ndcg', ...settings },
      ...RANKING[1],
    });
    return ws.train(training.table, {
      ...TASKS.ranking,
      from: await Model.load(modelPath),
      rounds: 1,
    });
  };
  assert.equal((await continued({})).rounds, 5);
  await assert.rejects(continued({ lambdarank_pair_method: 'mean' }), /lambdarank_pair_method/);
  await assert.rejects(continued({ lambdarank_normalization: false }), /lambdarank_normalization/);
});
