import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { openWorkspace, Policy, toDsjson } from 'sherwood-ml';
import { FRESH, mean, measurePolicy, measureSeeds } from '../../../benches/uplift/measures.mjs';
import { simulate, trueGain } from '../../../benches/uplift/worlds.mjs';
import { assertClose, failure } from '../../support/data.mjs';
import { exported } from '../../support/policies.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const logOf = async (rows, options) =>
  ws.logFromTable(await ws.table(rows), {
    action: 'action',
    reward: 'outcome',
    probability: 'uniform',
    ...options,
  });
const treated = (actions) => mean(actions.map((it) => it !== 'none'));
const within = (value, low, high) =>
  assert.ok(low <= value && value <= high, `${value} is outside ${low} to ${high}`);

const TWO = { shape: 'two actions', size: 1.5, rows: 4500 };
const priced = (row) => ({ ...row, price: Number((0.2 + row.u).toFixed(4)) });
const rows = simulate(TWO, 5).map(priced);
const [log, freshRows] = [await logOf(rows), FRESH.map(priced)];
const fresh = await ws.table(freshRows);

test('a share is kept to on new rows, for most of the possible gain', async () => {
  for (const shape of ['smooth', 'two actions']) {
    const { mostTreated, leastGain, better } = await measurePolicy(
      ws,
      { shape, size: 0.7, rows: 4000 },
      2,
      0.2,
    );
    assert.ok(
      mostTreated <= 0.22 && leastGain >= 0.8 && better === 1,
      `${shape}: ${mostTreated}, ${leastGain}`,
    );
  }
});

test('both policies keep to it, wherever they run', async () => {
  const found = await ws.findPolicy(log, { budget: { share: 0.3 } });
  assert.deepEqual(
    [found.budget.baseline, found.comparisons.bestAction.verdict],
    ['none', 'better'],
  );
  assertClose([found.budget.share], [treated(await ws.assign(found.policy, await ws.table(rows)))]);
  for (const original of [found.tree, found.boosted]) {
    const policy = await Policy.load(original.save());
    const actions = await ws.assign(policy, fresh);
    within(treated(actions), 0.22, 0.31);
    const choose = policy.kind === 'tree' ? exported(policy) : (row) => policy.choose(row).action;
    assert.deepEqual(freshRows.slice(0, 2000).map(choose), actions.slice(0, 2000));
  }
  const later = await ws.evaluate(await logOf(simulate(TWO, 6).map(priced)), found.boosted, {
    baseline: { action: 'none' },
  });
  assert.deepEqual([later.difference.verdict, later.warnings], ['better', []]);
});

test('among rows that look alike, it draws whom to treat', async () => {
  const coarse = (row) => ({
    young: row.x < 0.3 ? 'yes' : 'no',
    action: row.action,
    outcome: row.outcome,
  });
  const found = await ws.findPolicy(
    await logOf(simulate({ shape: 'step', size: 1, rows: 3000 }, 7).map(coarse)),
    { budget: { share: 0.2 } },
  );
  const young = FRESH.map(coarse).map(({ young }) => ({ young }));
  const table = await ws.table(young);
  const assigned = await ws.assign(found.policy, table);
  assert.deepEqual(await ws.assign(found.policy, table), assigned);
  assert.notDeepEqual(await ws.assign(found.policy, table, { seed: 1 }), assigned);
  for (const actions of [assigned, young.map((row) => found.policy.choose(row).action)]) {
    within(treated(actions), 0.16, 0.21);
    assert.ok(actions.every((action, at) => action === 'none' || young[at].young === 'yes'));
  }
});

test('a cost is kept to, whether it is a number, a column, or what was spent', async () => {
  const spending = (row, action) => ({ none: 0, coupon: row.price, call: 1.5 })[action];
  const spent = await logOf(rows.map((row) => ({ ...row, spent: spending(row, row.action) })));
  for (const [own, actionCosts, costOf] of [
    [log, { coupon: 0.5, call: 1.5 }, (_, action) => ({ none: 0, coupon: 0.5, call: 1.5 })[action]],
    [log, { coupon: 'price', call: 1.5 }, spending],
    [log, 'price', (row, action) => (action === 'none' ? 0 : row.price)],
    [spent, 'spent', spending],
  ]) {
    const found = await ws.findPolicy(own, { budget: { cost: 0.1 }, actionCosts });
    const policy = await Policy.load(found.boosted.save());
    const actions = await ws.assign(policy, fresh);
    within(mean(freshRows.map((row, at) => costOf(row, actions[at]))), 0.08, 0.11);
    assert.deepEqual(
      freshRows.slice(0, 500).map((row) => policy.choose(row).action),
      actions.slice(0, 500),
    );

    // The best that the budget can buy, at the price that uses it up.
    const net = (row, action) => trueGain(TWO, row, action) - costOf(row, action);
    const at = (price) =>
      freshRows.slice(0, 4000).map((row) => {
        const worth = (action) => net(row, action) - price * costOf(row, action);
        return [
          row,
          ['coupon', 'call'].reduce((best, it) => (worth(it) > worth(best) ? it : best), 'none'),
        ];
      });
    let price = 0;
    while (mean(at(price).map((it) => costOf(...it))) > 0.1) price += 0.05;
    const [best, ours] = [
      mean(at(price).map((it) => net(...it))),
      mean(freshRows.map((row, at) => net(row, actions[at]))),
    ];
    assert.ok(ours > 0.8 * best, `${JSON.stringify(actionCosts)}: ${ours} of ${best}`);
  }
});

