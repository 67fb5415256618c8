import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Model } from 'sherwood-ml';
import { python } from '../support/judge.mjs';
import {
  button,
  chooseFile,
  configure,
  downloadModel,
  downloadScored,
  downloadText,
  enter,
  loadSample,
  openTab,
  part,
  readAttribute,
  readNumber,
  readRows,
  train,
  upload,
  usePage,
} from './harness.mjs';
import { runPython, runSnippet } from './snippets.mjs';
import { loansCsv, toCsv } from './tables.mjs';

const visit = usePage();

/** Moves the slider to the highest threshold that finds a share. Gives it, and what it finds. */
async function chooseToFind(page, wanted) {
  await openTab(page, 'Quality');
  const slider = page.getByRole('slider');
  async function moveTo(index) {
    await slider.fill(String(index));
    const table = part(page, 'Confusion at the threshold').locator('table');
    const [missed, hits] = (await readRows(table))[1].slice(1).map(readNumber);
    return hits / (hits + missed);
  }
  let [low, high] = [0, Number(await slider.getAttribute('max'))];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((await moveTo(middle)) >= wanted) low = middle;
    else high = middle - 1;
  }
  const found = await moveTo(low);
  return { found, threshold: parseFloat(await slider.getAttribute('aria-valuetext')) / 100 };
}

async function scoreFile(page, text) {
  await openTab(page, 'Use');
  await chooseFile(page, 'fresh.csv', text, 'Choose a file to score');
  const [header, ...rows] = await downloadScored(page);
  return rows.map((cells) => Object.fromEntries(header.map((name, at) => [name, cells[at]])));
}

async function assertSnippetsSay(page, labels, data) {
  const files = { ...data, 'model.json': await downloadModel(page) };
  const code = (name) => downloadText(page, 'Download', part(page, name));
  const javaScript = `${await code('JavaScript')}console.log(JSON.stringify(labels));`;
  assert.deepEqual(runSnippet(process.execPath, 'model.mjs', javaScript, files), labels);
  if (python) assert.deepEqual(await runPython(page, data, 'labels'), labels);
}

/** The likeliest class would find none of a rare one, and its chances all lie near 0. */
async function assertStartsUsefully(page) {
  await openTab(page, 'Quality');
  assert.match(await page.locator('.trade-off').textContent(), /^That finds [1-9]/);
  const places = await readAttribute(part(page, 'Calibration').locator('.marks circle'), 'cx');
  assert.ok(Math.max(...places) - Math.min(...places) > 200, `${places}`);
}

for (const [kind, shape] of Object.entries({
  'a clear signal': { share: 0.2, signal: 2 },
  'a weak signal': { share: 0.2, signal: 0.4 },
  'a rare class': { share: 0.03, signal: 1.5 },
  'a rare class and a weak signal': { share: 0.03, signal: 0.5 },
})) {
  test(`with ${kind}, a threshold finds on fresh rows about what it says`, async (t) => {
    const page = await visit(t);
    await upload(page, 'loans.csv', loansCsv({ ...shape, rows: 6000, seed: 7919 }));
    await train(page);
    if (shape.share < 0.1 && shape.signal > 1) await assertStartsUsefully(page);
    const fresh = loansCsv({ ...shape, rows: 20_000, seed: 987_654 });
    for (const wanted of [0.3, 0.72]) {
      const { found, threshold } = await chooseToFind(page, wanted);
      const rows = await scoreFile(page, fresh);
      const isSaid = (row) => row.predicted_outcome === 'bad';
      assert.ok(rows.every((row) => isSaid(row) === Number(row.chance_bad) >= threshold));

      const bad = rows.filter(({ outcome }) => outcome === 'bad');
      const again = bad.filter(isSaid).length / bad.length;
      // Both shares are of samples, and the final model is another fit than those that were scored.
      assert.ok(Math.abs(again - found) < 0.1, `it said ${found}, and found ${again}`);
    }
  });
}

