import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { Policy } from 'sherwood-ml';
import {
  button,
  chooseFile,
  download,
  downloadScored,
  goTo,
  itemRow,
  OWN_TAB,
  openTab,
  part,
  readRows,
  remove,
  train,
  usePage,
  verdict,
} from './harness.mjs';
import { textLog } from './logs.mjs';

const visit = usePage();

/** The page of version 1 exported this, with a run on each of three simulated tables. It never changes. */
const ARCHIVE = gunzipSync(readFileSync(new URL('fixtures/workspace-v1.tar.gz', import.meta.url)));

async function openRun(t, name) {
  const page = await visit(t);
  await chooseFile(page, 'work.tar', ARCHIVE);
  await itemRow(page, 'Run 3').waitFor();
  await itemRow(page, name).getByRole('link').click();
  await page.getByRole('tree').waitFor();
  return page;
}

test('an exported regression opens whole, with no verdict until it is trained again', async (t) => {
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
  assert.deepEqual(early.slice(2, 4), ['171', 'None Train again for one']);
});

test('an exported classifier keeps its plots, and its refitted model takes no threshold', async (t) => {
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
  await remove(page, 'Remove', itemRow(page, 'lettings.csv'));
  await itemRow(page, 'Run 2').getByRole('link').click();
  assert.match(await verdict(page), /has no verdict.*log loss is 0\.491/);
  assert.equal(await button(page, 'Train again').count(), 0);
});

test('an exported run that held no rows out stays untested', async (t) => {
  const page = await openRun(t, 'Run 3');
  assert.match(await verdict(page), /too few rows.*untested/);
  await openTab(page, 'Runs');
  assert.equal((await readRows(page.getByRole('table', { name: 'Runs' })))[0][2], 'None held out');
});

test('an exported policy opens with its figures, its tree and its file', async (t) => {
  const page = await visit(t);
  const archive = readFileSync(new URL('fixtures/policy-v1.tar.gz', import.meta.url));
  await chooseFile(page, 'work.tar', gunzipSync(archive));
  await itemRow(page, 'Policy 1').getByRole('link').click();
  assert.match(await verdict(page), /320 rows.*7\.05 to 9\.11.*\+1\.67 to \+2\.45/);
  assert.match(await page.locator('.policy-card').nth(1).textContent(), /age < 41.*A.*\+1\.85/);
  await openTab(page, 'Use');
  const policy = await Policy.load(await download(page, 'Download policy'));
  assert.deepEqual(
    [30, 50].map((age) => policy.choose({ age }).action),
    ['A', 'B'],
  );
});

/** The archive's items, each a note and its file's bytes. */
function unpack() {
  const files = new Map();
  for (let at = 0; ARCHIVE[at]; ) {
    const size = Number.parseInt(ARCHIVE.toString('latin1', at + 124, at + 135), 8);
    const name = ARCHIVE.toString('latin1', at, ARCHIVE.indexOf(0, at));
    files.set(name, ARCHIVE.subarray(at + 512, at + 512 + size));
    at += 512 + Math.ceil(size / 512) * 512;
  }
  const { entries } = JSON.parse(files.get('sherwood-workspace.json'), (_, value) =>
    value?.$number ? Number(value.$number) : value,
  );
  return entries.map(({ path, ...entry }) => ({ ...entry, bytes: [...files.get(path)] }));
}

/** The database's name, version and stores are those of version 1, and must never change here. */
async function storeAsVersion1(entries) {
  const done = (request) => new Promise((resolve) => request.addEventListener('success', resolve));
  await done(indexedDB.deleteDatabase('sherwood /www/'));
  const opening = indexedDB.open('sherwood /www/', 1);
  opening.onupgradeneeded = () => {
    const [notes, files] = ['notes', 'files'].map((name) => opening.result.createObjectStore(name));
    for (const { note, fileName, bytes } of entries) {
      notes.put(note, note.id);
      files.put(new File([Uint8Array.from(bytes)], fileName), note.id);
    }
  };
  await done(opening);
  opening.result.close();
}

test('what version 1 left in storage opens whole, even a file that it read by a guess', async (t) => {
  const page = await visit(t, OWN_TAB);
  const address = page.url();
  const stored = (name, text, note) => ({
    note: { id: `z-${name}`, name, ...note },
    fileName: name,
    bytes: [...Buffer.from(text)],
  });
  const entries = [
    ...unpack(),
    stored('clicks.vw', textLog(), { kind: 'log', format: 'text' }),
    stored('prices.tsv', 'item\tprice\nlamp\t790\nsofa\t6.611\n', {
      kind: 'table',
      read: {},
      leftOut: [],
    }),
  ];
  await page.route('**/blank', (route) =>
    route.fulfill({ contentType: 'text/html', body: '<link rel="icon" href="data:,">' }),
  );
  await page.goto(new URL('blank', address).href);
  await page.evaluate(storeAsVersion1, entries);
  await page.goto(address);

  async function open(name) {
    await goTo(page, 'Workspace');
    await itemRow(page, name).getByRole('link').click();
    await page.getByRole('heading', { name: 'Workspace' }).waitFor({ state: 'detached' });
  }
  for (const [name, words] of [
    ['Run 1', /RMSE\) is 171\./],
    ['Run 2', /log loss is 0\.491/],
    ['Run 3', /untested/],
  ]) {
    await open(name);
    await page.getByRole('tree').waitFor();
    assert.match(await verdict(page), words);
  }
  await open('clicks.vw');
  assert.match(await verdict(page), /120 events/);
  await open('prices.tsv');
  await page.getByRole('alert').getByLabel('Decimal mark').selectOption(',');
  await button(page, 'Read again').click();
  await part(page, 'Preview').getByText('6611').waitFor();
});
