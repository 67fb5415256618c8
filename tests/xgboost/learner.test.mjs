import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { aimedAt, assertClose, simulatedRows, toCsv } from '../support/data.mjs';
import { ask, folder, python, saved, script, skip } from '../support/judge.mjs';
import { checkZoo } from '../support/zoo.mjs';

const ws = await openWorkspace();
after(() => ws.close());
const rows = simulatedRows(3000).map((row) => ({ ...row, amount: Math.abs(row.amount) + 0.01 }));
const training = await saved(ws, 'training.csv', toCsv(rows));

const NUMBERS = ['colour', 'region', 'shop'];
const COARSE = ['fine', 'shop'];
const logistic = { objective: 'binary:logistic' };
const exact = { tree_method: 'exact' };
const monotone = { monotone_constraints: '(1,-1,0,0)' };
const SAME_TREES = {
  exact: ['amount', NUMBERS, exact],
  'exact with pruning': ['amount', NUMBERS, { ...exact, gamma: 1.5, alpha: 0.5, max_depth: 7 }],
  'exact classes': [
    'grade',
    NUMBERS,
    { ...exact, objective: 'multi:softprob', num_class: 3, gamma: 1 },
  ],
  'exact and monotone': [
    'flag',
    NUMBERS,
    { ...exact, ...logistic, monotone_constraints: '(1,-1,1)' },
  ],
  'leaf-wise growth': [
    'amount',
    COARSE,
    { grow_policy: 'lossguide', max_leaves: 25, max_depth: 0 },
  ],
  'a depth-wise limit on leaves': ['amount', COARSE, { max_leaves: 21 }],
  'monotone constraints': ['amount', COARSE, monotone],
  'a largest step': ['flag', COARSE, { ...logistic, max_delta_step: 0.8 }],
  'heavier positives': ['flag', COARSE, { ...logistic, scale_pos_weight: 3 }],
  poisson: ['amount', COARSE, { objective: 'count:poisson' }],
  tweedie: ['amount', COARSE, { objective: 'reg:tweedie', tweedie_variance_power: 1.3 }],
  gamma: ['amount', COARSE, { objective: 'reg:gamma' }],
  'absolute error': ['amount', COARSE, { objective: 'reg:absoluteerror', max_depth: 4 }],
  quantiles: [
    'amount',
    COARSE,
    { objective: 'reg:quantileerror', quantile_alpha: [0.25, 0.75], max_depth: 3 },
  ],
};

for (const [name, [target, ignore, params]] of Object.entries(SAME_TREES)) {
  test(`our trees equal XGBoost's, with ${name}`, { skip }, async (t) => {
    const model = await ws.train(training.table, aimedAt(target, { ...params, rounds: 5, ignore }));
    const { same, ties, differences } = ask('compare', model, training, { params });
    t.diagnostic(`${same} equal splits, ${ties} ties`);
    assert.deepEqual(differences.slice(0, 3), []);
    assert.ok(same > 50 && ties < same / 10, `${same} equal splits, ${ties} ties`);
  });
}

const OURS = {
  'the defaults': ['amount', {}],
  classes: ['grade', { rounds: 8 }],
  'deep trees': [
    'flag',
    {
      rounds: 5,
      maxDepth: 0,
      maxLeaves: 200,
      growPolicy: 'lossguide',
      scalePosWeight: 2,
      colsampleBynode: 0.5,
    },
  ],
  'the exact method': ['amount', { rounds: 5, treeMethod: 'exact', gamma: 1 }],
  'absolute error': [
    'amount',
    { rounds: 5, objective: 'reg:absoluteerror', monotoneConstraints: { size: 1 } },
  ],
  quantiles: ['amount', { rounds: 5, objective: 'reg:quantileerror', quantileAlpha: [0.1, 0.9] }],
  poisson: ['amount', { rounds: 5, objective: 'count:poisson' }],
  tweedie: ['amount', { rounds: 5, objective: 'reg:tweedie' }],
  gamma: ['amount', { rounds: 5, objective: 'reg:gamma' }],
};

const few = await saved(ws, 'few.csv', toCsv(rows.slice(0, 200)));
for (const [index, [name, [target, options]]] of Object.entries(OURS).entries()) {
  test(`XGBoost scores, explains and continues our model with ${name}`, { skip }, async () => {
    const model = await ws.train(training.table, aimedAt(target, options));
    const format = index % 2 ? 'json' : 'ubj';
    const theirs = ask('use', model, few, { format, weighted: true });
    assertClose((await ws.predict(model, few.table)).values, theirs.values);
    assertClose((await ws.explain(model, few.table)).values, theirs.shap);
    assert.deepEqual([...(await ws.leaves(model, few.table)).values], theirs.leaves);

    const settings = {
      from: model,
      rounds: 1,
      eta: 1e-30,
      weight: 'weight',
      validation: few.table,
    };
    const { validation } = (await ws.train(few.table, settings)).training;
    assertClose(validation, [theirs.score]);

    const longer = await Model.load(join(folder, `model.${format}`));
    assert.equal(longer.rounds, model.rounds + 4);
    assertClose((await ws.predict(longer, few.table)).values, theirs.continued);
  });
}

test("XGBoost's models score and explain as they do there", { skip }, async (t) => {
  const path = join(folder, 'zoo.json.gz');
  execFileSync(python, [script('zoo.py'), path]);
  await checkZoo(t, ws, path);
});

test('we continue a model of XGBoost as it does', { skip }, async () => {
  const start = await ws.train(training.table, aimedAt('flag', { rounds: 1, ignore: COARSE }));
  const params = { ...logistic, max_depth: 3 };
  ask('train', start, training, { params });
  const from = await Model.load(join(folder, 'model.json'));
  const target = rows.map(({ flag }) => Number(flag === 'yes'));
  const ours = await ws.train(training.table, { from, target, rounds: 4, ...params });
  const theirs = ask('train', start, training, { params, rounds: 8 });
  assertClose((await ws.predict(ours, training.table)).values, theirs);
});

const corpus = process.env.SHERWOOD_CORPUS;
test("mushrooms in LIBSVM text train to XGBoost's predictions and test error", {
  skip: skip || (!corpus && 'SHERWOOD_CORPUS is not set'),
}, async () => {
  const paths = ['train', 'test'].map((part) => join(corpus, `xgboost/agaricus.txt.${part}`));
  const [train, held] = await Promise.all(paths.map((path) => ws.readTable(path)));
  const demo = { ...logistic, max_depth: 2, eta: 1 };
  const cases = [
    [demo, 2],
    [{ ...demo, ...exact }, 2],
    [logistic, 10],
  ];
  const code = `
import json, sys, xgboost
train, test = (xgboost.DMatrix(path + "?format=libsvm") for path in sys.argv[2:])
boosters = [xgboost.train(params, train, rounds) for params, rounds in json.loads(sys.argv[1])]
wrong = lambda p: float(((p > 0.5) != test.get_label()).mean())
print(json.dumps([[it.predict(test).tolist(), wrong(it.predict(test))] for it in boosters]))`;
  const printed = execFileSync(python, [
    '-W',
    'ignore',
    '-c',
    code,
    JSON.stringify(cases),
    ...paths,
  ]);
  const theirs = JSON.parse(String(printed).trim().split('\n').at(-1));
  for (const [index, [params, rounds]] of cases.entries()) {
    const model = await ws.train(train, { ...params, rounds });
    assertClose((await ws.predict(model, held)).values, theirs[index][0]);
    assertClose(
      [1 - (await ws.assess(model, held)).metrics.accuracy.value],
      [theirs[index][1]],
      1e-12,
    );
  }
});
