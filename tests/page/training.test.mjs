import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Model } from 'sherwood-ml';
import { generator } from '../../benches/data.mjs';
import {
  assertDrawnFrom,
  assertShows,
  assertShowsScore,
  button,
  chooseFile,
  configure,
  downloadModel,
  goTo,
  itemRow,
  loadSample,
  openTab,
  readCurve,
  readRows,
  reload,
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

const asksBeforeLeaving = (page) =>
  page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));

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
    const { validation } = model.training;
    const best = Math.min(...validation);
    const round = (validation.indexOf(best) + 1).toLocaleString('en');
    assert.equal(await page.locator('.best').textContent(), `Best: round ${round}`);
    assert.equal(await page.locator('.curve[d^="M"]').count(), 2);

    const words = await page.locator('.verdict.good').textContent();
    const { metrics, metric, description, split } = model.assessment;
    assertShowsScore(/ is (\d.*)/.exec(words)[1], metrics[metric]);
    assertShows(/against ([\d.,]+) for the baseline/.exec(words)[1], metrics[metric].baseline);
    assert.ok(words.includes(description) && words.includes(split.reason), words);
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

test('a run is thrown away only on request, by training again or opening another file', async (t) => {
  const page = await visit(t);
  await upload(page, 'other.csv', rentsCsv());
  await loadSample(page, 'Diamonds');
  await startEndlessRun(page);
  await configure(page, { Rounds: 2 });
  await button(page, 'Train').click();
  await button(page, 'No, leave it').click();
  await page.getByText(/Training…/).waitFor();
  assert.equal(await asksBeforeLeaving(page), true);

  await button(page, 'Train').click();
  await train(page, 'Yes, start again');
  assert.match(await page.getByRole('tree').getAttribute('aria-label'), /^Tree 1 of 2:/);
  await goTo(page, 'Workspace');
  await page.getByText('Your work is kept in this browser').waitFor();
  assert.equal(await asksBeforeLeaving(page), false);
  await goTo(page, 'diamonds.csv');

  await startEndlessRun(page);
  await goTo(page, 'Workspace');
  await itemRow(page, 'other.csv').getByRole('link').click();
  await page.getByRole('status').getByRole('link', { name: 'diamonds.csv' }).click();
  await page.getByText(/Training…/).waitFor();
  await chooseFile(page, 'rents.csv', rentsCsv());
  await button(page, 'Stop the run and open it').click();
  await tableHeading(page, 'rents.csv').waitFor();
  assert.equal(await page.locator('.plot:visible').count(), 0);
  await train(page);
  assert.match(await verdict(page), /predicts “rent” /);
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
  for (const [index, { assessment, params }] of models.entries()) {
    assertShowsScore(rows[index][2], assessment.metrics.rmse);
    assert.equal(rows[index][3], 'Beats the baseline on rows it has not seen');
    assert.equal(rows[index][6], `rounds 4; held-out rows 20%; tree depth ${params.maxDepth}`);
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

  await reload(page);
  assert.match(await verdict(page), /^Run 1/);
  assert.equal(await page.getByLabel('Tree depth').inputValue(), '4');
});

test('runs on a table read another way are told apart, and each score has its own column', async (t) => {
  const page = await visit(t);
  await upload(page, 'rents.csv', rentsCsv());
  await configure(page, { Rounds: 3 });
  await train(page);
  await openTab(page, 'Data');
  await page.getByLabel('Type of age').selectOption('category');
  await page.getByText('Run 1 learned from the file as it was read before').waitFor();
  assert.equal(await page.locator('.verdict').isVisible(), false);
  await train(page);
  assert.equal(await page.getByRole('img', { name: /of 2 runs/ }).count(), 0);
  await targetChoice(page).selectOption('town');
  await train(page);

  const runs = page.getByRole('table', { name: 'Runs' });
  const titles = await runs.locator('thead th').allTextContents();
  assert.deepEqual(titles.slice(2, 4), ['Log loss', 'Typical error (RMSE)']);
  assert.deepEqual(
    (await readRows(runs)).map((cells) => [
      cells[2] !== '',
      cells[3] !== '',
      cells.at(-1).split('; ').at(-1),
    ]),
    [
      [true, false, 'age as category'],
      [false, true, 'age as category'],
      [false, true, 'held-out rows 20%'],
    ],
  );
});

test('the verdict is loud when a column leaks, and noise alone is not called a success', async (t) => {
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

  const ways = await readRows(page.getByRole('table', { name: 'Ways of scoring' }));
  const { assessment } = await Model.load(await downloadModel(page));
  assert.match(ways[1][0], /^on rows it has not seen, without "prize" (Cannot tell|Worse)/);
  assertShowsScore(ways[1][2], assessment.alternatives[0].metrics[assessment.metric]);

  assert.match(await page.getByLabel('Warnings').textContent(), /by unticking it under Data/);
  await train(page, 'Train again without “prize”');
  assert.match(await verdict(page), /cannot tell whether the model predicts “outcome” better/);
  assert.equal(await page.locator('.verdict.doubtful').count(), 1);
  await openTab(page, 'Data');
  assert.equal(await page.getByRole('checkbox', { name: 'prize' }).isChecked(), false);
});

test('an identifier is left out, until it is ticked', async (t) => {
  const page = await visit(t);
  const lines = rentsCsv().trimEnd().split('\n');
  const text = lines.map((line, at) => `${at ? (at * 7919) % 10_007 : 'flat_id'},${line}`);
  await upload(page, 'flats.csv', text.join('\n'));
  await configure(page, { Rounds: 3 });
  async function trainsWithId() {
    await train(page);
    const { columns } = await Model.load(await downloadModel(page));
    await openTab(page, 'Data');
    return columns.some(({ name }) => name === 'flat_id');
  }
  const box = page.getByRole('checkbox', { name: 'flat_id' });

  assert.equal(await trainsWithId(), false);
  assert.match(await page.getByLabel('Warnings').textContent(), /left out.*tick it under Data/);
  assert.equal(await box.isChecked(), false);
  await box.check();
  assert.equal(await trainsWithId(), true);
  assert.equal(await box.isChecked(), true);
  await box.uncheck();
  assert.equal(await trainsWithId(), false);
});
