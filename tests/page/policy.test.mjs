import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Policy, toDsjson } from 'sherwood-ml';
import { generator } from '../../benches/data.mjs';
import { simulateTrial } from '../../benches/repeat-users.mjs';
import { simulate } from '../../benches/uplift/worlds.mjs';
import { abLog, abTest } from '../support/policies.mjs';
import {
  assertDrawnFrom,
  assertShows,
  assertShowsShare,
  button,
  chooseFile,
  configure,
  download,
  downloadModel,
  downloadText,
  enter,
  loadSample,
  openTab,
  part,
  readAttribute,
  readNumber,
  readRows,
  reload,
  train,
  upload,
  useEngine,
  usePage,
  verdict,
} from './harness.mjs';
import { textLog } from './logs.mjs';
import { toCsv } from './tables.mjs';

const visit = usePage();
const ws = await useEngine();
const find = (page) => train(page, 'Find a policy');
const star = join(process.env.SHERWOOD_CORPUS ?? '', 'tables/star.csv');

async function describeDesign(page, action, outcome, how) {
  await button(page, 'Choose actions').click();
  await page.getByLabel('Action: what').selectOption(action);
  await page.getByLabel('Outcome: what').selectOption(outcome);
  if (how) await page.getByLabel('How rows got').selectOption(how);
}

/** All that the Policy and Diagnostics tabs show, against the same search in Node. */
async function assertShowsFinding(page, found) {
  const { dr } = found.comparisons.baseline;
  const words = await verdict(page);
  const figures = / by (\S+) \(95% interval: (\S+) to (\S+)\)/.exec(words).slice(1);
  for (const [at, exact] of [dr.value, dr.low, dr.high].entries()) assertShows(figures[at], exact);

  for (const { id, share, action, gain, column } of found.tree.nodes) {
    const card = page.locator(`.policy-card[data-node="${id}"]`);
    assertShowsShare(await card.locator('.share').textContent(), share);
    if (column)
      assert.ok((await card.locator('+ ul .way').first().textContent()).startsWith(column));
    else assert.equal(await card.locator('.action').textContent(), String(action));
    // A leaf has the verdict's sign, so a gain is a fall in cost.
    const change = gain?.value * (found.measure === 'cost' ? -1 : 1);
    if (change) assertShows((await card.locator('.gain').textContent()).split(' ')[1], change);
  }

  const { tree, boosted, logged, uniform } = found.values;
  const named = {
    'Policy tree': tree,
    'Boosted policy': boosted,
    'What the log did': logged,
    'A random action': uniform,
  };
  const [places, values] = [[], []];
  for (const [name, { dr }] of Object.entries(named)) {
    const lane = page.getByRole('table', { name: 'Policies' }).getByRole('row', { name });
    assertShows((await lane.locator('td').last().textContent()).split(' ')[0], dr.value);
    for (const end of ['x1', 'x2'])
      places.push(...(await readAttribute(lane.locator('.span'), end)));
    values.push(dr.low, dr.high);
  }
  assertDrawnFrom(places, values);

  await openTab(page, 'Diagnostics');
  const [[, effective, mean]] = await readRows(part(page, 'Support').locator('table'));
  assertShows(effective, tree.effectiveSampleSize);
  assertShows(mean, tree.weights.mean);
  const [[, ...estimates]] = await readRows(part(page, 'Estimates').locator('table'));
  for (const [at, name] of ['dr', 'ips', 'snips', 'dm'].entries()) {
    assertShows(estimates[at].split(' ')[0], tree[name].value);
  }
  assert.deepEqual(
    await part(page, 'What this assumes').locator('li').allTextContents(),
    found.assumptions,
  );
}

