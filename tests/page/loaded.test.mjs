/** Models that the page opens, but does not train. */

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertClose, toCsv } from '../support/data.mjs';
import { TASKS, taskRows, withRoles } from '../support/tasks.mjs';
import {
  assertShows,
  assertShowsScore,
  assertShowsShare,
  downloadText,
  openTab,
  part,
  upload,
  useEngine,
  usePage,
  verdict,
} from './harness.mjs';
import { scoreColumns, tabs } from './questions.mjs';

const visit = usePage();
const ws = await useEngine();
const rows = taskRows(600);
const text = toCsv(rows);
const table = await ws.readTable({ text });
const fit = (options) =>
  ws.train(table, withRoles({ effort: 'fast', ignore: ['shop', 'colour', 'region'], ...options }));

async function open(t, file, hasRows = true) {
  const page = await visit(t);
  if (hasRows) await upload(page, 'rows.csv', text);
  await upload(page, 'model.json', file);
  if (hasRows) await page.getByLabel('Rows to explain it with').selectOption('rows.csv');
  await page.locator('.branch-details').waitFor();
  return page;
}

/** As XGBoost would have saved it. */
function withoutNotes(model) {
  const file = JSON.parse(new TextDecoder().decode(model.save()));
  file.learner.attributes = {};
  return JSON.stringify(file);
}

const assertNoAlert = async (page) =>
  assert.deepEqual(await page.getByRole('alert').allTextContents(), []);

test('several labels each have their scores, errors, chance and column', async (t) => {
  const model = await fit(TASKS.labels);
  const page = await open(t, model.save());
  assert.match(
    await verdict(page),
    /predicts “flag” and “click” better than guessing by how common.*as a mean/,
  );
  await openTab(page, 'Quality');
  const auc = part(page, 'Scores for “click” on rows it has not seen').locator(
    '[data-metric="auc"] dd',
  );
  assertShowsScore(await auc.first().textContent(), model.assessment.targets[1].metrics.auc);
  await openTab(page, 'Errors');
  await page.getByLabel('Column with the true values').selectOption('click');
  await page
    .getByText(/% are “1”/)
    .first()
    .waitFor();
  const worst = page.getByRole('button', { name: /^Explain row/ }).first();
  const row = rows[Number(await worst.textContent()) - 1];
  await worst.click();
  const shown = await page.locator('.prediction').textContent();
  assert.match(shown, /^Chance that click is 1/);
  assertShowsShare(shown, model.predictRow(row).values[1]);

  await openTab(page, 'Use');
  await page.getByLabel('Sort the rows').check();
  await page.getByLabel('three main reasons').check();
  await page.getByLabel('Target to sort by').selectOption('click');
  const scored = await scoreColumns(page, text);
  const chances = rows.map((it) => model.predictRow(it).values[1]);
  assertClose(
    scored.chance_click.map(Number),
    chances.sort((a, b) => b - a),
  );
  assert.match(await downloadText(page, 'Download with predictions'), /the chance that click is 1/);
  assert.match(await downloadText(page, 'Download a report'), /What predicts flag and click/);
  await assertNoAlert(page);
});

test('the verdict on several amounts names those that it holds for', async (t) => {
  const model = await fit({ target: ['amount', 'logExposure'] });
  assert.deepEqual(
    model.assessment.targets.map((it) => it.verdict === 'better'),
    [true, false],
  );
  const page = await open(t, model.save());
  assert.match(await verdict(page), /the model predicts “logExposure” /i);
  const scored = await scoreColumns(page, text);
  assert.deepEqual(Object.keys(scored).slice(-2), ['predicted_amount', 'predicted_logExposure']);
});

test('a typed row has a field for the offset', async (t) => {
  const model = await fit(TASKS.offset);
  const page = await open(t, model.save(), false);
  assert.match(await verdict(page), /than going by the offset alone/);
  await openTab(page, 'Why');
  const figure = page.locator('.prediction .figure');
  assertShows(await figure.textContent(), model.predictRow({ logExposure: 0 }).value);
  await page.getByLabel('logExposure', { exact: true }).fill('2');
  assertShows(await figure.textContent(), model.predictRow({ logExposure: 2 }).value);
});

test('parallel trees show their round', async (t) => {
  const page = await open(t, (await fit(TASKS.forests)).save());
  await page.getByLabel('Tree number').fill('4');
  await page.getByRole('heading', { name: /^Tree 4 of \d+: round 2$/ }).waitFor();
});

for (const [task, prediction, columns] of [
  ['cox', 'Relative risk of the event', ['relative_risk']],
  ['bounds', 'Predicted time until the event', ['predicted_time']],
  ['ranking', 'Score', ['score', 'rank']],
  ['labels', 'Chance of output 1', ['chance_output 1', 'chance_output 2']],
]) {
  test(`XGBoost's file for ${task} says only what it knows`, async (t) => {
    const page = await open(t, withoutNotes(await fit(TASKS[task])));
    await openTab(page, 'Why');
    await page.locator('.cloud').waitFor();
    assert.deepEqual(await tabs(page), ['Trees', 'Why', 'Use']);
    assert.ok((await page.locator('.prediction').textContent()).startsWith(prediction));
    assert.equal(await page.locator('.lasting').count(), 0);
    await assertNoAlert(page);
    const scored = await scoreColumns(page, text);
    assert.deepEqual(Object.keys(scored).slice(table.columns.length), columns);
    assert.match(
      await downloadText(page, 'Download a report'),
      /Where the model fails is not shown/,
    );
  });
}
