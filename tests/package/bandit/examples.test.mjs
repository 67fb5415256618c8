import assert from 'node:assert/strict';
import { test } from 'node:test';
import { diffExamples, parseExample, parseLabel } from 'sherwood-ml';
import { failure } from '../../support/data.mjs';

const codes = ({ warnings }) => warnings.map(({ code }) => code);
const diff = async (first, second, options) =>
  diffExamples(await parseExample(first, options), await parseExample(second, options));

test('each kind of label becomes plain data, and can be set from that data', async () => {
  const logged = { action: 1, cost: -0.123, probability: 0.25 };
  const labels = [
    ['0.1 2 -3', { kind: 'simple', value: 0.1, weight: 2, initial: -3 }],
    ['3 0.5', { kind: 'multiclass', class: 3, weight: 0.5 }],
    ['1:2.5 2', { kind: 'cost-sensitive', costs: [{ class: 1, cost: 2.5 }, { class: 2 }] }],
    ['1:-0.123:0.25 2', { kind: 'bandit', shared: false, costs: [logged, { action: 2 }] }],
    ['2 1:-0.123:0.25', { kind: 'evaluation', chosen: 2, costs: [logged] }],
  ];
  const example = await parseExample('|a x');
  for (const [text, fields] of labels) {
    const expected = { ...fields, isTest: false, text };
    assert.deepEqual(await parseLabel(text, fields.kind), { ...expected, warnings: [] });
    example.label = fields;
    assert.deepEqual(example.label, expected);
  }
});

test('doubtful labels warn, and bad ones are errors', async () => {
  const clamped = await parseLabel('1:2:1.5', 'bandit');
  assert.deepEqual([clamped.text, codes(clamped)], ['1:2:1', ['probability-clamped']]);
  const shared = await parseLabel('shared:1', 'bandit');
  assert.deepEqual([shared.shared, shared.costs, codes(shared)], [true, [], ['shared-cost']]);
  assert.equal((await parseLabel('1:2', 'bandit')).isTest, true);
  await assert.rejects(parseLabel('1:2:3:4', 'bandit'), failure('bad-label', /many/, { line: 1 }));
  await assert.rejects(parseLabel('1:2:0.5', 'evaluation'), failure('bad-label', /two words/));
  await assert.rejects(parseLabel('1', 'cb'), failure('bad-parameter', /'bandit'/));
  await assert.rejects(parseLabel(1, 'simple'), failure('bad-parameter', /text/));
});

test('an example shows its tag, namespaces and features', async () => {
  const example = await parseExample("1 'id |a x:0.5 c:red | x");
  assert.deepEqual([example.tag, example.featureCount, example.namespaces], ['id', 3, ['a', '']]);
  const first = { namespace: 'a', name: 'x', value: 0.5, hash: 3378043016, slot: 55432 };
  assert.deepEqual(example.features[0], first);
  const named = example.features.slice(1).map(({ name, slot }) => `${name} ${slot}`);
  assert.deepEqual(named, ['c^red 224398', 'x 170779']);
  assert.equal((await parseExample('|a x', { bits: 32 })).features[0].slot, 3378043016);
});

test('the kind is detected, unless it is given', async () => {
  const kinds = {
    1: 'simple',
    '1:2': 'cost-sensitive',
    '1:2:1': 'bandit',
    '1 1:2:1': 'evaluation',
  };
  const example = await parseExample('| x');
  for (const [label, kind] of Object.entries(kinds)) {
    assert.equal((await parseExample(`${label} | x`)).label.kind, kind);
    example.label = label;
    assert.equal(example.label.kind, kind);
  }
  const classed = await parseExample('1 | x', { kind: 'multiclass' });
  classed.label = '4';
  assert.equal(classed.label.class, 4);
});

