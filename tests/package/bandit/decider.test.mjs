import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Bandit, Decider, openWorkspace } from 'sherwood-ml';
import { assertClose, failure } from '../../support/data.mjs';
import { randomSource } from '../../support/random.mjs';
import { ageSite, deciders, logLines, TOPICS } from '../../support/site.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const EVENT = { context: { device: 'phone' }, actions: TOPICS };

/** Tells the decider only of clicks. Returns the share of visits that got their best topic. */
function serve(clock, decider, site, visits, { delay = 0, rule } = {}) {
  const clicks = new Map();
  let right = 0;
  for (const end = clock.time + visits; clock.time < end; clock.time++) {
    const visit = site.visit();
    const { eventId, index } = decider.choose({ ...visit.event, baseline: rule?.(visit) });
    if (visit.clicks(index)) clicks.set(clock.time + delay, eventId);
    if (clicks.has(clock.time)) decider.reward(clicks.get(clock.time), 1);
    right += Number(index === visit.best);
  }
  return right / visits;
}

test('told only of late clicks, it learns just what a bandit told of everything does', async () => {
  const clock = deciders({ rewardWindow: 20, seed: 1 });
  const [decider, site] = [await clock.open(), ageSite('late')];
  serve(clock, decider, site, 8000, { delay: 20 });
  assert.ok(site.chance(decider) > 0.85);
  assert.equal(decider.stats().lateRewards, 0);
  const { learner } = await ws.learn(await decider.log());
  const { event } = site.visit();
  assert.deepEqual(learner.predict(event), decider.predict(event));
});

test('a decision is learned when its window ends, with the sum of its rewards or the default', async () => {
  const clock = deciders({ defaultReward: -1 });
  const decider = await clock.open();
  const fresh = decider.save();
  const [twice, none, zero] = [0, 1, 2].map(() => decider.choose(EVENT).eventId);
  decider.reward(twice, 1);
  clock.time = 99;
  decider.reward(twice, 2.5);
  decider.reward(zero, 0);
  assert.deepEqual([decider.save(), decider.stats().waiting], [fresh, 3]);
  clock.time = 101;
  decider.reward(none, 1);
  decider.reward('nobody', 1);
  decider.reward((await Decider.open('other', { store: 'memory' })).choose(EVENT).eventId, 1);
  const lines = (await logLines(decider)).map(({ EventId, _reward }) => [EventId, _reward]);
  assert.deepEqual(lines, [
    [twice, 3.5],
    [none, -1],
    [zero, 0],
  ]);
  assert.deepEqual(decider.stats(), {
    decisions: 3,
    learned: 3,
    waiting: 0,
    endedEarly: 0,
    rewards: 3,
    lateRewards: 1,
    unknownRewards: 2,
    unsaved: 0,
    lost: 0,
  });
});

test('an event may change after its choice', async () => {
  const clock = deciders();
  const [decider, event] = [await clock.open(), structuredClone(EVENT)];
  const choice = decider.choose(event);
  event.context.device = 'desk';
  choice.probabilities.fill(9);
  clock.time = 200;
  const [{ c, p }] = await logLines(decider);
  assert.deepEqual([c.U, p], [EVENT.context, [0.25, 0.25, 0.25, 0.25]]);
});

test('its log is of rewards, and goes into evaluate and findPolicy', async () => {
  const clock = deciders({ seed: 2 });
  const [decider, site] = [await clock.open(), ageSite('log')];
  serve(clock, decider, site, 5000, { rule: () => 'news' });
  const log = await ws.readLog(await decider.log());
  const { dr, difference } = await ws.evaluate(log, 'logged', { baseline: { action: 'news' } });
  assert.deepEqual([log.measure, log.actions, difference.verdict], ['reward', TOPICS, 'better']);
  assert.ok(Math.abs(dr.value - decider.stats().rewards / 5000) < 0.01);
  const { policy } = await ws.findPolicy(log, { baseline: { action: 'news' } });
  assert.equal(policy.choose({ age: 70, scroll: 1 }).action, 'food');
});

