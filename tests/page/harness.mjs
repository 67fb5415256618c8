import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, before } from 'node:test';
import { fileURLToPath } from 'node:url';
import { openWorkspace } from 'sherwood-ml';
import { launchBrowser, serve } from '../support/page.mjs';

const BUILD = fileURLToPath(new URL('../../build', import.meta.url));

/**
 * Starts one browser for a test file, and gives a function that opens the built page in it.
 * Every visit also checks that nothing went wrong in the console and nothing left the origin.
 * Visits with no options share a tab, wiped in between, since starting the engine is slow.
 */
export function usePage(browserName) {
  let browser;
  let shared;
  before(async () => {
    browser = await launchBrowser(browserName);
  });
  after(async () => {
    await shared?.close();
    await browser?.close();
  });

  return async function visit(t, options) {
    if (!options && shared) await wipe(shared.page);
    else if (!options) shared = await openPage(browser, {});
    const { page, problems, close } = options ? await openPage(browser, options) : shared;
    t.after(async () => {
      if (options) await close();
      assert.deepEqual(problems.splice(0), []);
    });
    return page;
  };
}

async function openPage(browser, { isolate = true, onServer, ...contextOptions }) {
  const server = await serve(BUILD, { isolate });
  let closing;
  const closeServer = () => (closing ??= server.close());
  onServer?.(closeServer);

  const context = await browser.newContext({ serviceWorkers: 'block', ...contextOptions });
  const { origin } = new URL(server.url);
  const problems = [];
  context.on('request', (request) => {
    if (new URL(request.url()).origin !== origin) problems.push(`request to ${request.url()}`);
  });
  context.on('weberror', (failure) => problems.push(failure.error().message));
  context.on('console', (message) => {
    if (message.type() === 'error') problems.push(message.text());
  });

  const page = await context.newPage();
  context.setDefaultTimeout(120_000);
  // From a sub-path, as many hosts will serve it.
  await page.goto(`${origin}/www/index.html`);
  return { page, problems, close: () => context.close().then(closeServer) };
}

async function wipe(page) {
  await goTo(page, 'Workspace');
  await page.getByRole('region', { name: 'Workspace' }).waitFor();
  if (await button(page, 'Wipe everything').count()) await remove(page, 'Wipe everything');
  for (const dismiss of (await button(page, 'Dismiss').all()).reverse()) await dismiss.click();
  await goTo(page, 'Start');
}

/** Presses a button that removes items, and agrees to its question. */
export async function remove(page, name, within = page) {
  await button(within, name).click();
  await button(page, 'Yes, remove').click();
}

/** An item in the workspace's list. */
export const itemRow = (page, name) =>
  page.getByRole('listitem').filter({ has: page.getByLabel(`Name of ${name}`, { exact: true }) });

/** Reloads once all is stored, and comes back to the same view. */
export async function reload(page) {
  const { hash } = new URL(page.url());
  await goTo(page, 'Workspace');
  await page.getByText('Your work is kept in this browser').waitFor();
  await page.evaluate((to) => history.replaceState(null, '', to), hash);
  await page.reload();
}

/** For a test that changes its tab for good. */
export const OWN_TAB = {};
export const PHONE = { viewport: { width: 360, height: 740 }, colorScheme: 'dark' };

export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const targetChoice = (page) => page.getByLabel('Target: the column to predict');
export const tableHeading = (page, name) => page.getByRole('heading', { name });

export const openTab = (page, name) => page.getByRole('tab', { name }).click();
export const goTo = (page, name) =>
  page.getByRole('navigation').getByRole('link', { name }).click();
export const verdict = (page) => page.locator('.verdict:visible').textContent();

export function chooseFile(page, name, text, label = 'Open a file') {
  const file = { name, mimeType: 'text/csv', buffer: Buffer.from(text) };
  return page.getByLabel(label).setInputFiles(file);
}

export async function upload(page, name, text) {
  await chooseFile(page, name, text);
  await tableHeading(page, name).waitFor();
}

export async function loadSample(page, title) {
  await goTo(page, 'Start');
  await page.locator('.samples').getByRole('button', { name: title }).click();
  await page.locator('.heading').waitFor();
}

/** Types over a field's value. In Firefox, Playwright's `fill` appends to a number. */
export async function enter(field, value) {
  await field.press('ControlOrMeta+a');
  await field.press('Backspace');
  await field.pressSequentially(String(value));
}

/** Fills in settings by their labels. */
export async function configure(page, settings) {
  await page.locator('.run-form summary').waitFor();
  const closed = page.locator('.run-form details:not([open]) summary');
  if (await closed.count()) await closed.click();
  for (const [label, value] of Object.entries(settings)) {
    await enter(page.getByLabel(label, { exact: true }), value);
  }
}

