/** Logs in which users come back. All of the data is simulated. */

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { Bandit, openWorkspace } from 'sherwood-ml';
import { generator } from '../../../benches/data.mjs';
import { judgeTrials, simulateTrial } from '../../../benches/repeat-users.mjs';

const ws = await openWorkspace({ threads: 1 });
after(() => ws.close());

const TRIAL = { users: 200, visits: 15, unit: 'user', rewards: 'clicks' };
const DESIGN = { action: 'action', reward: 'reward', probability: 'uniform' };
const trial = (changes, seed = 1) => simulateTrial({ ...TRIAL, ...changes }, seed);
const toLog = async (rows, options, reading) =>
  ws.logFromTable(await ws.table(rows, reading), { ...DESIGN, ...options });
const compare = (log) => ws.evaluate(log, { action: 'B' }, { baseline: { action: 'A' } });
const names = (log) => log.columns.map(({ name }) => name);
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const renamed = (rows, name, spell = (id) => id) =>
  rows.map(({ c1, ...row }) => ({ ...row, [name]: spell(c1) }));
const width = ({ low, high }) => high - low;

test('null tests get few verdicts, where counting rows gives many', async () => {
  const byUser = await judgeTrials(ws, TRIAL, 60);
  const byRow = await judgeTrials(ws, TRIAL, 60, { group: false, ignore: ['c1'] });
  assert.equal(byUser.found, 1);
  assert.ok(byUser.verdicts <= 0.07 && byUser.covered >= 0.9, JSON.stringify(byUser));
  assert.ok(byRow.verdicts > 0.14, JSON.stringify(byRow));
});

test('a real effect is still seen', async () => {
  const { better } = await judgeTrials(ws, { ...TRIAL, users: 400, effect: 0.4 }, 20);
  assert.ok(better >= 0.9, `${better}`);
});

test('an interval is that of statsmodels, with room for one more heavy user', async () => {
  const rows = Array.from({ length: 30_000 }, (_, at) => {
    const c1 = Math.floor(at ** 0.75);
    return { c1, action: c1 % 2, reward: ((c1 * 7) % 11) + ((at * 13) % 5) };
  });
  // From statsmodels 0.15.0: OLS on a constant, with cov_type='cluster' and use_t=True.
  const peer = { low: 6.863017671020763, high: 7.131048995645918 };
  const { ips } = await ws.evaluate(await toLog(rows, { group: 'c1' }), 'logged');
  assert.ok(ips.low < peer.low && peer.high < ips.high && width(ips) < 1.03 * width(peer));
});

test('users are found under any name, in any form and design', async () => {
  for (const unit of ['user', 'row']) {
    for (const visits of [15, 'uneven']) {
      for (const ids of ['labels', 'numbers']) {
        const log = await toLog(trial({ unit, visits, ids, users: 400 }));
        assert.deepEqual([log.group, log.groups], ['c1', 400], `${unit} ${visits} ${ids}`);
        assert.deepEqual(names(log), ['age', 'country', 'hour']);
        assert.deepEqual(codes(log), ['repeated-users']);
      }
    }
  }
  const asText = await toLog(trial(), {}, { types: { c1: 'text' } });
  assert.deepEqual([asText.group, codes(asText)], ['c1', ['repeated-users']]);
  assert.match(asText.warnings[0].message, /"c1" was found to name 200 users in 3000 rows/);
  assert.equal((await toLog(trial(), { ignore: ['c1'] })).group, 'c1');
  assert.equal((await toLog(trial(), { probability: 'estimate' })).group, 'c1');

  const byArm = trial({ ids: 'numbers' }).map((row) => ({
    ...row,
    c1: row.c1 + (row.action === 'B' ? 5000 : 0),
  }));
  assert.equal((await toLog(byArm)).group, 'c1');
});

test('categories and measurements are not taken for users', async () => {
  for (let seed = 1; seed <= 8; seed++) {
    const uniform = generator(seed * 7919);
    const below = (count) => Math.floor(count * uniform());
    const effects = Array.from({ length: 150 }, uniform);
    const rows = Array.from({ length: 3000 }, () => {
      const [age, c2, country, item, c3] = [
        18 + below(60),
        below(30),
        below(150),
        below(120),
        below(400),
      ];
      const chance = (effects[c2] + effects[country] + effects[item] + age / 80 + c3 / 400) / 5;
      return {
        ...{ age, born: 2020 - age, c2: `k${c2}`, country: `n${country}`, item_id: item, c3 },
        ...{ band: Math.floor(c3 / 10), customer: below(2) ? 'new' : 'old', price: 5 + item / 4 },
        ...{ action: below(2) ? 'A' : 'B', reward: chance + 0.1 * uniform() },
      };
    });
    const log = await toLog(rows);
    assert.deepEqual([log.group, log.groups, log.columns.length], [undefined, undefined, 9]);
  }
});

