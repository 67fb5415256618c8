/** A policy, its evaluation and its exported function must all read a row as its log was read. */

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openWorkspace, Policy, toDsjson } from 'sherwood-ml';
import { generator } from '../../../benches/data.mjs';
import { assertClose, failure } from '../../support/data.mjs';
import { abLog, abTest, exported } from '../../support/policies.mjs';

const ws = await openWorkspace({ threads: 1 });
after(() => ws.close());

const asApp = (context, actions, index, reward) =>
  toDsjson({ context, actions, index, probability: 0.5, reward });
const asJson = (context, actions, index, reward) =>
  JSON.stringify({
    _label_cost: -reward,
    _label_probability: 0.5,
    _label_Action: index + 1,
    _labelIndex: index,
    ...context,
    _multi: actions,
  });

/** A log in which the action at each index is right for the context at that index. */
async function learn(contexts, actions, write = asApp) {
  const uniform = generator(7);
  const lines = Array.from({ length: 400 }, () => {
    const [kind, index] = [Number(uniform() < 0.5), Number(uniform() < 0.5)];
    return write(contexts[kind], actions, index, Number(kind === index));
  });
  const log = await ws.readLog({ text: lines.join('\n') });
  const { tree, boosted } = await ws.findPolicy(log);
  return { log, tree: await Policy.load(tree.save()), boosted: await Policy.load(boosted.save()) };
}

function assertRight({ tree, boosted }, contexts, actions) {
  for (const [index, context] of contexts.entries()) {
    assert.deepEqual(
      [tree.choose(context).index, boosted.choose(context).index, exported(tree)(context)],
      [index, index, tree.actions[index]],
      JSON.stringify(context),
    );
    assert.equal(boosted.choose(context, actions.toReversed()).action, actions[index]);
  }
}

const IDS = [{ id: 'a' }, { id: 'b' }];

test('a policy from events reads a context as its log did', async () => {
  for (const [write, ...contexts] of [
    [asApp, { city: 'New York' }, { city: 'San Jose' }],
    [asApp, { user: { geo: { lat: 10 } } }, { user: { geo: { lat: 50 } } }],
    [asApp, { emb: [0.5, 0.1] }, { emb: [0.5, 0.9] }],
    [asApp, { tags: ['x', 'y'] }, { tags: ['y'] }],
    [asApp, { items: [{ price: 2 }, { price: 2 }] }, { items: [{ price: 3 }] }],
    [asApp, { region: 'NA' }, {}],
    [asApp, { coupon: false }, { coupon: 'ten' }],
    [asApp, { _id: 'p' }, { _id: 'q' }],
    [asApp, { vip: false, hour: 3 }, { vip: true, hour: 3 }],
    [asJson, { U: { k: 'p' } }, { U: { k: 'q' } }],
    [asJson, { id: 0 }, { id: 123456789 }],
  ]) {
    const found = await learn(contexts, IDS, write);
    assertRight(found, contexts, IDS);
    assertClose(
      [(await ws.evaluate(found.log, found.tree)).snips.value],
      [write === asApp ? 1 : -1],
    );
  }
});

