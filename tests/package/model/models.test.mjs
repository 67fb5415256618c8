import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { aimedAt, failure, simulatedRows, TARGETS } from '../../support/data.mjs';

const ws = await openWorkspace();
after(() => ws.close());
const rows = simulatedRows(1500);
const table = await ws.table(rows);
const train = (target, options) => ws.train(table, aimedAt(target, { rounds: 8, ...options }));

/** The leaf that a row reaches, by the rules that `tree` documents. */
function walk({ nodes }, row, visit = () => {}) {
  let node = nodes[0];
  for (visit(node); node.kind !== 'leaf'; visit(node)) {
    const cell = row[node.column];
    const isLeft =
      node.kind === 'number'
        ? Math.fround(cell) < Math.fround(node.threshold)
        : !node.categories.includes(cell);
    node = nodes[node[cell === null ? node.missing : isLeft ? 'left' : 'right']];
  }
  return node;
}

test('predictions have the promised shape, and a row agrees with its table', async () => {
  const shapes = [
    ['amount', {}, undefined, 1],
    ['flag', {}, ['no', 'yes'], 1],
    ['flag', { objective: 'multi:softprob' }, ['no', 'yes'], 1],
    ['grade', {}, ['high', 'low', 'mid'], 3],
  ];
  for (const [target, options, classes, outputs] of shapes) {
    const model = await train(target, options);
    const all = await ws.predict(model, table);
    assert.deepEqual(
      [model.classes, all.rows, all.outputs, all.values.length],
      [classes, 1500, outputs, 1500 * outputs],
    );
    for (const [index, row] of rows.entries()) {
      const one = model.predictRow(row);
      const values = [...all.values.subarray(index * outputs, (index + 1) * outputs)];
      assert.deepEqual(outputs === 1 ? [one.value] : one.probabilities, values);
      assert.equal(one.label, all.labels?.[index]);
      if (classes)
        assert.equal(one.probabilities[classes.indexOf(one.label)], Math.max(...one.probabilities));
    }
    if (classes)
      assert.ok(rows.filter((row, index) => row[target] === all.labels[index]).length > 1200);
  }
});

test('trees, walked by their description, give the predictions and the row counts', async () => {
  const model = await train('amount', { baseScore: 2 });
  const trees = Array.from({ length: model.treeCount }, (_, index) => model.tree(index));
  const counts = new Map();
  for (const row of rows) {
    const count = (node) => counts.set(node, (counts.get(node) ?? 0) + 1);
    const sum = trees.reduce((sum, tree) => sum + walk(tree, row, count).value, 2);
    assert.ok(Math.abs(sum - model.predictRow(row).value) < 1e-5);
  }
  for (const node of trees.flatMap((tree) => tree.nodes)) assert.equal(node.rows, counts.get(node));
  const { round, output } = (await train('grade')).tree(7);
  assert.deepEqual([round, output], [2, 1]);
});

test('a saved model loads with all that it knew', async () => {
  for (const target of TARGETS) {
    const model = await train(target, { rounds: 'auto' });
    const copy = await Model.load(model.save());
    assert.deepEqual(copy.save(), model.save());
    // The sample holds rows' own targets, and so stays out of the file.
    const { sample: _, ...assessment } = model.assessment;
    assert.deepEqual({ ...copy }, { ...model, assessment });
    assert.deepEqual(
      [copy.tree(1), copy.predictRow(rows[0])],
      [model.tree(1), model.predictRow(rows[0])],
    );
  }
  await assert.rejects(Model.load({ text: '{"learner": 1}' }), failure('bad-model', /line 1/));
  await assert.rejects(Model.load(new Uint8Array()), failure('bad-model', /model/));
});

