import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { Model } from 'sherwood-ml';
import { root } from '../../pkg-config/shell.mjs';
import { assertClose, scratchFolder } from '../support/data.mjs';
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
import { lettingsCsv, toCsv } from './tables.mjs';

const visit = usePage();
const ws = await useEngine();
const NAME = `it's "let".csv`;
const PRINT = {
  javaScript: 'console.log(JSON.stringify([...predictions.values]));',
  python: 'print(predictions.tolist())',
};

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
    const code = (await page.evaluate(() => window.copied)) + PRINT.javaScript;
    assert.deepEqual(runSnippet(process.execPath, 'model.mjs', code, { [NAME]: lettingsCsv() }), [
      ...values,
    ]);
  });

  await t.test('the Python predicts the same in XGBoost', { skip }, async () => {
    const code = (await downloadText(page, 'Download', part(page, 'Python'))) + PRINT.python;
    const theirs = runSnippet(python, 'predict.py', code, {
      [NAME]: lettingsCsv(),
      'model.json': saved,
    });
    assertClose(theirs, values);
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
    const code = (name) => downloadText(page, 'Download', part(page, name));
    assertClose(
      runSnippet(
        process.execPath,
        'model.mjs',
        (await code('JavaScript')) + PRINT.javaScript,
        files,
      ),
      theirs.values,
    );
    if (python)
      assertClose(
        runSnippet(python, 'predict.py', (await code('Python')) + PRINT.python, files),
        theirs.values,
      );
  });
});
