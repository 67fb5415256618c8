import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Model } from 'sherwood-ml';
import { assertClose, toCsv } from '../support/data.mjs';
import { skip } from '../support/judge.mjs';
import { remarks, smoothRows } from '../support/prose.mjs';
import {
  assertShowsScore,
  button,
  downloadModel,
  loadSample,
  openTab,
  part,
  train,
  upload,
  useEngine,
  usePage,
  verdict,
} from './harness.mjs';
import { runPython } from './snippets.mjs';

const visit = usePage();
const ws = await useEngine();

test('the efforts have times, the first result shows early, and Stop keeps it', async (t) => {
  const page = await visit(t);
  await loadSample(page, 'Diamonds');
  const effort = page.getByLabel('Effort');
  const offered = await effort.getByRole('option').allTextContents();
  assert.match(offered.join(), /^Fast: about [\d.]+ s,Good: about [\d.]+ s,Best: about [\d.]+ s$/);
  assert.equal(await effort.inputValue(), 'good');
  await effort.selectOption('best');
  await button(page, 'Train').click();
  await page.locator('.verdict', { hasText: 'So far: Fast' }).waitFor();
  await page.getByText(/Stop keeps .* about [\d.]+ s left/).waitFor();
  await button(page, 'Stop').click();
  await page.locator('.verdict', { hasText: 'Run 1' }).waitFor();
  await openTab(page, 'Runs');
  const [, kept] = /(fast|good) effort/.exec(
    await page.getByRole('table', { name: 'Runs' }).textContent(),
  );
  const { assessment, training } = await Model.load(await downloadModel(page));
  assert.equal(
    training.parts.some(({ additive }) => additive),
    kept === 'good',
  );
  assertShowsScore(
    / is (\d.*)/.exec(await verdict(page))[1],
    assessment.metrics[assessment.metric],
  );
});

test('a model of text shows its words, and its Python makes the same features', async (t) => {
  const scripts = ['english', 'chinese', 'russian', 'thai'].flatMap((it) =>
    remarks(200, 'page', it),
  );
  const rows = smoothRows(800, 'page', 8).map(({ y, ...row }, at) => ({
    remark: scripts[at].remark,
    ...row,
    price: y + 3 * scripts[at].cost,
  }));
  const page = await visit(t);
  await upload(page, 'rows.csv', toCsv(rows));
  await page.getByLabel('Effort').selectOption('best');
  await train(page);
  await openTab(page, 'Why');
  const telling = part(page, 'What matters most').locator('.words');
  assert.ok((await telling.locator('.raise').allTextContents()).includes('broken'));
  await page.getByLabel('remark', { exact: true }).fill('A LOVELY box');
  const own = part(page, 'One row, explained').locator('.words .lower');
  await own.filter({ hasText: /^lovely$/ }).waitFor();

  await t.test('in Python', { skip }, async () => {
    await openTab(page, 'Use');
    const saved = await downloadModel(page);
    const model = await Model.load(saved);
    assert.ok(model.derived.length > 0);
    const odd = [
      '',
      "Don't_BROKEN!! ｌｏｖｅｌｙ",
      'broken@example.org 1234567 box',
      'ブ故障ガx 😀 сломанный',
      'NA',
      '故障ann@example.org满意 555-0134',
      '12.0',
    ];
    const text = toCsv(rows.map((row, at) => ({ ...row, remark: odd[at] ?? row.remark })));
    const theirs = await runPython(page, { 'rows.csv': text });
    assertClose((await ws.predict(model, await ws.readTable({ text }))).values, theirs);
  });
});