test('a policy from VW text reads the objects that its lines stand for', async () => {
  const asText = (shared, actions, index, reward) =>
    `shared |User ${shared}\n${actions.map((line, at) => `${at === index ? `0:${-reward}:0.5 ` : ''}|A ${line}\n`).join('')}`;
  for (const [words, contexts, rule] of [
    [['city=New_York', 'city=San_Jose'], [{ city: 'New York' }, { city: 'San Jose' }], /is "/],
    [['hour=0', 'hour=9'], [{ hour: 0 }, { hour: 9 }], /User.hour is "/],
    [['vip=true', 'vip=false'], [{ vip: true }, { vip: false }], /User.vip is "/],
    [['c=red c=big', 'c=big'], [{ c: 'red' }, { c: 'big' }], /"User.c=red" is missing/],
    [['x y', 'y'], [['x', 'y'], ['y']], /^If User.x is missing, choose "1"/],
  ]) {
    const found = await learn(words, ['id:0', 'id:1'], asText);
    assertRight(
      found,
      contexts.map((User) => ({ User })),
      [0, 1],
    );
    assert.match(found.tree.toRules(), rule);
    if (words[1] === 'y')
      assert.match(found.tree.toSql(), /"User.x" IS NULL OR .*"User.x".* IN \('false', '0'/);
  }
});

test('logged actions keep their names, and others are refused', async () => {
  const contexts = [{ k: 1 }, { k: 2 }];
  const sold = (id) => ({ brand: { id: 'acme' }, item: { id } });
  for (const [write, actions, names] of [
    [asApp, ['free shipping', 'ten: off'], ['free shipping', 'ten: off']],
    [asApp, [{ article: 'a' }, { article: 'b' }], ['article=a', 'article=b']],
    [asApp, [{ item: { id: 'a' } }, { item: { id: 'b' } }], ['a', 'b']],
    [asApp, [sold('x'), sold('y')], ['id=acme id=x', 'id=acme id=y']],
    [asJson, [{ id: 0 }, { id: 1 }], ['0', '1']],
    [asJson, [{ id: 123456789 }, { id: 123456790 }], ['123456789', '123456790']],
  ]) {
    const found = await learn(contexts, actions, write);
    assert.deepEqual(found.log.actions, names);
    assertRight(found, contexts, actions);
    assert.throws(
      () => found.boosted.choose(contexts[0], ['Z', actions[0]]),
      failure('bad-parameter', /"Z"/),
    );
  }
});

test('a context that the log could not have held is refused', async () => {
  const contexts = [
    { hour: 3, device: 'tv', tags: ['old'] },
    { hour: 9, device: 'tv', tags: ['old'] },
  ];
  const { tree, boosted } = await learn(contexts, IDS);
  const other = await learn([{ k: 1 }, { k: 2 }], IDS);
  for (const policy of [tree, boosted]) {
    for (const wrong of [{ context: contexts[1] }, { time: 9 }, { Hour: 9, device: 'tv' }]) {
      assert.throws(() => policy.choose(wrong), failure('missing-column', /lacks/));
    }
    for (const sparse of [{}, { hour: 0 }, { device: 'new' }, { tags: ['new'] }]) {
      assert.equal(policy.choose(sparse).action, 'a');
    }
    await assert.rejects(
      ws.evaluate(other.log, policy),
      failure('missing-column', /The log lacks/),
    );
  }
  await assert.rejects(learn([{ '(action) n': 1 }, {}], IDS), failure('bad-value', /\(action\)/));
});

/** Policies from a table in which B is right for the cells that pass a test. */
async function learnCells(column, cells, wantsB) {
  const rows = abTest(
    600,
    3,
    (uniform) => ({ [column]: cells[Math.floor(uniform() * cells.length)] }),
    (row) => Number(wantsB(row[column]) === (row.a === 'B')),
  );
  return ws.findPolicy(await abLog(ws, rows));
}

const BLANK = [
  null,
  '',
  ' ',
  '?',
  'NA',
  'n/a',
  'N.A.',
  '#N/A',
  '#NA',
  '<NA>',
  'NaN',
  '-nan',
  'NULL',
  '(null)',
  '#NULL!',
  '\\N',
  'undefined',
];
const NO_NUMBER = [...BLANK, 'None', 'nil', 'missing', 'Na', 'Nan', '.', '..', '-', '--', '–', '—'];

test('a tree and its JavaScript read cells as the table reader does', async () => {
  const digits = ['1', '2', '3', '4', '5', '6', '7', '8'];
  for (const [cells, forB, forA] of [
    [[...digits, '-', 'None'], NO_NUMBER, [0, '5', ' 1e3 ', true]],
    [
      [...digits, 'NA'],
      [...NO_NUMBER, Number.NaN, '1', '2', 1.5, '-$4', false],
      ['3', 8n, '$42'],
    ],
    [
      ['$10', '$42', '$70'],
      ['$10', '$42', 42],
      ['$70', '70'],
    ],
    [
      ['TRUE', 'true', 'False'],
      ['TRUE', 'true', true, ' True '],
      ['False', false],
    ],
    [['p', 'q', 'None', null], BLANK, ['p', 'None', 'Na', '-', 0]],
    [
      ['007', '7', '08'],
      ['7', 7],
      ['007', '08'],
    ],
  ]) {
    const isB = (cell) => forB.includes(cell);
    const { tree } = await learnCells('x', cells, isB);
    for (const x of [...forB, ...forA]) {
      const right = isB(x) ? 'B' : 'A';
      assert.deepEqual([x, tree.choose({ x }).action, exported(tree)({ x })], [x, right, right]);
    }
  }
});

test('nested rows are read, and what cannot be read is refused', async () => {
  const { tree, boosted } = await learnCells('user.geo.lat', [1, 2, 3, 4], (lat) => lat > 2);
  const choose = exported(tree);
  for (const [lat, right] of [
    [1, 'A'],
    [4, 'B'],
  ]) {
    for (const row of [{ user: { geo: { lat } } }, { 'user.geo.lat': lat }]) {
      assert.deepEqual(
        [tree.choose(row).action, boosted.choose(row).action, choose(row)],
        [right, right, right],
      );
    }
  }
  for (const lat of ['north', '1,234', '0x10', Number.POSITIVE_INFINITY]) {
    assert.throws(() => choose({ 'user.geo.lat': lat }), /finite number/);
    assert.throws(() => tree.choose({ 'user.geo.lat': lat }), /finite number/);
  }
  for (const row of [{ other: 1 }, { user: { lat: 4 } }]) {
    assert.throws(() => tree.choose(row), failure('missing-column', /"user.geo.lat"/));
  }
  const row = { 'user.geo.lat': 4 };
  assert.throws(() => boosted.choose(row, ['Z', 'B']), failure('bad-parameter', /"Z"/));
  assert.equal(boosted.choose(row, [{ id: 'B' }, { id: 'A' }]).index, 0);
  assert.throws(() => tree.toSql(null), failure('bad-parameter', /object/));
  assert.throws(() => tree.toSql({ dialet: 'mysql' }), failure('unknown-parameter', /"dialect"/));
});
