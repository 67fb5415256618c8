import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { Bandit, LinearModel, openWorkspace, parseExample, toDsjson } from 'sherwood-ml';
import { play, tastes } from '../../../benches/worlds.mjs';
import { root } from '../../../pkg-config/shell.mjs';
import { failure } from '../../support/data.mjs';
import { simulatedLog } from '../../support/logs.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const EXPLORERS = ['squarecb', 'epsilon', 'first', 'softmax', 'bag', 'cover', 'regcb'];
const actions = ['news', 'sport'];
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const likeliest = (probabilities) => probabilities.indexOf(Math.max(...probabilities));

/** Teaches it that phones like news and desks like sport. */
function teach(bandit, rounds = 200, prize = 1) {
  for (let round = 0; round < rounds; round++) {
    const [device, index] = [round % 2, (round >> 1) % 2];
    const context = { device: ['phone', 'desk'][device] };
    bandit.learn({
      context,
      actions,
      index,
      probability: 0.5,
      reward: device === index ? prize : 0,
    });
  }
  return bandit;
}

for (const [ids, idOf] of [
  ['text', undefined],
  ['numeric', (index) => 1000 + index],
]) {
  test(`the default bandit comes within 10% of the best reward, with ${ids} ids`, async (t) => {
    const shares = [];
    for (const seed of [21, 22, 23])
      shares.push(play(await Bandit.create({ seed }), tastes(4, 0.2, 0.7, idOf), 5000, seed));
    t.diagnostic(shares.map((share) => share.toFixed(3)).join(', '));
    assert.ok(Math.min(...shares) > 0.9);
  });
}

test('the default bandit does not depend on the unit of reward', async () => {
  const event = { context: { device: 'desk' }, actions };
  const [small, large] = [
    teach(await Bandit.create(), 40, 1 / 256),
    teach(await Bandit.create(), 40, 4096),
  ];
  assert.ok(
    Math.abs(small.predict(event)[1] - large.predict(event)[1]) < 1e-6 &&
      small.predict(event)[1] > 0.9,
  );
});

test('contexts get different actions by default, and a bandit that cannot do so warns', async () => {
  const bandit = teach(await Bandit.create());
  assert.deepEqual(
    ['phone', 'desk'].map((device) => likeliest(bandit.predict({ context: { device }, actions }))),
    [0, 1],
  );
  assert.deepEqual(codes(bandit), []);
  assert.deepEqual(codes(teach(await Bandit.create('--cb_explore_adf'))), ['context-ignored']);
  assert.deepEqual(codes(teach(await Bandit.create('--cb_explore_adf -q UX'))), [
    'unused-interaction',
  ]);
  assert.deepEqual(codes(teach(await Bandit.create('--cb_explore_adf -q UA --regcb'))), [
    'cost-out-of-range',
  ]);
});

test('nested namespaces are crossed too', async () => {
  const bandit = await Bandit.create();
  const event = (os) => ({
    context: { device: { os } },
    actions: [{ item: { tags: ['a'] } }, { item: { tags: ['b'] } }],
  });
  for (let round = 0; round < 100; round++) {
    const [os, index] = [round % 2, (round >> 1) % 2];
    bandit.learn({ ...event(`os${os}`), index, probability: 0.5, cost: Number(os !== index) });
  }
  assert.deepEqual(
    ['os0', 'os1'].map((os) => likeliest(bandit.predict(event(os)))),
    [0, 1],
  );
});

test('probabilities are valid, in input order, and favour the lower cost', async () => {
  for (const explorer of EXPLORERS) {
    const bandit = teach(await Bandit.create({ explorer }), 600);
    const context = { device: 'desk' };
    const probabilities = bandit.predict({ context, actions });
    assert.ok(
      probabilities[0] >= 0 &&
        probabilities[1] > 0.5 &&
        Math.abs(probabilities[0] + probabilities[1] - 1) < 1e-12,
      explorer,
    );
    assert.deepEqual(
      bandit.predict({ context, actions: ['sport', 'news'] }),
      probabilities.toReversed(),
      explorer,
    );
    const labelled = toDsjson({ context, actions, index: 0, probability: 0.5, cost: 3 });
    assert.deepEqual(bandit.predict(labelled), probabilities, explorer);
  }
});

