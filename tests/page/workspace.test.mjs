import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { test } from 'node:test';
import { QuantileSketch } from 'sherwood-ml';
import { findChromium } from '../../pkg-config/browsers.mjs';
import {
  button,
  chooseFile,
  configure,
  download,
  downloadModel,
  goTo,
  loadSample,
  OWN_TAB,
  openTab,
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
const row = (page, name) =>
  page.getByRole('listitem').filter({ has: page.getByLabel(`Name of ${name}`, { exact: true }) });
const names = (page) =>
  page.locator('.items input').evaluateAll((all) => all.map(({ value }) => value));

async function reloadWhenKept(page) {
  await goTo(page, 'Workspace');
  await page.getByText('Your work is kept in this browser').waitFor();
  await page.reload();
  await page.getByText('Your work is kept in this browser').waitFor();
}

async function confirm(within, first, second) {
  await button(within, first).click();
  await button(within, second).click();
}

test('work survives a reload, and is renamed, exported, wiped, imported and removed', async (t) => {
  const page = await visit(t);
  await upload(page, 'clicks.vw', textLog());
  await upload(page, 'rents.csv', rentsCsv());
  await page.getByRole('checkbox', { name: 'age' }).uncheck();
  await configure(page, { Rounds: 3 });
  await train(page);
  const [words, model] = [(await verdict(page)).replace('Run 1', ''), await downloadModel(page)];

  async function assertWhole() {
    await row(page, 'Best').waitFor();
    assert.deepEqual(await names(page), ['clicks.vw', 'rents.csv', 'Best']);
    await row(page, 'Best').getByRole('link').click();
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
    await row(page, 'rents.csv').locator('small').textContent(),
    `Table, ${Number(size)} kB`,
  );
  await page.getByLabel('Name of Run 1').fill('Best');
  await page.keyboard.press('Enter');
  await reloadWhenKept(page);
  await assertWhole();

  const archive = await download(page, 'Export');
  await confirm(page, 'Wipe everything', 'Really wipe');
  await reloadWhenKept(page);
  await chooseFile(page, 'cut.tar', archive.subarray(0, archive.length - 4000), 'Import');
  assert.match(await page.getByRole('alert').textContent(), /cut short/);
  assert.deepEqual(await names(page), []);
  await chooseFile(page, 'work.tar', archive, 'Import');
  await assertWhole();

  await confirm(row(page, 'rents.csv'), 'Remove', 'Really remove');
  await reloadWhenKept(page);
  await row(page, 'Best').getByRole('link').click();
  assert.deepEqual(await downloadModel(page), model);
  await goTo(page, 'Workspace');
  assert.deepEqual(await names(page), ['clicks.vw', 'Best']);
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

  await row(page, 'first').getByRole('link').click();
  await page.getByRole('tree').waitFor();
  assert.deepEqual(await downloadModel(page), model.save());
  await goTo(page, 'Workspace');
  await row(page, 'flats').getByRole('link').click();
  await configure(page, { Rounds: 3 });
  await train(page);
  assert.deepEqual(await downloadModel(page), model.save());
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