test('the simulated A/B test gives up its known best policy, in every export', async (t) => {
  const page = await visit(t);
  await loadSample(page, 'Simulated A/B test');
  await page.getByRole('option', { name: 'Everyone gets no offer' }).waitFor({ state: 'attached' });
  await find(page);
  assert.match(
    await page.locator('.verdict.good').textContent(),
    /beats giving everyone “no offer”.*Personalising pays/,
  );

  await openTab(page, 'Use');
  const policy = await Policy.load(await download(page, 'Download policy'));
  const exported = (name) => downloadText(page, 'Download', part(page, name));
  const choose = new Function(`${await exported('JavaScript')}; return choose;`)();
  for (const [customer, basket, best] of [
    ['new', 10, 'free shipping'],
    ['new', 45, 'free shipping'],
    ['new', 50, 'discount'],
    ['new', 95, 'discount'],
    ['returning', 20, 'no offer'],
    ['returning', 80, 'no offer'],
  ]) {
    const row = { customer, basket, age: 40, device: 'phone' };
    assert.equal(policy.choose(row).action, best);
    assert.equal(choose(row), best);
  }
  assert.equal(await exported('Rules'), policy.toRules());
  assert.equal(await exported('SQL'), policy.toSql());

  await chooseFile(page, 'policy.sherwood', policy.save());
  assert.match(await page.getByRole('alert').textContent(), /It is a saved policy/);
});

test('a table’s design is asked for, and the page shows the engine’s finding as text', async (t) => {
  const page = await visit(t);
  const random = generator(424242);
  const actions = ['<b>call</b>', 'wait'];
  const rows = Array.from({ length: 2000 }, () => {
    const [isBig, action] = [random() < 0.5, random() < 0.3 ? 0 : 1];
    const days = 10 + (isBig === (action === 0) ? 0 : 4) + Math.floor(random() * 5);
    return [isBig ? '<u>big' : 'small', Math.floor(random() * 9), actions[action], days];
  });
  const text = toCsv(['<s>size', 'noise', 'step', 'days'], rows);
  await upload(page, 'debts.csv', text);
  await describeDesign(page, 'step', 'days');
  await page.getByLabel('Which is better').selectOption('cost');
  await button(page, 'Find a policy').click();
  assert.equal(await page.locator('select:invalid:focus').count(), 1);

  await page.getByLabel('How rows got').selectOption('shares');
  await enter(page.getByLabel(`Share (%) of ${actions[0]}`), 30);
  await enter(page.getByLabel('Share (%) of wait'), 80);
  assert.match(await page.getByRole('alert').textContent(), /add up to 110%\./);
  assert.ok(await button(page, 'Find a policy').isDisabled());
  await enter(page.getByLabel('Share (%) of wait'), 70);
  await page.getByLabel('What is done today').selectOption({ label: 'Everyone gets wait' });
  await configure(page, { [`Cost of ${actions[0]}`]: 1, 'Deepest tree': 1 });
  await find(page);
  const words = await verdict(page);
  assert.match(words, /changes by −.*Costs: 1 for “<b>call<\/b>”/);

  // The shares, the baseline, the cost and the depth all outlast a reload.
  await reload(page);
  await verdict(page);
  await find(page);
  assert.equal(await verdict(page), words.replace('Policy 1', 'Policy 2'));
  assert.equal(await page.getByLabel('Deepest tree').inputValue(), '1');

  const design = { action: 'step', cost: 'days', probability: { [actions[0]]: 0.3, wait: 0.7 } };
  const log = await ws.logFromTable(await ws.readTable({ text }), design);
  const found = await ws.findPolicy(log, {
    baseline: { action: 'wait' },
    actionCosts: { [actions[0]]: 1 },
    maxDepth: 1,
  });
  assert.equal(found.verdict, 'better');
  assert.match(await part(page, 'Policy tree').textContent(), /<s>size is.*<b>call<\/b>/);
  assert.equal(await page.locator('main :is(b, u, s)').count(), 0);
  await assertShowsFinding(page, found);
});

