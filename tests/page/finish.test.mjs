import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import axe from 'axe-core';
import {
  button,
  chooseFile,
  configure,
  enter,
  goTo,
  loadSample,
  OWN_TAB,
  openTab,
  train,
  upload,
  usePage,
  verdict,
} from './harness.mjs';
import { assertSound } from './soundness.mjs';
import { visitsCsv } from './tables.mjs';

const visit = usePage();
const built = (path) => readFileSync(new URL(`../../build/www/${path}`, import.meta.url));

for (const [colorScheme, width] of [
  ['light', 1280],
  ['dark', 390],
]) {
  test(`no view has an axe finding or is too wide: ${colorScheme}, ${width} px`, async (t) => {
    const page = await visit(t, { colorScheme, viewport: { width, height: 800 } });
    await page.evaluate(axe.source);
    async function assertTabs(lastToCome) {
      for (const [tab, selector] of Object.entries(lastToCome)) {
        await openTab(page, tab);
        await page.locator(selector).first().waitFor();
        await assertSound(page, tab);
      }
    }
    await assertSound(page, 'Start');

    await loadSample(page, 'Penguins');
    await configure(page, { Rounds: 5 });
    await train(page);
    await assertTabs({
      Data: '.preview',
      Runs: '.runs',
      Quality: '.trio',
      Errors: '.part:nth-child(2) .slices',
      Trees: '.split-figure',
      Why: '.cloud',
      Use: '.snippet',
    });

    await page.getByLabel('Sort the rows').check();
    await chooseFile(
      page,
      'odd.csv',
      'island,bill_length_mm,bill_depth_mm,flipper_length_mm,body_mass_g,sex,year\nDream,4,1,19,3,male,2008\n',
      'Choose a file to score',
    );
    await page.locator('.drift').waitFor();
    await assertSound(page, 'A scored file');
    await chooseFile(page, 'old.csv', Buffer.from('town,n\nK\xf6ln,1\n', 'latin1'));
    await page.locator('.encodings').waitFor();
    await assertSound(page, 'Encodings');

    await upload(page, 'visits.csv', visitsCsv());
    await configure(page, { Rounds: 5, 'Range (%)': 80 });
    await train(page);
    await page.getByText('Change the split').click();
    await assertTabs({ Quality: '.other', Why: '.consequence' });

    await loadSample(page, 'Simulated A/B test');
    await train(page, 'Find a policy');
    await assertTabs({ Policy: '.row-chart', Diagnostics: '.diagnostics', Use: '.snippet' });

    await loadSample(page, 'Simulated bandit log');
    await verdict(page);
    await assertSound(page, 'Log');
    await goTo(page, 'Workspace');
    await page.locator('.items').waitFor();
    await assertSound(page, 'Workspace');
    await goTo(page, 'Simulator');
    await enter(page.getByLabel('Visits', { exact: true }), 200);
    await button(page, 'Simulate').click();
    await page.getByText('Finished 200 visits').waitFor();
    await assertSound(page, 'Simulator');
  });
}

test('the content security policy names no other origin', () => {
  const policy = /Content-Security-Policy"\s+content="([^"]+)"/.exec(built('index.html'))[1];
  const sources = policy.split(';').flatMap((directive) => directive.trim().split(' ').slice(1));
  assert.match(policy, /^default-src 'none'; .*form-action 'none'/);
  assert.deepEqual(new Set(sources), new Set(["'none'", "'self'", "'wasm-unsafe-eval'", 'blob:']));
});

test('the first view takes under 130 KB gzipped, and shows while the wasm is held back', async (t) => {
  const paths = ['index.html', ...String(built('index.html')).match(/assets\/[^"]+/g)];
  const bytes = paths.reduce((sum, path) => sum + gzipSync(built(path)).length, 0);
  assert.ok(bytes < 130_000, `${bytes} bytes`);

  const page = await visit(t, OWN_TAB);
  await page.route('**/*.wasm', () => {});
  await page.reload();
  await page.getByRole('button', { name: 'Penguins sample' }).waitFor();
});
