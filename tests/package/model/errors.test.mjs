import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { assertClose, failure } from '../../support/data.mjs';
import { randomSource } from '../../support/random.mjs';

const ws = await openWorkspace();
after(() => ws.close());

/** Simulated sales. `spread` gives each row's noise. */
function sales(seed, spread, count = 2000) {
  const { uniform, normal, below } = randomSource(`sales ${seed}`);
  return Array.from({ length: count }, () => {
    const row = {
      size: below(1000) / 10,
      region: ['north', 'south', 'east', 'we"st'][below(4)],
      noise: uniform(),
      age: below(9) ? below(60) : null,
    };
    const day = new Date(Date.UTC(2024, 0, 1 + below(300))).toISOString().slice(0, 10);
    return { ...row, day, sales: row.size / 20 + normal() * spread(row) };
  });
}

const quickly = { target: 'sales', effort: 'fast', time: false };
const rows = sales(0, ({ size, region }) => (size > 60 && region === 'south' ? 5 : 1));
const table = await ws.table(rows);
const model = await ws.train(table, quickly);

test('on its own table a model is judged by held-out predictions, which a snapshot keeps', async () => {
  const found = await ws.errors(model, table);
  assert.equal(found.heldOut, true);
  assert.equal(found.overall.rows, model.assessment.rows);
  assertClose([found.overall.metrics.mae.value], [model.assessment.metrics.mae.value], 1e-9);
  assert.ok(found.overall.metrics.mae.value > (await ws.assess(model, table)).metrics.mae.value);
  for (const [at, { row, actual, predicted, error }] of found.worst.entries()) {
    assertClose([actual, error], [rows[row].sales, Math.abs(actual - predicted)]);
    assert.ok(at === 0 || error <= found.worst[at - 1].error);
  }
  const [saving, restoring] = [ws.fork(), ws.fork()];
  await saving.set('model', model);
  await restoring.restore(saving.save());
  assert.deepEqual(await ws.errors(await restoring.get('model'), table), found);
  const fromFile = await ws.errors(await Model.load(model.save()), table);
  assert.deepEqual(
    [fromFile.heldOut, fromFile.warnings.map(({ code }) => code)],
    [false, ['training-rows']],
  );
});

test('a planted segment comes first, in words and as a filter', async () => {
  const { segments } = await ws.errors(model, table);
  assert.match(
    segments[0].description,
    /^(size ≥ 6\d and region is south|region is south and size ≥ 6\d)$/,
  );
  assert.equal(segments.length, 1);
  assert.equal((await ws.transform(table, { filter: segments[0].filter })).rows, segments[0].rows);
});

test('where all rows are alike, hardly any table has a segment', async () => {
  // The other model has learned noise in its planted segment, and so truly errs more there.
  const even = await ws.train(await ws.table(sales(100, () => 0.1)), quickly);
  let alarms = 0;
  for (let seed = 1; seed <= 30; seed++) {
    const { uniform } = randomSource(`tails ${seed}`);
    const own = await ws.table(sales(seed, () => (seed % 2 ? 1 : -Math.log(uniform())), 1000));
    alarms += Math.min(1, (await ws.errors(even, own)).segments.length);
  }
  assert.ok(alarms <= 3, `${alarms} of 30`);
});

test('each label or range of a column scores as its own rows do', async () => {
  const other = await ws.table(sales(99, () => 1, 600));
  for (const by of ['region', 'size', 'age', 'day', 'sales']) {
    const found = await ws.errors(model, other, { by });
    assert.equal(found.heldOut, false);
    assert.equal(
      found.by.reduce((sum, it) => sum + it.rows, 0),
      600,
    );
    assert.ok(found.by.length >= 4, by);
    for (const { filter, rows: count, metrics } of found.by) {
      const expected = await ws.assess(model, await ws.transform(other, { filter }));
      assert.deepEqual([count, metrics], [expected.rows, expected.metrics], filter);
    }
  }
  await assert.rejects(
    ws.errors(model, other, { by: 'regoin' }),
    failure('unknown-column', /region/),
  );
});

test('for classes, the worst row is the one with a wrong label', async () => {
  const penguins = await ws.rows(await ws.readTable('www/samples/penguins.csv'), { count: 344 });
  const wrong = await ws.table(penguins.with(200, { ...penguins[200], species: 'Adelie' }));
  const found = await ws.errors(
    await ws.train(wrong, { target: 'species', effort: 'fast' }),
    wrong,
    { count: 1, by: 'bill_length_mm' },
  );
  const [{ row, actual, predicted, probability, error }, ...rest] = found.worst;
  assert.deepEqual(
    [found.metric, row, actual, predicted, rest],
    ['logloss', 200, 'Adelie', 'Gentoo', []],
  );
  assertClose([error], [-Math.log(probability)]);
  assert.deepEqual(
    [found.by.at(-1).description, found.by.at(-1).rows],
    ['bill_length_mm is missing', 2],
  );
});

