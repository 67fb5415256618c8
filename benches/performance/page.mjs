/** The built page: what its first view weighs, and the longest that it keeps the main thread busy. */

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { openWorkspace } from 'sherwood-ml';
import { PAGE } from '../../pkg-config/bundle.mjs';
import { serve } from '../../pkg-config/serve.mjs';
import { simulate } from '../data.mjs';
import { folder } from './compare.mjs';

/** @typedef {import('playwright-core').Page} Page */

/** @param {Pick<import('./compare.mjs').Stage, 'browser'>} stage */
export async function run({ browser }, repeats = 3) {
  const html = readFileSync(join(PAGE, 'index.html'), 'utf8');
  const files = ['index.html', ...(html.match(/assets\/[^"]+/g) ?? [])];
  const bytes = files.reduce(
    (sum, file) => sum + gzipSync(readFileSync(join(PAGE, file))).length,
    0,
  );
  console.log(`\nThe page's first view: ${(bytes / 1000).toFixed(1)} KB gzipped`);

  const server = await serve(PAGE);
  const flights = join(process.env.SHERWOOD_CORPUS ?? '', 'tables/flights.csv.gz');
  const scenes = [await browsing(12, 1), await browsing(3, 5000)];
  if (existsSync(flights)) scenes.unshift(training(flights));
  else console.log('Set SHERWOOD_CORPUS to measure reading and training on flights too.');

  console.log(`Its longest main-thread task, in each of ${repeats} visits:`);
  for (const steps of scenes) {
    const visits = [];
    for (let visit = 0; visit < repeats; visit++)
      visits.push(await measure(browser, server.url, steps));
    for (const name of Object.keys(steps)) {
      console.log(
        `  ${name}: ${visits.map((longest) => longest[name] || 'under 50').join(', ')} ms`,
      );
    }
  }
  await server.close();
}

/** @typedef {Record<string, (page: Page) => Promise<unknown>>} Steps */

/**
 * @param {string} path
 * @returns {Steps}
 */
function training(path) {
  return {
    async 'Reading flights'(page) {
      await page.locator('.masthead input').setInputFiles(path);
      await page.locator('.preview').waitFor();
    },
    async 'Training 100 rounds on all its columns, up to the first tree'(page) {
      await page.locator('.run-form select').first().selectOption('late');
      await page.locator('.run-form summary').click();
      await page.locator('[name=rounds]').fill('100');
      await page.locator('.run-form .primary').click();
      await page.locator('.split-figure').waitFor();
      await page.locator('.strip i').first().waitFor();
    },
    async 'Deciding from costs'(page) {
      await openTab(page, 'Quality');
      await page.getByLabel('Cost of a miss').fill('5');
      await page.getByLabel('Cost of a false alarm').fill('1');
      await page.locator('.gain').waitFor();
    },
    async 'Finding and explaining its errors'(page) {
      await openTab(page, 'Errors');
      await page.getByRole('button', { name: 'Explain row' }).first().click();
      await page.getByRole('table', { name: 'Waterfall' }).waitFor();
    },
    async 'Scoring all rows, sorted, as CSV and Parquet'(page) {
      await openTab(page, 'Use');
      await page.getByLabel('Sort the rows').check();
      await page.getByLabel('Choose a file to score').setInputFiles(path);
      await download(page, 'Download with predictions');
      await download(page, 'Download as Parquet');
    },
    async 'A report, SQL and ONNX'(page) {
      for (const name of ['Download a report', 'Download as SQL', 'Download as ONNX'])
        await download(page, name);
    },
    async 'Filtering its rows'(page) {
      await openTab(page, 'Data');
      await page.getByLabel('Keep only rows where').fill('distance > 500');
      await page.keyboard.press('Enter');
      await page.getByText(/keeps [\d,]+ of/).waitFor();
    },
  };
}

/** @type {(page: Page, name: string) => Promise<void>} */
const openTab = (page, name) => page.getByRole('tab', { name }).click();

/** @type {(page: Page, name: string) => Promise<unknown>} */
const download = (page, name) =>
  Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name, exact: true }).click(),
  ]);

/**
 * A model of simulated data, to open and move about in.
 * @param {number} maxDepth
 * @param {number} rounds
 * @returns {Promise<Steps>}
 */
async function browsing(maxDepth, rounds) {
  const rows = rounds > 1 ? 1000 : 100_000;
  const { data, labels } = simulate(rows, 12, 7);
  const ws = await openWorkspace();
  const table = await ws.table({ data, rows, cols: 12 });
  const model = await ws.train(table, {
    target: labels,
    task: 'regression',
    rounds,
    maxDepth,
    eta: 0.01,
  });
  await ws.close();
  // Bytes in place of a path would be decoded by Playwright on the page's main thread.
  const file = join(folder, `model-${rounds}.ubj`);
  writeFileSync(file, model.save('ubj'));
  const what =
    rounds > 1
      ? `${rounds} trees`
      : `a tree of depth ${maxDepth}, with ${model.tree(0).nodes.length} nodes`;

  return {
    async [`Opening ${what}`](page) {
      await page.locator('.masthead input').setInputFiles(file);
      await page.locator('.strip i').first().waitFor();
      await page.locator('.tree-tools button:text("Expand all")').click();
    },
    async [rounds > 1 ? 'Sweeping the strip' : 'Dragging it'](page) {
      const area = page.locator(rounds > 1 ? '.strip' : '.tree-canvas');
      const { x = 0, y = 0, width = 0, height = 0 } = (await area.boundingBox()) ?? {};
      for (let drag = 0; drag < 3; drag++) {
        await page.mouse.move(x + width - 5, y + height - 5);
        await page.mouse.down();
        await page.mouse.move(x + width / 2, y + 5, { steps: 20 });
        await page.mouse.up();
      }
    },
  };
}

/**
 * Browsers report only the tasks of 50 ms or more, so 0 stands for less.
 * @param {import('playwright-core').Browser} browser
 * @param {string} url
 * @param {Steps} steps
 */
async function measure(browser, url, steps) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 1000 } });
  page.setDefaultTimeout(0);
  await page.goto(url);
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  const tasks = await page.evaluateHandle(() => {
    /** @type {PerformanceEntry[]} */
    const seen = [];
    new PerformanceObserver((list) => seen.push(...list.getEntries())).observe({
      type: 'longtask',
    });
    return seen;
  });
  /** @type {Record<string, number>} */
  const longest = {};
  for (const [name, step] of Object.entries(steps)) {
    await step(page);
    await page.waitForTimeout(300);
    longest[name] = await tasks.evaluate((seen) =>
      Math.max(0, ...seen.splice(0).map((task) => task.duration)),
    );
  }
  await page.close();
  return longest;
}
