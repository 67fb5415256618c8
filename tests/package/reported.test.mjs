import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { aimedAt, failure, simulatedRows } from '../support/data.mjs';
import { codes, saved } from '../support/files.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const read = (name) => ws.readTable(saved(`reported/${name}`));
const load = (name) => Model.load(saved(`reported/${name}`));
const rounded = async (model, table) =>
  [...(await ws.predict(model, table)).values].map((value) => Math.round(value) + 0);
const near = (value, expected, slack) =>
  assert.ok(Math.abs(value - expected) <= slack, `${value} is not near ${expected}`);

test('a row with decimal commas is read as the training rows were', async () => {
  const model = await ws.train(await read('text/european-thousands.csv'), { target: 'price' });
  near(model.predictRow({ area: '3.000', rate: '1,50' }).value, 598, 30);
});

test('a first gap gets a neutral prediction and a warning', async () => {
  const model = await ws.train(await read('text/never-missing.csv'), { target: 'y' });
  const rows = [0, 1].map((z) => ({ x: null, z }));
  const [low, high] = rows.map((row) => model.predictRow(row));
  near((low.value + high.value) / 2, 50, 8);
  assert.deepEqual(codes(low), ['unseen-missing']);
  const { warnings } = await ws.predict(model, await ws.table([{ x: 1, z: 0 }, ...rows]));
  assert.deepEqual(
    warnings.map(({ code, column, row, count }) => [code, column, row, count]),
    [['unseen-missing', 'x', 1, 2]],
  );
});

test('a new category is neutral where a gap means something', async () => {
  const targets = { a: 0, b: 10, c: 20, d: 30, e: 40, '': 100 };
  const labels = Object.keys(targets);
  const rows = Array.from({ length: 600 }, (_, row) => labels[row % 6]).map((label, row) => ({
    x: label || null,
    y: targets[label] + Math.sin(row),
  }));
  const trained = await ws.train(await ws.table(rows), { target: 'y', interval: 0.9 });
  const model = await Model.load(trained.save());
  const fresh = [{ x: 'new' }, { x: null }];
  const [unseen, gap] = fresh.map((row) => model.predictRow(row));
  near(unseen.value, 33, 5);
  near(gap.value, 100, 2);
  assert.deepEqual([codes(unseen), gap.warnings], [['unseen-category'], undefined]);
  const { values, low } = await ws.predict(model, await ws.table(fresh));
  assert.deepEqual([...values, low[0]], [unseen.value, gap.value, unseen.low].map(Math.fround));
  near(model.explainRow(fresh[0]).contributions[0].contribution, 0, 5);

  const { nodes } = model.tree(0);
  assert.ok(nodes.flatMap((node) => node.categories ?? []).every((label) => label in targets));
  const next = (node) =>
    node.kind === 'leaf' ? [node.id] : [node.id, ...next(nodes[node[node.unseen]])];
  assert.deepEqual(model.paths(fresh[0])[0].nodes, next(nodes[0]));
});

test('weights that sum to 1 learn as others do', async () => {
  const table = await read('text/few-weights.csv');
  const { assessment } = await ws.train(table, { target: 'y', weight: 'w' });
  const plain = await ws.train(table, { target: 'y', ignore: ['w'] });
  near(assessment.metrics.auc.value, plain.assessment.metrics.auc.value, 1e-9);
  // One label in eleven is flipped.
  near(assessment.metrics.accuracy.value, 10 / 11, 0.01);
});

test('quantiles rise in every row', async () => {
  const table = await read('text/quantile-crossing.csv');
  const quantileAlpha = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];
  const model = await ws.train(table, {
    target: 'y',
    objective: 'reg:quantileerror',
    quantileAlpha,
  });
  const { values } = await ws.predict(model, table);
  assert.ok(values.every((value, at) => at % 9 === 0 || value >= values[at - 1]));
});

test("XGBoost's odd, unsigned and boolean categories match their cells", async () => {
  for (const [name, cells, expected] of [
    ['models/odd-categories.json', ['EU', 'NA', ' Private', 'Yes', 'yes'], [10, 20, 30, 40, 50]],
    ['models/unsigned-categories.ubj', [1, 40000, 50000], [10, 20, 30]],
  ]) {
    const model = await load(name);
    const column = model.columns[0].name;
    const rows = cells.map((cell) => ({ [column]: cell }));
    const text = [column, ...cells].join('\n');
    assert.deepEqual(await rounded(model, await ws.table(rows)), expected);
    assert.deepEqual(await rounded(model, await ws.readTable({ text })), expected);
    assert.deepEqual(
      rows.map((row) => Math.round(model.predictRow(row).value)),
      expected,
    );
  }
  assert.deepEqual(
    await rounded(await load('models/bool-model.json'), await read('text/bool-rows.csv')),
    [10, 0],
  );
});

test('a country, a birth year and a product code keep their meaning', async () => {
  const cells = async (name, column) => (await ws.rows(await read(name))).map((row) => row[column]);
  assert.equal((await cells('text/country-na.csv', 'iso'))[0], 'NA');
  assert.equal((await cells('text/exponent-code.csv', 'sku'))[1], '12E45');
  const [{ min, median }] = await ws.summarize(await read('text/birth-years.csv'));
  assert.deepEqual([min, median], [Date.UTC(1958, 8, 19), Date.UTC(1966, 4, 27)]);
});

test('a model with any one digit changed is refused, or says the same', async () => {
  const table = await ws.table(simulatedRows(200));
  const model = await ws.train(
    table,
    aimedAt('grade', { rounds: 1, maxDepth: 2, ignore: ['shop'] }),
  );
  const text = new TextDecoder().decode(model.save());
  let refused = 0;
  for (const { index } of text.matchAll(/\d/g)) {
    const changed = text.slice(0, index) + ((Number(text[index]) + 5) % 10) + text.slice(index + 1);
    await Model.load({ text: changed }).then(
      (loaded) => assert.equal(new TextDecoder().decode(loaded.save()), text),
      (error) => {
        assert.match(error.code, /^(bad|unsupported)-model$/);
        refused++;
      },
    );
  }
  assert.ok(refused > 500, `${refused}`);
  const indented = JSON.stringify(JSON.parse(text), null, 2);
  assert.deepEqual((await Model.load({ text: indented })).save(), model.save());
  await assert.rejects(
    Model.load({ text: indented.replace('"grade\\"', '"Grade\\"') }),
    failure('bad-model', /checksum/),
  );
});

test('beside whole numbers, a point before three digits is a question', async () => {
  const tabbed = (...prices) => ({
    text: `id\tprice\n${prices.map((it) => `a\t${it}\n`).join('')}`,
  });
  await assert.rejects(ws.readTable(tabbed('790', '6.611')), failure('ambiguous-input', /decimal/));
  const [, { price }] = await ws.rows(await ws.readTable(tabbed('1.790', '6.611')));
  assert.equal(price, 6.611);
});

test('a model of a sparse table takes a written 0 for an absent value', async () => {
  const line = (_, row) => ['10 1:1', '0 0:1 1:1', '20 0:2 1:1', '10 1:2'][row % 4];
  const text = Array.from({ length: 400 }, line).join('\n');
  const model = await ws.train(await ws.readTable({ text }));
  const rows = [0, 1, 2].map((f0) => ({ f0, f1: 1 }));
  assert.deepEqual(await rounded(model, await ws.table(rows)), [10, 0, 20]);
  near(model.predictRow(rows[0]).value, 10, 0.5);
});