test('choices follow their probabilities, and repeat only with a seed', async () => {
  const draws = async (options) => {
    const bandit = teach(await Bandit.create({ epsilon: 0.4, ...options }));
    return Array.from({ length: 4000 }, () =>
      bandit.choose({ context: { device: 'desk' }, actions }),
    );
  };
  const choices = await draws({ seed: 1 });
  assert.ok(
    choices.every(
      ({ index, action, probability, probabilities }) =>
        action === actions[index] && probability === probabilities[index],
    ),
  );
  assert.ok(Math.abs(choices.filter(({ index }) => index === 0).length / 4000 - 0.2) < 0.02);
  assert.deepEqual(await draws({ seed: 1 }), choices);
  assert.notDeepEqual(await draws({}), await draws({}));
  const firsts = new Set();
  for (let seed = 0; seed < 12; seed++)
    firsts.add((await Bandit.create({ seed })).choose({ actions }).index);
  assert.equal(firsts.size, 2);
});

test('a reloaded bandit predicts and learns as the original does', async () => {
  for (const options of [...EXPLORERS.map((explorer) => ({ explorer })), { costType: 'dr' }]) {
    const bandit = await Bandit.create(options);
    play(bandit, tastes(3, 0.2, 0.7), 100, 1);
    const copy = await Bandit.load(bandit.save());
    const both = {
      choose(event) {
        assert.deepEqual(copy.predict(event), bandit.predict(event));
        return bandit.choose(event);
      },
      learn: (outcome) => [bandit, copy].map((each) => each.learn(outcome)),
    };
    play(both, tastes(3, 0.2, 0.7), 100, 2);
    assert.deepEqual(copy.save(), bandit.save());
  }
});

test('a model of one example loads from either file', async () => {
  const bandit = await Bandit.create('--cb_explore 2');
  bandit.learn('1:1:0.5 | a');
  assert.equal(likeliest(bandit.predict('| a')), 1);
  for (const format of ['sherwood', 'vw'])
    assert.deepEqual(
      (await Bandit.load(bandit.save(format))).predict('| a'),
      bandit.predict('| a'),
    );
});

test('a list of allowed actions is honoured', async () => {
  for (const options of ['--cb 3', '--cb 3 --cb_force_legacy', '--cb_explore 3']) {
    const bandit = await Bandit.create(options);
    bandit.learn('1:5:0.5 | a');
    assert.notEqual(likeliest(bandit.predict('| a')), 0);
    assert.deepEqual(bandit.predict('1 | a'), [1, 0, 0], options);
  }
});

test('a single-line log for a multi-line learner is noticed', async () => {
  await assert.rejects(
    ws.learn({ text: simulatedLog('bandit', 50) }, '--cb_explore_adf'),
    failure('wrong-format', /line/),
  );
});

test('a label that became a tag is warned of', async () => {
  const run = await ws.learn({ text: '1 |a x\n1|a x\n' }, '');
  assert.deepEqual(
    run.warnings.map(({ line }) => line),
    [2],
  );
  assert.match(run.warnings[0].message, /tag/);
});

test('text with spaces, colons and bars stays one feature', async () => {
  const event = { context: { city: 'New York: a|b' }, actions };
  const bandit = await Bandit.create();
  for (const form of [event, toDsjson({ ...event, index: 0, probability: 1 })]) {
    assert.deepEqual(
      bandit
        .inspect(form)
        .filter(({ line }) => line === 0)
        .map(({ name }) => name),
      ['city^New_York__a_b'],
    );
  }
});

