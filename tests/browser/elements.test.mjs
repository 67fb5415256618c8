/** `sherwood-ml/elements` in pages with no framework and no bundler. */

import assert from 'node:assert/strict';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import axe from 'axe-core';
import { openWorkspace } from 'sherwood-ml';
import { root } from '../../pkg-config/shell.mjs';
import { scratchFolder } from '../support/data.mjs';
import { launchBrowser, serve } from '../support/page.mjs';

const ws = await openWorkspace();
const table = await ws.readTable(join(root, 'www/samples/penguins.csv'));
const model = await ws.train(table, { target: 'body_mass_g', rounds: 8 });
const [row] = await ws.rows(table);
await ws.close();

const folder = scratchFolder();
cpSync(join(root, 'dist'), join(folder, 'dist'), { recursive: true });
writeFileSync(join(folder, 'model.json'), model.save());
const [browser, server] = await Promise.all([launchBrowser(), serve(folder)]);
after(() => Promise.all([browser.close(), server.close()]));

async function open(t, name, body, head = '') {
  writeFileSync(
    join(folder, name),
    `<!doctype html><html lang="en"><meta charset="utf-8">${head}<title>A page</title><main><h1>A page</h1><h2>A model</h2>${body}</main>`,
  );
  const page = await browser.newPage();
  const [problems, requests] = [[], []];
  page.on('pageerror', ({ message }) => problems.push(message));
  page.on('request', (request) => requests.push(request.url()));
  t.after(() => page.close().then(() => assert.deepEqual(problems, [])));
  await page.goto(new URL(name, server.url).href);
  return { page, requests };
}

const cellsOf = (page, name) =>
  page
    .getByRole('table', { name })
    .evaluate(({ tBodies }) =>
      [...tBodies[0].rows].map(({ cells }) => [cells[0].textContent, cells[2].textContent]),
    );

async function assertDrawsModel(page) {
  const used = model
    .importance()
    .filter(({ count }) => count > 0)
    .slice(0, 3);
  const importance = await cellsOf(page, 'Importance');
  assert.deepEqual(
    importance.map(([name]) => name),
    used.map(({ column }) => column),
  );
  assert.ok(Math.abs(parseFloat(importance[0][1]) - 100 * used[0].share) <= 0.5);
  const [name, total] = (await cellsOf(page, 'Waterfall')).at(-1);
  assert.deepEqual(
    [name, Number(total.replace(',', ''))],
    ['This row', Math.round(model.predictRow(row).value)],
  );
  await page.getByRole('heading', { name: 'Tree 3 of 8' }).waitFor();
  await page.getByRole('treeitem').first().waitFor();
  assert.equal(
    await page.locator('.edge.highlighted').count(),
    model.paths(row)[2].nodes.length - 1,
  );
}

const tags = (attributes, inside = '') => `
  <sherwood-importance count="3" ${attributes}>${inside}</sherwood-importance>
  <sherwood-waterfall row='${JSON.stringify(row)}' ${attributes}>${inside}</sherwood-waterfall>
  <sherwood-tree index="2" row='${JSON.stringify(row)}' ${attributes}>${inside}</sherwood-tree>`;

test('tags alone draw a model’s file, under a strict policy and whatever the page’s styles', async (t) => {
  writeFileSync(join(folder, 'loud.css'), 'table, svg, button { display: none !important; }');
  const head = `<meta http-equiv="Content-Security-Policy" content="default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"><link rel="stylesheet" href="loud.css">`;
  const { page } = await open(
    t,
    'tags.html',
    `<script type="module" src="dist/elements.js"></script>${tags('src="model.json"')}`,
    head,
  );
  await assertDrawsModel(page);
  await page.evaluate(axe.source);
  assert.deepEqual(
    (await page.evaluate(() => window.axe.run())).violations.map(({ id }) => id),
    [],
  );

  const tree = page.locator('sherwood-tree');
  await tree.evaluate((it) =>
    it.addEventListener('change', () => it.setAttribute('data-heard', it.index)),
  );
  await page.getByLabel('Pick a tree').press('ArrowRight');
  assert.equal(await tree.getAttribute('data-heard'), '3');
  await tree.evaluate((it) => it.setAttribute('index', 99));
  await page.getByRole('alert').getByText('There is no tree 99').waitFor();
  await tree.evaluate((it) => it.setAttribute('index', 0));
  await page.getByRole('heading', { name: 'Tree 1 of 8' }).waitFor();
  await tree.evaluate((it) => it.setAttribute('src', 'absent.json'));
  await page.getByRole('alert').getByText('404').waitFor();
});

test('a notebook’s output holds its own model, and its cell may run twice', async (t) => {
  const { page } = await open(t, 'notebook.html', '<div id="output"></div>');
  const html = tags(
    '',
    `<script type="application/json">${Buffer.from(model.save()).toString().replaceAll('<', '\\u003c')}</script>`,
  );
  for (const run of [1, 2]) {
    await page.evaluate(
      ([html, run]) => {
        document.getElementById('output').innerHTML = html;
        return import(`./dist/elements.js?${run}`).then(() => {});
      },
      [html, run],
    );
    await assertDrawsModel(page);
  }
});

test('properties work before the elements are defined, and a waterfall needs only the small download', async (t) => {
  const { page, requests } = await open(
    t,
    'small.html',
    '<sherwood-waterfall></sherwood-waterfall>',
  );
  await page.evaluate(async (row) => {
    const { Model } = await import('./dist/predict-browser.js');
    Object.assign(document.querySelector('sherwood-waterfall'), {
      model: await Model.load('model.json'),
      row,
      name: '<b>Ann</b>',
    });
    await import('./dist/elements.js');
  }, row);
  assert.equal((await cellsOf(page, 'Waterfall')).at(-1)[0], '<b>Ann</b>');
  assert.deepEqual(
    requests.filter((url) => /core|\/browser\.js/.test(url)),
    [],
  );
});

test('a server can import them', async () => {
  assert.equal(typeof (await import('sherwood-ml/elements')).SherwoodTree, 'function');
});
