/** Logs as people keep them: empty outcomes, numbered actions, ids and later measurements. */

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Bandit, openWorkspace, Policy, toDsjson } from 'sherwood-ml';
import { generator } from '../../../benches/data.mjs';
import { assertClose, failure } from '../../support/data.mjs';
import { abLog, abTest, exported } from '../../support/policies.mjs';

const ws = await openWorkspace({ threads: 1 });
after(() => ws.close());
const logOf = (rows, options) => abLog(ws, rows, options);
const names = ({ columns }) => columns.map(({ name }) => name);
const findings = ({ warnings }) => warnings.map(({ code, column }) => `${code} ${column}`);
const bLessA = async (log) =>
  (await ws.evaluate(log, { action: 'B' }, { baseline: { action: 'A' } })).difference;
const drawX = (uniform) => ({ x: uniform() });
const question = (place) => failure('ambiguous-input', /Set missingOutcome to 0/, place);
const lines = (decisions) => ({ text: decisions.map((it) => `${toDsjson(it)}\n`).join('') });

test('where only buyers have a revenue, the log asks, and with 0 the right arm wins', async () => {
  const rows = abTest(3000, 1, drawX, ({ a }, uniform) =>
    uniform() < (a === 'B' ? 0.4 : 0.1) ? (a === 'B' ? 20 : 30) + uniform() : null,
  );
  const row = rows.findIndex(({ r }) => r === null);
  await assert.rejects(logOf(rows), question({ column: 'r', row }));
  const filled = await logOf(rows, { missingOutcome: 0 });
  const expected = await bLessA(await logOf(rows.map((it) => ({ ...it, r: it.r ?? 0 }))));
  assert.deepEqual([await bLessA(filled), expected.verdict], [expected, 'better']);
  const known = await logOf(rows, { missingOutcome: 'unknown' });
  assert.equal(known.rows, rows.filter(({ r }) => r !== null).length);
  await assert.rejects(logOf(rows, { missingOutcome: 'none' }), failure('bad-parameter', /0, or/));
});

test('a few empty outcomes are left out, unless one action has them', async () => {
  const rows = abTest(3000, 2, drawX, (_, uniform) => uniform());
  const without = (isEmpty) =>
    rows.map((row, at) => (isEmpty(row, at) ? { ...row, r: null } : row));
  assert.equal((await logOf(without((_, at) => at % 50 === 0))).rows, 2940);
  await assert.rejects(logOf(without(({ a, x }) => a === 'A' && x < 0.06)), question());
});

test('where only clicks have a cost, reading and learning ask, and fill in 0', async () => {
  const rows = abTest(1500, 3, drawX, ({ a }, uniform) => +(uniform() < (a === 'B' ? 0.4 : 0.1)));
  const decisions = rows.map(({ x, a, r }) => ({
    context: { x },
    actions: ['A', 'B'],
    index: +(a === 'B'),
    probability: 0.5,
    reward: r,
  }));
  const whole = lines(decisions);
  const asJson = ({ context, index, reward }) =>
    JSON.stringify({
      U: context,
      _multi: [{ A: { id: 'A' } }, { A: { id: 'B' } }],
      _labelIndex: index,
      _label_probability: 0.5,
      _label_cost: -reward || null,
    });
  const expected = await bLessA(await ws.readLog(whole));
  const weights = (await ws.learn(whole)).learner.weights();
  const expectedCosts = await bLessA(await ws.readLog(whole, { measure: 'cost' }));
  for (const [clicks, difference] of [
    [lines(decisions.map((it) => ({ ...it, reward: it.reward || undefined }))), expected],
    [{ text: decisions.map(asJson).join('\n') }, expectedCosts],
  ]) {
    const line = 1 + rows.findIndex(({ r }) => !r);
    await assert.rejects(ws.readLog(clicks), question({ line }));
    await assert.rejects(ws.learn(clicks), question({ line }));
    assert.deepEqual(await bLessA(await ws.readLog(clicks, { missingOutcome: 0 })), difference);
    assert.deepEqual((await ws.learn(clicks, { missingOutcome: 0 })).learner.weights(), weights);
    assert.equal((await ws.learn(clicks, { missingOutcome: 'unknown' })).averageLoss < 0, true);
  }
  const text = '1:-1:0.5 | a\n| b\n2:-1:0.5 | b\n'.repeat(5);
  await assert.rejects(ws.readLog({ text }), question({ line: 2 }));
  await assert.rejects(
    ws.readLog({ text }, { missingOutcome: 0 }),
    failure('bad-label', /which action was taken/, { line: 2 }),
  );
});

