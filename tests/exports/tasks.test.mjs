/** Ranking, survival, several targets and offsets in every export. */

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { versions } from '../../pkg-config/shell.mjs';
import { assertClose } from '../support/data.mjs';
import { initdb, skipWithout, startPostgresql } from '../support/databases.mjs';
import { folder, skip } from '../support/judge.mjs';
import { squaredError, TASKS, taskRows, withRoles } from '../support/tasks.mjs';
import { runOnnx } from './onnx.mjs';
import { askPython, cleanValue, moduleOf } from './python.mjs';
import { assertColumns, checkTasksInSql, taskCases } from './tasks.mjs';

const ws = await openWorkspace();
after(() => ws.close());
const cases = await taskCases(ws);
const withOffsets = cases.filter(({ gap }) => gap);
const caseOf = (name) => cases.find((it) => it.name === name);

const rows = taskRows(600);
const table = await ws.table(rows);
// XGBoost would bin these columns otherwise.
const FIXED = { rounds: 2, maxDepth: 3, ignore: ['fine', 'shop', 'region', 'colour'] };

/** Each kind's options, the recipe for training it further, and what `target` refuses it for. */
const FURTHER = [
  [{ ...TASKS.ranking, evalMetric: 'ndcg@5' }, 'ranking', 'query'],
  [TASKS.cox, 'cox', 'event'],
  [
    { ...TASKS.bounds, aftLossDistribution: 'logistic', aftLossDistributionScale: 0.8 },
    'aft',
    'upperBound',
  ],
  [TASKS.offset, 'offset', 'offset'],
  [TASKS.amounts, 'targets'],
  [TASKS.labels, 'targets'],
  [{ target: 'amount', interactionConstraints: [['size'], ['age']] }, 'plain'],
  [TASKS.forests, 'plain'],
  [{ ...TASKS.huber, huberSlope: 2 }, 'plain'],
  [TASKS.logError, 'plain'],
];

const further = [];
for (const [roles, recipe, role] of FURTHER) {
  const options = withRoles({ ...roles, ...FIXED });
  const model = await ws.train(table, options);
  const whole = await ws.train(table, { ...options, rounds: 4 });
  const name = JSON.stringify(roles);
  const targets = [roles.target ?? roles.lowerBound].flat();
  further.push({ name, recipe, role, targets, module: moduleOf(model), whole });
}

async function checkEach(t, check) {
  for (const [at, it] of cases.entries()) await t.test(it.name, () => check(it, at));
}

test('the cases have uneven rounds, and rows with and without a median', () => {
  for (const { model } of ['several amounts', 'several labels'].map(caseOf))
    assert.ok(model.treeCount < 2 * model.rounds);
  const medians = caseOf('Cox with an offset and chosen times').expected.median_time;
  assert.ok(medians.includes(null) && new Set(medians).size > 9);
});

test('JavaScript', (t) =>
  checkEach(t, async ({ model, rows, gap }) => {
    const source = model.toJavaScript();
    assert.doesNotMatch(source, /<\/script/);
    const { predict } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
    for (const row of rows) {
      const [found, { warnings: _, ...expected }] = [predict(row), model.predictRow(row)];
      assert.deepEqual(Object.keys(found), Object.keys(expected));
      for (const [key, value] of Object.entries(expected)) {
        if (key === 'label' || !/logistic/.test(model.objective))
          assert.deepEqual(found[key], value);
        else assertClose([value].flat(), [found[key]].flat(), 1e-6);
      }
    }
    if (!gap) return;
    const refusal = { code: 'bad-value', column: model.offset, message: /offset/ };
    assert.throws(() => model.predictRow(gap[1]), refusal);
    assert.throws(() => predict(gap[1]), { ...refusal, name: 'TypeError' });
  }));

test('DuckDB', { skip }, (t) => checkTasksInSql(t, { engine: 'duckdb' }, undefined, cases));

test('SQLite', { skip }, (t) => checkTasksInSql(t, { engine: 'sqlite' }, 'sqlite', cases));

test('PostgreSQL', { skip: skipWithout({ PostgreSQL: initdb }) }, async (t) =>
  checkTasksInSql(t, await startPostgresql(t), 'postgresql', cases),
);

test('onnxruntime', { skip }, async (t) => {
  const found = runOnnx([...cases, ...withOffsets.map((it) => ({ ...it, rows: it.gap }))]);
  await checkEach(t, ({ expected }, at) => assertColumns(found[at], expected));
  for (const [at, { model }] of withOffsets.entries()) {
    const { error = 'no error' } = found[cases.length + at];
    assert.ok(error.includes(`"${model.offset}" needs a number`), error);
  }
});

test('Python', { skip }, async (t) => {
  const expression = 'model.predict_columns(pd.DataFrame(rows))';
  const answers = askPython(
    [...cases, ...withOffsets.map((it) => ({ ...it, rows: it.gap }))].map(({ model, rows }) => ({
      module: moduleOf(model),
      rows,
      expression,
    })),
  );
  await checkEach(t, ({ expected }, at) => assertColumns(cleanValue(answers[at]), expected));
  for (const { error } of answers.slice(cases.length)) assert.match(error, /as it is the offset/);
});

const others = Object.entries(JSON.parse(process.env.SHERWOOD_XGBOOSTS ?? '{}'));

for (const [release, path] of [[versions.python.xgboost], ...others]) {
  test(`XGBoost ${release} adds the trees that Sherwood would`, { skip }, async (t) => {
    const expression = 'train_task(model, pd.DataFrame(rows), recipe, targets, module + ".json")';
    const answers = askPython(
      further.map(({ module, recipe, targets }) => ({ module, recipe, targets, rows, expression })),
      path && { PYTHONPATH: path },
    );
    for (const [at, { name, module, whole }] of further.entries()) {
      await t.test(name, async () => {
        const values = cleanValue(answers[at]);
        assertClose((await ws.predict(whole, table)).values, values, 1e-4);
        const longer = await Model.load(join(folder, `${module}.json`));
        assertClose((await ws.predict(longer, table)).values, values);
      });
    }
  });
}

test('labels are refused by name where they alone would train another model', {
  skip,
}, async () => {
  const custom = await ws.train(
    table,
    withRoles({ target: 'amount', objective: squaredError, ...FIXED }),
  );
  const refused = [
    ...further.filter(({ role }) => role),
    { module: moduleOf(custom), role: 'customObjective' },
  ];
  const expression = 'model.target(pd.Series([1, 2]))';
  const answers = askPython(refused.map(({ module }) => ({ module, expression })));
  for (const [at, { role }] of refused.entries())
    assert.match(answers[at].error, new RegExp(`without its ${role}\\b`));
});
