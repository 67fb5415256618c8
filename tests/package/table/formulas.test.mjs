import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { Model as SmallModel } from 'sherwood-ml/predict';
import { assertClose, failure, toCsv } from '../../support/data.mjs';
import { randomSource } from '../../support/random.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const small = await ws.readTable({
  text: `a,b,unit price,plan,member,start,end,country,stamp
6,4,$1.50,Basic,yes,2024-01-31 23:59,2024-02-01 00:00,NA,1700000001
-2.5,0,$2,full,no,2024-02-28,2024-03-01,US,1700000002
,3,$3,,yes,2024-03-03 14:30,,DE,1700000004
`,
});
const all = (table) => ws.rows(table, { count: table.rows });
async function valuesOf(formula) {
  return (await all(await ws.transform(small, { add: { it: formula } }))).map(({ it }) => it);
}

test('a formula gives what a spreadsheet would, and a gap where it has no answer', async () => {
  for (const [formula, expected] of Object.entries({
    'a + b * 2': [14, -2.5, null],
    '=(A + B) × 2': [20, -5, null],
    'a / b': [1.5, null, null],
    '-b ^ 2': [-16, 0, -9],
    'b ^ -1': [0.25, null, 1 / 3],
    'b ^ 1.5 - b - b': [0, 0, Math.sqrt(3) ** 2 * Math.sqrt(3) - 6],
    '[unit price] * b * 10%': [1.5 * 4 * 0.1, 0, 3 * 3 * 0.1],
    '`unit price` >= 2': [0, 1, 1],
    'a <> 6': [0, 1, null],
    'a > 0 or b = 3': [1, 0, 1],
    'a > 0 AND b = 4': [1, 0, 0],
    'a > 0 and b = 3': [0, 0, null],
    'not a > 0': [0, 1, null],
    'plan = "basic"': [1, 0, null],
    "plan != 'full'": [1, 0, null],
    'country != "US"': [1, 0, 1],
    'if(member; b; -b)': [4, 0, 3],
    'member = true': [1, 0, 1],
    'missing(plan) + missing(a) + missing(end)': [0, 0, 3],
    'fill(a, b)': [6, -2.5, 3],
    'min(a, b) + max(a, b)': [10, -2.5, null],
    'round(a)': [6, -3, null],
    'round(b / 3, 2) + 0 * abs(b)': [1.33, 0, 1],
    'floor(a)': [6, -3, null],
    'sqrt(a) + ln(b)': [Math.sqrt(6) + Math.log(4), null, null],
    '(end - start) * 1440': [1, 2880, null],
    'fill(end, "2024-03-04 14:30") - start > 0.5': [0, 1, 1],
    'start + 1 >= "2024-02-29"': [0, 1, 1],
    'month(start) * 100 + day(start)': [131, 228, 303],
    'weekday(start) * 100 + hour(start)': [323, 300, 714],
    'stamp - 1700000000': [1, 2, 4],
    'b * 1e38': [null, 0, 3e38],
  })) {
    const found = await valuesOf(formula);
    const isNear = (value, at) =>
      value === expected[at] || (value !== null && Math.abs(value / expected[at] - 1) < 1e-12);
    assert.ok(found.every(isNear), `${formula} gives ${found}`);
  }
});

