import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import axe from 'axe-core';
import { Model } from 'sherwood-ml';
import { assertClose } from '../support/data.mjs';
import { skip } from '../support/judge.mjs';
import {
  assertDrawnFrom,
  assertShows,
  assertShowsScore,
  assertShowsShare,
  button,
  chooseFile,
  configure,
  download,
  downloadModel,
  downloadText,
  goTo,
  itemRow,
  openTab,
  PHONE,
  part,
  readCurve,
  reload,
  remove,
  targetChoice,
  upload,
  useEngine,
  usePage,
  verdict,
} from './harness.mjs';
import { asked, questions, scoreColumns, tabs, taskCsv, trainFast } from './questions.mjs';
import { runPython, runSnippet } from './snippets.mjs';
import { assertSound } from './soundness.mjs';

const visit = usePage();
const ws = await useEngine();
/** Cut short, so that some rows' medians lie beyond it. */
const watch = ({ time, ended }) => ({ time: Math.min(time, 12), ended: time > 12 ? 'no' : ended });
const watchedCsv = (answers) => taskCsv((row) => answers(watch(row)));
const text = watchedCsv(({ time, ended }) => ({ tenure: time, churn: ended }));
const table = await ws.readTable({ text });
const OFFER = 'How long until “churn”';

async function rerun(page, csv) {
  await openTab(page, 'Use');
  const code = await downloadText(page, 'Download', part(page, 'JavaScript'));
  const last = 'console.log(JSON.stringify([...predictions.survival]));';
  return {
    code,
    survival: runSnippet(process.execPath, 'model.mjs', code + last, { 'rows.csv': csv }),
  };
}

test('a duration and an event are offered, and trained only when asked for', async (t) => {
  const page = await visit(t);
  await upload(page, 'rows.csv', text);
  await button(page, OFFER).waitFor();
  assert.deepEqual(await questions(page).allTextContents(), ['Predict “churn”', OFFER]);
  await trainFast(page);
  assert.equal((await Model.load(await downloadModel(page))).task, 'classification');

  // A class that matters must not become the event.
  await configure(page, {});
  await page.getByLabel('Class that matters').selectOption('no');
  await trainFast(page, OFFER);
  const model = await Model.load(await downloadModel(page));
  const own = await ws.train(table, { target: 'tenure', event: 'churn', effort: 'fast' });
  assertClose((await ws.predict(model, table)).values, (await ws.predict(own, table)).values);
  assert.match(
    await verdict(page),
    /predicts the timing of “churn” better than guessing at random/,
  );
  const { concordance } = own.assessment.metrics;
  assertShowsScore(/concordance is (.*)/.exec(await verdict(page))[1], concordance);
  assert.deepEqual(await tabs(page), ['Data', 'Runs', 'Quality', 'Trees', 'Why', 'Use']);
  assert.equal(await page.getByLabel('Range (%)').count(), 0);
  await page.getByRole('cell', { name: 'tenure until churn' }).waitFor();
  await openTab(page, 'Quality');
  assertShowsShare(await part(page, 'In plain words').textContent(), concordance.value);
  await openTab(page, 'Data');
  assert.deepEqual(await page.locator('.columns .tag').allTextContents(), ['time', 'event']);
  await openTab(page, 'Trees');
  await page.locator('.split-figure').waitFor();
  assert.doesNotMatch(await page.locator('.branch-details').textContent(), /averages/);

  await t.test('the question survives a reload, and an export', async () => {
    await reload(page);
    assert.equal(await asked(page), OFFER);
    await goTo(page, 'Workspace');
    const saved = await download(page, 'Export');
    await remove(page, 'Wipe everything');
    await page
      .getByLabel('Open a file')
      .setInputFiles({ name: 'all.sherwood', mimeType: '', buffer: Buffer.from(saved) });
    await page.getByLabel('Name of rows.csv').waitFor();
    await page.getByRole('listitem').getByRole('link').first().click();
    assert.equal(await asked(page), OFFER);
    await button(page, 'Predict “churn”').click();
    assert.equal(await targetChoice(page).inputValue(), 'churn');
  });
});

