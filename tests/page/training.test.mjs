import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Model } from 'sherwood-ml';
import {
  assertFitsWidth,
  button,
  configure,
  downloadModel,
  loadSample,
  PHONE,
  targetChoice,
  train,
  upload,
  usePage,
} from './harness.mjs';
import { rentsCsv } from './tables.mjs';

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
    await loadSample(page, title);
    assert.match(await page.locator('.credits').textContent(), credit);
    assert.equal(await targetChoice(page).inputValue(), target);
    await train(page);

    const model = await Model.load(await downloadModel(page));
    const { validation, baseline } = model.training;
    const best = Math.min(...validation);
    const round = (validation.indexOf(best) + 1).toLocaleString('en');
    assert.equal(await page.locator('.best').textContent(), `Best: round ${round}`);
    assert.equal(await page.locator('.curve[d^="M"]').count(), 2);

    const verdict = await page.locator('.verdict.good').textContent();
    const shown = / is ([\d.,]+), against ([\d.,]+) for/.exec(verdict).slice(1);
    for (const [index, exact] of [validation[model.params.rounds - 1], baseline].entries()) {
      assert.ok(Math.abs(Number(shown[index].replaceAll(',', '')) / exact - 1) < 0.005, verdict);
    }
    model.dispose();
  });
}

for (const isolate of [true, false]) {
  const where = isolate ? 'with isolation headers' : 'without isolation headers';
  test(`${where}, Cancel stops a run and the next one trains`, async (t) => {
    const page = await visit(t, { isolate });
    assert.equal(await page.evaluate(() => crossOriginIsolated), isolate);
    await loadSample(page, 'Diamonds');
    if (!isolate) assert.match(await page.locator('.thread-note').textContent(), /1 thread\. \w/);
    await startEndlessRun(page);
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
  await page.getByRole('button', { name: 'Diamonds sample' }).click();
  await upload(page, 'rents.csv', rentsCsv());
  assert.equal(await page.locator('.curves').count(), 0);
  await train(page);
  assert.match(await page.locator('.verdict').textContent(), /predicts rent /);
});

test("a model's warnings are shown", async (t) => {
  const page = await visit(t);
  await loadSample(page, 'Penguins');
  await targetChoice(page).selectOption('sex');
  await train(page);
  const warnings = page.getByRole('region', { name: 'Model' }).getByLabel('Warnings');
  assert.match(await warnings.textContent(), /11 rows/);
});

test('nothing runs off the side of a phone', async (t) => {
  const page = await visit(t, PHONE);
  await loadSample(page, 'Penguins');
  await configure(page, { Rounds: 5 });
  await train(page);
  await assertFitsWidth(page);
});
