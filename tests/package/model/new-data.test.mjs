import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Bandit, Model, openWorkspace } from 'sherwood-ml';
import { failure } from '../../support/data.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const range = (count, make) => Array.from({ length: count }, (_, row) => make(row));
const read = (lines, options) => ws.readTable({ text: lines.join('\n') }, options);

/** A model that has been through its file, and so knows only what that holds. */
async function train(table, options) {
  const model = await ws.train(table, { target: 'y', rounds: 30, eta: 0.5, ...options });
  return Model.load(model.save());
}

/** A model in which each of `cells`, in column `x`, leads to its own target. */
async function trainOn(cells, targets, options) {
  const rows = range(40 * cells.length, (row) => ({
    x: cells[row % cells.length],
    y: targets[row % cells.length],
  }));
  return train(await ws.table(rows, options), { task: 'regression' });
}

/** The same in a row, in a table of all the cells, and in a table of each alone. */
async function assertPredicts(model, cells, expected) {
  const rows = cells.map((x) => ({ x }));
  const inTable = async (some) => [...(await ws.predict(model, await ws.table(some))).values];
  const alone = await Promise.all(rows.map((row) => inTable([row])));
  const ways = [rows.map((row) => model.predictRow(row).value), await inTable(rows), alone.flat()];
  assert.deepEqual(
    ways.map((values) => values.map((value) => Math.round(value) + 0)),
    [expected, expected, expected],
  );
}

test('numbers come back exactly from rows, a CSV and a snapshot', async (t) => {
  const rows = range(5000, (row) => ({
    account: 100_000_001 + row,
    amount: (123_456_789 + 7 * row) / 100,
    time: 1_700_000_000_123 + row,
    share: 1 / (row + 3),
  }));
  const lines = [Object.keys(rows[0]), ...rows.map(Object.values)].map(String);
  const other = await openWorkspace();
  t.after(() => other.close());
  await read(lines, { name: 'exact' });
  await other.restore(await ws.save());
  for (const [space, table] of [
    [ws, await ws.table(rows)],
    [other, await other.get('exact')],
  ]) {
    assert.deepEqual(await space.rows(table, { count: 5000 }), rows);
    const blob = await space.toCsv(table, { append: { again: rows.map((row) => row.account) } });
    const [, first] = (await blob.text()).split('\n');
    assert.equal(first, `${lines[1]},100000001`);
  }
});

test('training tells apart times a second apart, or says that it cannot', async () => {
  const times = range(6, (second) => 1_700_000_000 + second);
  const model = await trainOn(times, [0, 10, 20, 30, 40, 50]);
  await assertPredicts(model, times, [0, 10, 20, 30, 40, 50]);
  assert.equal(model.tree(0).nodes[0].threshold, 1_700_000_003);
  assert.ok(!model.warnings.some(({ code }) => code === 'rounded-numbers'));

  const { warnings } = await trainOn([1e9, 1e9 + 1, 2e9, 2e9 + 1, 3e9], [0, 10, 20, 30, 40]);
  const warning = warnings.find(({ code }) => code === 'rounded-numbers');
  assert.match(warning.message, /1000000000 from 1000000001/);
});

test('long numbers can be classes and categories', async () => {
  const rows = range(90, (row) => ({ x: row % 3, y: 100_000_001 + (row % 3) }));
  const model = await train(await ws.table(rows), { task: 'classification' });
  assert.equal(model.predictRow({ x: 1 }).label, 100_000_002);
  const ids = [100_000_001, 100_000_002, 100_000_003];
  const byId = await trainOn(ids, [10, 20, 30], { types: { x: 'category' } });
  const many = await ws.table({
    columns: { x: Float64Array.from(range(6000, (at) => ids[at % 3])) },
  });
  assert.deepEqual(
    [...(await ws.predict(byId, many)).values.slice(0, 3).map(Math.round)],
    [10, 20, 30],
  );
});

test('a model remembers what was missing', async () => {
  const missing = [-999, 'unknown'];
  const model = await trainOn([1, 2, 3, -999], [0, 10, 20, 100], { missing });
  await assertPredicts(model, [-999, '-999.0', 'unknown', null, 1], [100, 100, 100, 100, 0]);
  assert.deepEqual(model.columns[0].missing, ['-999', 'unknown']);

  const labels = await trainOn(['a', 'NA', 'unknown'], [0, 10, 100], { missing });
  await assertPredicts(labels, ['NA', 'unknown', -999, null, 'a'], [10, 100, 100, 100, 0]);
  assert.equal(labels.predictRow({ x: 'unknown' }).warnings, undefined);

  const rows = range(100, (row) => ({ x: row % 4, y: row % 10 ? row % 4 : -999 }));
  const gappy = await train(await ws.table(rows, { missing }), { task: 'regression' });
  const { metrics } = await ws.assess(gappy, await ws.table(rows));
  assert.ok(metrics.rmse.value < 0.1);
});

test('a model remembers the decimal mark and the century', async () => {
  const lines = range(200, (row) => `${['1,5', '3', '1.250', '3.000'][row % 4]};${10 * (row % 4)}`);
  const model = await train(await read(['x;y', ...lines]), { task: 'regression' });
  await assertPredicts(model, ['3.000', '1.250', '3'], [30, 20, 10]);
  assert.equal(Math.round(model.predictRow({ x: '1,500' }).value) + 0, 0);

  const born = await trainOn(['19/09/35', '19/09/66', '19/09/71'], [10, 20, 30]);
  await assertPredicts(born, ['19/09/35', '19/09/66', '1935-09-19'], [10, 20, 10]);
});