test('a fault is named with its place, and the table is unharmed', async () => {
  for (const [formula, code, mention] of [
    ['a +', 'bad-parameter', /formula of "it": At its end, a column or a number is missing/],
    ['a + c', 'unknown-column', /no column "c" \(character 5\)/],
    ['unit price * 2', 'unknown-column', /\[unit price\]/],
    ['plan = basic', 'unknown-column', /A label goes in quotes/],
    ['a * 1,5', 'bad-parameter', /character 6.*Decimals take a point/],
    ['(a + b', 'bad-parameter', /closing parenthesis/],
    ['plan = "basic', 'bad-parameter', /never closed/],
    ['plan + 1', 'bad-parameter', /"plan" holds labels/],
    ['start', 'bad-parameter', /a date is no number/],
    ['start > "01/02/2024"', 'bad-parameter', /no date such as/],
    ['start > 2024-01-31', 'bad-parameter', /in quotes/],
    ['plan = ""', 'bad-parameter', /missing\(column\)/],
    ['1 < a < 5', 'bad-parameter', /joined by and/],
    ['log(a)', 'bad-parameter', /no such function.*ln/],
    ['min(a, 1,5)', 'bad-parameter', /must be 2/],
    ['a ^ b', 'bad-parameter', /a power is/],
    ['1 + 2', 'bad-parameter', /uses no column/],
    [`${'('.repeat(900)}a`, 'too-large', /levels deep/],
    ['a+'.repeat(2000), 'bad-parameter', /2000 characters/],
  ]) {
    await assert.rejects(valuesOf(formula), failure(code, mention), formula);
  }
  for (const [options, code, mention] of [
    [{ add: { a: 'b' } }, 'bad-parameter', /name of its own/],
    [{ add: { c: 3 } }, 'bad-parameter', /object of up to 1,000 formulas/],
    [{ filter: 'a + b' }, 'bad-parameter', /true or false/],
    [{ filter: 'a > 99' }, 'empty-input', /No row passes/],
    [{ where: 'a > 1' }, 'unknown-parameter', /filter/],
  ]) {
    await assert.rejects(ws.transform(small, options), failure(code, mention));
  }
  const { warnings } = await ws.transform(small, { add: { it: 'plan = "basci"' } });
  assert.match(warnings.at(-1).message, /"basci".*Did you mean "Basic"/);
  assert.equal(small.columns.length, 9);
});

test('seeded scraps of formulas give a column or a named fault', async () => {
  const { below } = randomSource('formulas');
  const parts =
    'a b plan start member "full" "2024-01-01" 2 0.5 ( ) ( ) + - * / ^ < = , and or not if( min( round( month( missing( [ " é'.split(
      ' ',
    );
  let accepted = 0;
  for (let round = 0; round < 1500; round++) {
    const formula = Array.from({ length: 1 + below(6) }, () => parts[below(parts.length)]).join(
      ' ',
    );
    await ws.transform(small, { add: { it: formula } }).then(
      (table) => [accepted++, table.dispose()],
      ({ code }) => assert.match(code, /^(bad-parameter|unknown-column)$/, formula),
    );
  }
  assert.ok(accepted > 20, `${accepted} were formulas`);
});

test('a filter keeps the rows where it is true, with their cells and their lines', async () => {
  const table = await ws.transform(small, { add: { z: 'b * 2', y: 'z + 1' }, filter: 'y > 1' });
  const [first, , last] = await all(small);
  assert.deepEqual(await all(table), [
    { ...first, z: 8, y: 9 },
    { ...last, z: 6, y: 7 },
  ]);
  assert.deepEqual(table.columns.at(-1), {
    name: 'y',
    type: 'number',
    missing: 0,
    formula: 'z + 1',
  });
  assert.equal((await ws.transform(small, { filter: 'a < 99' })).rows, 2);
  await assert.rejects(
    ws.train(table, { target: 'b', weight: 'a' }),
    failure('bad-value', /line 4/),
  );
  assert.deepEqual(await ws.rows(small, { rows: [2, 0, 2] }), [last, first, last]);
  await assert.rejects(ws.rows(small, { rows: [3] }), failure('bad-parameter', /below 3/));
});

test('a model of filtered rows reads stray words as its table did', async () => {
  const lines = Array.from({ length: 90 }, (_, at) => `${at % 40 ? at : 'broken'},${at % 9}\n`);
  const table = await ws.transform(await ws.readTable({ text: `x,y\n${lines.join('')}` }), {
    filter: 'y < 7',
  });
  const model = await ws.train(table, { target: 'y', rounds: 2, keep: ['x'] });
  assert.equal(model.predictRow({ x: 'broken' }).value, model.predictRow({ x: null }).value);
});

const { uniform, normal, below } = randomSource('bodies');
const bodies = Array.from({ length: 900 }, () => {
  const [weight, height, plan] = [50 + below(60), 1.5 + below(50) / 100, ['a', 'b', 'c'][below(3)]];
  const risk = weight / height ** 2 + 4 * (plan === 'b') + normal() / 2;
  return { weight, height, plan, noise: uniform(), risk };
});
const raw = await ws.table(bodies);
const shaped = await ws.transform(raw, {
  add: { squared: 'height ^ 2', bmi: 'weight / squared', b: 'plan = "b"' },
});
const model = await ws.train(shaped, {
  target: 'risk',
  ignore: ['weight', 'squared', 'plan'],
  rounds: 40,
});
const { values } = await ws.predict(model, shaped);