test('slots hold different actions, are rewarded apart, and are learned in order', async () => {
  const clock = deciders({ seed: 1, rewardWindow: 5 });
  const [decider, random] = [await clock.open(), randomSource('slots')];
  const appeal = { a: 0.05, b: 0.6, c: 0.1, d: 0.4, e: 0.25, f: 0.05 };
  const event = { context: { page: 'home' }, actions: Object.keys(appeal), count: 3 };
  let [clicks, best] = [0, 0];
  for (; clock.time < 4000; clock.time++) {
    const { eventId, actions, slots, action } = decider.choose(event);
    assert.deepEqual(
      [new Set(actions).size, slots.map((it) => it.action), action],
      [3, actions, actions[0]],
    );
    for (const [slot, { probabilities, probability, index }] of slots.entries()) {
      assertClose(
        [probabilities.reduce((sum, it) => sum + it), probabilities[index]],
        [1, probability],
      );
      assert.ok(slots.slice(0, slot).every((it) => probabilities[it.index] === 0));
      if (random.uniform() > appeal[actions[slot]] * 0.8 ** slot) continue;
      decider.reward(eventId, 1, { slot });
      clicks++;
    }
    best += Number(clock.time >= 3000 && actions.join('') === 'bde');
  }
  assert.ok(best > 800, `${best} of 1000`);
  clock.time += 10;
  const log = await ws.readLog(await decider.log());
  assert.equal(log.rows, 12_000);
  assertClose([(await ws.evaluate(log, 'logged')).ips.value], [clicks / 12_000]);
  const { eventId } = decider.choose(event);
  for (const options of [undefined, { slot: 3 }])
    assert.throws(
      () => decider.reward(eventId, 1, options),
      failure('bad-parameter', /from 0 to 2/),
    );
});

test('logged probabilities are the true ones, in every slot and with a control share', async () => {
  const clock = deciders({ seed: 3, control: 0.4, rewardWindow: 1e9 });
  const decider = await clock.open({ from: await Bandit.create({ explorer: 'epsilon' }) });
  const orders = new Map();
  for (let visit = 0; visit < 12_000; visit++) {
    const { actions, slots } = decider.choose({
      actions: ['a', 'b', 'c'],
      count: 2,
      baseline: ['c', 'a'],
    });
    const [count] = orders.get(actions.join()) ?? [0];
    orders.set(actions.join(), [count + 1, slots[0].probability * slots[1].probability]);
  }
  assert.equal(orders.size, 6);
  assertClose([orders.get('c,a')[1]], [0.5]);
  for (const [count, chance] of orders.values()) assertClose([count / 12_000], [chance], 0.015);
});

test('it watches a rule, starts as good as that, and then does better', async () => {
  const clock = deciders({ seed: 1 });
  const site = ageSite('watch');
  // The rule is right for all but the oldest.
  const rule = ({ best }) => TOPICS[best % 3];
  const watcher = await clock.open({ control: 1 });
  const ofRule = serve(clock, watcher, site, 4000, { rule });
  assert.ok((await logLines(watcher)).every((line) => line._label_probability === 1));
  assert.equal(watcher.lift(), undefined);
  const decider = await clock.open({ from: await Bandit.load(watcher.save()) });
  const [first, cold] = [
    serve(clock, decider, site, 300),
    serve(clock, await clock.open(), site, 300),
  ];
  assert.ok(first > ofRule - 0.2 && first > cold + 0.15, `${ofRule}, ${first}, ${cold}`);
  serve(clock, decider, site, 10_000);
  assert.ok(site.chance(decider) > ofRule + 0.1, `${site.chance(decider)}`);
});

