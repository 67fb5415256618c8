import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { Model as Predictor } from 'sherwood-ml/predict';
import { failure } from '../../support/data.mjs';
import { FAULTS } from '../../support/faults.mjs';
import { randomSource } from '../../support/random.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const all = await ws.readTable('www/samples/diamonds.csv');
const random = randomSource('drift');
const stones = random.shuffled(await ws.rows(all, { count: all.rows }));
const [seen, fresh] = [stones.slice(0, 4000), stones.slice(4000)];
const model = await ws.train(await ws.table(seen), {
  target: 'price',
  ignore: ['x', 'y', 'z'],
  effort: 'fast',
});
const batch = fresh.slice(0, 500);

const changed = (rows, change) => ws.table(rows.map((row, at) => ({ ...row, ...change(row, at) })));
const raised = ({ columns }) => columns.filter(({ status }) => status !== 'ok');
const summary = (drift) =>
  raised(drift).map(({ name, status, change }) => `${name} ${status} ${change}`);
const broken = ({ warnings }) => warnings.filter(({ code }) => code === 'broken-column');

test('fresh rows raise nothing, from a few to all', async () => {
  const sizes = [
    1,
    9,
    10_000,
    fresh.length,
    ...Array.from({ length: 60 }, (_, at) => (at % 3 ? 50 : 400)),
  ];
  let [start, alarms] = [0, 0];
  for (const size of sizes) {
    const rows = size > 400 ? fresh.slice(-size) : fresh.slice(start, start + size);
    start += size > 400 ? 0 : size;
    const table = await ws.table(rows);
    const drift = await ws.drift(model, table);
    assert.deepEqual(
      drift.columns.map(({ name }) => name),
      model.columns.map(({ name }) => name),
    );
    assert.deepEqual(broken(await ws.predict(model, table)), []);
    alarms += drift.status !== 'ok';
  }
  assert.ok(alarms <= 0.05 * sizes.length, `${alarms} alarms`);
});

test('each kind of fault is found in 50 rows', async () => {
  for (const [kind, fault] of Object.entries(FAULTS)) {
    let found = 0;
    for (let trial = 0; trial < 40; trial++) {
      const [rows, faulty] = fault(fresh.slice(50 * trial, 50 * trial + 50), model.columns, random);
      found += raised(await ws.drift(model, await ws.table(rows))).some(({ name }) =>
        faulty.includes(name),
      );
    }
    assert.ok(found >= 38, `${kind}: ${found} of 40`);
  }
});

test('a change is named in a sentence, and the other columns stay sound', async () => {
  const cases = [
    [
      () => ({ carat: null }),
      ['carat broken emptied'],
      /"carat" is empty in 100% of its cells, against 0% before/,
    ],
    [(_, at) => at % 3 === 0 && { color: '' }, ['color broken emptied'], /empty in 33%/],
    [(_, at) => at % 20 === 0 && { color: '' }, ['color shifted emptied'], /empty in 5%/],
    [() => ({ carat: 0 }), ['carat broken emptied'], /is 0 in 100%/],
    [
      ({ carat }) => ({ carat: carat * 200 }),
      ['carat broken units'],
      /other units: its numbers are (190|200|210) times/,
    ],
    [
      ({ depth, table }) => ({ depth: table, table: depth }),
      ['depth broken swapped', 'table broken swapped'],
      /places with "table"/,
    ],
    [
      ({ cut }) => cut === 'Ideal' && { cut: 'Best' },
      ['cut broken new-labels'],
      /new labels in \d\d%/,
    ],
    [
      (_, at) => at % 2 === 0 && { depth: -999 },
      ['depth broken moved'],
      /far outside [\d.]+ to [\d.]+ in 50%/,
    ],
    [
      ({ carat }) => ({ carat: `${carat} ct` }),
      ['carat broken unreadable'],
      /needs a finite number, not "[\d.]+ ct"/,
    ],
  ];
  for (const [change, expected, sentence] of cases) {
    const drift = await ws.drift(model, await changed(batch, change));
    assert.deepEqual(summary(drift), expected);
    assert.match(raised(drift)[0].message, sentence);
    assert.equal(drift.status, expected[0].split(' ')[1]);
  }
  const lacking = await ws.table(batch.map(({ carat, ...row }) => ({ ...row, karat: carat })));
  assert.deepEqual(summary(await ws.drift(model, lacking)), ['carat broken absent']);
});

test('a part of the market has shifted, and is not broken', async () => {
  for (const part of [
    ({ price }) => price > 5000,
    ({ cut }) => cut === 'Fair',
    ({ carat }) => carat < 0.5,
  ]) {
    const table = await ws.table(fresh.filter(part));
    assert.equal((await ws.drift(model, table)).status, 'shifted');
    assert.deepEqual(broken(await ws.predict(model, table)), []);
  }
  const { predictions } = await ws.drift(
    model,
    await ws.table(fresh.filter(({ price }) => price > 5000)),
  );
  assert.equal(predictions.status, 'shifted');
  assert.ok(predictions.mean[0] > 2 * predictions.before[0]);
});

test('the effect is about how far the fault moved the predictions', async () => {
  const { values: sound } = await ws.predict(model, await ws.table(batch));
  for (const change of [
    () => ({ carat: null }),
    ({ carat }) => ({ carat: carat / 5 }),
    () => ({ clarity: 'x' }),
  ]) {
    const table = await changed(batch, change);
    const { values } = await ws.predict(model, table);
    const actual = Math.sqrt(
      values.reduce((sum, value, at) => sum + (value - sound[at]) ** 2, 0) / values.length,
    );
    const [{ effect, matters }] = raised(await ws.drift(model, table));
    assert.ok(matters && effect > actual / 2 && effect < 2 * actual, `${effect} against ${actual}`);
  }
});

