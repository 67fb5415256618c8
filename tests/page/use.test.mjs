import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Model } from 'sherwood-ml';
import { root } from '../../pkg-config/shell.mjs';
import { scratchFolder } from '../support/data.mjs';
import { python, skip } from '../support/judge.mjs';
import {
  button,
  chooseFile,
  configure,
  downloadModel,
  downloadText,
  openTab,
  part,
  train,
  upload,
  useEngine,
  usePage,
} from './harness.mjs';
import { lettingsCsv } from './tables.mjs';

const visit = usePage();
const ws = await useEngine();
const NAME = `it's "let".csv`;

/** Runs a snippet beside its files, and gives the predictions that one more line prints. */
function runSnippet(program, name, code, files) {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(root, join(cwd, 'node_modules/sherwood-ml'), 'junction');
  for (const [file, content] of Object.entries({ ...files, [name]: code })) {
    writeFileSync(join(cwd, file), content);
  }
  return JSON.parse(
    execFileSync(program, [name], { cwd, encoding: 'utf8' }).trim().split('\n').at(-1),
  );
}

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
    assert.equal(header, `${lines[0]},predicted_outcome,chance_let`);
    assert.equal(rows.length, values.length);
    for (const [at, row] of rows.entries()) {
      const cut = row.lastIndexOf(',');
      assert.equal(row.slice(0, cut), `${lines[at + 1]},${labels[at]}`);
      assert.equal(Math.fround(row.slice(cut + 1)), values[at]);
    }
  });

  await t.test('the copied JavaScript trains the same model', async () => {
    await page.evaluate(() => {
      navigator.clipboard.writeText = async (text) => void Object.assign(window, { copied: text });
    });
    await button(part(page, 'JavaScript'), 'Copy').click();
    await page.getByText('Copied.').waitFor();
    const code = `${await page.evaluate(() => window.copied)}console.log(JSON.stringify([...predictions.values]));`;
    assert.deepEqual(runSnippet(process.execPath, 'model.mjs', code, { [NAME]: lettingsCsv() }), [
      ...values,
    ]);
  });

  await t.test('the Python predicts the same in XGBoost', { skip }, async () => {
    const code = `${await downloadText(page, 'Download', part(page, 'Python'))}print(predictions.tolist())`;
    const theirs = runSnippet(python, 'predict.py', code, {
      [NAME]: lettingsCsv(),
      'model.json': saved,
    });
    assert.equal(theirs.length, values.length);
    for (const [row, value] of values.entries())
      assert.ok(Math.abs(theirs[row] - value) < 1e-5, `row ${row}`);
  });
});
