import assert from 'node:assert/strict';
import { test } from 'node:test';
import axe from 'axe-core';
import { Model } from 'sherwood-ml';
import { assertClose } from '../support/data.mjs';
import { taskRows } from '../support/tasks.mjs';
import {
  assertShowsScore,
  assertShowsShare,
  button,
  downloadModel,
  downloadText,
  loadSample,
  OWN_TAB,
  openTab,
  part,
  reload,
  train,
  upload,
  useEngine,
  usePage,
  verdict,
} from './harness.mjs';
import { asked, questions, scoreColumns, tabs, taskCsv, trainFast } from './questions.mjs';
import { assertSound } from './soundness.mjs';

const visit = usePage();
const ws = await useEngine();
const OFFER = 'Put the rows of each “query” in order';

test('queries and grades are offered, scored in plain words, and ranked within each query', async (t) => {
  const page = await visit(t, OWN_TAB);
  await page.evaluate(axe.source);
  const text = taskCsv(({ query, relevance }) => ({ query, relevance }));
  await upload(page, 'rows.csv', text);
  await button(page, OFFER).waitFor();
  assert.equal(await asked(page), 'Predict “relevance”');
  await trainFast(page, OFFER);
  const table = await ws.readTable({ text });
  const own = await ws.train(table, {
    target: 'relevance',
    task: 'ranking',
    group: 'query',
    effort: 'fast',
  });
  const { ndcg } = own.assessment.metrics;
  assert.match(
    await verdict(page),
    /orders the rows of each “query” by “relevance” better than a random order/,
  );
  assertShowsScore(/NDCG at 10\) is (.*)/.exec(await verdict(page))[1], ndcg);
  assert.ok(!(await tabs(page)).includes('Errors'));
  await openTab(page, 'Quality');
  const words = await part(page, 'In plain words').textContent();
  assertShowsShare(words, ndcg.value);
  assertShowsShare(/a random order (.*)/.exec(words)[1], ndcg.baseline);
  await assertSound(page, 'Quality');
  await openTab(page, 'Why');
  await page.getByText('A score only orders the rows of one “query”').waitFor();

  await openTab(page, 'Use');
  assert.match(await part(page, 'JavaScript').textContent(), /task: "ranking",\s+group: "query"/);
  assert.match(
    await downloadText(page, 'Download a report'),
    /What puts the rows of each query in order/,
  );
  const scored = await scoreColumns(page, text);
  const { values } = await ws.predict(own, table);
  assertClose(scored.score.map(Number), values);
  const isAhead = (other, row) =>
    scored.query[other] === scored.query[row] &&
    (values[other] > values[row] || (values[other] === values[row] && other < row));
  const ranks = Array.from(
    values,
    (_, row) => 1 + values.filter((_, other) => isAhead(other, row)).length,
  );
  assert.deepEqual(scored.rank.map(Number), ranks);

  await page.getByLabel('Sort the rows of each “query”').check();
  const sorted = await scoreColumns(page, text, 'again.csv');
  assert.deepEqual(
    sorted.rank.map((rank, at) => [Number(sorted.query[at]), Number(rank)]),
    ranks.map((_, at) => [Math.floor(at / 12), (at % 12) + 1]),
  );
  const lone = await scoreColumns(
    page,
    taskCsv(() => ({}), 30),
    'lone.csv',
  );
  assert.equal(lone.rank.at(-1), '30');
  await page.getByText('has no column “query”, so all its rows are ranked as one query').waitFor();

  // Another split keeps the queries, and they do not become the table's groups.
  await page.getByText('Change the split').click();
  assert.equal(await page.getByLabel('Groups').count(), 0);
  await train(page, 'Train with this split');
  assert.equal((await Model.load(await downloadModel(page))).query, 'query');
  await button(page, 'Predict “relevance”').click();
  assert.equal(await page.locator('.run-form').getByLabel('Groups').inputValue(), 'found');
});

test('a file with qid starts as a ranking, and can be predicted as numbers', async (t) => {
  const page = await visit(t);
  const lines = taskRows(600)
    .sort((a, b) => a.query - b.query)
    .map(({ relevance, query, size, fine }) => `${relevance} qid:${query} 0:${size} 1:${fine}\n`);
  await upload(page, 'rows.libsvm', lines.join(''));
  assert.equal(await asked(page), 'Put the rows of each “qid” in order');
  await trainFast(page);
  assert.equal((await Model.load(await downloadModel(page))).task, 'ranking');
  await button(page, 'Predict “label”').click();
  await reload(page);
  assert.equal(await asked(page), 'Predict “label”');
  await trainFast(page);
  assert.equal((await Model.load(await downloadModel(page))).task, 'regression');
});

test('runs of rows are offered with a choice, and other tables get no offer', async (t) => {
  const page = await visit(t);
  // The engine answers in turn, so any offer comes before a verdict.
  async function offers() {
    await trainFast(page);
    return (await questions(page).allTextContents()).slice(1);
  }
  const inRuns = (name) =>
    taskCsv(({ click }, at) => ({ shopper_id: Math.floor(at / 10), [name]: click }));
  await upload(page, 'choices.csv', inRuns('chosen'));
  assert.deepEqual(await offers(), ['Put the rows of each “shopper_id” in order']);
  await upload(page, 'visits.csv', inRuns('complained'));
  assert.deepEqual(await offers(), []);
  await upload(
    page,
    'signed.csv',
    taskCsv(({ signed, ended }) => ({ time: signed, churn: ended })),
  );
  assert.deepEqual(await offers(), []);
  await loadSample(page, 'Penguins');
  assert.deepEqual(await offers(), []);
});