test('predicting warns of a broken column that matters, also after saving', async () => {
  const [weighty, slight] = [
    await changed(batch, () => ({ carat: null })),
    await changed(batch, () => ({ table: null })),
  ];
  const expected = await ws.drift(model, weighty);
  for (const it of [
    model,
    await Model.load(model.save('ubj')),
    await Predictor.load(model.save()),
  ]) {
    const [warning, ...others] = broken(await ws.predict(it, weighty));
    assert.deepEqual([warning.column, others], ['carat', []]);
    assert.match(warning.message, /is empty in 100%.*moves a prediction by about \d{4}\.$/);
    assert.deepEqual(await ws.drift(it, weighty), expected);
  }
  assert.equal(broken(await ws.predict(model, weighty, { margin: true })).length, 1);
  assert.deepEqual(broken(await ws.predict(model, slight)), []);
  assert.deepEqual(
    raised(await ws.drift(model, slight)).map((it) => [it.status, it.matters]),
    [['broken', false]],
  );
});

test('a model from elsewhere takes a reference table', async () => {
  const file = JSON.parse(new TextDecoder().decode(model.save()));
  file.learner.attributes = {};
  const [foreign, reference] = [await Model.load(file), await ws.table(seen)];
  const table = await changed(batch, ({ carat }) => ({ carat: carat * 1000 }));
  await assert.rejects(ws.drift(foreign, table), failure('bad-parameter', /no profile.*reference/));
  assert.deepEqual(summary(await ws.drift(foreign, table, { reference })), ['carat broken units']);
  assert.deepEqual(summary(await ws.drift(model, table, { reference: table })), []);
  await assert.rejects(
    ws.drift(foreign, table, { reference: await ws.table([{ a: 1 }]) }),
    failure('missing-column', /^The reference table/),
  );
  await assert.rejects(
    ws.drift(model, table, { reference: seen }),
    failure('bad-parameter', /table/),
  );
});

test("next month's dates, years and customers are no fault", async () => {
  const rowsFrom = (first, count) =>
    Array.from({ length: count }, (_, at) => {
      const [day, customer] = [
        new Date(1.7e12 + (first + at / 4) * 864e5),
        Math.floor(first + at / 8),
      ];
      const size = random.normal();
      const amount =
        size + Math.sin(customer * 7) * 3 + (first + at / 4) / 100 + random.normal() / 4;
      return { day, year: day.getUTCFullYear(), customer: `c${customer}`, size, amount };
    });
  const sales = await ws.train(await ws.table(rowsFrom(0, 1600)), {
    target: 'amount',
    effort: 'fast',
  });
  const later = rowsFrom(800, 120);
  assert.deepEqual(
    raised(await ws.drift(sales, await ws.table(later))).filter((it) => it.status === 'broken'),
    [],
  );
  assert.ok(
    summary(await ws.drift(sales, await changed(later, () => ({ day: null })))).includes(
      'day broken emptied',
    ),
  );
});

test('the profile is small, and holds no extreme number and no rare label', async () => {
  const rows = seen
    .slice(0, 300)
    .map((row, at) => ({ ...row, ...(at < 4 && { carat: 7 + at / 8, color: 'rare' }) }));
  const own = await ws.train(await ws.table(rows), { target: 'price', rounds: 5 });
  const { profile } = JSON.parse(
    JSON.parse(new TextDecoder().decode(own.save())).learner.attributes.sherwood,
  );
  const valuesOf = (name) =>
    profile.features[own.columns.findIndex((it) => it.name === name)].points.map(
      ([value]) => value,
    );
  const labels = own.columns.find(({ name }) => name === 'color').categories;
  assert.deepEqual(
    valuesOf('color').map((code) => labels[code]),
    labels.filter((it) => it !== 'rare'),
  );
  assert.ok(valuesOf('carat').length > 10 && Math.max(...valuesOf('carat')) < 7);
  assert.ok(JSON.stringify(profile).length < 4000);
});

test('a count of zeros, a stuck measurement and a blanked text are broken', async () => {
  const words = ['good fine', 'bad poor', 'good enough', 'rather bad', 'so so'];
  const rows = Array.from({ length: 900 }, (_, at) => {
    const [visits, size, word] = [random.below(6), random.normal(), random.below(5)];
    const note = `${words[word]} ${['day', 'meal', 'room', 'bed', 'view', 'staff'][random.below(6)]} n${at} here`;
    return { visits, size, note, y: visits + 2 * size + 4 * (word % 2) + random.normal() };
  });
  const own = await ws.train(await ws.table(rows.slice(200)), { target: 'y', task: 'regression' });
  const later = rows.slice(0, 200);
  assert.deepEqual(summary(await ws.drift(own, await ws.table(later))), []);
  for (const [name, cell] of Object.entries({ visits: 0, size: 0.25, note: '[redacted]' })) {
    const table = await changed(later, () => ({ [name]: cell }));
    assert.deepEqual(
      broken(await ws.predict(own, table)).map((it) => it.column),
      [name],
    );
  }
  const few = await ws.drift(own, await ws.table(later.slice(0, 8)));
  assert.match(few.columns[0].message, /not judged, as that takes 10 rows/);
});
