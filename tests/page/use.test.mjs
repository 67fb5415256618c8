import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { Model } from 'sherwood-ml';
import { assertClose } from '../support/data.mjs';
import { python, skip } from '../support/judge.mjs';
import {
  assertShows,
  button,
  chooseFile,
  configure,
  downloadModel,
  downloadScored,
  downloadText,
  enter,
  openTab,
  part,
  train,
  upload,
  useEngine,
  usePage,
} from './harness.mjs';
import { runPython, runSnippet } from './snippets.mjs';
import { lettingsCsv, rentsCsv, toCsv } from './tables.mjs';

const visit = usePage();
const ws = await useEngine();
const NAME = `it's "let".csv`;
const PRINT = 'console.log(JSON.stringify([...predictions.values]));';

test('a model is used: on another file, from JavaScript and from Python', async (t) => {
  const page = await visit(t);
  await upload(page, NAME, lettingsCsv());
  await configure(page, { 'Tree depth': 3, 'Learning rate': 0.3, Seed: 5 });
  await train(page);
  await openTab(page, 'Use');
  const saved = await downloadModel(page);
  const model = await Model.load(saved);
  const { values, labels } = await ws.predict(model, await ws.readTable({ text: lettingsCsv() }));

  await t.test('a scored file keeps its cells as they were written', async () => {
    await chooseFile(page, 'few.csv', 'kind\nNone\n', 'Choose a file to score');
    assert.match(await page.getByRole('alert').textContent(), /Could not score few.csv.*rent/);

    const lines = lettingsCsv()
      .trimEnd()
      .split('\n')
      .map((line, at) => `${at ? 123_456_789_000 + at : 'id'},${line}`);
    await chooseFile(page, 'more.csv', lines.join('\n'), 'Choose a file to score');
    const [header, ...rows] = (await downloadText(page, 'Download with predictions'))
      .trimEnd()
      .split('\n');
    assert.equal(header, `${lines[0]},predicted_outcome,chance_empty`);
    // The rarer class matters, and `values` is the other's chance.
    assert.deepEqual([model.positive, model.classes[1]], ['empty', 'let']);
    assert.equal(rows.length, values.length);
    for (const [at, row] of rows.entries()) {
      const cut = row.lastIndexOf(',');
      assert.equal(row.slice(0, cut), `${lines[at + 1]},${labels[at]}`);
      assert.equal(Math.fround(row.slice(cut + 1)), Math.fround(1 - values[at]));
    }
  });

  await t.test('the copied JavaScript trains the same model', async () => {
    await page.evaluate(() => {
      navigator.clipboard.writeText = async (text) => void Object.assign(window, { copied: text });
    });
    await button(part(page, 'JavaScript'), 'Copy').click();
    await page.getByText('Copied.').waitFor();
    const code = (await page.evaluate(() => window.copied)) + PRINT;
    assert.deepEqual(runSnippet(process.execPath, 'model.mjs', code, { [NAME]: lettingsCsv() }), [
      ...values,
    ]);
  });

  await t.test('the Python predicts the same in XGBoost', { skip }, async () => {
    assertClose(await runPython(page, { [NAME]: lettingsCsv() }), values);
  });

  await t.test('a model of XGBoost’s own is drawn by its codes, and its snippets run', async () => {
    const zoo = gunzipSync(
      readFileSync(new URL('../formats/xgboost/2.1.4.json.gz', import.meta.url)),
    );
    const theirs = JSON.parse(zoo).models.find(({ kind }) => kind === 'categories');
    await upload(page, 'theirs.ubj', Buffer.from(theirs.ubj, 'base64'));
    assert.match(await page.getByRole('tree').textContent(), /shop is not \d/);

    await openTab(page, 'Use');
    const rows = theirs.rows.map((row, at) =>
      Object.values({ ...row, ...theirs.codes[at] }).map((cell) => cell ?? ''),
    );
    const files = {
      'rows.csv': toCsv(Object.keys(theirs.rows[0]), rows),
      'model.json': await downloadModel(page),
    };
    const code = await downloadText(page, 'Download', part(page, 'JavaScript'));
    assertClose(runSnippet(process.execPath, 'model.mjs', code + PRINT, files), theirs.values);
    if (python) assertClose(await runPython(page, files), theirs.values);
  });
});

test('a number gets a range, and a row far beyond training gets a warning', async (t) => {
  const page = await visit(t);
  await upload(page, 'rents.csv', rentsCsv());
  await configure(page, { 'Range (%)': 80, 'Learning rate': 0.4 });
  await train(page);
  const model = await Model.load(await downloadModel(page));
  assert.equal(model.interval, 0.8);

  await openTab(page, 'Use');
  const text = 'area,town,age\n50,Ayr,10\n900,Ely,30\n';
  const { values, low, high } = await ws.predict(model, await ws.readTable({ text }));
  await chooseFile(page, 'new.csv', text, 'Choose a file to score');
  const [header, ...rows] = await downloadScored(page);
  assert.deepEqual(header.slice(3), ['predicted_rent', 'low_rent', 'high_rent']);
  assert.deepEqual(
    rows.map((cells) => cells.slice(3).map(Math.fround)),
    [0, 1].map((row) => [values[row], low[row], high[row]]),
  );
  const warnings = page.getByRole('tabpanel').getByLabel('Warnings');
  assert.match(await warnings.textContent(), /"area" is far beyond .* in 1 row, first at line 3/);
  assert.match(await part(page, 'model.mjs').textContent(), /interval: 0.8,.*predictions\.low/s);
  if (python) {
    const expression = 'model.predict_columns(rows).to_numpy().T.ravel().tolist()';
    assertClose(await runPython(page, { 'rents.csv': text }, expression), [
      ...values,
      ...low,
      ...high,
    ]);
  }

  await openTab(page, 'Why');
  await page.getByRole('img', { name: 'Partial dependence' }).waitFor();
  assert.equal(await warnings.count(), 0);
  await enter(page.getByLabel('area', { exact: true }), 900);
  await enter(page.getByLabel('age', { exact: true }), 30);
  await page.getByLabel('town', { exact: true }).selectOption('Ely');
  const [, ...ends] = /80% range is (\S+) to (\S+)\./.exec(
    await page.locator('.consequence').textContent(),
  );
  assertShows(ends[0], low[1]);
  assertShows(ends[1], high[1]);
  assert.match(await warnings.textContent(), /"area" is far beyond/);
});