/** Presses a button, and waits for the verdict on a new run or policy. */
export async function train(page, start = 'Train') {
  const [last] = await page.locator('.verdict .tag:visible').allTextContents();
  await button(page, start).click();
  const next = page.locator('.verdict .tag:visible').filter(last ? { hasNotText: last } : {});
  await next.or(page.getByRole('alert')).waitFor();
  assert.deepEqual(await page.getByRole('alert').allTextContents(), []);
}

export async function download(page, name, within = page) {
  const [file] = await Promise.all([page.waitForEvent('download'), button(within, name).click()]);
  return new Uint8Array(await readFile(await file.path()));
}

export const downloadText = async (...where) => new TextDecoder().decode(await download(...where));

/** The cells of a scored file that has no quotes, with its header first. */
export async function downloadScored(page) {
  const text = await downloadText(page, 'Download with predictions');
  return text
    .trimEnd()
    .split('\n')
    .map((line) => line.split(','));
}

/** Comes back to the tab that was open. */
export async function downloadModel(page) {
  const tab = await page.getByRole('tab', { selected: true }).textContent();
  await openTab(page, 'Use');
  const bytes = await download(page, 'Download model');
  await openTab(page, tab);
  return bytes;
}

/** A titled part of a view, or a part that scrolls. */
export const part = (page, name) => page.getByRole('region', { name, exact: true });

/** The package in Node, for the numbers that the page should show. */
export function useEngine() {
  const opening = openWorkspace({ threads: 1 });
  after(async () => (await opening).close());
  return opening;
}

/** The text of each cell of a table's body. */
export function readRows(table) {
  return table.evaluate(({ tBodies }) =>
    [...tBodies[0].rows].map(({ cells }) => [...cells].map((cell) => cell.textContent)),
  );
}

export const readNumber = (text) => Number(text.replace('−', '-').replaceAll(',', ''));

/** The page shows three digits. */
export function assertShows(text, exact) {
  const error = Math.abs(readNumber(text) - exact);
  assert.ok(error <= Math.abs(exact) * 0.0051, `${text} is not ${exact}`);
}

export function assertShowsShare(text, exact) {
  const percent = readNumber(/(−?[\d.]+)%/.exec(text)?.[1] ?? 'none');
  assert.ok(Math.abs(percent - exact * 100) <= 0.5001, `${text} is not ${exact}`);
}

/** The text starts with a score's value, and then the ends of its interval. */
export function assertShowsScore(text, { value, low, high }) {
  const figures = text.replace('95% interval', '').match(/−?\d[\d.,]*%?/g);
  for (const [at, exact] of [value, low, high].entries()) {
    (figures[at].endsWith('%') ? assertShowsShare : assertShows)(figures[at], exact);
  }
}

/** The dots, bars and ticks in a drawing must be the scores, their intervals and their baselines. */
export async function assertDrawsScores(within, scores) {
  const places = await Promise.all([
    readAttribute(within.locator('.point'), 'cx'),
    readAttribute(within.locator('.interval'), 'x1'),
    readAttribute(within.locator('.interval'), 'x2'),
    readAttribute(within.locator('.baseline'), 'x1'),
  ]);
  const values = ['value', 'low', 'high', 'baseline'].flatMap((key) => scores.map((it) => it[key]));
  assertDrawnFrom(places.flat(), values);
}

/** Places in a drawing must be the values, scaled and shifted. */
export function assertDrawnFrom(places, values, tolerance = 0.002) {
  assert.equal(places.length, values.length);
  const [low, high] = [Math.min(...values), Math.max(...values)].map((end) => values.indexOf(end));
  const span = places[high] - places[low];
  assert.ok(Math.abs(span) > 0, 'the places are all the same');
  for (const [at, value] of values.entries()) {
    const share = (value - values[low]) / (values[high] - values[low]);
    const miss = Math.abs((places[at] - places[low]) / span - share);
    assert.ok(miss < tolerance, `${value} is drawn at ${places[at]}`);
  }
}

export const readAttribute = (elements, name) =>
  elements.evaluateAll((all, name) => all.map((one) => parseFloat(one.getAttribute(name))), name);

/** The corners of a curve, as its x's and its y's. */
export async function readCurve(path) {
  const corners = (await path.getAttribute('d')).slice(1, -2).split('L');
  return [0, 1].map((axis) => corners.map((corner) => Number(corner.split(',')[axis])));
}

export async function assertFitsWidth(page) {
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  assert.ok(overflow <= 0, `${overflow} pixels too wide`);
}
