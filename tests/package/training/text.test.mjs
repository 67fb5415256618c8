import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { Model as SmallModel } from 'sherwood-ml/predict';
import { assertClose } from '../../support/data.mjs';
import { onRemarks, remarks, rmse, SCRIPTS } from '../../support/prose.mjs';
import { randomSource } from '../../support/random.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const train = async (rows, options) => ws.train(await ws.table(rows), options);
const fileOf = (model) => new TextDecoder().decode(model.save()).toLowerCase();
const codes = (model) => model.warnings.map(({ code }) => code);
const namesOf = (model) => model.columns.map(({ name }) => name);

for (const [script, [, raises, lowers]] of Object.entries(SCRIPTS)) {
  test(`the words of ${script} text are learned`, async () => {
    const model = await train(remarks(800, 'seen', script), onRemarks('cost'));
    // The noise is 0.5, and with no text the error is 1.7.
    const error = rmse(model, remarks(1000, 'fresh', script), 'cost');
    assert.ok(error < 0.62, `${error}`);
    assert.ok(Math.abs(model.assessment.metrics.rmse.value - error) < 0.1);
    const [high, low] = [raises, lowers].map(
      (remark) => model.predictRow({ remark, size: 0 }).value,
    );
    assert.ok(high - low > 4, `${high} and ${low}`);
  });
}

test('explanations name the column and its words', async () => {
  for (const script of ['english', 'chinese']) {
    const [joiner, raises, lowers, filler] = SCRIPTS[script];
    const model = await train(remarks(800, 'seen', script), onRemarks('late'));
    const remark = [...filler.split(' ').slice(0, 4), raises.toUpperCase()].join(joiner);
    const [{ column, contribution, words }] = model.explainRow({ remark, size: 0 }).contributions;
    assert.equal(column, 'remark');
    assert.ok(contribution > 1 && words[0].value > 0);
    assert.ok(
      words.slice(0, 3).some(({ word }) => word === raises),
      JSON.stringify(words),
    );
    const telling = model
      .importance()
      .find((it) => it.column === 'remark')
      .words.slice(0, 8);
    assert.ok(telling.find(({ word }) => word === lowers).value < 0);
  }
});

test('a row, a table, a saved file and the small entry point all score text alike', async () => {
  const model = await train(remarks(600, 'seen'), onRemarks('grade'));
  const odd = [null, '', 'NA', '12', '!!!', 'BROKEN\nbox', 'ｂｒｏｋｅｎ', 'x'.repeat(5000)];
  const rows = [...remarks(200, 'fresh'), ...odd.map((remark) => ({ remark, size: 0 }))];
  const table = await ws.table(rows);
  const { values, warnings } = await ws.predict(model, table);
  assert.deepEqual(warnings, []);
  for (const loader of [Model, SmallModel]) {
    const loaded = await loader.load(model.save());
    assertClose(
      loaded.predictRows(rows).flatMap((it) => it.probabilities),
      values,
      1e-6,
    );
  }
  const numbers = await ws.table([
    { remark: 12, size: 0 },
    { remark: null, size: 0 },
  ]);
  const expected = ['12', null].flatMap(
    (remark) => model.predictRow({ remark, size: 0 }).probabilities,
  );
  assertClose(expected, (await ws.predict(model, numbers)).values, 1e-6);
  const { columns, types } = await ws.features(model, table);
  assert.deepEqual(columns, ['remark.words0', 'remark.words1', 'remark.words2', 'size']);
  assert.deepEqual(new Set(types), new Set(['float']));
  const grid = ['broken', 'lovely'];
  const curve = await ws.partialDependence(model, table, { column: 'remark', grid });
  assert.ok(curve.values[0] > 0.5 && curve.values[3] < 0.1, `${curve.values}`);
});

test('labels that share words help each other, also those that training never saw', async () => {
  const random = randomSource('titles');
  const parts = [
    { junior: -2, senior: 2, lead: 3, staff: 1 },
    { data: 1, web: -1, sales: -2, cloud: 2, legal: 0 },
    { engineer: 1, analyst: -1, manager: 2 },
  ];
  const rows = Array.from({ length: 1500 }, () => {
    const picked = parts.map((part) => random.shuffled(Object.entries(part))[0]);
    const pay = picked.reduce((sum, [, effect]) => sum + effect, 0) + 0.5 * random.normal();
    return { title: picked.map(([word]) => word).join(' '), pay };
  });
  const isNew = ({ title }) => /^senior data|^junior sales/.test(title);
  const seen = rows.filter((row) => !isNew(row));
  const [model, plain] = [
    await train(seen, { target: 'pay' }),
    await train(seen, { target: 'pay', text: false }),
  ];
  const [error, plainError] = [model, plain].map((it) => rmse(it, rows.filter(isNew), 'pay'));
  assert.ok(error < 0.5 * plainError, `${error} against ${plainError}`);
  assert.equal(model.predictRow({ title: 'senior data analyst' }).warnings, undefined);
});