test('a category matches in any spelling, unless case matters', async () => {
  const towns = await trainOn(['Lyon', 'LYON', 'Lyon', 'Orléans', '1'], [10, 10, 10, 20, 30]);
  assert.deepEqual(towns.columns[0].categories, ['1', 'Lyon', 'Orléans']);
  await assertPredicts(towns, [' lyon', 'ORLE\u0301ANS', 1, '1.0', '1.00'], [10, 20, 30, 30, 30]);

  const codes = await trainOn(['a', 'A', 'b', 'B', 'c'], [10, 20, 30, 40, 50]);
  const mostlySmall = [...Array(9).fill('a'), 'A'];
  await assertPredicts(codes, mostlySmall, [...Array(9).fill(10), 20]);
  const [{ code, column, message }] = codes.predictRow({ x: 'C' }).warnings;
  assert.deepEqual([code, column, message.includes('"C"')], ['unseen-category', 'x', true]);
});

test('yes and no match in any form', async () => {
  for (const pair of [
    ['no', 'yes'],
    [false, true],
    ['N', 'Y'],
    [0, 1],
  ]) {
    const model = await trainOn(pair, [10, 20]);
    await assertPredicts(
      model,
      [false, 'no', 0, '0', true, 'YES', 1],
      [10, 10, 10, 10, 20, 20, 20],
    );
  }
  const countries = await trainOn(['NO', 'SE', 'DK'], [10, 20, 30]);
  assert.equal(countries.predictRow({ x: false }).warnings[0].code, 'unseen-category');
  const ages = await trainOn([0, 1, 2], [10, 20, 30]);
  assert.throws(() => ages.predictRow({ x: true }), failure('bad-value', /finite number/));
});

test('a limit is the number at it, and a stray word stays missing', async () => {
  const model = await trainOn(['<3', 5, '>100'], [10, 20, 30]);
  await assertPredicts(model, ['<3', 3, '≥ 100', 5], [10, 10, 30, 20]);
  const strays = await trainOn([...range(20, (x) => x), 'broken'], [...Array(20).fill(10), 50]);
  await assertPredicts(strays, ['broken', 4], [50, 10]);
});

test('a column that was empty in training may hold anything later', async () => {
  const model = await train(await read(['x,fee,y', ...range(40, (x) => `${x},,${x}`)]));
  const { values } = await ws.predict(model, await read(['x,fee', '7,$70/mo', '7,']));
  assert.deepEqual(
    [values[0], model.predictRow({ x: 7, fee: 'n.c.' }).value],
    [values[1], values[1]],
  );
  assert.throws(() => model.predictRow({ x: 'n.c.' }), failure('bad-value', /"x"/));
});

test('a model shifts numbers only where floats leave few apart, and says so', async () => {
  const every = async (seconds) => {
    const rows = range(600, (row) => ({ t: 1.7e9 + seconds * row, y: row }));
    const model = await train(await ws.table(rows));
    return [model.columns[0].offset, model.warnings.find(({ code }) => /numbers/.test(code)).code];
  };
  assert.deepEqual(await every(1), [1.7e9 + 300, 'shifted-numbers']);
  assert.deepEqual(await every(60), [undefined, 'rounded-numbers']);
});

test('an option in the wrong place is refused', async () => {
  const model = await train(await read(['x,y', ...range(40, (x) => `${x % 2},${x % 2}`)]));
  assert.equal(model.predictRow({ x: 'Y' }).value, model.predictRow({ x: 1 }).value);
  assert.throws(
    () => model.predictRow({ x: 1 }, { margin: true }),
    failure('unknown-parameter', /margin/),
  );
  await assert.rejects(
    Bandit.create('--cb_explore_adf', { seed: 1 }),
    failure('unknown-parameter', /seed/),
  );
  await assert.rejects(
    ws.readTable({ text: 'a\n1', header: false }),
    failure('bad-parameter', /"header"/),
  );
});

test('a target in several spellings has one class for each label', async () => {
  const spellings = [
    ['Stayed', 'stayed ', 'Stayed'],
    ['Left', 'LEFT', 'Left'],
  ];
  const rows = range(120, (row) => ({ x: row % 2, y: spellings[row % 2][row % 3] }));
  const model = await train(await ws.table(rows));
  assert.deepEqual(model.classes, ['Left', 'Stayed']);
  const shouted = await ws.table(rows.map(({ x, y }) => ({ x, y: y.toUpperCase() })));
  assert.equal((await ws.assess(model, shouted)).metrics.accuracy.value, 1);
});

test('a stray cell that may be personal stays out of the model, unless it is common', async () => {
  const strays = ['ask Mrs Smith', 'a@b.org', 'ERR', ...Array(5).fill('Refused')];
  const model = await train(
    await read(['x,y', ...range(400, (row) => `${strays[row] ?? row},${row}`)]),
  );
  assert.deepEqual(model.columns[0].missing, ['ERR', 'Refused']);
});
