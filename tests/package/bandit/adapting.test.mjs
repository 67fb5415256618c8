import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Bandit, LinearModel, openWorkspace } from 'sherwood-ml';
import { assertClose, failure } from '../../support/data.mjs';
import { randomSource } from '../../support/random.mjs';
import { ageSite, TOPICS } from '../../support/site.mjs';

const ws = await openWorkspace();
after(() => ws.close());

async function trained(name, visits, options = {}, world = {}) {
  const [bandit, site] = [await Bandit.create({ seed: 1, ...options }), ageSite(name, world)];
  site.play(bandit, visits);
  return { bandit, site };
}

/** Plays a world whose `means` gives each action's chance of a click. */
function play(bandit, name, visits, actions, draw, means) {
  const random = randomSource(name);
  let right = 0;
  for (let visit = 0; visit < visits; visit++) {
    const context = draw(random, visit);
    const [choice, chances] = [bandit.choose({ context, actions }), means(context)];
    const reward = Number(random.uniform() < chances[choice.index]);
    bandit.learn({ context, actions, ...choice, reward });
    if (visit >= 0.8 * visits) right += Number(chances[choice.index] === Math.max(...chances));
  }
  return right / (0.2 * visits);
}

test('it learns bands of a raw number at any scale, beside an id and a useless number', async () => {
  for (const scale of [1, 1e-9, -1e20]) {
    const { bandit, site } = await trained(`bands ${scale}`, 10_000, {}, { scale });
    assert.ok(site.chance(bandit) > 0.85, `${scale}`);
  }
  const { bandit, site } = await trained('bands', 10_000, { vwCompatible: true });
  assert.ok(site.chance(bandit) < 0.6);
});

test('it learns a bump, beside ids of any kind and a time', async () => {
  const draw = (random, visit) => ({
    income: Math.exp(10 + random.normal()),
    session: `s${random.below(1e9)}`,
    row: visit + 1,
    time: 1.8e12 + 1000 * visit,
  });
  const means = ({ income }) => [0.25, income > 15_000 && income < 35_000 ? 0.5 : 0.05];
  assert.ok(
    (await play(await Bandit.create({ seed: 1 }), 'bump', 6000, ['a', 'b'], draw, means)) > 0.9,
  );
});

test('its bins follow a number that moves to another range', async () => {
  const draw = (random, visit) => ({ price: (visit < 3000 ? 0 : 100) + 10 * random.uniform() });
  const means = ({ price }) => [0.3, price % 100 < 5 ? 0.6 : 0.05];
  assert.ok(play(await Bandit.create({ seed: 1 }), 'moved', 12_000, ['a', 'b'], draw, means) > 0.9);
});

test('it learns which embeddings match, and takes long ones', async () => {
  const [random, bandit] = [randomSource('embeddings'), await Bandit.create({ seed: 1 })];
  const vector = (length) => Array.from({ length }, () => 1000 * random.normal());
  const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);
  let right = 0;
  for (let visit = 0; visit < 3000; visit++) {
    const [likes, actions] = [vector(16), [0, 1, 2].map(() => ({ topics: vector(16) }))];
    const scores = actions.map(({ topics }) => dot(likes, topics));
    const choice = bandit.choose({ context: { likes }, actions });
    bandit.learn({
      context: { likes },
      actions,
      ...choice,
      reward: Number(scores[choice.index] > 0),
    });
    right += Number(visit >= 2500 && scores[choice.index] === Math.max(...scores));
  }
  assert.ok(right > 375, `${right} of 500`);
  const long = {
    context: { likes: vector(384) },
    actions: [{ topics: vector(384) }, { topics: vector(384) }],
  };
  bandit.learn({ ...long, ...bandit.choose(long), reward: 1 });
  assert.ok(bandit.audit(long)[0].terms.length < 385 * 386);
});

test('it follows a change by itself, and halfLife sets the pace', async () => {
  const after = async (options) => {
    const { bandit, site } = await trained('change', 20_000, options);
    site.shift = 1;
    site.play(bandit, 4000);
    return site.chance(bandit);
  };
  const [usual, quick, never] = [
    await after({}),
    await after({ halfLife: 1000 }),
    await after({ halfLife: Infinity }),
  ];
  assert.ok(usual > 0.8 && quick > 0.6 && never < 0.3, `${usual}, ${quick}, ${never}`);
  await assert.rejects(Bandit.create({ halfLife: 0 }), failure('bad-parameter', /halfLife/));
  await assert.rejects(
    Bandit.create({ halfLife: 500, vwCompatible: true }),
    failure('bad-parameter', /follows change/),
  );
});