test('costs in other units count only against the budget, and a slack budget is named', async () => {
  const terms = { actionCosts: { coupon: 50, call: 50 } };
  const net = await ws.findPolicy(log, { ...terms, budget: { cost: 10 } });
  assert.equal(net.budget.share, 0);
  assert.match(net.warnings.find(({ code }) => code === 'unused-budget').message, /net to false/);
  const gross = await ws.findPolicy(log, { ...terms, budget: { cost: 10, net: false } });
  within(gross.budget.cost, 9, 10);
  assert.equal(gross.verdict, 'better');
  const total = await ws.findPolicy(log, { actionCosts: { coupon: 1 }, budget: { cost: 5000 } });
  assert.match(
    total.warnings.find(({ code }) => code === 'unused-budget').message,
    /divide a total/,
  );
});

test('an action that was hardly tried gets none of the budget', async () => {
  const lucky = simulate({ shape: 'equal', size: 0.5, rows: 1200 }, 8).map((row, at) =>
    at < 6 ? { ...row, action: 'call', outcome: 9 } : row,
  );
  const log = await logOf(lucky, { probability: { none: 0.4975, coupon: 0.4975, call: 0.005 } });
  const found = await ws.findPolicy(log, { baseline: 'none', budget: { share: 0.2 } });
  assert.deepEqual(new Set(await ws.assign(found.policy, fresh)), new Set(['none', 'coupon']));
  assert.match(found.warnings.find(({ code }) => code === 'rare-actions').message, /"call"/);
});

test('a log of events takes a budget too', async () => {
  const actions = ['none', 'coupon', 'call'];
  const line = ({ action, outcome, x, y }) =>
    toDsjson({
      context: { x, y },
      actions,
      index: actions.indexOf(action),
      probability: 1 / 3,
      reward: outcome,
    });
  const { boosted } = await ws.findPolicy(await ws.readLog({ text: rows.map(line).join('\n') }), {
    budget: { share: 0.2 },
  });
  within(
    treated(FRESH.slice(0, 4000).map(({ x, y }) => boosted.choose({ x, y }).action)),
    0.16,
    0.22,
  );
  await assert.rejects(ws.assign(boosted, fresh), failure('bad-parameter', /found on events/));
});

test('a bad budget or cost is named', async () => {
  const spent = await logOf(
    rows.map((row, at) => ({
      ...row,
      spent: row.action === 'none' ? 0 : 1,
      gap: at === 7 ? null : 1,
    })),
  );
  for (const [options, code, mention] of [
    [{ budget: 0.2 }, 'bad-parameter', /budget must be \{ share \}/],
    [{ budget: { share: 20 } }, 'bad-parameter', /from 0 to 1/],
    [{ budget: { share: 0.2, cost: 1 } }, 'bad-parameter', /budget must be/],
    [{ budget: { cost: 1 } }, 'bad-parameter', /needs actionCosts/],
    [{ budget: { share: 0.2 }, baseline: 'logged' }, 'bad-parameter', /not treated/],
    [
      { budget: { cost: 1 }, actionCosts: { none: 2, coupon: 3, call: 3 } },
      'bad-parameter',
      /cheapest actions cost 2/,
    ],
    [{ actionCosts: 'price' }, 'bad-parameter', /Say which actions/],
    [{ actionCosts: { coupon: 'spent' } }, 'bad-parameter', /set actionCosts: "spent"/],
    [{ actionCosts: { coupon: 'gap' } }, 'bad-value', /missing at row index 7/],
    [{ actionCosts: { coupon: 'prize' } }, 'unknown-column', /"price"/],
  ])
    await assert.rejects(ws.findPolicy(spent, options), failure(code, mention));
  const found = await ws.findPolicy(log, { maxDepth: 1 });
  await assert.rejects(ws.assign(found, fresh), failure('bad-parameter', /pass its policy/));
  await assert.rejects(
    ws.assign(found.tree, await ws.table([{ other: 1 }])),
    failure('missing-column', /lacks/),
  );
});

test('every row judges, so seeds agree and a small effect is found more often', async () => {
  const world = { shape: 'equal', size: 0.25, rows: 600 };
  const every = await measureSeeds(ws, world, 4, { maxDepth: 1 });
  const some = await measureSeeds(ws, world, 4, { maxDepth: 1, holdout: 0.4 });
  assert.ok(
    every.differ <= some.differ / 2 && every.better > some.better,
    JSON.stringify([every, some]),
  );
  const { fitRows, heldOutRows } = await ws.findPolicy(log, { maxDepth: 1, holdout: 0.4 });
  assert.deepEqual([fitRows, heldOutRows], [2700, 1800]);
});

test('toCsv writes the rows that it is given, in their order', async () => {
  const table = await ws.table([{ id: 'a' }, { id: 'b' }, { id: 'c' }]);
  const write = async (rows) => (await ws.toCsv(table, { rows, append: { n: [1, 2, 3] } })).text();
  assert.deepEqual([await write([2, 0]), await write([])], ['id,n\nc,3\na,1\n', 'id,n\n']);
  for (const wrong of [[3], [-1], [0.5], 'a'])
    await assert.rejects(write(wrong), failure('bad-parameter', /row indices/));
});

test('a version 3 policy opens whole', async () => {
  const stored = (name) =>
    readFileSync(new URL(`../../formats/policy-v3/${name}`, import.meta.url));
  const { rows, choices } = JSON.parse(stored('expected.json'));
  for (const [name, expected] of Object.entries(choices)) {
    const policy = await Policy.load(gunzipSync(stored(`${name}.gz`)));
    assert.deepEqual(
      rows.map((row) => policy.choose(row).action),
      expected,
    );
  }
});
