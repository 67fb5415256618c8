import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Model } from 'sherwood-ml';
import {
  assertDrawsScores,
  assertShows,
  assertShowsScore,
  configure,
  downloadModel,
  goTo,
  openTab,
  part,
  readRows,
  targetChoice,
  train,
  upload,
  useEngine,
  usePage,
  verdict,
} from './harness.mjs';
import { toCsv, visitsCsv, walkCsv } from './tables.mjs';

const visit = usePage();
const ws = await useEngine();
const LOOKS = { better: 'good', 'cannot-tell': 'doubtful', worse: 'loud' };
const setting = (page, label) => page.locator('.run-form').getByLabel(label, { exact: true });
const assessmentOf = async (page) => (await Model.load(await downloadModel(page))).assessment;

async function assertShowsEngine(page, assessment) {
  const { description, split, metric, alternatives } = assessment;
  const notice = page.locator(`.verdict.${LOOKS[assessment.verdict]}`);
  assert.ok((await notice.locator('> strong').textContent()).endsWith(`, ${description}.`));
  assert.equal(await notice.locator('.split-reason').textContent(), split.reason);

  const ways = [assessment, ...alternatives];
  const table = page.getByRole('table', { name: 'Ways of scoring' });
  const rows = await readRows(table);
  assert.equal(rows.length, ways.length);
  for (const [at, way] of ways.entries()) {
    assert.ok(rows[at][0].includes(way.description));
    assert.equal(rows[at][0].endsWith('Beats the baseline'), way.verdict === 'better');
    assertShowsScore(rows[at][2], way.metrics[metric]);
  }
  await assertDrawsScores(
    table,
    ways.map(({ metrics }) => metrics[metric]),
  );
}

test('groups are found, both scores are shown, and the result can change the split', async (t) => {
  const page = await visit(t);
  await upload(page, 'visits.csv', visitsCsv());
  await configure(page, { 'Learning rate': 0.3 });
  await train(page);
  const found = await assessmentOf(page);
  assert.equal(found.description, 'on customers it has not seen');
  assert.deepEqual([found.verdict === 'better', found.alternatives[0].verdict], [false, 'better']);
  await assertShowsEngine(page, found);
  await openTab(page, 'Quality');
  const other = await page.locator('[data-metric="mae"] .other').textContent();
  assert.match(other, /on customers it knows/);
  assertShowsScore(other, found.alternatives[0].metrics.mae);

  await page.getByText('Change the split').click();
  await page.locator('.verdict').getByLabel('Groups').selectOption('None');
  await train(page, 'Train with this split');
  assert.equal((await assessmentOf(page)).split.kind, 'random');
  assert.equal(await page.locator('.verdict.good').count(), 1);
  assert.equal(await setting(page, 'Groups').locator(':checked').textContent(), 'None');

  const [second, first] = await readRows(page.getByRole('table', { name: 'Runs' }));
  assert.equal(second[6], 'no groups; learning rate 0.3');
  assertShowsScore(first[2], found.metrics.rmse);
  assert.match(first[3], /on customers it has not seen$/);
  // Curves of two splits would rank the runs against their scores.
  assert.equal(await page.getByRole('img', { name: /of 2 runs/ }).count(), 0);
  await openTab(page, 'Use');
  assert.match(await part(page, 'model.mjs').textContent(), /\n {2}group: false,\n/);
});

test('a time is found, and the baseline is the engine’s last value', async (t) => {
  const page = await visit(t);
  await upload(page, 'walk.csv', walkCsv());
  await train(page);
  const found = await assessmentOf(page);
  assert.deepEqual([found.split.time, found.baseline], ['day', 'last-value']);
  await assertShowsEngine(page, found);
  const words = await verdict(page);
  assert.match(words, /than going by the last value seen/);
  assertShows(/against (\S+) for/.exec(words)[1], found.metrics.rmse.baseline);
});

test('a split that is set before training is used, stored and written in the code', async (t) => {
  const page = await visit(t);
  const rows = Array.from({ length: 300 }, (_, row) => [`k${row % 30}`, row >> 2, (row * 37) % 11]);
  await upload(page, 'named.csv', toCsv(['none', '<b>week</b>', 'price'], rows));
  await configure(page, { Rounds: 3 });
  assert.deepEqual(await setting(page, 'Time').locator('option').allTextContents(), [
    'Automatic',
    'None',
    '<b>week</b>',
  ]);
  await setting(page, 'Groups').selectOption({ label: 'none' });
  await setting(page, 'Time').selectOption({ label: '<b>week</b>' });
  await train(page);

  await goTo(page, 'Workspace');
  await page.getByText('Your work is kept in this browser').waitFor();
  await page.reload();
  await page.getByRole('link', { name: 'Open' }).last().click();
  const { split } = await assessmentOf(page);
  assert.deepEqual([split.groups, split.time], [['none'], '<b>week</b>']);
  assert.ok((await verdict(page)).includes(split.reason));
  await openTab(page, 'Use');
  assert.match(
    await part(page, 'model.mjs').textContent(),
    /group: "none",\s+time: "<b>week<\/b>",/,
  );

  await configure(page, { Rounds: 3 });
  assert.equal(await setting(page, 'Time').locator(':checked').textContent(), '<b>week</b>');
  await targetChoice(page).selectOption('<b>week</b>');
  await train(page);
  assert.equal((await assessmentOf(page)).split.time, undefined);
});

test('a model file shows the verdict, the scores and the warnings that it holds', async (t) => {
  const page = await visit(t);
  const table = await ws.readTable({ text: `${visitsCsv()}C1,30,2,\n` });
  const model = await ws.train(table, { target: 'spent', eta: 0.3 });
  await upload(page, 'spent.json', model.save());
  await assertShowsEngine(page, model.assessment);
  assert.match(await page.getByLabel('Warnings').textContent(), /1 row/);
  await openTab(page, 'Quality');
  await assertDrawsScores(page.locator('[data-metric="r2"]'), [model.assessment.metrics.r2]);
  assert.equal(await page.getByText('Change the split').count(), 0);

  const unscored = await ws.train(table, { target: 'spent', rounds: 2 });
  await upload(page, 'unscored.json', unscored.save());
  await page.getByRole('tree').waitFor();
  assert.equal(await page.locator('.verdict').count(), 0);
});