test('a new action is tried, and kept only if it is better', async () => {
  for (const [mean, isKept] of [
    [0.5, true],
    [0.1, false],
  ]) {
    const bandit = await Bandit.create({ seed: 1 });
    const draw = (random) => ({ device: random.below(2) ? 'phone' : 'desk' });
    play(bandit, 'old', 20_000, ['a', 'b'], draw, () => [0.3, 0.1]);
    const event = { context: { device: 'phone' }, actions: ['a', 'b', 'new'] };
    assert.ok(bandit.predict(event)[2] > 0.02);
    play(bandit, 'new', 1000, event.actions, draw, () => [0.3, 0.1, mean]);
    assert.equal(bandit.predict(event)[2] > 0.5, isKept);
  }
});

test('a saved bandit goes on bit for bit, through a change', async () => {
  const { bandit, site } = await trained('saved', 3000);
  const copy = await Bandit.load(bandit.save());
  site.shift = 1;
  for (let visit = 0; visit < 3000; visit++) {
    const { event, clicks } = site.visit();
    const choice = bandit.choose(event);
    for (const it of [bandit, copy])
      it.learn({ ...event, ...choice, reward: Number(clicks(choice.index)) });
  }
  assert.deepEqual(copy.save(), bandit.save());
});

test('an audit names the bins, and its terms add up', async () => {
  const { bandit } = await trained('audit', 3000);
  for (const { score, terms } of bandit.audit({ context: { age: 37 }, actions: TOPICS })) {
    assertClose([terms.reduce((sum, it) => sum + it.contribution, 0)], [score]);
    const ranges = terms.flatMap(({ name }) =>
      [/^U\^age\^(\d+)\.\.(\d+)$/.exec(name)].filter(Boolean),
    );
    assert.ok(ranges.length >= 3 && ranges.every(([, low, high]) => low <= 37 && high >= 37));
  }
});

test("VW's file is refused for binned numbers, and carries the scores of any other bandit", async () => {
  const { bandit } = await trained('vw', 200);
  assert.throws(() => bandit.save('vw'), failure('unsupported-model', /vwCompatible: true/));

  const { bandit: plain, site } = await trained('vw', 200, { vwCompatible: true });
  const { event } = site.visit();
  assertClose((await Bandit.load(plain.save('vw'))).predict(event), plain.predict(event));

  const labelled = await Bandit.create({ seed: 1 });
  const draw = (random) => ({
    device: random.below(2) ? 'phone' : 'desk',
    member: random.below(2) > 0,
  });
  play(labelled, 'labels', 500, TOPICS, draw, ({ member }) => [0.1, 0.2, member ? 0.8 : 0, 0.3]);
  const scores = (it) =>
    it
      .audit({ context: { device: 'phone', member: true }, actions: TOPICS })
      .map(({ score }) => score);
  assertClose(scores(await Bandit.load(labelled.save('vw'))), scores(labelled));
});

test('merged bandits know more than any one of them', async () => {
  const { bandit: base, site } = await trained('base', 400);
  for (const [count, visits] of [
    [4, 600],
    [40, 60],
  ]) {
    const copies = [];
    for (let copy = 0; copy < count; copy++) {
      copies.push(await Bandit.load(base.save(), { seed: copy }));
      site.play(copies[copy], visits);
    }
    const merged = await Bandit.merge(copies, { base });
    const [each, all] = [copies.map((it) => site.chance(it, 300)), site.chance(merged)];
    const mean = each.reduce((sum, it) => sum + it) / count;
    assert.ok(all > mean + 0.03, `${all} against ${each}`);
    site.play(merged, 5000);
    assert.ok(site.chance(merged) > 0.85);
    for (const copy of copies) copy.dispose();
  }
});