test('a category with a long tail of rare values is no user', async () => {
  const uniform = generator(13);
  const rows = trial({ users: 6000, visits: 1 }).map(({ action }) => {
    const kind = Math.floor(400 ** uniform());
    return { c2: `k${kind}`, action, reward: Math.sin(kind) + uniform() };
  });
  assert.equal((await toLog(rows)).group, undefined);
});

test('a count that the action raises is a consequence, and no user', async () => {
  const uniform = generator(31);
  const rows = trial({ users: 3000, visits: 1 }).map(({ action, reward }) => {
    const seconds = Math.floor(100 * uniform()) + (action === 'B' ? 75 : 0);
    return { seconds, action, reward };
  });
  assert.deepEqual(codes(await toLog(rows)), ['consequence-column']);
});

test('a column by which the logger chose stays a feature', async () => {
  const uniform = generator(77);
  const rows = Array.from({ length: 3000 }, () => {
    const [kind, follows] = [Math.floor(60 * uniform()), uniform() < 0.95];
    const action = (kind % 2 === 0) === follows ? 'A' : 'B';
    return { c2: `k${kind}`, action, p: follows ? 0.95 : 0.05, reward: uniform() };
  });
  assert.equal((await toLog(rows, { probability: 'p' })).group, undefined);
});

test('of nested columns, the one that got the actions is counted, and no id is a feature', async () => {
  const rows = trial().map((row) => {
    const number = Number(row.c1.slice(1));
    const income = 20_000 + ((number * 7919) % 9973);
    return { visit: `${row.c1}-${row.hour % 3}`, income, ...row, mail: `${row.c1}@example.com` };
  });
  const log = await toLog(rows);
  assert.deepEqual([log.group, names(log)], ['c1', ['income', 'age', 'country', 'hour']]);

  const shops = trial({ users: 60, visits: 40 }).map((row, at) => ({
    ...row,
    user_id: `${row.c1}-${at % 8}`,
  }));
  const byShop = await toLog(shops);
  assert.deepEqual([byShop.group, names(byShop)], ['c1', ['age', 'country', 'hour']]);
});

test('a row with no user is one by itself, and a stand-in is pointed out', async () => {
  const rows = trial();
  const gaps = await toLog(rows.map((row, at) => (at < 100 ? { ...row, c1: null } : row)));
  assert.deepEqual([gaps.group, gaps.groups], ['c1', 300]);
  const guests = await toLog(rows.map((row, at) => (at < 900 ? { ...row, c1: 'guest' } : row)));
  assert.deepEqual(codes(guests).slice(0, 2), ['repeated-users', 'dominant-user']);
});

test('with no repeats, a group changes no figure', async () => {
  const rows = trial({ users: 1500, visits: 1, effect: 0.5 });
  const [named, plain] = [
    await toLog(rows, { group: 'c1' }),
    await toLog(rows, { ignore: ['c1'] }),
  ];
  assert.deepEqual([named.groups, plain.groups], [1500, undefined]);
  assert.deepEqual(await compare(named), { ...(await compare(plain)), groups: 1500 });
  const [first, second] = [await ws.findPolicy(named), await ws.findPolicy(plain)];
  assert.deepEqual(first.comparisons, second.comparisons);
  assert.deepEqual(first.boosted.save(), second.boosted.save());
});

test('copies of each user’s row add no certainty, and no warning', async () => {
  const once = trial({ users: 300, visits: 1, rewards: 'revenue' }).map((row, at) => ({
    ...row,
    score: Math.sin(at),
  }));
  const copied = once.flatMap((row) => Array(60).fill(row));
  const [single, many] = [
    await compare(await toLog(once, { group: 'c1' })),
    await compare(await toLog(copied, { group: 'c1' })),
  ];
  assert.ok(Math.abs(width(many.difference.ips) / width(single.difference.ips) - 1) < 0.01);
  assert.ok(width(many.difference.dr) > 0.9 * width(single.difference.dr));
  assert.ok(Math.abs(many.effectiveSampleSize - single.effectiveSampleSize) < 1e-6);
  assert.deepEqual(codes(many), []);

  const steady = copied
    .slice(0, 35 * 60)
    .map((row) => ({ ...row, reward: Math.cos(50 * row.score) }));
  assert.deepEqual(codes(await toLog(steady, { group: 'c1' })), []);
  assert.ok(codes(await toLog(steady, { group: false })).includes('target-leak'));
});

