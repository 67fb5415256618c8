/** Tags, labels, slots, the order of features and the bits of their values, against the real VW. */

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { parseExample } from 'sherwood-ml';

const python = process.env.SHERWOOD_PYTHON;
const corpus = process.env.SHERWOOD_CORPUS;
const skip = !python && 'there is no Python with vowpalwabbit';
const judge = fileURLToPath(new URL('parsing.py', import.meta.url));

function numbersOf(label) {
  if (label.kind === 'simple')
    return label.isTest ? [] : [label.value, label.weight, label.initial];
  const costed = label.costs.filter(({ cost }) => cost !== undefined);
  return costed.flatMap(({ cost, probability = 0 }) => [cost, probability]);
}

async function assertReadsAlike(events, flags, options = {}) {
  const kind = flags.includes('--cb') ? 'bandit' : 'simple';
  const input = JSON.stringify({ events, kind, options: flags });
  const answers = JSON.parse(execFileSync(python, [judge], { input, maxBuffer: 1 << 28 }));
  for (const [position, text] of events.entries()) {
    const example = await parseExample(text, { kind, ...options });
    assert.equal(example.lines.length, answers[position].length, text);
    for (const [index, { tag, label, features }] of example.lines.entries()) {
      const theirs = answers[position][index];
      const ours = features.map(({ slot, value }) => [slot, Math.fround(value)]);
      assert.deepEqual([text, tag, ours], [text, theirs.tag, theirs.features]);
      const numbers = numbersOf(label);
      assert.equal(numbers.length, theirs.label.length, text);
      const isClose = (number, at) =>
        Math.abs(number - theirs.label[at]) <= 1e-6 * Math.abs(number);
      assert.ok(numbers.every(isClose), text);
    }
    example.dispose();
  }
}

const TEXT = [
  '1 |a x y:2 c:red 7 007 -5 1.5 é 99999999999',
  "0.5 2 0.25 'tag |User a |b y |Url b || z",
  '-1 tag|a:2.5 x y:3 c:red :red',
  '1 |a x:0 |b y |a z',
  '1 |12 5 :3 :0 :4 x x |12 :9',
  '1 | x:+2 y:.5 z:1e+2 h:0x10 e:1E2 w:5. n:nan u:http://a.b/c',
  '1 |a x:0.123|b y:0.123 z: 0.123 c: red last:',
  '1 |a\tx:0.123\ty',
  '1|a x',
  '| x',
];

const JSON_LINES = [
  { _label: 1, x: 1.5, zero: 0, yes: true, no: false, none: null, c: 'dark red:a|b', 7: '7' },
  { top: 1, a: { x: 1, b: { y: 2 }, z: 3 }, after: { ' padded ': 4 }, _skipped: { q: [[1]] } },
  {
    _label: { Label: 2, Weight: 3, Initial: 0.5 },
    v: [1, 0, null, 2.5],
    o: [{ p: 1 }, { q: 'r' }],
  },
  { _label: '1 2', _tag: 'id', _text: 'one two\tthree a:b', n: { _text: 'é ü' }, empty: '' },
  { big: 12345678901234, small: 1.2345678e-12, long: 'word '.repeat(100) },
].map((event) => JSON.stringify(event));

const HASHING = {
  '': {},
  '--hash_seed 7': { hashSeed: 7 },
  '--hash all': { hashAll: true },
  '--chain_hash --hash all --hash_seed 9': { chainHash: true, hashAll: true, hashSeed: 9 },
  '--chain_hash': { chainHash: true },
};

for (const [flags, options] of Object.entries(HASHING)) {
  test(`text and JSON read as in VW with "${flags}"`, { skip }, async () => {
    await assertReadsAlike(TEXT, flags, options);
    await assertReadsAlike(JSON_LINES, `--json ${flags}`, options);
  });
}

test('decimals of every length and exponent get the bits that VW gives them', {
  skip,
}, async () => {
  let state = 1;
  const below = (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  const digits = (most) => Array.from({ length: 1 + below(most) }, () => below(10)).join('');
  const spellings = [
    () => digits(12),
    () => `-${digits(9)}.${digits(12)}`,
    () => `0.${digits(45)}`,
    () => `${digits(1)}.${digits(7)}e${below(60) - 30}`,
  ];
  const line = () => `1 |a ${spellings.map((spell, at) => `f${at}:${spell()}`).join(' ')}`;
  await assertReadsAlike(Array.from({ length: 500 }, line), '');
});

test('events of several lines read as in VW', { skip }, async () => {
  const text = ["shared 'id |U u\n|A a\n0:-1.5:0.25 |A b:2", 'item:1:0.5 |A a\n | b'];
  await assertReadsAlike(text, '--cb_adf');
  const _multi = [
    { A: { id: 'a' }, n: 1 },
    { _tag: 'second', A: { id: 'b' } },
  ];
  const label = { _label_cost: -1.5, _label_probability: 0.25, _label_Action: 2, _labelIndex: 1 };
  const c = { hour: 9, U: { u: 1 }, _multi, V: { late: 1 } };
  const record = { ...label, a: [2, 1], c, p: [0.25, 0.75], o: [{ v: 1 }], Version: '1' };
  await assertReadsAlike([JSON.stringify({ ...c, ...label })], '--cb_adf --json');
  await assertReadsAlike([JSON.stringify(record)], '--cb_adf --dsjson');
});

const CORPUS = {
  '0001.dat': '',
  '0002.dat': '',
  'rcv1_mini.dat': '',
  '0001_25.json': '--json',
  'rcv1_raw_cb_small.vw': '--cb 2 --cb_type mtr',
  'automl_spin_off.txt': '--cb_adf',
  'cb_load.dat': '--cb_adf',
  'explore_eval_egreedy.dat': '--cb_adf',
  'cb_test.json': '--cb_adf --json',
  'cb_simple.json': '--cb_adf --json',
  'dsjson_cb.json': '--cb_adf --dsjson',
  'dsjson_cb_default_ns.json': '--cb_adf --dsjson',
  'no_shared_features.json': '--cb_adf --dsjson',
};

for (const [file, flags] of Object.entries(CORPUS)) {
  const reason = skip || (!corpus && 'SHERWOOD_CORPUS is not set');
  test(`${file} reads as in VW`, { skip: reason }, async () => {
    const format = flags.match(/--(\w*json)/)?.[1] ?? 'text';
    const text = readFileSync(join(corpus, 'vw', file), 'utf8').replaceAll('\r', '');
    const events = text.split(flags === '--cb_adf' ? '\n\n' : '\n').filter((event) => event.trim());
    await assertReadsAlike(events, flags, { format });
  });
}
