import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { openWorkspace, Policy, toDsjson } from 'sherwood-ml';
import { ACTIONS, simulateLog, verdicts } from '../../../benches/experiments.mjs';
import { assertClose, failure } from '../../support/data.mjs';
import { awkwardPolicy, exported } from '../../support/policies.mjs';

const ws = await openWorkspace();
after(() => ws.close());
const SETTING = { rows: 6000, skew: 1, rewards: 'clicks', effect: 1 };
const logOf = async (rows, site = ws) =>
  site.logFromTable(await site.table(rows), {
    action: 'action',
    reward: 'reward',
    probability: 'p',
  });
const log = await logOf(simulateLog(SETTING, 1));
const progress = [];
const found = await ws.findPolicy(log, {
  baseline: { action: 'a' },
  onProgress: (it) => progress.push(it),
});

test('a planted rule is found, and no effect is rarely called better', async () => {
  const planted = await verdicts(ws, { ...SETTING, rows: 20_000, effect: 0.5 }, 2);
  assert.ok(planted.better === 1 && planted.gain >= 0.9, JSON.stringify(planted));
  assert.ok((await verdicts(ws, { ...SETTING, rows: 500, effect: 0 }, 40)).better <= 0.05);
  const flat = await logOf(simulateLog({ ...SETTING, effect: 0 }, 3));
  const [whole, part] = [await ws.findPolicy(flat), await ws.findPolicy(flat, { holdout: 0.4 })];
  assert.deepEqual(
    [part.tree.nodes.length, ...[whole, part].map((it) => it.comparisons.bestAction.verdict)],
    [1, 'cannot-tell', 'cannot-tell'],
  );
});

test('the report adds up', () => {
  const { policy, tree, values, comparisons, verdict, fitRows, heldOutRows, depthValues } = found;
  assert.deepEqual(
    [policy, verdict, comparisons.bestAction.verdict, fitRows, heldOutRows],
    [tree, 'better', 'better', 6000, 6000],
  );
  assert.deepEqual([tree.columns.toSorted(), depthValues.length], [['kind', 'x', 'y'], 4]);
  const leaves = tree.nodes.filter(({ kind }) => kind === 'leaf');
  assertClose(
    [leaves.reduce((sum, { share }) => sum + share, 0), comparisons.baseline.dr.value],
    [1, values.tree.dr.value - values.baseline.dr.value],
  );
  for (const { action, gain } of leaves)
    assert.ok(action === 'a' ? gain.value === 0 : gain.low > 0);
  assert.deepEqual([...new Set(progress.map(({ stage }) => stage))].slice(0, 1), ['modelling']);
  assert.ok(
    progress.every(({ share }, at) => share >= (progress[at - 1]?.share ?? 0)) &&
      progress.at(-1).share === 1,
  );
});

test('a saved policy chooses as it is evaluated, and knows the log that trained it', async () => {
  const rows = simulateLog({ ...SETTING, rows: 800 }, 2);
  const fresh = await logOf(rows);
  for (const original of [found.tree, found.boosted]) {
    const policy = await Policy.load(original.save());
    const earned = rows.reduce(
      (sum, row) => sum + (policy.choose(row).action === row.action ? row.reward / row.p : 0),
      0,
    );
    const [later, own] = [await ws.evaluate(fresh, policy), await ws.evaluate(log, policy)];
    assertClose([later.ips.value], [earned / rows.length]);
    assert.deepEqual([later.warnings, own.warnings.map(({ code }) => code)], [[], ['same-log']]);
    assert.throws(
      () => policy.choose({ X: 0.2, y: 0.2, kind: 'k0' }),
      failure('missing-column', /"x"/),
    );
    await assert.rejects(
      Policy.load(original.save().subarray(0, 40)),
      failure('bad-model', /checksum/),
    );
  }
  assert.throws(() => found.boosted.toSql(), failure('bad-parameter', /Only a policy tree/));
});

