/** The options that decide how a model is scored, and what its assessment says. */

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { randomSource } from '../../support/random.mjs';
import { simulate } from '../../support/structures.mjs';

const ws = await openWorkspace({ threads: 1 });
after(() => ws.close());

const train = async (rows, options) => ws.train(await ws.table(rows), { target: 'y', ...options });
const splitOf = async (rows, options) => (await train(rows, options)).assessment.split;
const treesOf = (model) =>
  JSON.parse(new TextDecoder().decode(model.save())).learner.gradient_booster;
const namesOf = (model) => model.columns.map(({ name }) => name);
const patients = simulate('patients', 480, 1, 8);
const walk = simulate('walk', 300, 1);

test('the headline is on new patients, and the score on known ones stands beside it', async () => {
  const { assessment } = await train(patients.train);
  assert.deepEqual([assessment.split.kind, assessment.split.column], ['group', 'patient']);
  assert.equal(assessment.description, 'on patients it has not seen');
  assert.ok(assessment.rows === 480 && assessment.metrics.accuracy.low < 0.5);
  const [known, ...others] = assessment.alternatives;
  assert.deepEqual([known.kind, known.description, others], ['random', 'on patients it knows', []]);
  assert.ok(known.metrics.accuracy.value > 0.95 && assessment.verdict !== 'better');
});

test('groups cost the model nothing on those that it knows', async () => {
  const { train: rows, known } = simulate('groups-labels', 1000, 1, 2000);
  const error = async (options) =>
    (await ws.assess(await train(rows, options), await ws.table(known))).metrics.rmse.value;
  assert.ok((await error({})) < 1.02 * (await error({ group: false })));
});

test('numbered groups are categories, however a whole number is spelt', async () => {
  const { train: rows } = simulate('groups-numbers', 300, 1, 1);
  const spelt = rows.map((row) => [`${row.customer}.0`, row.x1, row.y]).join('\n');
  const table = await ws.readTable({ text: `customer,x1,y\n${spelt}` });
  const model = await ws.train(table, { target: 'y' });
  assert.equal(model.columns[0].type, 'category');
  const { values, warnings } = await ws.predict(model, table);
  assert.deepEqual([values[0], warnings], [model.predictRow(rows[0]).value, []]);
});

test('ages are no groups, even as a category', async () => {
  const { train: rows } = simulate('plain-whole-numbers', 1500, 1, 1);
  const table = await ws.table(rows, { types: { age: 'category' } });
  assert.equal((await ws.train(table, { target: 'y' })).assessment.split.kind, 'random');
});

test('a column that is ignored still names groups', async () => {
  const model = await train(patients.train, { ignore: ['patient'] });
  assert.deepEqual(model.assessment.split.groups, ['patient']);
  assert.ok(!namesOf(model).includes('patient'));
});

test('false switches each off, and a name switches each on', async () => {
  assert.equal((await splitOf(patients.train, { group: false })).kind, 'random');
  assert.equal((await splitOf(walk.train, { time: false })).kind, 'random');
  const countries = simulate('plain-country', 300, 1, 1).train;
  assert.equal((await splitOf(countries, { group: 'country' })).column, 'country');
  const dated = simulate('plain-idle-date', 300, 1, 1).train;
  assert.equal((await splitOf(dated, { time: 'date' })).column, 'date');
  const both = await splitOf(simulate('panel', 600, 1).train, { group: 'shop', time: 'date' });
  assert.deepEqual([both.kind, both.time, both.groups], ['time', 'date', ['shop']]);
});

test('a split that is asked for changes no tree of a set number of rounds', async () => {
  const plain = await train(patients.train, { rounds: 5 });
  const scored = await train(patients.train, { rounds: 5, group: 'patient' });
  assert.deepEqual(treesOf(scored), treesOf(plain));
  assert.deepEqual([plain.assessment, scored.assessment.rows], [undefined, 480]);
});

test('a forecast must beat the last value, which a lag column makes the day before', async () => {
  const { assessment } = await train(walk.train.map((row, at) => ({ ...row, y: row.y + at })));
  assert.deepEqual([assessment.baseline, assessment.split.kind], ['last-value', 'time']);
  const lagged = walk.train.slice(1).map((row, at) => ({ ...row, before: walk.train[at].y }));
  const { metrics, verdict } = (await train(lagged, { time: 'date' })).assessment;
  assert.ok(Math.abs(metrics.rmse.baseline - 1) < 0.15 && verdict !== 'better');
});