test('a model works its formulas out from raw cells, wherever it predicts', async () => {
  assert.deepEqual(
    model.columns.map(({ name, formula }) => [name, formula]),
    [
      ['height', undefined],
      ['noise', undefined],
      ['bmi', 'weight / squared'],
      ['b', 'plan = "b"'],
    ],
  );
  assert.deepEqual(
    model.inputs.map(({ name }) => name),
    ['height', 'noise', 'weight', 'plan'],
  );
  assert.ok(model.importance()[0].column === 'bmi');
  assert.deepEqual((await ws.predict(model, raw)).values, values);
  for (const each of [
    model,
    await Model.load(model.save('ubj')),
    await SmallModel.load(model.save()),
  ]) {
    assert.deepEqual(
      each.predictRows(bodies).map(({ value }) => value),
      [...values],
    );
  }
  const chunks = [];
  await ws.predictFile(model, { text: toCsv(bodies) }, { write: (bytes) => chunks.push(bytes) });
  const lines = String(Buffer.concat(chunks)).trim().split('\n').slice(1);
  assertClose(
    lines.map((line) => Number(line.split(',').at(-1))),
    values,
    1e-6,
  );
  const [row] = bodies;
  assert.equal(
    model.predictRow({ ...row, bmi: 99, weight: `${row.weight}`, plan: row.plan.toUpperCase() })
      .value,
    values[0],
  );
  assertClose([model.explainRow(row).contributions[2].cell], [row.weight / row.height ** 2], 1e-6);
  const { weight, ...rest } = row;
  assert.throws(
    () => model.predictRow({ ...rest, wieght: weight }),
    failure('missing-column', /"weight"/),
  );
  await assert.rejects(
    ws.predict(model, await ws.table([rest])),
    failure('missing-column', /"weight"/),
  );
});

test('drift, dependence, more rounds and snapshots follow the formulas', async () => {
  const pounds = await ws.table(bodies.map((row) => ({ ...row, weight: row.weight * 1000 })));
  assert.equal(
    (await ws.drift(model, pounds)).columns.find(({ name }) => name === 'bmi').status,
    'broken',
  );
  const found = await ws.partialDependence(model, raw, { column: 'height', grid: [1.55, 1.95] });
  const mean = (height) =>
    model
      .predictRows(bodies.map((row) => ({ ...row, height })))
      .reduce((sum, it) => sum + it.value, 0) / bodies.length;
  assertClose(found.values, [1.55, 1.95].map(mean));
  const [more, same] = await Promise.all(
    [raw, shaped].map((table) => ws.train(table, { from: model, rounds: 5 })),
  );
  assert.deepEqual((await ws.predict(more, raw)).values, (await ws.predict(same, raw)).values);

  const [saving, restoring] = [ws.fork(), ws.fork()];
  await saving.set('shaped', shaped);
  await restoring.restore(saving.save());
  const again = await ws.train(await restoring.get('shaped'), {
    target: 'risk',
    ignore: ['weight', 'squared', 'plan'],
    rounds: 40,
  });
  assert.deepEqual(again.save(), model.save());
});

test('a column that a formula ties to the target is left out, unless it is kept', async () => {
  const table = await ws.transform(raw, {
    add: { high: 'risk > 27', each: 'risk / weight', bmi: 'weight / height ^ 2' },
  });
  const leftOut = async (options) => {
    const { warnings, inputs } = await ws.train(table, { rounds: 3, ...options });
    const names = warnings.flatMap(({ code, column }) => (code === 'formula-column' ? column : []));
    assert.ok(inputs.every(({ name }) => !names.includes(name)));
    return names;
  };
  assert.deepEqual(await leftOut({ target: 'risk' }), ['high', 'each']);
  assert.deepEqual(await leftOut({ target: 'high' }), ['risk', 'each']);
  assert.deepEqual(await leftOut({ target: 'each', keep: ['weight', 'bmi'] }), ['high', 'risk']);

  const log = await ws.logFromTable(table, {
    action: 'plan',
    reward: 'high',
    probability: 'uniform',
  });
  assert.deepEqual(
    log.columns.map((it) => it.name ?? it),
    ['weight', 'height', 'noise'],
  );
});
