import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Bandit, openWorkspace, toDsjson } from 'sherwood-ml';
import { assertClose, failure } from '../../support/data.mjs';
import { randomSource } from '../../support/random.mjs';
import { ageSite, TOPICS } from '../../support/site.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const [site, random] = [ageSite('joined'), randomSource('joined')];
const decisions = Array.from({ length: 6000 }, () => {
  const [{ event, clicks }, index] = [site.visit(), random.below(4)];
  return { ...event, index, probability: 0.25, reward: Number(clicks(index)) };
});
const rate = decisions.filter((it) => it.reward).length / decisions.length;
const lineOf = (decision, at) => toDsjson(decision, { eventId: `e${at}` });
const whole = decisions.map(lineOf);
const bare = decisions.map(({ reward: _, ...decision }, at) => lineOf(decision, at));
const clicks = (write) =>
  decisions.flatMap(({ reward }, at) => (reward ? [JSON.stringify(write(`e${at}`))] : []));
const sourceOf = (lines) => ({ text: lines.join('\n') });
const meanOf = async (log) => (await ws.evaluate(log, 'logged')).ips.value;
const learned = async (...args) => (await ws.learn(...args)).learner.save();
const expected = await learned(sourceOf(whole));

test('a log keeps its sign', async () => {
  const costs = decisions.map(({ reward, ...rest }, at) => lineOf({ ...rest, cost: reward }, at));
  for (const [lines, options, measure, mean] of [
    [whole, {}, 'reward', rate],
    [costs, {}, 'cost', rate],
    [whole, { measure: 'cost' }, 'cost', -rate],
    [costs, { measure: 'reward' }, 'reward', -rate],
    [[...bare, ...clicks((EventId) => ({ EventId, cost: 1 }))], {}, 'cost', rate],
    [
      decisions.map((it, at) => (it.reward ? whole[at] : bare[at])),
      { missingOutcome: 2 },
      'reward',
      2 - rate,
    ],
  ]) {
    const log = await ws.readLog(sourceOf(lines), options);
    assert.equal(log.measure, measure);
    assertClose([await meanOf(log)], [mean]);
  }
});

test('rewards on lines of their own are joined, in any order and spelling', async () => {
  const zeros = decisions.map((it, at) => lineOf({ ...it, reward: undefined, cost: 0 }, at));
  const halves = clicks((EventId) => ({ EventId, v: 0.5, ActionTaken: false }));
  const interleaved = decisions.flatMap(({ reward }, at) => [
    JSON.stringify({ event_id: `e${at}`, reward }),
    '',
    bare[at],
  ]);
  for (const lines of [
    [...bare, ...clicks((EventId) => ({ RewardValue: 1, EnqueuedTimeUtc: '2026-01-01', EventId }))],
    [...clicks((eventId) => ({ eventId, reward: true })), ...bare],
    [...halves, ...bare, ...random.shuffled(halves)],
    [...zeros, ...clicks((EventId) => ({ EventId, o: [{ v: 1 }] }))],
    interleaved,
  ]) {
    const log = await ws.readLog(sourceOf(lines));
    assert.deepEqual([log.rows, log.measure], [6000, 'reward']);
    assertClose([await meanOf(log)], [rate]);
    assert.deepEqual(await ws.detect(sourceOf(lines)), { kind: 'log', format: 'dsjson' });
    assert.deepEqual([await learned(sourceOf(lines)), await learned(log)], [expected, expected]);
  }
  const utf16 = Buffer.from(`\ufeff${interleaved.join('\r\n')}`, 'utf16le');
  assert.deepEqual(await learned(utf16), expected);
});

test('where a few rewards are 0 and most are absent, learning asks what that means', async () => {
  let count = 0;
  const source = sourceOf([...bare, ...clicks((EventId) => ({ EventId, v: Number(count++ > 2) }))]);
  for (const call of [() => ws.readLog(source), () => ws.learn(source, {})])
    await assert.rejects(call(), failure('ambiguous-input', /missingOutcome/));
});