test('an action that is a number keeps its rows, however it is spelt', async () => {
  for (const spelt of [
    ['0.0', '0.1', '0.2'],
    ['0.00', '0.10', '1.00'],
    ['0%', '10%', '25%'],
    ['+0', '1e1', '20'],
  ]) {
    const cells = Array.from({ length: 300 }, (_, at) => `${spelt[at % 3]},${at % 3}`);
    const table = await ws.readTable({ text: `a,r\n${cells.join('\n')}` });
    const probability = Object.fromEntries(spelt.map((action) => [action, 1 / 3]));
    const log = await ws.logFromTable(table, { action: 'a', reward: 'r', probability });
    assert.deepEqual([log.rows, log.actions.length, log.warnings], [300, 3, []]);
    for (const action of [spelt[1], log.actions[1]]) {
      assertClose([(await ws.evaluate(log, { action })).snips.value], [1]);
    }
  }
});

test('ids and later measurements stay out of a policy, unless they are kept', async () => {
  const draw = (uniform, at) => ({
    x: uniform(),
    order_id: 5000 + 7 * at,
    n: 1 + at,
    income: Math.floor(1e6 * uniform()),
  });
  const rows = abTest(2000, 4, draw, ({ a }, uniform) => uniform() + 0.2 * (a === 'B')).map(
    (row) => ({ ...row, pages: row.r + row.x + (row.a === 'B') }),
  );
  const log = await logOf(rows);
  assert.deepEqual(
    [names(log), findings(log)],
    [
      ['x', 'income'],
      ['identifier-column order_id', 'identifier-column n', 'consequence-column pages'],
    ],
  );
  const { dr } = await bLessA(log);
  assert.ok(dr.low < 0.2 && 0.2 < dr.high && dr.low > 0.15);
  const kept = await logOf(rows, { keep: ['n', 'pages', 'order_id'] });
  assert.deepEqual([names(kept).length, kept.warnings], [5, []]);
  await assert.rejects(logOf(rows, { keep: ['pgaes'] }), failure('unknown-column', /"pages"/));
});

test('user ids in a log of events become no flags, however many they are', async () => {
  for (const [count, repeats, feature] of [
    [66_000, 2, (user) => `user=u${user}`],
    [2000, 1, (user) => `user=u${user}`],
    [2000, 1, (user) => `|visitor u${user}`],
  ]) {
    const uniform = generator(5);
    const line = (_, at) =>
      `${1 + (uniform() < 0.5)}:${uniform().toFixed(1)}:0.5 | x:${uniform().toFixed(1)} ${feature(at % count)}\n`;
    const log = await ws.readLog({ text: Array.from({ length: count * repeats }, line).join('') });
    assert.deepEqual(
      [names(log), log.warnings.map(({ code }) => code)],
      [['x'], [repeats > 1 ? 'repeated-users' : 'identifier-column']],
    );
    log.dispose();
  }
});

test('a bandit is judged on the features that it learned, or not at all', async () => {
  const draw = (uniform) => ({
    postcode: 75_001 + Math.floor(4 * uniform()),
    device: uniform() < 0.5 ? 'phone' : 'desk',
  });
  const pays = ({ postcode, a }, uniform) =>
    +(uniform() < ((postcode % 2 === 0) === (a === 'B') ? 0.5 : 0.1));
  const decision = ({ a, r, ...context }) => ({
    context,
    actions: ['A', 'B'],
    index: +(a === 'B'),
    probability: 0.5,
    reward: r,
  });
  const asText = (row) => ({ ...row, postcode: String(row.postcode) });
  const bandit = await Bandit.create();
  for (const row of abTest(3000, 6, draw, pays)) bandit.learn(decision(asText(row)));

  const rows = abTest(3000, 77_777, draw, pays);
  const right = await ws.evaluate(await ws.readLog(lines(rows.map(asText).map(decision))), bandit);
  assert.ok(right.supported && Math.abs(right.snips.value - 0.5) < 0.04);
  const widened = rows.map((row, at) => ({ ...row, hour: at % 24 }));
  for (const table of [rows, widened]) {
    const { supported, snips } = await ws.evaluate(await logOf(table), bandit);
    assertClose([+supported, snips.value], [1, right.snips.value]);
  }
  const phones = await logOf(rows.filter(({ device }) => device === 'phone'));
  assert.ok((await ws.evaluate(phones, bandit)).supported);

  for (const [log, mention] of [
    [await ws.readLog(lines(rows.map(decision))), /has "postcode"/],
    [await logOf(rows.map(({ postcode, ...row }) => ({ ...row, zip: postcode }))), /has "zip"/],
    [await logOf(rows, { ignore: ['postcode'] }), /fewer features/],
    [await logOf(rows.map((row) => ({ ...row, a: `${row.a}2` }))), /its actions/],
  ]) {
    const found = await ws.evaluate(log, bandit, { baseline: 'logged' });
    assert.deepEqual([found.supported, found.difference.verdict], [false, 'cannot-tell']);
    assert.match(found.warnings[0].message, mention);
  }
});