test('columns match by name, and categories by their text', async () => {
  const model = await train('amount');
  const { values } = await ws.predict(model, table);
  const shuffled = rows
    .slice(0, 5)
    .map((row) => ({ extra: 'x', ...Object.fromEntries(Object.entries(row).reverse()) }));
  assert.deepEqual((await ws.predict(model, await ws.table(shuffled))).values, values.slice(0, 5));

  const unseen = await ws.predict(model, await ws.table([rows[0], { ...rows[1], region: 'Mars' }]));
  assert.equal(unseen.values[1], model.predictRow({ ...rows[1], region: null }).value);
  const [{ code, column, row, count }] = unseen.warnings;
  assert.deepEqual([code, column, row, count], ['unseen-category', 'region', 1, 1]);

  const lacking = await ws.table(rows.map(({ age, ...rest }) => ({ ...rest, Age: age })));
  await assert.rejects(
    ws.predict(model, lacking),
    failure('missing-column', /"Age"/, { column: 'age' }),
  );
  const worded = await ws.table([{ ...rows[0], age: 'old' }]);
  await assert.rejects(
    ws.predict(model, worded),
    failure('bad-value', /"old"/, { column: 'age', row: 0 }),
  );
});

test('a category that looks like a number or a boolean in new data still matches', async () => {
  const levels = ['1', '2.50', '007', 'x', 'True'];
  const data = Array.from({ length: 100 }, (_, row) => ({
    kind: levels[row % 5],
    y: (row % 5) + 0.5,
  }));
  const model = await ws.train(await ws.table(data), { target: 'y', rounds: 1, eta: 1, lambda: 0 });
  const { values } = await ws.predict(model, await ws.readTable({ text: 'kind\n1\n2.5\n7\n' }));
  assert.deepEqual([...values], [0.5, 1.5, 2.5]);
  assert.deepEqual(
    [1, ' x ', true].map((kind) => model.predictRow({ kind }).value),
    [0.5, 3.5, 4.5],
  );
});

test('predictRow takes gaps and numeric text, and refuses slips', async () => {
  const model = await train('amount');
  const gaps = { age: null, fine: Number.NaN, colour: undefined, region: '', shop: 'NA' };
  assert.deepEqual(
    model.predictRow({ size: '1.5', id: 7 }),
    model.predictRow({ size: 1.5, ...gaps }),
  );
  assert.throws(
    () => model.predictRow({ size: 1, color: 'red' }),
    failure('missing-column', /"color"/, { column: 'colour' }),
  );
  assert.throws(() => model.predictRow({ other: 1 }), failure('missing-column', /"other"/));
  assert.throws(
    () => model.predictRow({ size: 'big' }),
    failure('bad-value', /"big"/, { column: 'size' }),
  );
  assert.throws(() => model.predictRow({ size: -1 / 0 }), failure('infinite-value', /size/));
  assert.throws(() => model.predictRow([1, 2]), failure('bad-parameter', /object/));
  assert.throws(() => model.tree(8), failure('bad-parameter', /0 to 7/));
});

test('targets and weights may be arrays, in validation too', async () => {
  const held = simulatedRows(200, 2);
  const arrays = (rows) => ({
    target: rows.map((row) => row.grade),
    weight: rows.map((row) => row.weight),
  });
  const validation = await ws.table(held);
  const named = await train('grade', { weight: 'weight', validation });
  const listed = await train('grade', {
    ...arrays(rows),
    validation: { table: validation, ...arrays(held) },
  });
  assert.deepEqual(
    [listed.training, listed.tree(5), listed.target],
    [named.training, named.tree(5), undefined],
  );
  await assert.rejects(
    train('grade', { ...arrays(rows), validation }),
    failure('bad-parameter', /table, target/),
  );
});

