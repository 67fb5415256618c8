/** Slips and odd data that would leave a bandit learning nothing, with no sign of it. */

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import {
  Bandit,
  diffExamples,
  LinearModel,
  openWorkspace,
  parseExample,
  toDsjson,
} from 'sherwood-ml';
import { play, tastes } from '../../../benches/worlds.mjs';
import { failure } from '../../support/data.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const event = { context: { device: 'phone' }, actions: ['news', 'sport'] };
const outcome = (index) => ({ ...event, index, probability: 0.5, reward: index });
const codes = ({ warnings }) => warnings.map(({ code }) => code);

function teach(bandit) {
  for (let round = 0; round < 100; round++) bandit.learn(outcome(round % 2));
  return bandit;
}

test('ids of digits stay apart, however long or padded', async () => {
  const snowflakes = ['175928847299117056', '175928847303311360', '175928847307505664'];
  for (const actions of [snowflakes, [1, 262145, 524289], ['7', '007', '07']]) {
    const bandit = await Bandit.create();
    for (let round = 0; round < 300; round++) {
      bandit.learn({ actions, index: round % 3, probability: 1 / 3, reward: +(round % 3 === 2) });
    }
    assert.ok(bandit.predict({ actions })[2] > 0.9, String(actions));
  }
});

test('numbered features stay apart with fixed actions, or else there is a warning', async () => {
  const line = (i) =>
    `${(i % 3) + 1}:${+(i % 3 !== ((i % 9) / 3) >> 0)}:0.3333 | ${(((i % 9) / 3) >> 0) + 1}:1\n`;
  const text = Array.from({ length: 3000 }, (_, i) => line(i)).join('');
  assert.ok((await ws.learn({ text })).averageLoss < 0.1);
  const merged = await ws.learn({ text: '1:0:0.5 | 4:1 5:2\n' }, '--cb_explore 3');
  assert.deepEqual(codes(merged), ['merged-features']);
});

test('a context that every action repeats is crossed, or else there is a warning', async () => {
  const line = (i, item) =>
    `${item === i % 2 ? `0:${+(item !== (i >> 1) % 2)}:0.5 ` : ''}|User u${(i >> 1) % 2} |Item i${item}\n`;
  const text = Array.from({ length: 2000 }, (_, i) => `${line(i, 0)}${line(i, 1)}\n`).join('');
  assert.ok((await ws.learn({ text })).averageLoss < 0.1);
  assert.deepEqual(codes(await ws.learn({ text }, '--cb_explore_adf')), ['context-ignored']);
});

test('an offset in the rewards, or one freak among them, does little harm', async () => {
  const click = (mean, uniform) => Number(uniform() < mean);
  let round = 0;
  const pays = [
    (mean, uniform) => 100 + click(mean, uniform),
    (mean, uniform) => click(mean, uniform) - 100,
    (mean, uniform) => (round++ === 500 ? 50 : click(mean, uniform)),
  ];
  for (const pay of pays) {
    const share = play(await Bandit.create({ seed: 1 }), { ...tastes(4, 0.2, 0.8), pay }, 8000, 1);
    assert.ok(share > 0.9, `${pay}: ${share}`);
  }
});

test('an event hashes alike as an object, as its log line and parsed', async () => {
  const line = toDsjson(outcome(1));
  for (const options of [{}, '--cb_explore_adf -q UA']) {
    const bandit = teach(await Bandit.create(options));
    const expected = bandit.predict(event);
    assert.ok(expected[1] > 0.9);
    assert.deepEqual(bandit.predict(line), expected);
    assert.deepEqual(bandit.predict(await parseExample(line)), expected);
    assert.deepEqual(bandit.predict(await parseExample(event)), expected);
    const { learner } = await ws.learn({ text: line }, '-t -q UU', { from: bandit });
    const scores = (it) => it.audit(event).map(({ score }) => score);
    assert.deepEqual(scores(learner), scores(bandit));
    assert.match(learner.options, /--quadratic UA/);
  }
});

test('what an app serves can be compared with what it logged', async () => {
  const logged = await parseExample('shared |U device:desk\n|A id:news\n|A id:sport');
  const kinds = diffExamples(await parseExample(event), logged).map(({ kind }) => kind);
  assert.deepEqual(kinds.sort(), ['extra-feature', 'missing-feature']);
});