test('an audit names the terms, and they sum to the score', async () => {
  const bandit = teach(await Bandit.create({ l1: 1e-4, l2: 1e-3 }));
  const event = { context: { device: 'desk' }, actions };
  const before = bandit.save();
  const audits = bandit.audit(event);
  assert.deepEqual(audits[1].terms.map(({ name }) => name).sort(), [
    'A^id^sport',
    'Constant',
    'U^device^desk',
    'U^device^desk*A^id^sport',
  ]);
  for (const { index, score, probability, terms } of audits) {
    assert.ok(Math.abs(terms.reduce((sum, term) => sum + term.contribution, 0) - score) < 1e-6);
    assert.ok(Math.abs(probability - bandit.predict(event)[index]) < 1e-6);
    assert.ok(
      terms.every(({ weight, effectiveWeight }) => Math.abs(effectiveWeight) < Math.abs(weight)),
    );
  }
  const own = bandit
    .inspect(await parseExample('shared |U device:desk\n|A id:news\n|A id:sport'))
    .at(-1);
  const term = audits[1].terms.find(({ name }) => name === 'A^id^sport');
  assert.deepEqual(
    [own.line, own.slot, own.weight, own.effectiveWeight],
    [2, term.slot, term.weight, term.effectiveWeight],
  );
  assert.deepEqual(bandit.save(), before);
});

test('bad events and outcomes are refused, and nothing is learned from them', async () => {
  const bandit = teach(await Bandit.create());
  const [before, good] = [bandit.save(), { actions, index: 0, probability: 0.5, reward: 1 }];
  const cases = [
    [{ actions: [] }, 'bad-event', /at least one/],
    [{ context: { hour: Number.NaN } }, 'bad-event', /"hour"/],
    [{ context: { when: new Date() } }, 'bad-event', /"when"/],
    [{ context: new Map() }, 'bad-event', /plain object/],
    [{ context: { big: 1e39 } }, 'infinite-value', /smaller value/],
    [{ index: 2 }, 'bad-label', /0 to 1/],
    [{ probability: 0 }, 'bad-label', /probability/],
    [{ reward: undefined }, 'bad-label', /reward or a cost/],
    [{ reward: '1' }, 'bad-label', /finite number/],
    [{ cost: 1 }, 'bad-label', /not both/],
  ];
  for (const [change, ...expected] of cases)
    assert.throws(() => bandit.learn({ ...good, ...change }), failure(...expected));
  assert.deepEqual(bandit.save(), before);
  const plain = teach(await Bandit.create({ vwCompatible: true }));
  assert.throws(
    () => plain.learn({ ...good, context: { big: 1e30 } }),
    failure('bad-value', /Scale/),
  );
  await assert.rejects(Bandit.create('-q UA'), failure('bad-parameter', /LinearModel/));
  await assert.rejects(Bandit.create({ bits: 30 }), failure('too-large', /26 or less/));
  await assert.rejects(Bandit.load(before.subarray(0, 50)), failure('bad-model', /cut short/));
  await assert.rejects(
    Bandit.load(plain.save('vw').subarray(0, 50)),
    failure('bad-model', /cut short/),
  );
  bandit.dispose();
  assert.throws(() => bandit.choose(good), failure('disposed', /learner/));
});

test('with no options, the log chooses the learner', async () => {
  const cases = {
    lines: ['bandit', /cb_explore_adf/],
    bandit: ['bandit', /cb_explore 3/],
    evaluation: ['bandit', /--cb 3 --eval/],
    classes: ['linear', /csoaa 3/],
    regression: ['linear', /^--chain_hash$/],
  };
  for (const [kind, [learnerKind, options]] of Object.entries(cases)) {
    const source = gzipSync(simulatedLog(kind, 300));
    assert.deepEqual(await ws.detect(source), { kind: 'log', format: 'text' });
    const { learner, examples, sample } = await ws.learn(source, { names: true });
    assert.deepEqual([learner.kind, examples], [learnerKind, 300]);
    assert.match(learner.options, options);
    assert.ok(
      learner.audit(sample).length > 0 && learner.weights({ top: 3 }).every(({ name }) => name),
    );
  }
  for (const text of [
    'a,b\n1,2\n',
    'a|b\n1|2\n',
    'first name | age\nAda | 36\n',
    '1|2\n3|4\n',
    '1,2\n3,4\n',
    'x\n1\n2\n',
  ])
    assert.deepEqual(await ws.detect({ text }), { kind: 'table' }, text);
});