test('no rare word, address or number leaves with a model, however often its column repeats', async () => {
  const secrets = ['Zebulon Quixote', 'ann.marsh@example.org', '07700900123'];
  const unique = remarks(800, 'seen');
  const repeating = unique.map((_, at) => ({ ...unique[at % 300 < 150 ? at % 40 : at] }));
  for (const rows of [unique, repeating]) {
    for (const at of [160, 170, 180, 190]) {
      Object.assign(rows[at], { remark: `${rows[at].remark} ${secrets[0]}`, cost: 9 });
    }
    for (let at = 200; at < 240; at++) rows[at].remark += ` ${secrets[1]} ${secrets[2]}`;
    const model = await train(rows, onRemarks('cost'));
    assert.ok(model.columns[0].scores === 1 && fileOf(model).includes('broken'));
    assert.doesNotMatch(fileOf(model), /zeb|quix|marsh|example|077009/);
  }
});

test('labels that come a few times each are kept, but no address, and no label that comes once', async () => {
  const rows = remarks(450, 'seen').map(({ cost }, at) => {
    const key = at < 420 ? Math.floor(at / 3) : at;
    return {
      school: `${at < 420 ? 'Common' : 'Lonely'} School ${key}`,
      mail: `user${key}@example.org`,
      cost,
    };
  });
  const model = await train(rows, { target: 'cost', effort: 'fast' });
  assert.deepEqual(
    model.columns.map(({ categories }) => categories.length),
    [140, 0],
  );
});

test("a word that only one customer's rows have is as rare as one row's", async () => {
  const rows = remarks(1200, 'seen').map((row, at) => ({
    ...row,
    customer: `c${Math.floor(at / 8)}`,
  }));
  for (const row of rows.slice(0, 8))
    Object.assign(row, { remark: `${row.remark} Quixote`, cost: 9 });
  const model = await train(rows, onRemarks('cost', { group: 'customer', effort: 'fast' }));
  assert.match(fileOf(model), /broken/);
  assert.doesNotMatch(fileOf(model), /quix/);
});

test('ids, hashes, addresses and random words are left out, and so cost nothing', async () => {
  const random = randomSource('junk');
  const rows = remarks(500, 'seen').toSorted((a, b) => a.cost - b.cost);
  const junk = rows.map(({ size, cost }, at) => ({
    ticket: `TKT-${String(at).padStart(5, '0')}`,
    order: `Order ${1000 + at}`,
    hash: random.below(2 ** 32).toString(16) + at,
    mail: `user${at}@${cost > 0 ? 'high' : 'low'}.example`,
    noise: remarks(1, `noise ${at}`)[0].remark,
    size,
    cost,
  }));
  const model = await train(junk, { target: 'cost' });
  assert.deepEqual(namesOf(model), ['size']);
  assert.deepEqual(codes(model), Array(5).fill('text-column'));
  assert.match(model.warnings.at(-1).message, /"noise" .* did not help/);
  const plain = await train(
    junk.map(({ size, cost }) => ({ size, cost })),
    { target: 'cost' },
  );
  assert.deepEqual(model.predictRows(junk), plain.predictRows(junk));
  assert.deepEqual(namesOf(await train(junk, { target: 'cost', keep: ['noise'] })), [
    'noise',
    'size',
  ]);
});

test('text is learned with a number of rounds, a validation table or a quantile, and can be continued', async () => {
  const [table, fresh] = [await ws.table(remarks(600, 'seen')), remarks(500, 'fresh')];
  const validation = await ws.table(fresh);
  const median = { objective: 'reg:quantileerror', quantileAlpha: [0.1, 0.5, 0.9] };
  for (const options of [{ rounds: 20 }, { validation }, { interval: 0.9 }, median]) {
    const model = await ws.train(table, onRemarks('cost', options));
    assert.ok(rmse(model, fresh, 'cost') < 0.8, Object.keys(options).join());
  }
  const short = await ws.train(table, onRemarks('cost', { rounds: 2 }));
  const longer = await ws.train(table, { from: short, rounds: 10 });
  assert.ok(rmse(longer, fresh, 'cost') < 0.7 * rmse(short, fresh, 'cost'));
  assert.deepEqual(namesOf(await ws.train(table, onRemarks('cost', { text: false }))), ['size']);
});

test('text that gives the target away is called a leak', async () => {
  const rows = remarks(500, 'seen').map((row) => ({
    ...row,
    remark: `${row.remark} ${row.late === 'yes' ? 'refunded' : 'closed'}`,
  }));
  const model = await train(rows, onRemarks('late'));
  assert.deepEqual(
    model.warnings.map(({ code, column }) => [code, column]),
    [['target-leak', 'remark']],
  );
  assert.equal(model.assessment.alternatives[0].kind, 'without-leak');
});