test('a label that is refused changes nothing', async () => {
  const example = await parseExample('1:2:0.5 | x', { kind: 'bandit' });
  const refused = [
    ['1:NaN:0.5', failure('bad-label', /cost/)],
    ['1 | y', failure('bad-label', /bar/)],
    [{ kind: 'simple', value: 1 }, failure('bad-label', /takes bandit/)],
    [{ costs: [{ action: 1, probability: 0.5 }] }, failure('bad-label', /cost must be/)],
    [{ costs: [{ action: 1.5 }] }, failure('bad-label', /whole/)],
    [{ cost: 1 }, failure('unknown-parameter', /"costs"/)],
    [null, failure('bad-parameter', /text or an object/)],
  ];
  for (const [label, error] of refused)
    assert.throws(() => Object.assign(example, { label }), error);
  assert.equal(example.label.text, '1:2:0.5');
  example.label = '1:2:7';
  assert.deepEqual(codes(example), ['probability-clamped']);
});

test('an event has lines, of which one may have a cost', async () => {
  const event = await parseExample('shared |U u\r\n|A a\r\n0:1:0.5 |A b\r\n\r\n');
  const labels = () => event.lines.map(({ label }) => label.text);
  assert.deepEqual(labels(), ['shared', '', '0:1:0.5']);
  assert.deepEqual([event.label.text, event.namespaces], ['0:1:0.5', ['U', 'A']]);
  const set = (target, label) => () => Object.assign(target, { label });
  assert.throws(set(event.lines[1], '0:2:0.5'), failure('bad-event', /second cost/));
  assert.throws(set(event, ''), failure('bad-parameter', /lines\[index]/));
  set(event.lines[2], '')();
  set(event.lines[1], '0:2:0.5')();
  assert.deepEqual(labels(), ['shared', '0:2:0.5', '']);
});

test('the same event is equal in text, JSON and DSJSON', async () => {
  const text = 'shared |U hour:9 device:phone\n|A id:news\n2:-0.123:0.5 |A id:sport';
  const _multi = [{ A: { id: 'news' } }, { A: { id: 'sport' } }];
  const c = { U: { device: 'phone', hour: 9 }, _multi };
  const label = { _label_Action: 2, _label_cost: -0.123, _label_probability: 0.5, _labelIndex: 1 };
  for (const event of [
    { ...label, ...c },
    { ...label, a: [2, 1], c },
  ]) {
    assert.deepEqual(await diff(text, JSON.stringify(event), { chainHash: true }), []);
  }
});

test('differences come in words', async () => {
  assert.deepEqual(await diff('1 |a x', '1 |a x:2'), [
    {
      kind: 'feature-value',
      message: 'The feature "a^x" (slot 55432) is 1 in the first and 2 in the second.',
      index: 0,
      slot: 55432,
    },
  ]);
  const [small, large] = [await parseExample('| x', { bits: 4 }), await parseExample('| x')];
  assert.deepEqual(diffExamples(small, small), []);
  assert.throws(() => diffExamples(small, large), failure('bad-parameter', /same bits/));
  assert.throws(() => diffExamples(small, '| x'), failure('bad-parameter', /parseExample/));
});

test('bad text, bad options and disposed examples are refused', async () => {
  await assert.rejects(parseExample(' \n'), failure('empty-input', /empty/));
  await assert.rejects(parseExample('|a\n|b x:1,5'), failure('bad-value', /1,5/, { line: 2 }));
  await assert.rejects(parseExample('|a\n\n|b'), failure('bad-event', /second event/));
  await assert.rejects(parseExample('| x', { format: 'json' }), failure('wrong-format', /text/));
  await assert.rejects(parseExample('| x', { bit: 4 }), failure('unknown-parameter', /"bits"/));
  await assert.rejects(parseExample('| x', { bits: 33 }), failure('bad-parameter', /bits/));
  await assert.rejects(parseExample('| x', { hashSeed: -1 }), failure('bad-parameter', /hashSeed/));
  const example = await parseExample('| x');
  example.dispose();
  example.dispose();
  assert.throws(() => example.features, failure('disposed', /disposed/));
  assert.throws(() => example.lines[0].label, failure('disposed', /disposed/));
});