test('a linear model predicts from text and from objects', async () => {
  const model = await LinearModel.create();
  for (let round = 0; round < 200; round++) model.learn(`${(round % 5) * 2} | x:${round % 5}`);
  assert.ok(Math.abs(model.predict({ x: 3 }).value - 6) < 0.7);
  assert.deepEqual(model.predict({ x: 3 }), model.predict('| x:3'));
  const classes = await LinearModel.create({ classes: 3 });
  classes.learn('1:1 2:0 3:2 | a');
  assert.deepEqual(
    [classes.predict('| a').value, classes.predict('1 3 | a').costs[1]],
    [2, Number.POSITIVE_INFINITY],
  );
});

test('a cache learns as its log does, at any thread count, and a damaged one is refused', async () => {
  const [text, options] = [simulatedLog('lines', 6000), '--cb_explore_adf -q UA --passes 2'];
  const { learner, averageLoss, cache } = await ws.learn({ text }, options, { cache: true });
  for (const parallel of [{ parallel: 'off' }, { threads: 1 }, { threads: 5 }]) {
    const other = await openWorkspace(parallel);
    for (const source of [{ text }, cache]) {
      const run = await other.learn(source, options);
      assert.deepEqual([run.learner.save(), run.averageLoss], [learner.save(), averageLoss]);
    }
    await other.close();
  }
  await assert.rejects(
    ws.learn(cache.subarray(0, cache.length - 9), options),
    failure('bad-cache', /cache/),
  );
});

test('held-out events teach nothing, and -t changes nothing', async () => {
  const events = Array.from(
    { length: 100 },
    (_, at) => `0:1:0.5 |A ${at % 10 === 9 ? 'held' : 'seen'}\n|A other\n\n`,
  );
  const { learner, examples, passes } = await ws.learn(
    { text: events.join('') },
    '--cb_explore_adf --passes 3',
  );
  assert.deepEqual(
    [examples, passes, learner.inspect('|A held\n|A seen').map(({ weight }) => weight !== 0)],
    [90, 3, [false, true]],
  );
  const tested = await ws.learn({ text: events.join('') }, '-t', { from: learner });
  assert.deepEqual(tested.learner.save(), learner.save());
  await assert.rejects(
    ws.learn({ text: '' }, '-b 20', { from: learner }),
    failure('bad-parameter', /weights mean/),
  );
});

test('a bad event stops the run at its line, or is skipped and counted', async () => {
  const text = '1:1:0.5 | a\n2:x:0.5 | a\n7:1:0.5 | a\n2:0:0.5 | a\n';
  await assert.rejects(ws.learn({ text }, '--cb 2'), failure('bad-label', /"x"|2:x/, { line: 2 }));
  await assert.rejects(
    ws.learn({ text: text.replace('x', '1') }, '--cb 2'),
    failure('bad-label', /1 to 2/, { line: 3 }),
  );
  await assert.rejects(ws.learn({ text: '\n' }, '--cb 2'), failure('empty-input', /empty/));
  const run = await ws.learn({ text }, '--cb 2', { skipBad: true });
  assert.deepEqual(
    [run.examples, run.warnings.map(({ line, count }) => [line, count])],
    [
      2,
      [
        [2, 1],
        [3, 1],
      ],
    ],
  );
});

test('learning reports progress, and can be cancelled', async () => {
  const [text, abort, seen] = [simulatedLog('lines', 500), new AbortController(), []];
  const onProgress = ({ examples }) => seen.push(examples) === 8 && abort.abort('enough');
  const endless = ws.learn({ text }, '--cb_explore_adf --passes 1000000 --holdout_off', {
    signal: abort.signal,
    onProgress,
    progressEvery: 100,
  });
  await assert.rejects(endless, (reason) => reason === 'enough');
  assert.deepEqual(seen, [100, 200, 300, 400, 500, 600, 700, 800]);
  assert.deepEqual(
    (await ws.learn({ text })).progress.map(({ examples }) => examples),
    [1, 2, 4, 8, 16, 32, 64, 128, 256],
  );
});