test('a row has its curve, and chosen times hold in files, exports and code', async (t) => {
  const page = await visit(t);
  await upload(page, 'rows.csv', text);
  await trainFast(page, OFFER);
  await openTab(page, 'Use');
  const times = page.getByLabel('Times to give');
  await times.fill('3, 9999');
  await page.getByText(/Type up to 20 numbers from 0 to/).waitFor();
  await times.fill('12, 3');
  const model = await Model.load(await downloadModel(page));
  assert.deepEqual(model.times, [3, 12]);

  const { values, median, survival } = await ws.predict(model, table);
  const scored = await scoreColumns(page, text);
  assert.deepEqual(Object.keys(scored).slice(6), [
    'relative_risk',
    'median_time',
    'survival_3',
    'survival_12',
  ]);
  assertClose(scored.relative_risk.map(Number), values);
  assertClose(
    scored.survival_12.map(Number),
    survival.filter((_, at) => at % 2),
  );
  assert.deepEqual(
    scored.median_time,
    Array.from(median, (it) => (Number.isNaN(it) ? '' : String(it))),
  );
  assertClose((await rerun(page, text)).survival, survival);
  assert.match(await downloadText(page, 'Download as SQL'), /survival_12/);
  const report = await downloadText(page, 'Download a report');
  assert.match(report, /What predicts how long until churn.*no row has an error of its own/s);
  await t.test('in Python', { skip }, async () => {
    const expression = 'model.predict_columns(rows)["survival_3"].tolist()';
    assertClose(
      await runPython(page, { 'rows.csv': text }, expression),
      scored.survival_3.map(Number),
    );
  });

  await openTab(page, 'Why');
  await page
    .getByText(/raises the logarithm of the risk of churn. A higher risk means sooner/)
    .waitFor();
  for (const at of [median.findIndex(Number.isFinite), median.findIndex(Number.isNaN)]) {
    const [row] = await ws.rows(table, { rows: [at] });
    await page.getByLabel('Row, of').fill(String(at + 1));
    await page.getByRole('rowheader', { name: `Row ${at + 1}`, exact: true }).waitFor();
    const figure = await page.locator('.prediction .figure').textContent();
    if (Number.isNaN(median[at])) assert.equal(figure, `over ${model.followUp}`);
    else assertShows(figure, median[at]);
    const [, heights] = await readCurve(page.locator('.lasting .main'));
    const chances = heights.map((_, step) => model.survival(row, model.followUp * (step / 60)));
    assertDrawnFrom(heights, chances, 0.01);
  }
});

test('bounds predict a time, where more is later', async (t) => {
  const page = await visit(t);
  const csv = taskCsv(({ lower, upper }) => ({ lower, upper }));
  await upload(page, 'rows.csv', csv);
  await trainFast(page, 'How long, between “lower” and “upper”');
  const model = await Model.load(await downloadModel(page));
  assert.deepEqual(
    [model.objective, model.target, model.upperBound],
    ['survival:aft', 'lower', 'upper'],
  );
  const { code, survival } = await rerun(page, csv);
  assert.match(code, /lowerBound: "lower",\n {2}upperBound: "upper"/);
  assertClose(survival, (await ws.predict(model, await ws.readTable({ text: csv }))).survival);
  await page.getByLabel('with the longest time first').waitFor();
  await openTab(page, 'Why');
  await page
    .getByText(/raises the logarithm of the time until the event. A longer time means later/)
    .waitFor();
});

test('an unclear event is asked about, and "censored" is not taken for one', async (t) => {
  const page = await visit(t);
  const own = await ws.train(table, { target: 'tenure', event: 'churn', effort: 'fast' });
  async function assertSameModel() {
    const model = await Model.load(await downloadModel(page));
    assertClose((await ws.predict(model, table)).values, (await ws.predict(own, table)).values);
  }
  await upload(
    page,
    'coded.csv',
    watchedCsv(({ time, ended }) => ({ time, status: ended === 'yes' ? 2 : 1 })),
  );
  await button(page, 'How long until “status”').click();
  const value = page.getByLabel('Value that means it came');
  await value.getByRole('option', { name: 'Choose a value' }).waitFor({ state: 'attached' });
  assert.equal(await value.evaluate((it) => it.form.checkValidity()), false);
  await value.selectOption('2');
  await trainFast(page);
  await assertSameModel();

  await upload(
    page,
    'inverse.csv',
    watchedCsv(({ time, ended }) => ({ time, censored: Number(ended === 'no') })),
  );
  await trainFast(page, 'How long until “censored” is “0”');
  await assertSameModel();
  await openTab(page, 'Why');
  assert.match(await page.locator('.prediction').textContent(), /^Median time until the event/);
});

test('Task asks it of any columns, whose names stay text, on a phone and with no axe finding', async (t) => {
  const page = await visit(t, PHONE);
  await page.evaluate(axe.source);
  const [span, over] = ['<i>span</i>', `<img src=x>${'o'.repeat(40)}`];
  await upload(
    page,
    'rows.csv',
    taskCsv(({ time, ended }) => ({ [span]: time, [over]: ended })),
  );
  await configure(page, {});
  await page.getByLabel('Task').selectOption('How long until an event');
  assert.equal(await page.getByLabel('Event: whether').inputValue(), over);
  await page.getByLabel('Duration').selectOption(span);
  await trainFast(page);
  assert.ok((await verdict(page)).includes(`the event in “${over}”`));
  const lastToCome = { Runs: '.runs', Quality: '.meaning', Why: '.cloud', Use: '.snippet' };
  for (const [tab, selector] of Object.entries(lastToCome)) {
    await openTab(page, tab);
    await page.locator(selector).first().waitFor();
    await assertSound(page, tab);
    assert.equal(await page.locator('main img').count(), 0);
  }
});

test('an export of version 4 opens with its question and its run', async (t) => {
  const page = await visit(t);
  const stored = readFileSync(new URL('fixtures/items-v4.sherwood.gz', import.meta.url));
  await chooseFile(page, 'work.sherwood', gunzipSync(stored));
  await itemRow(page, 'Run 1').getByRole('link').click();
  assert.equal(await asked(page), OFFER);
  const { target, event, assessment } = await Model.load(await downloadModel(page));
  assert.deepEqual([target, event, assessment.rows], ['tenure', 'churn', 120]);
});