test('text cut inside an emoji is an ordinary feature', async () => {
  const actions = [{ title: 'Hi 😀'.slice(0, 4) }, { title: 'a "b"\\\n' }];
  assert.deepEqual((await Bandit.create()).predict({ actions }), [0.5, 0.5]);
});

test('slips in events and options are refused', async () => {
  const bandit = await Bandit.create();
  const withGetter = Object.create({ id: 'news' });
  assert.throws(() => bandit.choose({ actions: [withGetter, 'b'] }), /own properties/);
  assert.throws(() => bandit.choose({ contxt: { a: 1 }, actions: ['a'] }), /"contxt" but no/);
  assert.throws(() => bandit.learn({ ...outcome(0), action: 'sport' }), /not at index 0/);
  await assert.rejects(Bandit.create({ ignore: ['id'] }), /first letters/);
  await assert.rejects(LinearModel.create({ explorer: 'bag' }), /option of a bandit/);
  assert.deepEqual(teach(await Bandit.create({ testOnly: true })).predict(event), [0.5, 0.5]);
});

test('a huge reward, first, early or late, leaves a bandit about as good', async () => {
  const world = tastes(4, 0.2, 0.8);
  const afterwards = async (options, at, freak) => {
    const bandit = await Bandit.create({ seed: 1, ...options });
    let round = 0;
    const pay = (mean, uniform) => (round++ === at ? freak : Number(uniform() < mean));
    play(bandit, { ...world, pay }, 3000, 1);
    return play(bandit, world, 1000, 2);
  };
  for (const options of [{}, { explorer: 'epsilon' }, { explorer: 'cover' }]) {
    const clean = await afterwards(options, -1);
    for (const [at, freak] of [
      [0, 1000],
      [3, 1000],
      [40, -1e6],
      [2500, 100],
    ]) {
      const share = await afterwards(options, at, freak);
      assert.ok(share > clean - 0.1, `${options.explorer}, ${freak} at ${at}: ${share}, ${clean}`);
    }
  }
});

test('large rewards that keep coming count in full', async () => {
  const [bandit, actions] = [await Bandit.create(), ['clicks', 'sales']];
  let mean = 0;
  for (let round = 0; round < 8000; round++) {
    const index = round % 2;
    bandit.learn({
      actions,
      index,
      probability: 0.5,
      reward: index ? 200 * (round % 100 === 1) : 1,
    });
    if (round >= 6000) mean -= bandit.audit({ actions })[1].score / 2000;
  }
  assert.ok(Math.abs(mean - 4) < 1, `sales are worth 4, not ${mean}`);
});

test('copies of a saved bandit draw for themselves, unless they are given a seed', async () => {
  const draws = (bandit) => Array.from({ length: 60 }, () => bandit.choose(event).index).join('');
  for (const options of [{}, { seed: 1 }]) {
    const bandit = await Bandit.create(options);
    bandit.choose(event);
    for (const file of [bandit.save(), bandit.save('vw')]) {
      const copy = async (seed) => draws(await Bandit.load(file, { seed }));
      assert.notEqual(await copy(), await copy());
      assert.equal(await copy(7), await copy(7));
      assert.notEqual(await copy(7), await copy(8));
    }
  }
  const log = { text: toDsjson(outcome(0)) };
  const learned = async () => draws((await ws.learn(log, { seed: 1 })).learner);
  assert.equal(await learned(), await learned());
});

test('no call ignores an option', async () => {
  const bandit = await Bandit.create();
  const refusal = (key) => failure('unknown-parameter', new RegExp(`"${key}"`));
  assert.throws(() => bandit.choose({ ...event, count: 3 }), refusal('count'));
  assert.throws(() => bandit.choose(event, { epsilon: 0 }), refusal('epsilon'));
  assert.throws(() => bandit.learn({ ...outcome(0), weight: 2 }), refusal('weight'));
  assert.throws(() => bandit.weights({ limit: 2 }), refusal('limit'));
  assert.throws(() => toDsjson(outcome(0), { id: 'e' }), refusal('id'));
  await assert.rejects(Bandit.load(bandit.save(), { epsilon: 0 }), refusal('epsilon'));
  await assert.rejects(Bandit.load(bandit.save(), { seed: 0.5 }), failure('bad-parameter', /seed/));
  const file = (await LinearModel.create()).save();
  await assert.rejects(LinearModel.load(file, { l2: 1 }), refusal('l2'));
});
