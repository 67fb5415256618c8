import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { Model, QuantileSketch } from 'sherwood-ml';
import { findChromium } from '../../pkg-config/browsers.mjs';
import { scratchFolder } from '../support/data.mjs';
import {
  button,
  chooseFile,
  configure,
  download,
  downloadModel,
  goTo,
  itemRow,
  loadSample,
  OWN_TAB,
  openTab,
  remove,
  targetChoice,
  train,
  upload,
  useEngine,
  usePage,
  verdict,
} from './harness.mjs';
import { textLog } from './logs.mjs';
import { rentsCsv } from './tables.mjs';

const visit = usePage();
const ws = await useEngine();
const skip = !findChromium() && 'it needs Chromium';
const names = (page) =>
  page.locator('.items input').evaluateAll((all) => all.map(({ value }) => value));

async function reloadWhenKept(page) {
  await goTo(page, 'Workspace');
  await page.getByText('Your work is kept in this browser').waitFor();
  await page.reload();
  await page.getByText('Your work is kept in this browser').waitFor();
}

/** Lists from other tabs take a moment to arrive. */
function waitForNames(page, expected) {
  return page.waitForFunction(
    (list) =>
      [...document.querySelectorAll('.items input')].map(({ value }) => value).join() === list,
    expected.join(),
  );
}

test('work survives a reload, and is renamed, exported, wiped, imported and removed', async (t) => {
  const page = await visit(t);
  await upload(page, 'clicks.vw', textLog());
  await verdict(page);
  await upload(page, 'rents.csv', rentsCsv());
  await page.getByRole('checkbox', { name: 'age' }).uncheck();
  await configure(page, { Rounds: 3 });
  await train(page);
  const [words, model] = [(await verdict(page)).replace('Run 1', ''), await downloadModel(page)];

  async function assertWhole() {
    await itemRow(page, 'Best').waitFor();
    assert.deepEqual(await names(page), ['clicks.vw', 'Learner 1', 'rents.csv', 'Best']);
    await itemRow(page, 'Best').getByRole('link').click();
    assert.equal(await verdict(page), `Best${words}`);
    assert.deepEqual(await downloadModel(page), model);
    await openTab(page, 'Quality');
    await page.getByRole('img', { name: 'residuals' }).waitFor();
    await openTab(page, 'Data');
    assert.equal(await page.getByRole('checkbox', { name: 'age' }).isChecked(), false);
    await goTo(page, 'Workspace');
  }

  await goTo(page, 'Workspace');
  const size = (rentsCsv().length / 1000).toPrecision(3);
  assert.equal(
    await itemRow(page, 'rents.csv').locator('small').textContent(),
    `Table, ${Number(size)} kB`,
  );
  await page.getByLabel('Name of Run 1').fill('Best');
  await page.keyboard.press('Enter');
  await reloadWhenKept(page);
  await assertWhole();

  const archive = await download(page, 'Export');
  await remove(page, 'Wipe everything');
  await reloadWhenKept(page);
  await chooseFile(page, 'cut.sherwood', archive.subarray(0, archive.length - 4000), 'Import');
  assert.match(await page.getByRole('alert').textContent(), /cut short/);
  assert.deepEqual(await names(page), []);
  await chooseFile(page, 'work.sherwood', archive, 'Import');
  await assertWhole();

  await remove(page, 'Remove', itemRow(page, 'rents.csv'));
  await reloadWhenKept(page);
  await itemRow(page, 'Best').getByRole('link').click();
  assert.deepEqual(await downloadModel(page), model);
  await goTo(page, 'Workspace');
  assert.deepEqual(await names(page), ['clicks.vw', 'Learner 1', 'Best']);
});

