import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { assertClose, failure } from '../../support/data.mjs';
import { onRemarks, remarks, rmse, smoothRows } from '../../support/prose.mjs';
import { randomSource } from '../../support/random.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const [seen, fresh] = [smoothRows(600, 'seen', 4), smoothRows(3000, 'fresh', 4)];
const [table, freshTable] = [await ws.table(seen), await ws.table(fresh)];
const [events, interims] = [[], {}];
const best = await ws.train(table, {
  target: 'y',
  effort: 'best',
  onProgress: (progress) => events.push(progress),
  onModel(model, effort) {
    interims[effort] = model;
  },
});

test('each effort does better than the last, and knows how well', () => {
  const errors = [interims.fast, interims.good, best].map((model) => {
    const [error, { low, high }] = [rmse(model, fresh, 'y'), model.assessment.metrics.rmse];
    assert.ok(0.9 * low < error && error < high, `${error} against ${low} to ${high}`);
    return error;
  });
  assert.ok(errors[1] < 0.95 * errors[0] && errors[2] < 0.95 * errors[1], `${errors}`);
  assert.deepEqual(interims.good.derived, []);
  assert.equal(best.derived[0], 'a - b');
  assert.equal(
    best.training.parts.reduce((sum, { rounds }) => sum + rounds, 0),
    best.rounds,
  );
});

test('the models on the way are those of the lower efforts, and watching changes nothing', async () => {
  assert.deepEqual(Object.keys(interims), ['fast', 'good']);
  for (const [effort, model] of [
    ['fast', interims.fast],
    [undefined, interims.good],
    ['best', best],
  ]) {
    assert.deepEqual((await ws.train(table, { target: 'y', effort })).save(), model.save(), effort);
  }
});

test('progress counts on through every fit, up to the whole', () => {
  assert.deepEqual(
    events.map(({ round }) => round),
    events.map((_, at) => at + 1),
  );
  assert.ok(
    events.every((it, at) => it.round <= it.rounds && it.share >= (events[at - 1]?.share ?? 0)),
  );
  assert.ok(events.every(({ train, validation }) => Number.isFinite(train + validation)));
  assert.ok(events[Math.floor(events.length / 4)].share < 0.5);
  assert.equal(events.at(-1).share, 1);
  assert.deepEqual(new Set(events.map(({ kind }) => kind)), new Set(['trees', 'additive']));
});

test('derived features are made wherever the model predicts, and explained by their columns', async () => {
  const { values } = await ws.predict(best, freshTable);
  const loaded = await Model.load(best.save('ubj'));
  assertClose(
    loaded.predictRows(fresh).map(({ value }) => value),
    values,
    1e-6,
  );
  const { margin, contributions } = loaded.explainRow(fresh[0]);
  assertClose([margin], [values[0]], 1e-4);
  assert.equal(contributions.map(({ column }) => column).join(''), 'abcdefghcolour');

  const matrix = await ws.features(best, freshTable);
  const at = (name) => matrix.values[matrix.columns.length + matrix.columns.indexOf(name)];
  assert.equal(at('a - b'), Math.fround(Math.fround(fresh[1].a) - Math.fround(fresh[1].b)));

  const curve = await ws.partialDependence(best, table, { column: 'a', grid: [1] });
  const set = best.predictRows(seen.map((row) => ({ ...row, a: 1 })));
  assertClose(curve.values, [set.reduce((sum, { value }) => sum + value, 0) / set.length]);
});

test('a constraint holds at every effort, even against the data', async () => {
  for (const effort of ['good', 'best']) {
    const monotoneConstraints = { a: 1, c: -1, h: 1 };
    const model = await ws.train(table, { target: 'y', effort, monotoneConstraints });
    for (const [column, trend] of Object.entries(monotoneConstraints)) {
      for (const row of fresh.slice(0, 20)) {
        const grid = [-1e30, ...Array.from({ length: 80 }, (_, at) => at / 10 - 4), 1e30];
        const values = grid.map(
          (cell) => trend * model.predictRow({ ...row, [column]: cell }).value,
        );
        assert.ok(
          values.every((value, at) => at === 0 || value >= values[at - 1]),
          column,
        );
      }
    }
  }
});

test('probabilities are calibrated on new rows', async () => {
  const flagged = (rows) => rows.map(({ y, ...row }) => ({ ...row, y: y > 4 ? 1 : 0 }));
  const rows = flagged(smoothRows(20_000, 'many'));
  const model = await ws.train(await ws.table(flagged(smoothRows(2000, 'few'))), { target: 'y' });
  const { curves } = await ws.assess(model, await ws.table(rows));
  for (const { predicted, observed } of curves[0].calibration) {
    assert.ok(Math.abs(predicted - observed) < 0.04, `${predicted} against ${observed}`);
  }
});

test('settings of your own give one plain forest, unless you ask for an effort', async () => {
  const depthOf = (model) =>
    Math.max(
      ...Array.from({ length: model.treeCount }, (_, at) => model.tree(at).nodes.at(-1).depth),
    );
  const plain = await ws.train(table, { target: 'y', maxDepth: 2, eta: 0.3 });
  const blend = await ws.train(table, { target: 'y', maxDepth: 2, eta: 0.3, effort: 'best' });
  assert.deepEqual([plain.training.parts, depthOf(plain), depthOf(blend)], [[], 2, 2]);
  assert.ok(blend.training.parts.length > 1);
  for (const [options, mention] of [
    [{ effort: 'good', rounds: 5 }, /number of rounds/],
    [{ effort: 'best', from: plain }, /from/],
    [{ effort: 'hard' }, /fast, good, best/],
    [{ onModel: 1 }, /function/],
  ]) {
    await assert.rejects(
      ws.train(table, { target: 'y', ...options }),
      failure('bad-parameter', mention),
    );
  }
});

test('a blend with text and derived features has the same bytes however work is shared', async () => {
  const rows = remarks(900, 'seen').map((row, at) => ({ ...row, ...smoothRows(1, `${at}`)[0] }));
  const files = [];
  for (const options of [{ threads: 1 }, { threads: 3 }, { threads: 2, parallel: 'columns' }]) {
    const own = await openWorkspace(options);
    files.push(
      (await own.train(await own.table(rows), onRemarks('late', { effort: 'best' }))).save(),
    );
    await own.close();
  }
  assert.deepEqual(files.slice(1), [files[0], files[0]]);
});

test('among far more columns than rows, the few that matter are found, and noise is not', async () => {
  const random = randomSource('wide');
  const columns = Array.from({ length: 1500 }, () => Array.from({ length: 150 }, random.normal));
  const wide = await ws.table({
    columns: Object.fromEntries(columns.map((cells, at) => [`x${at}`, cells])),
  });
  const signal = await ws.train(wide, {
    target: columns[700].map((x, row) => x + columns[9][row]),
  });
  assert.deepEqual(
    signal
      .importance()
      .slice(0, 2)
      .map(({ column }) => column)
      .sort(),
    ['x700', 'x9'],
  );
  const noise = await ws.train(wide, { target: columns[0].map(random.normal) });
  assert.notEqual(noise.assessment.verdict, 'better');
});
