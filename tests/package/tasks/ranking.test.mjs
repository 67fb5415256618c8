import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { assertClose, failure } from '../../support/data.mjs';
import { TASKS, taskRows, withRoles } from '../../support/tasks.mjs';

const ws = await openWorkspace();
after(() => ws.close());
const [rows, freshRows] = [taskRows(3000), taskRows(600, 2)];
const [table, fresh] = [await ws.table(rows), await ws.table(freshRows)];
const options = withRoles(TASKS.ranking);
const model = await ws.train(table, options);

const sum = (values) => values.reduce((a, b) => a + b, 0);

/** The mean over the queries that have a relevant row. Rows with equal scores share their places. */
function meanNdcg(scores, cutoff) {
  const queries = new Map();
  for (const [at, { query }] of freshRows.entries())
    queries.set(query, [...(queries.get(query) ?? []), at]);
  const discount = (place) => (place < cutoff ? 1 / Math.log2(place + 2) : 0);
  const gain = (at) => 2 ** freshRows[at].relevance - 1;
  const dcg = (own, key) =>
    sum(
      own.map((at) => {
        const above = own.filter((other) => key(other) > key(at)).length;
        const tied = own.filter((other) => key(other) === key(at));
        return (gain(at) * sum(tied.map((_, place) => discount(above + place)))) / tied.length;
      }),
    );
  const each = [...queries.values()]
    .map((own) => dcg(own, (at) => scores[at]) / dcg(own, gain))
    .filter(Number.isFinite);
  return sum(each) / each.length;
}

test('with no settings, whole queries are held out, and the order beats a random one', async () => {
  const { task, objective, query, columns, assessment } = await Model.load(model.save());
  assert.deepEqual([task, objective, query], ['ranking', 'rank:ndcg', 'query']);
  assert.ok(!columns.some(({ name }) => name === 'query'));
  assert.deepEqual([assessment.metric, assessment.at, assessment.verdict], ['ndcg', 10, 'better']);
  assert.equal(assessment.rows % 12, 0);
  const { low, high } = (await ws.assess(model, fresh)).metrics.ndcg;
  assert.ok(assessment.metrics.ndcg.low < high && low < assessment.metrics.ndcg.high);
});

test('NDCG at k follows its definition, also where scores tie', async () => {
  for (const [cutoff, settings] of [
    [10, { rounds: 1, maxDepth: 1 }],
    [3, { rounds: 20 }],
  ]) {
    const own = await ws.train(table, { ...options, ...settings, evalMetric: `ndcg@${cutoff}` });
    const [{ values }, { metrics }] = [await ws.predict(own, fresh), await ws.assess(own, fresh)];
    const level = values.map(() => 0);
    assertClose(
      [metrics.ndcg.value, metrics.ndcg.baseline],
      [meanNdcg(values, cutoff), meanNdcg(level, cutoff)],
    );
  }
});

test('the rows of a query need not be together', async () => {
  const sorted = await ws.table(rows.toSorted((a, b) => a.query - b.query));
  const fixed = {
    ...options,
    rounds: 5,
    ignore: [...options.ignore, 'fine', 'shop', 'region', 'colour'],
  };
  const [apart, together] = [await ws.train(table, fixed), await ws.train(sorted, fixed)];
  assertClose((await ws.predict(apart, fresh)).values, (await ws.predict(together, fresh)).values);
});

test('a second group holds out whole users, whose habits then do not flatter the score', async () => {
  const habit = (user) => [-1, 1][(user * user + (user >> 1)) % 2];
  const users = rows.map(({ query, fine }) => ({
    query,
    fine,
    user: `u${query % 50}`,
    click: Number(habit(query % 50) * (fine - 0.5) > 0.3),
  }));
  const settings = { target: 'click', task: 'ranking', group: ['query', 'user'], effort: 'fast' };
  const { metrics, description, alternatives } = (await ws.train(await ws.table(users), settings))
    .assessment;
  assert.deepEqual(
    [description, alternatives[0].description],
    ['on users it has not seen', 'on users it knows'],
  );
  assert.ok(metrics.ndcg.high < alternatives[0].metrics.ndcg.low);
});

test('a LIBSVM file with qid is ranked, unless another task is asked for', async () => {
  const text = rows
    .map((it) => `${it.relevance} qid:${it.query} 0:${it.size} 1:${it.fine}\n`)
    .join('');
  const file = await ws.readTable({ text });
  const ranker = await ws.train(file, { effort: 'fast' });
  assert.deepEqual([ranker.objective, ranker.query], ['rank:ndcg', 'qid']);
  const plain = await ws.train(file, { task: 'regression', rounds: 2 });
  assert.deepEqual(
    [plain.task, plain.columns.map(({ name }) => name)],
    ['regression', ['f0', 'f1']],
  );
});

test('what cannot be ranked says why', async () => {
  const changed = (row, cells) =>
    ws.table(rows.map((it, at) => (at === row ? { ...it, ...cells } : it)));
  for (const [of, settings, code, mention] of [
    [table, { group: undefined }, 'bad-parameter', /which query/],
    [table, { objective: 'rank:map' }, 'bad-target', /0 or 1/],
    [table, { lambdarank_pair_method: 'mean' }, 'bad-parameter', /lambdarank_pair_method/],
    [table, { group: ['query', 'colour'] }, 'bad-parameter', /whole queries.*"colour"/],
    [table, { positive: 4 }, 'bad-parameter', /positive does not go with ranking/],
    [table, { interval: 0.9 }, 'bad-parameter', /interval/],
    [await changed(7, { query: null }), {}, 'bad-value', /row index 7.*"query" is missing/],
    [
      await changed(300, { weight: 9 }),
      { weight: 'weight' },
      'bad-value',
      /row index 300.*whole query/,
    ],
    [
      await ws.table(rows.map((it, query) => ({ ...it, query }))),
      {},
      'constant-target',
      /no order/,
    ],
  ])
    await assert.rejects(ws.train(of, { ...options, ...settings }), failure(code, mention));
  await assert.rejects(ws.errors(model, fresh), /rank/);
});
