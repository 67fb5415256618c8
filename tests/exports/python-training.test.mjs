/** `xgboostParams`, and training further through the Python module in each release of XGBoost. */

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { versions } from '../../pkg-config/shell.mjs';
import { aimedAt, assertClose, simulatedRows } from '../support/data.mjs';
import { folder, skip } from '../support/judge.mjs';
import { askPython, cleanValue, moduleOf, quotedCsv, written } from './python.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const rows = simulatedRows(400).map(({ shop, region, amount, ...row }) => ({
  'région [<1]': region && `é"${region}`,
  ...row,
  amount: amount + 2,
}));
const table = await ws.table(rows);
const CATEGORIES = ['région [<1]', 'colour'];

/** Each kind's target and options, and some of the settings that XGBoost should get. */
const KINDS = {
  'a blend': ['amount', { rounds: 'auto' }, { objective: 'reg:squarederror', tree_method: 'hist' }],
  'two classes': [
    'flag',
    { positive: 'no', scalePosWeight: 2, maxDepth: 3, eta: 0.1, colsampleBytree: 0.9 },
    { objective: 'binary:logistic', scale_pos_weight: 2, max_depth: 3, colsample_bytree: 0.9 },
  ],
  softmax: ['grade', { objective: 'multi:softmax', neutralMissing: true }, { num_class: 3 }],
  quantiles: [
    'amount',
    { objective: 'reg:quantileerror', quantileAlpha: [0.9, 0.1, 0.5], baseScore: 4 },
    { quantile_alpha: [0.1, 0.5, 0.9], base_score: undefined },
  ],
  tweedie: [
    'amount',
    { objective: 'reg:tweedie', tweedieVariancePower: 1.2, interval: 0.8 },
    { tweedie_variance_power: 1.2, eval_metric: 'tweedie-nloglik@1.2' },
  ],
  constraints: [
    'amount',
    {
      monotoneConstraints: { age: -1, fine: 1 },
      growPolicy: 'lossguide',
      maxLeaves: 9,
      maxDepth: 0,
    },
    { monotone_constraints: '(0,0,-1,1,0)', grow_policy: 'lossguide', max_leaves: 9 },
  ],
  exact: ['amount', { treeMethod: 'exact', ignore: CATEGORIES }, { tree_method: 'exact' }],
  'exact at any depth': [
    'amount',
    { treeMethod: 'exact', maxDepth: 0, ignore: CATEGORIES },
    { tree_method: 'hist' },
  ],
  'exact with categories': ['amount', { treeMethod: 'exact' }, { tree_method: 'hist' }],
};

const cases = [];
for (const [name, [target, options, settings]] of Object.entries(KINDS)) {
  const model = await ws.train(table, aimedAt(target, { rounds: 3, ...options }));
  cases.push({ name, model, settings, module: moduleOf(model) });
}

test('xgboostParams has the settings in XGBoost’s spelling', () => {
  assert.ok(cases[0].model.training.parts.length > 1);
  for (const { model, settings } of cases) {
    for (const [key, value] of Object.entries(settings))
      assert.deepEqual(model.xgboostParams[key], value, key);
  }
});

const csv = written(quotedCsv(rows), 'csv');
const others = Object.entries(JSON.parse(process.env.SHERWOOD_XGBOOSTS ?? '{}'));

for (const [release, path] of [[versions.python.xgboost], ...others]) {
  test(`XGBoost ${release} scores, and trains further with no warning`, { skip }, async (t) => {
    const questions = cases.map(({ model: { target }, module }) => ({
      module,
      csv,
      target,
      expression: `xgboost.__version__, model.PARAMS, np.ravel(model.predict(as_text(csv))), train_further(model, as_text(csv), target, module + ".json")`,
    }));
    const answers = askPython(questions, path && { PYTHONPATH: path });
    for (const [at, { name, model, module }] of cases.entries()) {
      await t.test(name, async () => {
        const [version, params, before, { values, metric }] = cleanValue(answers[at]);
        assert.deepEqual([version, params], [release, model.xgboostParams]);
        assertClose((await ws.predict(model, table)).values, before);
        assert.ok(metric.at(-1) < metric[0], String(metric));
        const longer = await Model.load(join(folder, `${module}.json`));
        assert.equal(longer.rounds, model.rounds + 5);
        assertClose((await ws.predict(longer, table)).values, values);
      });
    }
  });
}

test('a target is encoded as the classes are ordered, or refused', { skip }, () => {
  const { model, module } = cases[1];
  const expression = 'model.target(pd.Series(cells, name="flag"))';
  const [known, unknown, gap] = askPython(
    [['no', 'YES', false], ['maybe'], ['yes', '']].map((cells) => ({ module, cells, expression })),
  );
  assert.deepEqual(model.classes, ['yes', 'no']);
  assert.deepEqual(cleanValue(known), [1, 0, 1]);
  assert.match(unknown.error, /'flag' needs .*'maybe'/);
  assert.match(gap.error, /'flag' needs /);
});