test('a merge keeps what each copy alone has learned, with any update', async () => {
  for (const options of [
    {},
    { vwCompatible: true },
    { explorer: 'bag' },
    '--cb_explore_adf -q UA',
  ]) {
    const copies = [];
    for (const [at, city] of ['Oslo', 'Lima'].entries()) {
      const bandit = await Bandit.load((await Bandit.create(options)).save(), { seed: 1 });
      const means = () => TOPICS.map((_, topic) => (topic === at ? 0.8 : 0.1));
      play(bandit, city, 1500, TOPICS, () => ({ city }), means);
      copies.push(bandit);
    }
    const merged = await Bandit.merge(copies);
    for (const [at, city] of ['Oslo', 'Lima'].entries())
      assert.ok(merged.predict({ context: { city }, actions: TOPICS })[at] > 0.6, city);
    const event = { context: { city: 'Oslo' }, actions: TOPICS };
    const alone = await Bandit.merge([copies[0], copies[0]], { base: copies[0] });
    assertClose(alone.predict(event), copies[0].predict(event));
  }
});

test('a merge refuses bandits that do not belong together', async () => {
  const [{ bandit }, fresh] = [await trained('merge', 50), await Bandit.create()];
  await assert.rejects(Bandit.merge([]), failure('bad-parameter', /array of bandits/));
  await assert.rejects(
    Bandit.merge([bandit, await Bandit.create({ bits: 10 })]),
    failure('bad-parameter', /different options/),
  );
  await assert.rejects(
    Bandit.merge([fresh], { base: bandit }),
    failure('bad-parameter', /did not start from/),
  );
});

test('a classifier gains classes, and keeps what it knew', async () => {
  const model = await LinearModel.create({ classes: 2 });
  const lines = (count) =>
    Array.from({ length: count }, (_, right) => {
      const costs = Array.from({ length: count }, (_, at) => `${at + 1}:${Number(at !== right)}`);
      return `${costs.join(' ')} | word:w${right}`;
    });
  const teach = (count) =>
    Array(30)
      .fill(lines(count))
      .flat()
      .forEach((line) => void model.learn(line));
  teach(2);
  for (const count of [3, 4, 5]) {
    const before = model.predict({ word: 'w1' });
    assert.equal(model.addClass(), count);
    assert.deepEqual(model.predict({ word: 'w1' }), { value: 2, costs: [...before.costs, 1] });
    teach(count);
    assert.equal(
      (await LinearModel.load(model.save())).predict({ word: `w${count - 1}` }).value,
      count,
    );
  }
  const text = Array(30).fill(lines(9)).flat().join('\n');
  const { learner } = await ws.learn({ text }, { classes: 9 }, { from: model });
  assert.deepEqual([learner.predict({ word: 'w8' }).value, model.predict({}).costs.length], [9, 5]);
  await assert.rejects(
    ws.learn({ text }, { classes: 3 }, { from: model }),
    failure('bad-parameter', /cannot lose/),
  );
  const regression = await LinearModel.create();
  assert.throws(() => regression.addClass(), failure('bad-parameter', /made with classes/));
});

test('a linear model reads a string alike in an object and in JSON, however it learned', async () => {
  const forms = [
    (y, color) => JSON.stringify({ _label: y, color }),
    (y, color) => `${y} | color:${color}`,
  ];
  for (const options of [{}, '', '--chain_hash']) {
    for (const form of forms) {
      const model = await LinearModel.create(options);
      for (let step = 0; step < 200; step++)
        model.learn(step % 2 ? form(1, 'red') : form(5, 'blue'));
      for (const it of [
        model,
        await LinearModel.load(model.save()),
        await LinearModel.load(model.save('vw')),
      ]) {
        assertClose(
          [it.predict({ color: 'blue' }).value, it.predict('{"color":"blue"}').value],
          [5, 5],
          0.01,
        );
      }
    }
  }
});

test('an action with rare, large rewards is mostly not given up', async () => {
  let kept = 0;
  for (let seed = 1; seed <= 8; seed++) {
    const [bandit, random] = [await Bandit.create({ seed }), randomSource(`purchases ${seed}`)];
    const event = { actions: ['a', 'b', 'c', 'd'] };
    for (let visit = 0; visit < 10_000; visit++) {
      const choice = bandit.choose(event);
      const sells = choice.action === 'c';
      const reward =
        (random.uniform() < (sells ? 0.2 : 0.3)) + 20 * (sells && random.uniform() < 0.02);
      bandit.learn({ ...event, ...choice, reward });
    }
    kept += Number(bandit.predict(event)[2] > 0.5);
  }
  assert.ok(kept >= 5, `${kept}`);
});