test('an experiment opens on its result, and a budget leads to a rule and a list', async (t) => {
  const page = await visit(t);
  const rows = simulate({ shape: 'step', size: 1, rows: 2500 }, 1).map((row, at) => ({
    id: `=c${at}`,
    ...row,
  }));
  const text = toCsv(Object.keys(rows[0]), rows.map(Object.values));
  await upload(page, 'coupons.csv', text);
  await describeDesign(page, 'action', 'outcome', 'uniform');
  await page.getByText('No repeat users were found').waitFor();
  await find(page);
  const table = await ws.readTable({ text });
  const log = await ws.logFromTable(table, {
    action: 'action',
    reward: 'outcome',
    probability: 'uniform',
  });
  const { effects, qini, model } = await ws.uplift(log);
  const assertHas = async (locator, pattern, values) => {
    const shown = pattern.exec(await locator.textContent()).slice(1);
    for (const [at, value] of values.entries()) assertShows(shown[at], value);
  };
  const { value, low, high } = effects[1].absolute;
  await assertHas(
    page.locator('.result.good'),
    /^“coupon” did better than “none”.* by (\S+) \((\S+) to (\S+)\)/,
    [value, low, high],
  );
  const chart = page.getByRole('table', { name: 'Effects' });
  const places = [];
  for (const [mark, end] of [
    ['.span', 'x1'],
    ['.span', 'x2'],
    ['.point', 'cx'],
  ])
    places.push(...(await readAttribute(chart.locator(mark), end)));
  assertDrawnFrom(places, [low, high, 0, value]);

  await page.getByLabel('Budget: the share').fill('15');
  const { gain, random } = qini.curve[15];
  await assertHas(
    part(page, 'Targeting pays').locator('.trade-off'),
    /best 15% brings (\S+) \((\S+) to (\S+)\).* against (\S+) at/,
    [gain.value, gain.low, gain.high, random],
  );
  await train(page, 'Find the rule for this budget');
  await reload(page);
  assert.match(await verdict(page), /beats giving everyone “none”.*within a budget of 15%/);
  assert.equal(await page.getByLabel('Budget: the share').inputValue(), '15');

  const { policy } = await ws.findPolicy(log, { budget: { share: 0.15 } });
  const expected = (await ws.assign(policy, table)).flatMap((it, at) =>
    it === 'none' ? [] : `'=c${at},${it}`,
  );
  const ends = (list) =>
    list
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.replace(/,.*,/, ',').replaceAll('"', ''));
  assert.ok(expected.length > 300 && expected.length <= 375);
  assert.deepEqual(ends(await downloadText(page, 'Download the list')), expected);
  const buffer = Buffer.from(text.split('\n').slice(0, 101).join('\n'));
  await page
    .getByLabel('Choose from another file')
    .setInputFiles({ name: 'new.csv', mimeType: 'text/csv', buffer });
  assert.deepEqual(
    ends(await downloadText(page, 'Download the list for new.csv')),
    expected.filter((it) => /c\d\d?,/.test(it)),
  );

  await openTab(page, 'Use');
  await button(page, 'Open the model of gains').click();
  await page.getByRole('treeitem').first().waitFor();
  assert.deepEqual(await downloadModel(page), model.save());
});

test('a dropped log runs to a verdict', async (t) => {
  const page = await visit(t);
  const text = textLog(1500);
  await upload(page, 'clicks.vw', text);
  await button(page, 'Choose actions').click();
  await page.getByText('1,500 decisions').waitFor();
  await find(page);
  await assertShowsFinding(page, await ws.findPolicy(await ws.readLog({ text })));
});

const REPEATS = simulateTrial({ users: 400, visits: 6, unit: 'user', rewards: 'clicks' }, 3);
const chooseUsers = (page, label) => page.getByLabel('Who each row').selectOption({ label });