test('an identifier stays out unless it is kept', async () => {
  const rows = simulate('sorted-classes', 300, 1, 1).train;
  for (const rounds of ['auto', 3]) {
    const model = await train(rows, { rounds });
    assert.ok(!namesOf(model).includes('id') && model.warnings[0].code === 'identifier-column');
  }
  assert.ok(namesOf(await train(rows, { keep: ['id'] })).includes('id'));
  // Under any name, a count of rows that were sorted by their target is no feature.
  assert.ok(!namesOf(await train(rows.map(({ id, ...row }) => ({ v: id, ...row })))).includes('v'));
  const line = rows.map(({ id, x1 }) => ({ size: id, x1, y: 2 * id }));
  assert.ok(namesOf(await train(line)).includes('size'));
});

test('a column that leaks is scored with and without', async () => {
  const rows = simulate('noise-classes', 300, 1, 1).train.map((row) => ({ ...row, refund: row.y }));
  const table = await ws.table(rows);
  for (const call of ['train', 'crossValidate']) {
    const { assessment, warnings } = await ws[call](table, { target: 'y' });
    const [{ kind, description, metrics }] = assessment.alternatives;
    assert.deepEqual([kind, description], ['without-leak', 'without "refund"']);
    assert.ok(assessment.metrics.auc.value === 1 && metrics.auc.value < 0.62);
    assert.equal(warnings[0].code, 'target-leak');
  }
});

test('cross-validation finds the same split, and scores only later rows under a time', async () => {
  const grouped = await ws.crossValidate(await ws.table(patients.train), {
    target: 'y',
    rounds: 9,
  });
  assert.equal(grouped.assessment.split.column, 'patient');
  assert.ok(grouped.metrics.accuracy.low < 0.5 && grouped.metrics.accuracy.high > 0.5);
  assert.equal(grouped.assessment.alternatives[0].kind, 'random');
  const { predictions, folds } = await ws.crossValidate(await ws.table(walk.train), {
    target: 'y',
  });
  assert.equal(predictions.values.findLastIndex(Number.isNaN), 49);
  assert.deepEqual(
    folds.map(({ rows }) => rows),
    [50, 50, 50, 50, 50],
  );
});

test('folds of the user’s own are an array or a column', async () => {
  const rows = simulate('clear-amounts', 100, 1, 1).train;
  const labels = rows.map((_, at) => (at < 30 ? 'a' : 'b'));
  const options = { target: 'y', rounds: 5 };
  const listed = await ws.crossValidate(await ws.table(rows), { ...options, folds: labels });
  const withParts = await ws.table(rows.map((row, at) => ({ part: labels[at], ...row })));
  assert.deepEqual(await ws.crossValidate(withParts, { ...options, folds: 'part' }), listed);
  assert.equal(listed.assessment.split.kind, 'given');
  const alone = await train(rows.slice(30), options);
  assert.equal(listed.predictions.values[0], alone.predictRow(rows[0]).value);
  const refuses = (folds, message) =>
    assert.rejects(ws.crossValidate(withParts, { ...options, folds }), { message });
  await refuses(labels.slice(1), /99 values, but the table has 100 rows/);
  await refuses(labels.with(7, null), /missing at row index 7/);
  await refuses(
    labels.map(() => 0),
    /from 2 to 1000/,
  );
});

test('assessing another table counts the model’s groups', async () => {
  const model = await train(patients.train);
  const fresh = await ws.table(simulate('patients', 800, 2, 8).train);
  const width = async (options) => {
    const { low, high } = (await ws.assess(model, fresh, options)).metrics.accuracy;
    return high - low;
  };
  assert.ok((await width({})) > 2 * (await width({ group: false })));
});

test('the file keeps the assessment and the warnings, but no row’s target', async () => {
  const model = await train(walk.train.map((row, at) => ({ ...row, id: `row ${at}` })));
  const { sample, ...saved } = model.assessment;
  for (const format of ['json', 'ubj']) {
    const copy = await Model.load(model.save(format));
    assert.deepEqual([copy.assessment, copy.warnings], [saved, model.warnings]);
  }
  assert.ok(sample.actual.length > 0 && model.warnings.length > 0);
  assert.equal((await Model.load(model.save(), { rounds: 1 })).assessment, undefined);
});

test('a split that cannot be made is refused by name', async () => {
  const random = randomSource('refused');
  const rows = Array.from({ length: 40 }, (_, at) => ({
    one: 'a',
    word: `w${at % 5}`,
    year: 2020,
    y: random.normal(),
  }));
  for (const [options, code, message] of [
    [{ group: 'wrod' }, 'unknown-column', /"word"/],
    [{ group: 'one' }, 'bad-parameter', /cannot be split by "one"/],
    [{ time: 'year' }, 'bad-parameter', /cannot be split by "year"/],
    [{ time: 'word' }, 'bad-parameter', /no order/],
    [{ group: 'y' }, 'bad-parameter', /both the target/],
    [{ group: true }, 'bad-parameter', /group must be/],
    [{ keep: ['one'], ignore: ['one'] }, 'bad-parameter', /both ignored and kept/],
  ]) {
    await assert.rejects(train(rows, options), { code, message });
  }
});