test("DSJSON's other records are skipped, and a log of slots is refused by name", async () => {
  const event = toDsjson({ actions: ['x', 'y'], index: 0, probability: 0.5, cost: 0 });
  for (const other of ['[CHECKPOINT INFO LINE]', '{"EventId":"e","a":[],"c":{"U":{"u":"a"}}}']) {
    for (const records of [
      [event, other, event],
      [other, event, event],
    ]) {
      const source = { text: records.join('\n') };
      assert.deepEqual(
        [(await ws.learn(source)).examples, (await ws.readLog(source)).rows],
        [2, 2],
      );
    }
  }
  const text = '{"EventId":"e","c":{"_multi":[{"a":1}],"_slots":[{"_id":"s"}]},"_outcomes":[]}';
  for (const call of [() => ws.learn({ text }), () => ws.readLog({ text })]) {
    await assert.rejects(call(), failure('wrong-format', /CCB/, { line: 1 }));
  }
});

test("a policy reads new cells as its log's table was read", async () => {
  const cells = Array.from({ length: 800 }, (_, at) => {
    const [kind, a] = [(at >> 1) % 4, at % 2 ? 'B' : 'A'];
    return `${['0,5', '20,5', '1.500,5', '-999'][kind]};${a};${+(kind > 1 === (a === 'B'))}`;
  });
  const text = `x;a;r\n${cells.join('\n')}`;
  const design = { action: 'a', reward: 'r', probability: 'uniform' };
  const read = async (options) => ws.logFromTable(await ws.readTable({ text }, options), design);
  const found = await ws.findPolicy(await read({ missing: [-999] }), { depth: 1 });
  const [tree, boosted] = [await Policy.load(found.tree.save()), found.boosted];
  const xs = [-999, '-999', -998, '0,5', '2.000'];
  for (const choose of [
    ...[tree, boosted].map((it) => (row) => it.choose(row).action),
    exported(tree),
  ]) {
    assert.deepEqual(
      xs.map((x) => choose({ x })),
      ['B', 'B', 'A', 'A', 'B'],
    );
  }
  assertClose([(await ws.evaluate(await read({}), tree)).snips.value], [1]);
});

test('a policy reads the words of _text as its log did', async () => {
  const uniform = generator(3);
  const texts = ['cheap red shoes', 'red hat', 'blue hat hat', 'cheap a:b'];
  const record = (_, at) => {
    const [_text, _labelIndex] = [texts[at % 4], Number(uniform() < 0.5)];
    const _label_cost = -Number(_labelIndex === Number(_text.includes('red')));
    const _multi = [{ id: 'a' }, { id: 'b' }];
    return JSON.stringify({ _text, _multi, _labelIndex, _label_cost, _label_probability: 0.5 });
  };
  const log = await ws.readLog({ text: Array.from({ length: 800 }, record).join('\n') });
  const { tree, boosted } = await ws.findPolicy(log);
  for (const choose of [
    (row) => tree.choose(row).action,
    (row) => boosted.choose(row, ['a', 'b']).action,
    exported(tree),
  ]) {
    assert.deepEqual(
      texts.map((_text) => choose({ _text })),
      ['b', 'b', 'a', 'a'],
    );
  }
});

test('a policy says so where it cannot tell numbers apart', async () => {
  const draw = (uniform) => ({ at: 1_700_000_000 + Math.floor(20 * uniform()) });
  const log = await logOf(abTest(400, 1, draw, (_, uniform) => uniform()));
  assert.ok(findings(await ws.findPolicy(log)).includes('rounded-numbers at'));
});

test('rows with an empty action can be named, among labels or numbers', async () => {
  for (const [cells, missingAction, actions] of [
    [['', 'email', 'call'], 'control', ['call', 'control', 'email']],
    [['', '5', '10'], 0, [0, 5, 10]],
    [['', '5', '10'], 'none given', ['10', '5', 'none given']],
  ]) {
    const lines = Array.from({ length: 90 }, (_, at) => `${at % 7},${cells[at % 3]},${at % 2}\n`);
    const table = await ws.readTable({ text: `x,arm,won\n${lines.join('')}` });
    const design = { action: 'arm', reward: 'won', probability: 'uniform' };
    assert.equal((await ws.logFromTable(table, design)).rows, 60);
    const log = await ws.logFromTable(table, { ...design, missingAction });
    assert.deepEqual([log.rows, log.actions], [90, actions]);
  }
});