test('a pasted Python dict means the same', async () => {
  const pasted = {
    n_estimators: 4,
    learning_rate: 0.1,
    max_depth: 3,
    reg_lambda: 2,
    random_state: 5,
    subsample: 0.5,
    eval_metric: ['logloss', 'auc'],
    n_jobs: -1,
    verbosity: 0,
    tree_method: 'hist',
    gamma: null,
    missing: Number.NaN,
  };
  const ours = {
    rounds: 4,
    eta: 0.1,
    maxDepth: 3,
    lambda: 2,
    seed: 5,
    subsample: 0.5,
    evalMetric: 'auc',
  };
  const model = await ws.train(table, aimedAt('flag', pasted));
  assert.deepEqual(model.save(), (await train('flag', ours)).save());
  assert.deepEqual({ ...model.params, ...ours }, model.params);
});

test('bad training input names its cause, and the workspace goes on', async () => {
  const constant = await ws.table([
    { x: 1, y: 'a' },
    { x: 2, y: 'a' },
  ]);
  const cases = [
    [() => train('amuont'), 'unknown-column', /"amount"/, { column: 'amuont' }],
    [() => train('amount', { ignore: ['id'] }), 'unknown-column', /"id"/],
    [() => train('amount', { maxDepht: 3 }), 'unknown-parameter', /"maxDepth"/],
    [() => train('amount', { onprogress() {} }), 'unknown-parameter', /"onProgress"/],
    [() => train('amount', { eta: Number.NaN }), 'bad-parameter', /eta.*NaN/],
    [() => train('amount', { signal: new AbortController() }), 'bad-parameter', /AbortSignal/],
    [() => train([1, 2]), 'bad-parameter', /2 values.*1500 rows/],
    [() => train(rows.map((_, row) => 1 / row)), 'infinite-value', /target/, { row: 0 }],
    [() => ws.train(constant, { target: 'y' }), 'constant-target', /"y"/, { column: 'y' }],
    [() => ws.train(table, {}), 'bad-target', /target/],
    [() => ws.train(table), 'bad-target', /target/],
    [() => ws.train(table, 'amount'), 'bad-parameter', /options/],
    [() => ws.train(rows, { target: 'amount' }), 'bad-parameter', /ws\.table/],
  ];
  for (const [call, ...expected] of cases) await assert.rejects(call, failure(...expected));
  const { warnings, training } = await train('age');
  const gaps = rows.filter((row) => row.age === null).length;
  assert.deepEqual(
    [warnings[0].code, warnings[0].count, training.trainRows],
    ['missing-target', gaps, 1500 - gaps],
  );
});

test('predictRow refuses what would pass for a row of gaps', async () => {
  const model = await train('amount');
  for (const row of [new Map([['size', 1]]), new FormData(), Promise.resolve(rows[0])]) {
    assert.throws(() => model.predictRow(row), failure('bad-parameter', /Object\.fromEntries/));
  }
  const indexed = rows.map(({ size, amount }, index) => ({ '': index, size, amount }));
  const renamed = await ws.train(await ws.table(indexed), { target: 'amount', rounds: 1 });
  assert.throws(
    () => renamed.predictRow(indexed[9]),
    failure('missing-column', /Rename/, { column: 'f0' }),
  );
});

test('a target array loses no label', async () => {
  const target = rows.map((_, row) => (row % 40 ? row % 2 : 'other'));
  const { classes, warnings, training } = await train(target);
  assert.deepEqual([classes, warnings, training.trainRows], [['0', '1', 'other'], [], 1500]);
  const amounts = rows.map(({ amount }) => amount);
  const cases = [
    [() => train(amounts.with(3, 'oops')), 'bad-target', /"oops"/],
    [() => train(amounts, { validation: { table, target } }), 'bad-target', /number/, { row: 0 }],
    [() => train([]), 'bad-parameter', /target array is empty/],
  ];
  for (const [call, ...expected] of cases) await assert.rejects(call, failure(...expected));
  const times = await train(rows.map((_, row) => 1_700_000_000 + row * 100));
  assert.deepEqual(
    [times.warnings[0].code, times.warnings[0].column],
    ['rounded-numbers', 'target'],
  );
});