test('a version 1 learner opens whole', async () => {
  const stored = (name) =>
    readFileSync(new URL(`../../formats/learner-v1/${name}`, import.meta.url));
  const expected = JSON.parse(stored('expected.json'));
  const bandit = await Bandit.load(stored('bandit.bin'));
  assert.deepEqual(
    [bandit.options, bandit.weights({ top: 3 })],
    [expected.options, expected.weights],
  );
  for (const { event, choice, reward } of expected.plays) {
    assert.deepEqual(bandit.choose(event), choice);
    bandit.learn({ ...event, ...choice, reward });
  }
});

test('later versions of a learner and a cache open whole', async () => {
  const stored = (path) => readFileSync(new URL(`../../formats/${path}`, import.meta.url));
  for (const [folder, bandit] of [
    ['learner-v2', await Bandit.load(stored('learner-v2/bandit.bin'))],
    ['learner-v3', await Bandit.load(stored('learner-v3/bandit.bin'))],
    [
      'cache-v2',
      (await ws.learn(stored('cache-v2/events.cache'), { bits: 10, vwCompatible: true })).learner,
    ],
  ]) {
    for (const { event, probabilities } of JSON.parse(stored(`${folder}/expected.json`))) {
      assert.deepEqual(bandit.predict(event), probabilities);
    }
  }
});

test('a bandit runs from a precompiled module where nothing may be fetched or compiled', () => {
  const script = `
    const module = new WebAssembly.Module((await import('node:fs')).readFileSync('dist/sherwood-plain.wasm'));
    // Node's own would compile an HTTP parser.
    for (const name of ['Request', 'Response', 'fetch']) delete globalThis[name];
    globalThis.Response = class {};
    const forbid = () => { throw new Error('forbidden'); };
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = (source, imports) => source === module ? instantiate(source, imports) : forbid();
    WebAssembly.compile = WebAssembly.compileStreaming = WebAssembly.instantiateStreaming = globalThis.fetch = forbid;
    const { Bandit, useWasm } = await import('./dist/browser.js');
    const refusal = await Bandit.create().catch((error) => error.code);
    useWasm(module);
    const bandit = await Bandit.load((await Bandit.create()).save());
    console.log(refusal, ...bandit.choose({ actions: ['a', 'b'] }).probabilities);`;
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', script], {
    cwd: root,
  });
  assert.equal(String(printed).trim(), 'engine-failed 0.5 0.5');
  assert.doesNotMatch(readFileSync(`${root}/dist/browser.js`, 'utf8'), /["']node:|\bprocess\./);
});

test('choose hashes an event as learn and predict do, whether or not it is flat', async () => {
  const contexts = [
    {
      device: 'a b:c|d',
      age: 41.5,
      member: true,
      guest: false,
      zero: 0,
      7: 'seven',
      '': 'x',
      empty: '',
    },
    { id: 12, tiny: 1e-30, quote: '"\\\n\0' },
    { city: 'Zürich', _own: 1, gap: null },
    { nested: { size: 2 }, tags: ['x', 'y'] },
    { long: 'w'.repeat(20_000) },
    Object.fromEntries(Array.from({ length: 1100 }, (_, at) => [`f${at}`, 1 + at])),
    undefined,
  ];
  const offers = [
    ['news', 'sport'],
    [3, 4],
    [{ id: 1.5, price: 2 }, { id: 'b', sale: true }, {}],
  ];
  for (const options of [{}, '--cb_explore_adf --softmax --lambda 3 -q UA']) {
    for (const [context, actions] of contexts.flatMap((it) => offers.map((them) => [it, them]))) {
      const bandit = await Bandit.create(options);
      for (const index of [0, 1, 0])
        bandit.learn({ context, actions, index, probability: 0.5, reward: 1 - index });
      const { probabilities } = bandit.choose({ context, actions });
      assert.notEqual(probabilities[0], probabilities[1]);
      assert.deepEqual(probabilities, bandit.predict({ context, actions }));
      bandit.dispose();
    }
  }
});
