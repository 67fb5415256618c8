import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Model } from 'sherwood-ml';
import { generator } from '../../benches/data.mjs';
import {
  assertDrawnFrom,
  assertShows,
  button,
  chooseFile,
  configure,
  downloadModel,
  goTo,
  loadSample,
  openTab,
  readCurve,
  readRows,
  tableHeading,
  targetChoice,
  train,
  upload,
  usePage,
  verdict,
} from './harness.mjs';
import { rentsCsv, toCsv } from './tables.mjs';

const visit = usePage();

/** Starts a run far too long to finish, and waits for its live curves. */
async function startEndlessRun(page) {
  await configure(page, { Rounds: 100_000, 'Learning rate': 0.0001 });
  await button(page, 'Train').click();
  await page.locator('.curve.validation').waitFor({ state: 'attached' });
}

for (const [title, target, credit] of [
  ['Penguins', 'species', /Palmer Station LTER.*CC0/],
  ['Diamonds', 'price', /ggplot2, MIT/],
]) {
  test(`the ${title} sample trains, and its curves and verdict match the model`, async (t) => {
    const page = await visit(t);
    assert.match(await page.getByRole('button', { name: title }).textContent(), credit);
    await loadSample(page, title);
    assert.equal(await targetChoice(page).inputValue(), target);
    await train(page);
    // Two clicks lead from a sample to a tree.
    await page.getByRole('tree').waitFor();
    await openTab(page, 'Runs');

    const model = await Model.load(await downloadModel(page));
    const { validation, baseline } = model.training;
    const best = Math.min(...validation);
    const round = (validation.indexOf(best) + 1).toLocaleString('en');
    assert.equal(await page.locator('.best').textContent(), `Best: round ${round}`);
    assert.equal(await page.locator('.curve[d^="M"]').count(), 2);

    const words = await page.locator('.verdict.good').textContent();
    const shown = / is ([\d.,]+), against ([\d.,]+) for/.exec(words).slice(1);
    for (const [index, exact] of [validation[model.params.rounds - 1], baseline].entries()) {
      assert.ok(Math.abs(Number(shown[index].replaceAll(',', '')) / exact - 1) < 0.005, words);
    }
    model.dispose();
  });
}

for (const isolate of [true, false]) {
  const where = isolate ? 'with isolation headers' : 'without isolation headers';
  test(`${where}, Cancel stops a run and the next one trains`, async (t) => {
    const page = await visit(t, isolate ? undefined : { isolate });
    assert.equal(await page.evaluate(() => crossOriginIsolated), isolate);
    await loadSample(page, 'Diamonds');
    await page
      .getByText(isolate ? /uses \d+ cores?, \w/ : /uses (1 core|up to \d+ cores)\. \w/)
      .waitFor();
    await startEndlessRun(page);
    await page.getByText(/round [\d,]+, about [\d.]+ (s|min|h) left/).waitFor();
    await button(page, 'Cancel').click();
    await page.getByText('Cancelled.').waitFor();
    assert.equal(await page.getByRole('tree').count(), 0);

    await configure(page, { Rounds: 3, 'Learning rate': '' });
    await train(page);
    assert.match(await page.getByRole('tree').getAttribute('aria-label'), /^Tree 1 of 3:/);
  });
}

test('training again or loading another file replaces the run under way', async (t) => {
  const page = await visit(t);
  await loadSample(page, 'Diamonds');
  await startEndlessRun(page);
  await configure(page, { Rounds: 2 });
  await train(page);
  assert.match(await page.getByRole('tree').getAttribute('aria-label'), /^Tree 1 of 2:/);

  await startEndlessRun(page);
  await goTo(page, 'Workspace');
  await goTo(page, 'diamonds.csv');
  await page.getByText(/Training…/).waitFor();
  await chooseFile(page, 'rents.csv', rentsCsv());
  await button(page, 'Stop the run and open it').click();
  await tableHeading(page, 'rents.csv').waitFor();
  assert.equal(await page.locator('.plot').count(), 0);
  await train(page);
  assert.match(await page.locator('.verdict').textContent(), /predicts “rent” /);
});

test("a model's warnings are shown", async (t) => {
  const page = await visit(t);
  await loadSample(page, 'Penguins');
  await targetChoice(page).selectOption('sex');
  await train(page);
  const warnings = page.getByRole('status').getByLabel('Warnings');
  assert.match(await warnings.textContent(), /11 rows/);
});

test('runs are listed and compared, and any one can be looked at again', async (t) => {
  const page = await visit(t);
  await upload(page, 'rents.csv', rentsCsv());
  const models = [];
  for (const depth of [1, 4]) {
    await configure(page, { Rounds: 4, 'Tree depth': depth });
    await train(page);
    models.unshift(await Model.load(await downloadModel(page)));
  }

  const rows = await readRows(page.getByRole('table', { name: 'Runs' }));
  assert.deepEqual(
    rows.map(([name]) => name),
    ['Run 2', 'Run 1'],
  );
  for (const [index, { training, params }] of models.entries()) {
    assertShows(rows[index][2], training.validation.at(-1));
    assert.equal(rows[index][5], `rounds 4; held-out rows 20%; tree depth ${params.maxDepth}`);
  }
  const curves = await page
    .getByRole('img', { name: /of 2 runs/ })
    .locator('.curve')
    .all();
  const heights = await Promise.all(curves.map(async (curve) => (await readCurve(curve))[1]));
  assertDrawnFrom(
    heights.flat(),
    models.flatMap(({ training }) => training.validation),
  );

  await page.getByRole('radio', { name: 'Run 1' }).check();
  assert.deepEqual(await downloadModel(page), models[1].save());
});

test('the verdict is loud when guessing does as well, or a column leaks', async (t) => {
  const page = await visit(t);
  const random = generator(12345);
  const rows = Array.from({ length: 600 }, () => {
    const won = random() < 0.5;
    return [random().toFixed(2), won ? 'paid' : 'unpaid', won ? 'yes' : 'no'];
  });
  await upload(page, 'leak.csv', toCsv(['noise', 'prize', 'outcome'], rows));
  await train(page);
  assert.match(
    await page.locator('.verdict.loud').textContent(),
    /“prize” alone nearly gives “outcome” away/,
  );

  assert.match(await page.getByLabel('Warnings').textContent(), /by unticking it under Data/);
  await train(page, 'Train again without “prize”');
  assert.match(await verdict(page), /little or no better than guessing/);
  assert.equal(await page.locator('.verdict.loud').count(), 1);
  await openTab(page, 'Data');
  assert.equal(await page.getByRole('checkbox', { name: 'prize' }).isChecked(), false);
});