test('a table’s repeat users are counted, which can be changed or switched off', async (t) => {
  const page = await visit(t);
  const text = toCsv(Object.keys(REPEATS[0]), REPEATS.map(Object.values));
  const table = await ws.readTable({ text });
  const design = { action: 'action', reward: 'reward', probability: 'uniform' };
  const search = async (group) => ws.findPolicy(await ws.logFromTable(table, { ...design, group }));
  await upload(page, 'visits.csv', text);
  await describeDesign(page, 'action', 'reward', 'uniform');
  await page.getByText('“c1” was found to name 400 users in 2,400 rows.').waitFor();
  await find(page);
  assert.match(
    await verdict(page),
    /by “c1”, which was found to name them: 400 users fitted and judged/,
  );
  await assertShowsFinding(page, await search());
  assert.match(await part(page, 'Support').textContent(), /Effective users/);

  await chooseUsers(page, 'The user in “country”');
  await page.getByText('“country” names 12 users in 2,400 rows.').waitFor();
  await chooseUsers(page, 'Every row is a different user');
  await page.getByText('Every row counts as a different user.').waitFor();
  await find(page);
  assert.doesNotMatch(await verdict(page), /Users are counted/);
  await openTab(page, 'Policy');
  await assertShowsFinding(page, await search(false));
});

test('a log’s repeat users are counted, which can be switched off', async (t) => {
  const page = await visit(t);
  const line = ({ c1, hour, action, reward }) =>
    `${action === 'A' ? 1 : 2}:${-reward}:0.5 | hour:${hour} who=${c1}\n`;
  const text = REPEATS.map(line).join('');
  await upload(page, 'visits.vw', text);
  await button(page, 'Choose actions').click();
  await page.getByText('“who” was found to name 400 users').waitFor();
  await chooseUsers(page, 'Every row is a different user');
  await page.getByText('Every row counts as a different user.').waitFor();
  await chooseUsers(page, 'The user in “who”');
  await page.getByText('“who” names 400 users').waitFor();
  await find(page);
  assert.match(await verdict(page), /Users are counted, not rows, by “who”: 400 users/);
  await assertShowsFinding(page, await ws.findPolicy(await ws.readLog({ text }, { group: 'who' })));
});

test('in the STAR experiment, another outcome is flagged and can be left out', {
  skip: !existsSync(star) && 'SHERWOOD_CORPUS is not set',
}, async (t) => {
  const page = await visit(t);
  await upload(page, 'star.csv', readFileSync(star));
  await describeDesign(page, 'classk', 'tmathssk', 'estimate');
  await page.getByLabel('What is done today').selectOption({ label: 'Everyone gets regular' });
  await find(page);
  assert.match(
    await page.locator('.verdict.loud').textContent(),
    /“treadssk” may be a result of the action/,
  );
  await train(page, 'Search again without “treadssk”');
  assert.doesNotMatch(await verdict(page), /treadssk/);
});

test('the page asks what an empty outcome means, in a table and in a log', async (t) => {
  const page = await visit(t);
  const rows = abTest(
    1500,
    1,
    (uniform) => ({ x: uniform() }),
    ({ a }, uniform) => (uniform() < (a === 'B' ? 0.4 : 0.1) ? (a === 'B' ? 20 : 30) : ''),
  );
  const answer = async () => {
    const empty = rows.filter(({ r }) => r === '').length.toLocaleString('en');
    assert.match(
      await page.getByRole('alert').textContent(),
      new RegExp(`^${empty} of 1,500 .* Is that zero`),
    );
    await button(page, 'Zero: nothing came of it').click();
  };
  await upload(page, 'sales.csv', toCsv(['x', 'a', 'r'], rows.map(Object.values)));
  await describeDesign(page, 'a', 'r', 'uniform');
  await answer();
  await find(page);
  assert.match(await verdict(page), /beats what the log did.*gives everyone “B”/);

  const line = ({ x, a, r }) =>
    toDsjson({
      context: { x },
      actions: ['A', 'B'],
      index: Number(a === 'B'),
      probability: 0.5,
      reward: r || undefined,
    });
  await upload(page, 'sales.dsjson', rows.map(line).join('\n'));
  await answer();
  await button(page, 'Download for Sherwood').waitFor();
  await button(page, 'Choose actions').click();
  await page.getByText('1,500 decisions').waitFor();
  await find(page);
  assert.match(await verdict(page), /beats what the log did.*gives everyone “B”/);
});