test('two tabs share one workspace, and neither undoes the other’s work', async (t) => {
  const first = await visit(t);
  await upload(first, 'rents.csv', rentsCsv());
  await configure(first, { Rounds: 2 });
  await train(first);
  const second = await first.context().newPage();
  t.after(() => second.close());
  await second.goto(first.url());
  await train(second);
  assert.match(await verdict(second), /^Run 2/);
  await upload(second, 'more.csv', rentsCsv());
  await configure(second, { Rounds: 2 });
  await train(second);
  assert.match(await verdict(second), /^Run 1/);

  await goTo(first, 'Workspace');
  await first.getByLabel('Name of more.csv').fill('theirs');
  await second.getByRole('heading', { name: 'theirs' }).waitFor();
  await targetChoice(second).selectOption('area');
  await remove(first, 'Remove', itemRow(first, 'Run 2'));
  await goTo(second, 'Workspace');
  const all = ['rents.csv', 'Run 1', 'theirs', 'Run 1'];
  await waitForNames(second, all);
  await second.getByText('Your work is kept in this browser').waitFor();

  const archive = await download(first, 'Export');
  await remove(first, 'Wipe everything');
  await waitForNames(second, []);
  await chooseFile(first, 'work.sherwood', archive, 'Import');
  await waitForNames(second, all);
  await itemRow(second, 'theirs').getByRole('link').click();
  assert.equal(await targetChoice(second).inputValue(), 'area');
  assert.match(await verdict(second), /^Run 1.*predicts “rent”/);
});

test('a double click removes nothing, and a removal can be undone', async (t) => {
  const page = await visit(t);
  await upload(page, 'rents.csv', rentsCsv());
  await configure(page, { Rounds: 2 });
  await train(page);
  const model = await downloadModel(page);
  await goTo(page, 'Workspace');
  for (const [start, question] of [
    [button(page, 'Wipe everything'), 'Remove 2 items?'],
    [button(itemRow(page, 'Run 1'), 'Remove'), 'Remove “Run 1”?'],
  ]) {
    await start.dblclick();
    await page.getByRole('dialog', { name: question }).waitFor();
    await button(page, 'No, keep').click();
    assert.deepEqual(await names(page), ['rents.csv', 'Run 1']);
  }

  await remove(page, 'Wipe everything');
  await page.getByText('Your work is kept in this browser').waitFor();
  assert.deepEqual(await names(page), []);
  await button(page, 'Undo').click();
  await reloadWhenKept(page);
  await itemRow(page, 'Run 1').getByRole('link').click();
  assert.deepEqual(await downloadModel(page), model);
});

test('a file outlives a change on disk, a name is kept as typed, and storage is asked to last', async (t) => {
  const page = await visit(t, OWN_TAB);
  await page.evaluate(() => {
    navigator.storage.persist = async () => (window.asked = true);
  });
  const path = join(scratchFolder(), 'rents.csv');
  writeFileSync(path, rentsCsv());
  await page.getByLabel('Open a file').setInputFiles(path);
  await page.getByRole('heading', { name: 'rents.csv' }).waitFor();
  assert.equal(await page.evaluate(() => window.asked), true);
  await chooseFile(page, 'rents.csv', 'a,b\n1,2\n3,4\n');
  await page.getByRole('heading', { name: 'rents.csv (2)' }).waitFor();

  await goTo(page, 'Workspace');
  await page.getByLabel('Name of rents.csv (2)').fill('rents.csv');
  await page.getByText('Another item is called “rents.csv”, so this one is still').waitFor();
  await page.getByLabel('Name of rents.csv (2)').fill('tiny');
  await page.getByText('Your work is kept in this browser').waitFor();
  writeFileSync(path, 'changed\n');
  await page.reload();
  await waitForNames(page, ['rents.csv', 'tiny']);
  assert.ok(Buffer.from(await download(page, 'Export')).includes(rentsCsv()));
  await itemRow(page, 'rents.csv').getByRole('link').click();
  await page.getByRole('heading', { name: 'rents.csv 1,500 rows' }).waitFor();
});