test('the checks of the design count users, and still catch a real fault', async () => {
  const tally = async (group) => {
    const found = [];
    for (let seed = 1; seed <= 12; seed++)
      found.push(...codes(await toLog(trial({ users: 100, visits: 40 }, seed), { group })));
    return new Set(found);
  };
  assert.deepEqual(await tally('c1'), new Set());
  assert.ok((await tally(false)).has('design-mismatch'));
  assert.ok((await tally(false)).has('consequence-column'));

  const rows = trial({ users: 600, visits: 5 });
  const lost = await toLog(rows.filter((row) => row.action === 'A' || row.age < 40));
  assert.match(lost.warnings.find((it) => it.code === 'design-mismatch').message, /of the users/);
  const later = rows.map((row) => ({ ...row, pages: row.hour + (row.action === 'B' ? 9 : 0) }));
  assert.deepEqual(codes(await toLog(later)), ['repeated-users', 'consequence-column']);
});

test('a few users with many rows support nothing', async () => {
  const log = await toLog(renamed(trial({ users: 16, visits: 200, effect: 1 }), 'shop'));
  const { supported, difference, rareActions, warnings } = await compare(log);
  assert.deepEqual([log.groups, supported, difference.verdict], [16, false, 'cannot-tell']);
  assert.ok(rareActions[0].tried < 16);
  assert.match(warnings[0].message, /as \d+ shops would/);
  await assert.rejects(ws.findPolicy(log), /The log has 16 shops/);
  for (const users of [1, 2, 3]) {
    const few = trial({ users, visits: 150, unit: 'row' });
    const estimated = await toLog(few, { group: 'c1', probability: 'estimate' });
    assert.equal((await compare(estimated)).supported, false);
  }
});

test('a search holds out whole users, and finds a rule but no noise', async () => {
  const uniform = generator(5);
  const rows = trial({ users: 600, visits: 6 }).map((row) => ({
    ...row,
    reward: row.reward + uniform() + 0.5 * Number(row.age < 45 === (row.action === 'B')),
  }));
  const found = await ws.findPolicy(await toLog(renamed(rows, 'customer_id')));
  const { group, fitGroups, heldOutGroups, heldOutRows, values } = found;
  assert.deepEqual([group, fitGroups, heldOutGroups], ['customer_id', 600, 600]);
  assert.deepEqual([heldOutRows, values.tree.groups], [600 * 6, 600]);
  assert.deepEqual([found.verdict, found.tree.columns], ['better', ['age']]);
  assert.ok(!found.boosted.columns.includes('customer_id'));
  assert.match(found.assumptions.join(), /"customer_id" was found to name the customers/);

  let splits = 0;
  for (let seed = 1; seed <= 10; seed++) {
    const { tree } = await ws.findPolicy(await toLog(trial({ visits: 30 }, seed)));
    splits += Number(tree.nodes.length > 1);
  }
  assert.ok(splits <= 2, `${splits}`);
});

test('estimated probabilities do not learn a user’s action from the user’s traits', async () => {
  const rows = trial().map((row) => ({ ...row, score: Math.sin(Number(row.c1.slice(1))) }));
  const { supported, weights } = await compare(await toLog(rows, { probability: 'estimate' }));
  assert.ok(supported && Math.abs(weights.mean - 1) < 0.15, `${weights.mean}`);
  const byRow = await toLog(rows, { probability: 'estimate', group: false, ignore: ['c1'] });
  assert.ok((await compare(byRow)).weights.mean < 0.8);
});

test('a policy from elsewhere may still read the user', async () => {
  const rows = trial({ unit: 'row', users: 60, visits: 50 });
  const [grouped, plain] = [
    await toLog(rows, { group: 'c1' }),
    await toLog(rows, { group: false }),
  ];
  const { boosted } = await ws.findPolicy(plain);
  assert.ok(boosted.columns.includes('c1'));
  const bandit = await Bandit.create({ seed: 1 });
  for (const { c1, action, reward } of rows) {
    const [actions, index] = [['A', 'B'], Number(action === 'B')];
    bandit.learn({ context: { c1 }, actions, index, probability: 0.5, reward });
  }
  for (const policy of [boosted, bandit]) {
    const [first, second] = [await ws.evaluate(grouped, policy), await ws.evaluate(plain, policy)];
    assert.equal(first.ips.value, second.ips.value);
  }
});