async function searchRows(page, name, rows) {
  await upload(page, name, toCsv(Object.keys(rows[0]), rows.map(Object.values)));
  await describeDesign(page, 'a', 'r', 'uniform');
  await page.getByText('No repeat users were found').waitFor();
  await find(page);
}

test('outcomes near 250 are told apart, and an id and rows with no action are set aside', async (t) => {
  const page = await visit(t);
  const rows = abTest(
    1000,
    2,
    (uniform, at) => ({ user_id: at + 1, x: uniform() }),
    ({ a }, uniform) => 250 + (a === 'B' ? 0.2 : 0) + uniform() / 5,
  );
  await searchRows(
    page,
    'close.csv',
    rows.map((row, at) => (at % 50 ? row : { ...row, a: '' })),
  );
  const [, from, to] = /from (\S+) to (\S+):/.exec(await verdict(page)).map(readNumber);
  assert.ok(Math.abs(from - 250.2) < 0.02 && Math.abs(to - 250.3) < 0.02, `${from} to ${to}`);
  await page.getByText('“a” is empty in 20 rows').waitFor();
  await button(page, 'Search again with “user_id”, as it was known beforehand').waitFor();

  await page.getByLabel('Name of the empty action').fill('control');
  await page.getByRole('option', { name: 'Everyone gets control' }).waitFor({ state: 'attached' });
  await page.getByText('in 20 rows, which count as “control”').waitFor();
});

test('a leaf that few rows judged gives no figure', async (t) => {
  const page = await visit(t);
  const outcome = ({ a }, uniform) => (a === 'B' ? 3 : 0) + uniform();
  await searchRows(
    page,
    'few.csv',
    abTest(44, 3, (uniform) => ({ x: uniform() }), outcome),
  );
  assert.deepEqual(await page.locator('.gain').allTextContents(), ['Too few rows to tell']);
});

test('where the boosted policy wins, it is what Use gives, and the tree is marked', async (t) => {
  const page = await visit(t);
  const draw = (uniform) =>
    Object.fromEntries([...'uvwxyz'].map((name) => [name, uniform() - 0.5]));
  const outcome = ({ a, u, v, w, x, y, z }, uniform) =>
    (a === 'B' ? 1 : -1) * (u + v + w + x + y + z) + uniform() / 10;
  const rows = abTest(900, 4, draw, outcome);
  await searchRows(page, 'sums.csv', rows);
  // Some leaves hold over 30 rows, of which too few got the leaf's action.
  const { tree, heldOutRows } = await ws.findPolicy(await abLog(ws, rows));
  const weak = tree.nodes.filter(
    ({ gain, share }) => gain && gain.low === -gain.high && share * heldOutRows > 30,
  );
  assert.ok(weak.length > 0);
  for (const { id } of weak) {
    assert.equal(
      await page.locator(`[data-node="${id}"] .gain`).textContent(),
      'Too few rows to tell',
    );
  }

  const judged = / to (\S+):/.exec(await verdict(page))[1];
  await openTab(page, 'Use');
  assert.equal((await Policy.load(await download(page, 'Download policy'))).kind, 'boosted');
  const note = await page.getByText('the verdict is not on it').textContent();
  assert.ok(note.includes(`against ${judged} for the boosted policy`), note);
  assert.equal(await part(page, 'SQL').count(), 0);
  await page.getByText('Export the simpler tree instead').click();
  assert.match(await downloadText(page, 'Download', part(page, 'SQL')), /^CASE/);
});
