import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertFitsWidth,
  button,
  enter,
  goTo,
  PHONE,
  readNumber,
  readRows,
  usePage,
} from './harness.mjs';

const visit = usePage();
const results = (page) => readRows(page.getByRole('table', { name: 'Results' }));

async function start(page, settings) {
  for (const [label, value] of Object.entries(settings)) {
    await enter(page.getByLabel(label, { exact: true }), value);
  }
  await button(page, 'Simulate').click();
}

async function simulate(page, settings) {
  await start(page, settings);
  await page.getByText(`Finished ${settings.Visits.toLocaleString('en')} visits.`).waitFor();
  return results(page);
}

test('every explorer has less regret than uniform choice', async (t) => {
  const page = await visit(t, PHONE);
  await goTo(page, 'Simulator');
  const boxes = await page.getByRole('group', { name: 'Explorers' }).getByRole('checkbox').all();
  for (const box of boxes) await box.check();
  const rows = await simulate(page, { Visits: 5000 });

  assert.equal(rows.length, boxes.length + 1);
  assert.equal(await page.locator('.curve[d^="M"]').count(), rows.length);
  const [last, uniform] = rows.pop();
  assert.equal(last, 'Uniform choice');
  for (const [name, regret] of rows) {
    assert.ok(readNumber(regret) < 0.8 * readNumber(uniform), `${name}: ${regret} of ${uniform}`);
  }
  await assertFitsWidth(page);
});

test('figures outlast a look elsewhere, and a seed repeats them even after a stop', async (t) => {
  const page = await visit(t, { isolate: false });
  await goTo(page, 'Simulator');
  const first = await simulate(page, { Visits: 500, Seed: 7 });
  await goTo(page, 'Workspace');
  await goTo(page, 'Simulator');
  assert.deepEqual(await results(page), first);

  await start(page, { Visits: 1_000_000 });
  await button(page, 'Stop').click();
  await page.getByText('Stopped after').waitFor();
  assert.equal((await results(page)).length, first.length);

  assert.deepEqual(await simulate(page, { Visits: 500, Seed: 7 }), first);
  assert.notDeepEqual(await simulate(page, { Visits: 500, Seed: 8 }), first);
  await page.getByLabel(/Softmax/).uncheck();
  await page.reload();
  assert.equal(await page.getByLabel('Seed').inputValue(), '8');
  assert.equal(await page.getByLabel(/Softmax/).isChecked(), false);
});

test('the default learns from a raw age and late clicks, and follows a change of taste', async (t) => {
  const page = await visit(t);
  await goTo(page, 'Simulator');
  for (const name of [/Epsilon/, /Softmax/, /Bagging/]) await page.getByLabel(name).uncheck();
  await page.getByLabel("Know only each reader's age and id").check();
  const regret = async (settings) => {
    const [[name, ours], [, uniform]] = await simulate(page, settings);
    assert.equal(name, 'SquareCB');
    return readNumber(ours) / readNumber(uniform);
  };
  const steady = await regret({ Visits: 8000 });
  const changed = await regret({ Visits: 8001, 'Tastes change at': 4000 });
  const late = await regret({ Visits: 8002, 'Clicks late by': 500 });
  assert.ok(steady < 0.15 && steady < changed && changed < 0.3, `${steady}, ${changed}`);
  assert.ok(changed < late && late < 0.5, `${changed}, ${late}`);
});