test('the tables and models that a program saved are imported, and the rest named', async (t) => {
  const page = await visit(t);
  const table = await ws.readTable({ text: rentsCsv() });
  const model = await ws.train(table, { target: 'rent', rounds: 3, validation: 0.2 });
  for (const [name, value] of Object.entries({
    flats: table,
    first: model,
    spread: await QuantileSketch.create(),
  })) {
    await ws.set(name, value);
  }
  await chooseFile(page, 'work.sherwood', await new Response(ws.save()).arrayBuffer());
  await page.getByText('left out “spread”').waitFor();
  assert.deepEqual(await names(page), ['flats', 'first']);

  await itemRow(page, 'first').getByRole('link').click();
  await page.getByRole('tree').waitFor();
  assert.deepEqual(await downloadModel(page), model.save());
  await goTo(page, 'Workspace');
  await itemRow(page, 'flats').getByRole('link').click();
  await configure(page, { Rounds: 3 });
  await train(page);
  assert.deepEqual(await downloadModel(page), model.save());
});

test('an export needs no idle engine, and a program can restore it', async (t) => {
  const page = await visit(t, OWN_TAB);
  await upload(page, 'rents.csv', rentsCsv());
  await configure(page, { Rounds: 100_000, 'Learning rate': 0.0001 });
  await button(page, 'Train').click();
  await page.locator('.curve.validation').waitFor({ state: 'attached' });
  await goTo(page, 'Workspace');
  const snapshot = await download(page, 'Export');
  assert.deepEqual(await names(page), ['rents.csv']);

  const fork = ws.fork();
  t.after(() => fork.close());
  assert.deepEqual(await fork.restore(snapshot), ['sherwood-workspace.json', '1-rents.csv']);
  assert.equal(await (await fork.get('1-rents.csv')).text(), rentsCsv());
});

test('a full disk is reported, and the work goes on', { skip }, async (t) => {
  const page = await visit(t, OWN_TAB);
  const devTools = await page.context().newCDPSession(page);
  await devTools.send('Storage.overrideQuotaForOrigin', {
    origin: new URL(page.url()).origin,
    quotaSize: 20_000,
  });
  // The browser remembers for a while how much room there was.
  await page.reload();
  const lines = Array.from(
    { length: 4000 },
    (_, row) => `${randomBytes(32).toString('hex')},${row % 9},${row % 3}\n`,
  );
  await upload(page, 'big.csv', `key,x,y\n${lines.join('')}`);
  assert.match(await page.getByRole('alert').textContent(), /is full.*would lose big\.csv/);
  await button(page, 'Train').click();
  await page.getByRole('tree').waitFor();
});

for (const isolate of [false, true]) {
  test(`after one visit, the page works offline, with${isolate ? '' : 'out'} headers`, {
    skip,
  }, async (t) => {
    let stopServer;
    const onServer = (stop) => {
      stopServer = stop;
    };
    const page = await visit(t, { isolate, serviceWorkers: 'allow', onServer });
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    await stopServer();
    await page.reload();
    assert.equal(await page.evaluate(() => crossOriginIsolated), isolate);
    await loadSample(page, 'Penguins');
    await configure(page, { Rounds: 2 });
    await train(page);
    await page.getByRole('tree').waitFor();
  });
}

test('an export of version 3 opens with its formula, filter, costs and learner', async (t) => {
  const page = await visit(t);
  const stored = readFileSync(new URL('fixtures/items-v3.sherwood.gz', import.meta.url));
  await chooseFile(page, 'work.sherwood', gunzipSync(stored));
  await itemRow(page, 'Run 1').getByRole('link').click();
  const { threshold, columns } = await Model.load(await downloadModel(page));
  assert.deepEqual([threshold.probability, columns.at(-1).formula], [0.61, 'mass / size']);
  await openTab(page, 'Quality');
  assert.equal(await page.getByLabel('Cost of a miss').inputValue(), '5');
  await openTab(page, 'Data');
  assert.equal(await page.getByLabel('Keep only rows where').inputValue(), 'mass > 11');
  await goTo(page, 'Workspace');
  await itemRow(page, 'Learner 1').getByRole('link').click();
  assert.equal((await download(page, 'Download for Sherwood')).length, 381);
});