test('a threshold is the same in a file, in code and for one row, until it is reset', async (t) => {
  const page = await visit(t);
  const text = loansCsv({ rows: 800, seed: 31_337 });
  await upload(page, 'loans.csv', text);
  await train(page);
  const model = await Model.load(await downloadModel(page));
  assert.deepEqual([model.positive, model.classes], ['bad', ['bad', 'good']]);
  const said = (rows) => rows.map((row) => row.predicted_outcome);
  const likeliest = said(await scoreFile(page, text));

  const { threshold } = await chooseToFind(page, 0.85);
  const rows = await scoreFile(page, text);
  await assertSnippetsSay(page, said(rows), { 'loans.csv': text });

  const changed = said(rows).findIndex((label, at) => label !== likeliest[at]);
  assert.equal(likeliest[changed], 'good');
  await openTab(page, 'Why');
  await enter(page.getByLabel('Row, of 800'), changed + 1);
  const chance = Math.round(100 * rows[changed].chance_bad);
  await page.getByText(new RegExp(`chance of bad is ${chance}%.*Predicted outcome: bad`)).waitFor();

  await openTab(page, 'Quality');
  const shown = await page.getByRole('slider').getAttribute('aria-valuetext');
  assert.equal(parseFloat(shown) / 100, threshold);
  await button(page, 'Reset').click();
  assert.deepEqual(said(await scoreFile(page, text)), likeliest);
});

test('of several classes, rows below a threshold get the likeliest of the rest', async (t) => {
  const page = await visit(t);
  await loadSample(page, 'Penguins');
  await configure(page, { Rounds: 4, 'Tree depth': 1 });
  await page.getByLabel('Class that matters').selectOption('Chinstrap');
  await train(page);
  const { threshold } = await chooseToFind(page, 0.3);
  await page.getByLabel('Say Chinstrap when').waitFor();

  const text = readFileSync(new URL('../../www/samples/penguins.csv', import.meta.url), 'utf8');
  const rows = await scoreFile(page, text);
  const other = (row) => (+row.chance_Adelie >= +row.chance_Gentoo ? 'Adelie' : 'Gentoo');
  const labels = rows.map((row) => (row.chance_Chinstrap >= threshold ? 'Chinstrap' : other(row)));
  assert.deepEqual(
    rows.map((row) => row.predicted_species),
    labels,
  );
  const model = await Model.load(await downloadModel(page));
  const cellsOf = (row) =>
    model.columns.map(({ name }) => [name, row[name] === 'NA' ? null : row[name]]);
  const labelsOf = (it) => rows.map((row) => it.predictRow(Object.fromEntries(cellsOf(row))).label);
  assert.deepEqual(labelsOf(model), labels);
  assert.notDeepEqual(labelsOf(model.withThreshold(null)), labels);
  await assertSnippetsSay(page, labels, { 'penguins.csv': text });
});

test('the class that matters is chosen among labels or numbers', async (t) => {
  const page = await visit(t);
  const choice = page.getByLabel('Class that matters');
  const loans = loansCsv({ rows: 300, seed: 31_337 });
  for (const [name, text, positive] of [
    ['labels.csv', loans, 'good'],
    ['numbers.csv', loans.replaceAll('good', '0').replaceAll('bad', '1'), '0'],
  ]) {
    await upload(page, name, text);
    await configure(page, { Rounds: 3 });
    await choice.selectOption(positive);
    assert.equal(await page.getByLabel('Range (%)').count(), 0);
    await train(page);
    await openTab(page, 'Quality');
    await page.getByLabel(`Say ${positive} when`).waitFor();
    await page.getByText(`Average precision for “${positive}”`).waitFor();
    const [first] = await scoreFile(page, text);
    assert.ok(first[`chance_${positive}`] > 0.5);
  }

  const rows = Array.from({ length: 60 }, (_, row) => [row % 7, [1, 2, 5][row % 3]]);
  await upload(page, 'stars.csv', toCsv(['size', 'label'], rows));
  await configure(page, { 'Range (%)': 90 });
  await page.getByLabel('Task').selectOption('Predict a class');
  await choice.selectOption('5');
  assert.deepEqual(await choice.locator('option').allTextContents(), ['Automatic', '1', '2', '5']);
  await train(page);
  assert.equal((await Model.load(await downloadModel(page))).positive, 5);
});