test('a wrong group is refused by name', async () => {
  const rows = trial({ users: 50, visits: 2 }).map((row) => ({ ...row, empty: null }));
  for (const [group, code, message] of [
    ['c', 'unknown-column', /group column "c" is not in the table/],
    ['action', 'bad-parameter', /is also the action/],
    ['empty', 'bad-value', /missing in every row/],
    [true, 'bad-parameter', /^group must be the name .*or false, not "true"/],
    [['c1'], 'bad-parameter', /^group must be the name /],
  ]) {
    await assert.rejects(toLog(rows, { group }), { code, message });
  }
  const long = renamed(trial({ ids: 'numbers' }), 'user_id', (id) => 4e9 + id);
  for (const group of ['user_id', undefined])
    assert.equal((await toLog(long, { group })).groups, 200);
  assert.equal((await toLog(long, {}, { types: { user_id: 'text' } })).groups, 200);
});

const EVENTS = trial({ ids: 'numbers' }).map((row) => ({ ...row, c1: row.c1 - 1000 }));
const asText = (user, tag = () => '') =>
  EVENTS.map(
    (row) =>
      `${row.action === 'A' ? 1 : 2}:${-row.reward}:0.5 ${tag(row)}| hour:${row.hour} ${user(row)}`,
  ).join('\n');
const label = (row) => ({
  _labelIndex: Number(row.action === 'B'),
  _label_cost: -row.reward,
  _label_probability: 0.5,
});
const _multi = [{ id: 'A' }, { id: 'B' }];
const asJson = (extra) =>
  EVENTS.map((row) =>
    JSON.stringify({ hour: row.hour, ...extra(row), _multi, ...label(row) }),
  ).join('\r\n');

test('events name their users by a feature, a namespace, a tag or a field', async () => {
  const expected = (await ws.evaluate(await toLog(EVENTS), 'logged')).ips;
  const record = (row) => ({
    ...label(row),
    a: [1, 2],
    who: row.c1,
    c: { hour: row.hour, _multi },
  });
  for (const [group, text, isFound] of [
    ['c1', asText((row) => `c1=u${row.c1}`), true],
    ['c1', asText((row) => `c1:${row.c1}`), true],
    ['who', asText((row) => `|who u${row.c1}`), true],
    ['who.id', asJson((row) => ({ who: { id: row.c1 } })), true],
    [
      '_tag',
      asText(
        () => '',
        (row) => `'u${row.c1} `,
      ),
      false,
    ],
    ['_user', `\n${asJson((row) => ({ _user: 4e12 + row.c1 }))}`, false],
    ['who', EVENTS.map((row) => JSON.stringify(record(row))).join('\n'), false],
  ]) {
    const log = await ws.readLog({ text }, { group });
    assert.deepEqual([log.group, log.groups, names(log), codes(log)], [group, 200, ['hour'], []]);
    assert.ok(Math.abs(width((await ws.evaluate(log, 'logged')).ips) - width(expected)) < 1e-9);
    assert.equal((await ws.readLog({ text })).group, isFound ? group : undefined, group);
    assert.equal((await ws.readLog({ text }, { group: false })).group, undefined);
  }
});

test('events with a wrong group are refused, with the line', async () => {
  const text = asText((row) => `user=u${row.c1} |about old tall long:${4e9 + row.c1}`);
  for (const [group, expected] of [
    ['usr', { code: 'unknown-column', message: /Did you mean "user"/ }],
    ['about', { code: 'bad-value', line: 1, message: /several features/ }],
    ['about.long', { code: 'ambiguous-input', message: /as a category/ }],
  ]) {
    await assert.rejects(ws.readLog({ text }, { group }), expected);
  }
});

test('a snapshot of format 2 opens with its users', async (t) => {
  const [own, folder] = [
    await openWorkspace(),
    new URL('../../formats/workspace-v2/', import.meta.url),
  ];
  t.after(() => own.close());
  await own.restore(new URL('workspace.bin', folder));
  const expected = JSON.parse(readFileSync(new URL('expected.json', folder)));
  for (const [name, facts] of Object.entries(expected)) {
    const log = await own.get(name);
    const { ips, effectiveSampleSize } = await own.evaluate(log, 'uniform');
    const { group = null, groups = null } = log;
    assert.deepEqual({ group, groups, columns: names(log), ips, effectiveSampleSize }, facts);
  }
  assert.deepEqual(Object.keys(expected), ['users', 'events', 'rows']);
});