test('costs, leaf sizes and depth bind the tree, and threads change nothing', async () => {
  const dear = await ws.findPolicy(log, { actionCosts: { b: 5 }, minLeafSize: 1500, depth: 2 });
  assert.ok(dear.tree.nodes.every(({ action, share }) => action !== 'b' && share >= 0.25));
  assert.notEqual(dear.boosted.choose({ x: 0.1, y: 0.9 }).action, 'b');
  const one = await openWorkspace({ threads: 1 });
  const again = await one.findPolicy(await logOf(simulateLog(SETTING, 1), one), {
    baseline: { action: 'a' },
  });
  assert.deepEqual([again.tree.save(), again.values], [found.tree.save(), found.values]);
  await one.close();

  const stop = new AbortController();
  await assert.rejects(
    ws.findPolicy(log, { signal: stop.signal, onProgress: () => stop.abort('enough') }),
    /enough/,
  );
  for (const wrong of [
    { maxDepth: 7 },
    { holdout: 40 },
    { actionCosts: { z: 1 } },
    { baseline: { action: 'z' } },
  ]) {
    await assert.rejects(ws.findPolicy(log, wrong), failure('bad-parameter', /must be|no action/));
  }
});

test('where action sets vary, the boosted policy chooses by their features', async () => {
  const lines = simulateLog({ ...SETTING, rows: 3000 }, 4).map(({ x, y, noise }, at) => {
    const actions = [0.1, 0.5, 0.9]
      .slice(at % 2)
      .map((size) => ({ id: `item${at}-${size}`, size }));
    const index = Math.floor(noise * actions.length);
    const reward = Number(y > Math.abs(x - actions[index].size) * 1.5);
    return toDsjson({
      context: { user: { taste: x } },
      actions,
      index,
      probability: 1 / actions.length,
      reward,
    });
  });
  const varied = await ws.findPolicy(await ws.readLog({ text: lines.join('\n') }));
  assert.deepEqual(
    [varied.policy.kind, varied.tree, varied.verdict, varied.measure],
    ['boosted', undefined, 'better', 'reward'],
  );
  const offered = [{ size: 0.1 }, { size: 0.9 }];
  assert.deepEqual(
    [0.95, 0.05, 0].map((taste) => varied.policy.choose({ user: { taste } }, offered).index),
    [1, 0, 0],
  );
  assert.throws(
    () => varied.policy.choose({ user: { taste: 1 } }),
    failure('bad-parameter', /choose\(context, actions\)/),
  );
});

test('the exported JavaScript chooses as the tree does, whatever the names', async () => {
  const { tree, rows } = await awkwardPolicy(ws);
  assert.deepEqual(
    new Set(tree.nodes.map(({ kind }) => kind)),
    new Set(['below', 'is', 'missing', 'leaf']),
  );
  const choose = exported(tree);
  assert.deepEqual(
    rows.map(choose),
    rows.map((row) => tree.choose(row).action),
  );
  assert.doesNotMatch(tree.toJavaScript(), /<\/script/);
  assert.equal(tree.toRules().trim().split('\n').length, (tree.nodes.length + 1) / 2);
  assert.match(
    found.tree.toRules(),
    /^If x < 0\.[45]\d*( \(or missing\))? and y < 0\.[23]\d*, choose "a"\.$/m,
  );
});

test('version 1 policies open whole', async () => {
  const stored = (name) =>
    readFileSync(new URL(`../../formats/policy-v1/${name}`, import.meta.url));
  const { nodes, choices } = JSON.parse(stored('expected.json'));
  const [tree, boosted] = [
    await Policy.load(stored('tree.bin')),
    await Policy.load(stored('boosted.bin')),
  ];
  assert.deepEqual([tree.nodes, boosted.actions], [nodes, ACTIONS]);
  const rows = simulateLog({ ...SETTING, rows: 30 }, 9);
  assert.deepEqual(
    [tree, boosted].map((policy) => rows.map((row) => policy.choose(row).action).join('')),
    choices,
  );
});

test('a version 2 policy opens whole', async () => {
  const stored = (name) =>
    readFileSync(new URL(`../../formats/policy-v2/${name}`, import.meta.url));
  const { nodes, choices } = JSON.parse(stored('expected.json'));
  const tree = await Policy.load(stored('tree.bin'));
  assert.deepEqual(tree.nodes, nodes);
  for (const { row, action } of choices) assert.equal(tree.choose(row).action, action);
});