test('a filtered copy of the training table is judged by held-out predictions too', async () => {
  const filtered = await ws.transform(await ws.transform(table, { filter: 'size > 30' }), {
    filter: 'size > 60',
  });
  const part = await ws.errors(model, filtered);
  assert.deepEqual([part.heldOut, part.warnings], [true, []]);
  const fromFile = await ws.errors(await Model.load(model.save()), filtered);
  assert.deepEqual(
    [fromFile.heldOut, fromFile.warnings.map(({ code }) => code)],
    [false, ['training-rows']],
  );
  const [saving, restoring] = [ws.fork(), ws.fork()];
  await saving.set('filtered', filtered);
  await restoring.restore(saving.save());
  assert.deepEqual(await ws.errors(model, await restoring.get('filtered')), part);
  const marked = await ws.transform(table, {
    add: [
      ['large', 'size > 60'],
      ['1', 'large'],
    ],
  });
  const { heldOut, by } = await ws.errors(model, marked, { by: '1' });
  assert.deepEqual([heldOut, by[1].rows], [true, part.overall.rows]);
  assert.equal(by[1].metrics.mae.value, part.overall.metrics.mae.value);
  assert.ok(part.overall.metrics.mae.value > fromFile.overall.metrics.mae.value);
});

test('rows that a filter kept from training are new to the model', async () => {
  const [small, large] = await Promise.all(
    ['size <= 60', 'size > 60'].map((filter) => ws.transform(table, { filter })),
  );
  const ofSmall = await ws.train(small, { target: 'sales', rounds: 5, validation: 0.3 });
  const [seen, unseen] = [await ws.errors(ofSmall, small), await ws.errors(ofSmall, large)];
  assert.deepEqual([seen.heldOut, unseen.heldOut, unseen.overall.rows], [true, false, large.rows]);
  assert.ok(unseen.warnings.every(({ code }) => code !== 'training-rows'));
  const { heldOut, overall } = await ws.errors(ofSmall, table);
  assert.deepEqual([heldOut, overall.rows], [true, seen.overall.rows + large.rows]);
  const total = ({ rows, metrics }) => rows * metrics.mae.value;
  assertClose([total(overall)], [total(seen.overall) + total(unseen.overall)]);
});

test('parts of another table are new rows, though its size and its labels are nearly the same', async () => {
  const [own, other] = await Promise.all(
    [7, 11].map((step) =>
      ws.table(
        Array.from({ length: 1000 }, (_, row) => ({
          x: (row * step) % 97,
          shop: row % 50,
          left: (row * step) % 97 > 93,
        })),
      ),
    ),
  );
  const trained = await ws.train(own, {
    target: 'left',
    rounds: 5,
    validation: 0.2,
    group: false,
    time: false,
  });
  for (let shop = 0; shop < 10; shop++) {
    const found = await ws.errors(trained, await ws.transform(other, { filter: `shop = ${shop}` }));
    assert.deepEqual([found.heldOut, found.overall.rows, found.warnings], [false, 20, []]);
  }
  const { worst } = await ws.errors(trained, own, { count: 1000 });
  const row = Array.from({ length: 1000 }, (_, row) => row).find(
    (row) => !worst.some((it) => it.row === row),
  );
  const learned = await ws.transform(own, {
    filter: `shop = ${row % 50} and x = ${(row * 7) % 97}`,
  });
  assert.deepEqual(
    (await ws.errors(trained, learned)).warnings.map(({ code }) => code),
    ['training-rows'],
  );
});

test('a model works out its target’s formula in a table that lacks the column', async () => {
  for (const formula of ['sales * 2', 'sales > 4.5']) {
    const shaped = await ws.transform(table, { add: { goal: formula } });
    const loaded = await Model.load((await ws.train(shaped, { target: 'goal', rounds: 5 })).save());
    assert.deepEqual(await ws.assess(loaded, table), await ws.assess(loaded, shaped));
    const without = await ws.table(rows.map(({ sales: _, ...rest }) => rest));
    await assert.rejects(ws.assess(loaded, without), { message: /"sales"/ });
  }
});

test('the first tree of a calibrated blend raises some rows and lowers others', async () => {
  const labelled = sales(9, () => 1, 900).map((row) => ({ ...row, sales: row.sales > 4.5 }));
  const { nodes } = (await ws.train(await ws.table(labelled), quickly)).tree(0);
  const leaves = nodes.filter(({ kind }) => kind === 'leaf').map(({ value }) => value);
  assert.ok(Math.min(...leaves) < 0 && Math.max(...leaves) > 0, `${leaves}`);
});
