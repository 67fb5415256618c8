import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, before } from 'node:test';
import { fileURLToPath } from 'node:url';
import { launchBrowser, serve } from '../support/page.mjs';

const BUILD = fileURLToPath(new URL('../../build', import.meta.url));

/**
 * Starts one browser for a test file, and gives a function that opens the built page in it.
 * Every visit also checks that nothing went wrong in the console and nothing left the origin.
 */
export function usePage() {
  let browser;
  before(async () => {
    browser = await launchBrowser();
  });
  after(() => browser?.close());

  return async function visit(t, { isolate = true, ...contextOptions } = {}) {
    const server = await serve(BUILD, { isolate });
    const context = await browser.newContext(contextOptions);
    const { origin } = new URL(server.url);
    const problems = [];
    context.on('request', (request) => {
      if (new URL(request.url()).origin !== origin) problems.push(`request to ${request.url()}`);
    });
    context.on('weberror', (failure) => problems.push(failure.error().message));
    context.on('console', (message) => {
      if (message.type() === 'error') problems.push(message.text());
    });
    t.after(async () => {
      await context.close();
      await server.close();
      assert.deepEqual(problems, []);
    });

    const page = await context.newPage();
    page.setDefaultTimeout(120_000);
    // From a sub-path, as many hosts will serve it.
    await page.goto(`${origin}/www/index.html`);
    return page;
  };
}

export const PHONE = { viewport: { width: 360, height: 740 }, colorScheme: 'dark' };

export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const targetChoice = (page) => page.getByLabel('Target: the column to predict');
export const tableHeading = (page, name) => page.getByRole('heading', { name });

export function chooseFile(page, name, text) {
  const file = { name, mimeType: 'text/csv', buffer: Buffer.from(text) };
  return page.getByLabel('Choose a file').setInputFiles(file);
}

export async function upload(page, name, text) {
  await chooseFile(page, name, text);
  await tableHeading(page, name).waitFor();
}

export async function loadSample(page, title) {
  await page.getByRole('button', { name: `${title} sample` }).click();
  await tableHeading(page, `${title}.csv`).waitFor();
}

/** Types over a field's value. In Firefox, Playwright's `fill` appends to a number. */
export async function enter(field, value) {
  await field.press('ControlOrMeta+a');
  await field.press('Backspace');
  await field.pressSequentially(String(value));
}

/** Fills in settings by their labels. */
export async function configure(page, settings) {
  if (!(await page.locator('details[open]').count())) await page.getByText('Settings').click();
  for (const [label, value] of Object.entries(settings)) {
    await enter(page.getByLabel(label, { exact: true }), value);
  }
}

export async function train(page) {
  await button(page, 'Train').click();
  await page.getByRole('tree').or(page.getByRole('alert')).waitFor();
  assert.deepEqual(await page.getByRole('alert').allTextContents(), []);
}

export async function downloadModel(page, name = 'Download model') {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return new Uint8Array(await readFile(await download.path()));
}

/** The text of each cell of a table's body. */
export function readRows(table) {
  return table.evaluate(({ tBodies }) =>
    [...tBodies[0].rows].map(({ cells }) => [...cells].map((cell) => cell.textContent)),
  );
}

export const readNumber = (text) => Number(text.replace('−', '-').replaceAll(',', ''));

export async function assertFitsWidth(page) {
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  assert.ok(overflow <= 0, `${overflow} pixels too wide`);
}
