import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import {
  button,
  chooseFile,
  downloadScored,
  goTo,
  openTab,
  part,
  readRows,
  train,
  usePage,
  verdict,
} from './harness.mjs';

const visit = usePage();

/** The page of version 1 exported this, with a run on each of three simulated tables. It never changes. */
const ARCHIVE = gunzipSync(readFileSync(new URL('fixtures/workspace-v1.tar.gz', import.meta.url)));

const row = (page, name) =>
  page.getByRole('listitem').filter({ has: page.getByLabel(`Name of ${name}`, { exact: true }) });

/** After the reload, the run comes from the browser's storage, as version 1 left it there. */
async function openRun(t, name) {
  const page = await visit(t);
  await chooseFile(page, 'work.tar', ARCHIVE);
  await row(page, 'Run 3').waitFor();
  await page.getByText('Your work is kept in this browser').waitFor();
  await page.reload();
  await row(page, name).getByRole('link').click();
  await page.getByRole('tree').waitFor();
  return page;
}

test('a stored regression opens whole, with no verdict until it is trained again', async (t) => {
  const page = await openRun(t, 'Run 1');
  assert.match(
    await page.locator('.verdict.doubtful').textContent(),
    /has no verdict.*On 40 held-out rows its typical error \(RMSE\) is 171\..*Training again/,
  );
  await openTab(page, 'Quality');
  assert.equal(
    await page.locator('[data-metric="mae"]').textContent(),
    'Average error (MAE)134 Baseline 251, perfect 0',
  );
  assert.equal(await part(page, 'Residuals').locator('circle').count(), 40);
  await openTab(page, 'Use');
  assert.match(await part(page, 'model.mjs').textContent(), /Model\.load/);

  await train(page, 'Train again');
  assert.match(await page.locator('.verdict.good').textContent(), /predicts “rent” better/);
  const [, early] = await readRows(page.getByRole('table', { name: 'Runs' }));
  assert.deepEqual(early.slice(2, 4), ['171 Typical error (RMSE)', 'None Train again for one']);
});

test('a stored classifier keeps its plots, and its refitted model takes no threshold', async (t) => {
  const page = await openRun(t, 'Run 2');
  await openTab(page, 'Quality');
  assert.deepEqual(await readRows(part(page, 'Confusion at the threshold').locator('table')), [
    ['Actually empty', '13', '6'],
    ['Actually let', '2', '19'],
  ]);
  await page.getByRole('slider').press('Home');
  await page.getByText('Train again to apply a threshold').waitFor();
  await openTab(page, 'Use');
  await chooseFile(
    page,
    'new.csv',
    'rent [£],kind,listed\n990,007,2024-01-02\n',
    'Choose a file to score',
  );
  const [header, cells] = await downloadScored(page);
  assert.deepEqual([header[4], cells[3]], ['chance_let', 'empty']);

  await goTo(page, 'Workspace');
  await button(row(page, 'lettings.csv'), 'Remove').click();
  await button(page, 'Really remove').click();
  await row(page, 'Run 2').getByRole('link').click();
  assert.match(await verdict(page), /has no verdict.*log loss is 0\.491/);
  assert.equal(await button(page, 'Train again').count(), 0);
});

test('a stored run that held no rows out stays untested', async (t) => {
  const page = await openRun(t, 'Run 3');
  assert.match(await verdict(page), /too few rows.*untested/);
  await openTab(page, 'Runs');
  assert.equal((await readRows(page.getByRole('table', { name: 'Runs' })))[0][2], 'None held out');
});