test('its lift holds the true one, and says better only when it is', async () => {
  const clock = deciders({ seed: 1 });
  const [decider, site] = [await clock.open(), ageSite('lift')];
  const share = serve(clock, decider, site, 8000, { rule: ({ best }) => TOPICS[(best + 1) % 4] });
  const { low, high, verdict, control } = decider.lift();
  const truth = (0.2 * share) / 0.9;
  assert.ok(low < truth && truth < high && verdict === 'better', `${low}, ${truth}, ${high}`);
  assert.ok(Math.abs(control.count - 790) < 90);

  const verdicts = [];
  for (let seed = 0; seed < 100; seed++) {
    const [same, random] = [
      await clock.open({
        seed,
        rewardWindow: 0,
        maxLogBytes: 0,
        from: await Bandit.create({ bits: 6 }),
      }),
      randomSource(`${seed}`),
    ];
    for (const end = clock.time + 500; clock.time < end; clock.time++) {
      const { eventId } = same.choose({ actions: ['a', 'b'], baseline: 'a' });
      if (random.uniform() < 0.05) same.reward(eventId, 1);
    }
    verdicts.push(same.lift().verdict);
    await same.close();
  }
  assert.ok(verdicts.filter((it) => it !== 'cannot-tell').length <= 5);
});

test('its log and its waiting decisions are bounded', async () => {
  const clock = deciders({ maxLogBytes: 50_000, rewardWindow: 1e9 });
  const decider = await clock.open();
  const ids = Array.from({ length: 101_001 }, () => decider.choose({ actions: ['a'] }).eventId);
  decider.reward(ids[0], 1);
  const { waiting, endedEarly, lateRewards } = decider.stats();
  assert.deepEqual([waiting, endedEarly, lateRewards], [100_000, 1001, 1]);
  const [{ size }, lines] = [await decider.log(), await logLines(decider)];
  assert.ok(size > 45_000 && size < 55_000, `${size}`);
  assert.deepEqual(
    lines.map((it) => it.EventId),
    ids.slice(1001 - lines.length, 1001),
  );
});

test('bad input is named, and makes no decision', async () => {
  const clock = deciders();
  for (const [options, mention] of [
    [{ rewardWindow: '10s' }, /rewardWindow/],
    [{ rewardWindow: Infinity }, /rewardWindow/],
    [{ control: 10 }, /control/],
    [{ halfLife: -1 }, /halfLife/],
    [{ defaultReward: Number.NaN }, /defaultReward/],
    [{ store: new Map() }, /keys, get, add, delete/],
    [{ now: () => new Date() }, /milliseconds/],
    [{ from: await Bandit.create('--cb_explore 3') }, /fixed number/],
  ])
    await assert.rejects(clock.open(options), failure('bad-parameter', mention));
  await assert.rejects(
    clock.open({ rewardWindw: 1 }),
    failure('unknown-parameter', /rewardWindow/),
  );
  await assert.rejects(Decider.open(), failure('bad-parameter', /name/));

  const decider = await clock.open();
  for (const [change, code, mention] of [
    [{ count: 5 }, 'bad-event', /from 1 to the 4/],
    [{ actions: ['a', 'a', 'b'], count: 2 }, 'bad-event', /same id/],
    [{ baseline: 'jazz' }, 'bad-event', /one of the actions/],
    [{ baseline: ['news', 'news'], count: 2 }, 'bad-event', /2 different/],
    [{ context: { age: Number.NaN } }, 'bad-event', /age/],
    [{ actions: [] }, 'bad-event', /at least one/],
    [{ device: 'phone' }, 'unknown-parameter', /device/],
  ])
    assert.throws(() => decider.choose({ ...EVENT, ...change }), failure(code, mention));
  assert.throws(() => decider.reward('id', '1'), failure('bad-label', /finite number/));
  assert.throws(() => decider.reward(undefined, 1), failure('bad-parameter', /eventId/));
  assert.equal(decider.stats().decisions, 0);
  await Promise.all([decider.close(), decider.close()]);
  assert.throws(() => decider.choose(EVENT), failure('disposed', /closed/));
});