test('joining says what it assumed, and what it could not place', async () => {
  const rewards = clicks((EventId) => ({ EventId, v: 1 }));
  const source = sourceOf([...bare, '{"EventId":"gone","v":1}', ...rewards]);
  for (const { warnings } of [await ws.readLog(source), await ws.learn(source)]) {
    const [filled, unmatched] = ['default-reward', 'unmatched-reward'].map((code) =>
      warnings.find((it) => it.code === code),
    );
    assert.deepEqual(
      [filled.count, unmatched.count, unmatched.line],
      [6000 - rewards.length, 1, 6001],
    );
  }
  assert.equal((await ws.readLog(source, { missingOutcome: 'unknown' })).rows, rewards.length);
  const some = [...bare, ...rewards];
  for (const [extra, code, mention] of [
    ['{"EventId":"e0","v":"1"}', 'bad-label', /must be a number/],
    [bare[decisions.findIndex((it) => it.reward)], 'ambiguous-input', /id of its own/],
  ])
    await assert.rejects(
      ws.readLog(sourceOf([...some, extra])),
      failure(code, mention, { line: some.length + 1 }),
    );
  // A log that writes its zeros says nothing by a missing line.
  await assert.rejects(
    ws.readLog(sourceOf([...some, '{"EventId":"e0","v":0}'])),
    failure('ambiguous-input', /missingOutcome/),
  );
});

test('a stream whose rewards come after it has been learned asks for joinRewards', async () => {
  const zeros = decisions.map((it, at) => lineOf({ ...it, reward: 0 }, at));
  const parts = [zeros, clicks((EventId) => ({ EventId, v: 1 }))].map((lines) =>
    Buffer.from(`${lines.join('\n')}\n`),
  );
  const stream = () => ReadableStream.from(parts);
  await assert.rejects(
    ws.learn(stream()),
    failure('ambiguous-input', /joinRewards/, { line: 6001 }),
  );
  assert.deepEqual(await learned(stream(), { joinRewards: true }), expected);
  assert.deepEqual(await learned(new Blob(parts)), expected);
  assert.deepEqual(await learned(stream(), { joinRewards: false }), await learned(sourceOf(zeros)));
});

test('a bandit starts from a table of history', async () => {
  const table = await ws.table(
    decisions.map(({ context, index, reward }) => ({
      ...context,
      shown: TOPICS[index],
      clicked: reward,
      missed: 1 - reward,
    })),
  );
  await assert.rejects(ws.learn(table), failure('bad-parameter', /logFromTable/));
  const design = { action: 'shown', probability: 'uniform' };
  for (const outcome of [{ reward: 'clicked' }, { cost: 'missed' }]) {
    const log = await ws.logFromTable(table, { ...design, ...outcome });
    for (const options of [{}, { passes: 2 }]) {
      const { learner, examples, progress } = await ws.learn(log, options);
      assert.ok(site.chance(learner) > 0.8 && examples >= 5400 && progress.length > 5);
    }
    const { learner } = await ws.learn(log, { from: await Bandit.load(expected) });
    assert.ok(site.chance(learner) > 0.8);
    await assert.rejects(
      ws.learn(log, { kind: 'linear' }),
      failure('wrong-format', /a bandit that suits/),
    );
  }
});

test("a Log of VW's text teaches what its file does", async () => {
  const single = decisions
    .slice(0, 500)
    .map(({ context, index, reward }) => `${index + 1}:${-reward}:0.25 | age:${context.age}`);
  const several = decisions
    .slice(0, 500)
    .map(({ context, index, reward }) =>
      [
        `shared |U age:${context.age}`,
        ...TOPICS.map((topic, at) => `${at === index ? `0:${-reward}:0.25 ` : ''}|A ${topic}`),
        '',
      ].join('\n'),
    );
  for (const [lines, options] of [
    [single, {}],
    [single, '--cb 4'],
    [several, {}],
    [several, '--cb_explore_adf -q UA'],
  ])
    assert.deepEqual(
      await learned(await ws.readLog(sourceOf(lines)), options),
      await learned(sourceOf(lines), options),
    );
});
