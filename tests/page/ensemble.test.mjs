import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { simulate } from '../../benches/data.mjs';
import {
  assertDrawnFrom,
  assertShows,
  assertShowsShare,
  button,
  chooseFile,
  download,
  downloadText,
  enter,
  openTab,
  readAttribute,
  upload,
  useEngine,
  usePage,
} from './harness.mjs';
import { rentsCsv } from './tables.mjs';

const visit = usePage();
const ws = await useEngine();
const rents = await ws.readTable({ text: rentsCsv() });
const cardCount = (page) => page.getByRole('treeitem').count();

/** As XGBoost would write it, with nothing of Sherwood's. */
function asXGBoost(model) {
  const file = JSON.parse(new TextDecoder().decode(model.save()));
  file.learner.attributes = {};
  return JSON.stringify(file);
}

test('an XGBoost model is drawn and explained with no data, and can borrow a table', async (t) => {
  const page = await visit(t);
  const model = await ws.train(rents, { target: 'rent', rounds: 5, maxDepth: 3 });
  await chooseFile(page, 'cut.json', asXGBoost(model).slice(0, 500));
  assert.match(await page.getByRole('alert').textContent(), /Could not read cut.json/);
  await upload(page, 'rents.csv', rentsCsv());
  await upload(page, 'packed.ubj.gz', gzipSync(model.save('ubj')));
  await page.getByRole('tree', { name: 'Tree 1 of 5' }).waitFor();

  await upload(page, 'theirs.json', asXGBoost(model));
  const { nodes } = model.tree(0);
  await page.locator('.strip i').first().waitFor();
  assert.equal(await cardCount(page), nodes.length);
  assert.equal(await page.locator('.histogram').count(), 0);
  const sizes = Array.from({ length: 5 }, (_, index) =>
    model
      .tree(index)
      .nodes.reduce(
        (sum, { kind, value, cover }) => sum + (kind === 'leaf') * Math.abs(value) * cover,
        0,
      ),
  );
  const bars = await page
    .locator('.strip i')
    .evaluateAll((all) => all.map(({ style }) => parseFloat(style.getPropertyValue('--size'))));
  assertDrawnFrom(bars, sizes);

  await openTab(page, 'Why');
  await enter(page.getByLabel('area', { exact: true }), 55);
  assertShows(
    await page.locator('.prediction strong').textContent(),
    model.predictRow({ area: 55 }).value,
  );

  await openTab(page, 'Trees');
  await page.getByLabel('Rows to explain it with').selectOption({ label: 'rents.csv' });
  await button(page, 'Stop following').click();
  await page.locator('.card .histogram').first().waitFor();
  await button(page, 'Expand all').click();
  for (const { id, distribution } of await ws.nodeStats(model, rents, { tree: 0 })) {
    if (!distribution) continue;
    const { counts, edges, categories } = distribution;
    const card = page.locator(`[data-node="${id}"]`);
    assertDrawnFrom(
      [0, ...(await readAttribute(card.locator('.bin'), 'height'))],
      [0, ...counts],
      0.05,
    );
    if (edges) {
      const [first, second] = await readAttribute(card.locator('.bin'), 'x');
      const [cut] = await readAttribute(card.locator('.threshold'), 'x1');
      assertDrawnFrom([first, second, cut], [edges[0], edges[1], nodes[id].threshold]);
    } else {
      const right = categories.filter((name) => nodes[id].categories.includes(name));
      assert.equal(await card.locator('.marked').count(), right.length);
    }
  }

  const svg = await downloadText(page, 'SVG');
  assert.equal(svg.match(/data-node=/g).length, nodes.length);
  assert.doesNotMatch(svg, /var\(|url\(/);
  const png = Buffer.from(await download(page, 'PNG'));
  assert.equal(png.toString('latin1', 1, 4), 'PNG');
  assert.equal(png.readUInt32BE(16), 2 * Number(/ width="([\d.]+)"/.exec(svg)[1]));
  assert.ok(png.length > 20_000, 'the picture is blank');
});

test('a classifier that XGBoost grew shows its cover, and does not call that rows', async (t) => {
  const page = await visit(t);
  const model = await ws.train(rents, { target: 'town', rounds: 1, maxDepth: 2 });
  await upload(page, 'theirs.json', asXGBoost(model));
  await page.locator('[data-node="1"]').click();
  const [root, { cover }] = model.tree(0).nodes;
  const words = await page.getByLabel('Selected branch').textContent();
  assertShowsShare(/[\d.]+% of the cover/.exec(words)[0], cover / root.cover);
  assert.doesNotMatch(words, /of rows/);
  assert.match(await page.getByLabel('Legend').textContent(), /share of cover/);
});

test('a tree of depth 12 draws only what is in view, and the keyboard reaches the rest', async (t) => {
  const page = await visit(t);
  const { data, labels } = simulate(20_000, 12, 7);
  const table = await ws.table({ data, rows: 20_000, cols: 12 });
  const model = await ws.train(table, {
    target: labels,
    task: 'regression',
    rounds: 1,
    maxDepth: 12,
  });
  const { nodes } = model.tree(0);
  assert.ok(nodes.length > 2000);
  await upload(page, 'deep.json', model.save());
  await button(page, 'Expand all').click();
  const inView = () =>
    page.getByRole('tree').evaluate((tree) => {
      const { top, bottom } = tree.getBoundingClientRect();
      const isSeen = (box) => box.top > top && box.bottom < bottom && box.height > 30;
      const cards = [...tree.querySelectorAll('.card')];
      return cards
        .filter((card) => isSeen(card.getBoundingClientRect()))
        .map(({ dataset }) => dataset.node);
    });
  const first = await inView();
  assert.ok(first.length > 10 && (await cardCount(page)) < 300, `${first.length} in view`);
  await page.locator('.minimap').click({ position: { x: 120, y: 20 } });
  const second = await inView();
  assert.ok(second.length > 5 && !second.some((id) => first.includes(id)));

  await page.locator('[data-node="0"]').focus();
  await page.keyboard.press('End');
  let last = nodes[0];
  while (last.kind !== 'leaf') last = nodes[last.right];
  const card = page.locator(`[data-node="${last.id}"]:focus`);
  const [box, frame] = [await card.boundingBox(), await page.getByRole('tree').boundingBox()];
  assert.ok(box.y > frame.y && box.y + box.height < frame.y + frame.height && box.height > 25);

  await button(page, 'Fit').click();
  const leaves = (
    await page
      .locator('.drawing .outline :is(.raises, .lowers)')
      .evaluateAll((all) => all.map((one) => one.getAttribute('d')))
  ).join('');
  assert.equal(leaves.match(/M/g).length, (nodes.length + 1) / 2);
  await button(page, 'PNG').click();
  assert.match(await page.getByRole('alert').textContent(), /too large.*SVG/);
});

test('the strip spans 5,000 trees', async (t) => {
  const page = await visit(t);
  const model = await ws.train(rents, { target: 'rent', rounds: 5000, maxDepth: 1, eta: 0.01 });
  await upload(page, 'long.ubj', model.save('ubj'));
  const strip = page.getByLabel('Pick a tree');
  await strip.click();
  const middle = Number(await strip.inputValue());
  assert.ok(Math.abs(middle - 2500) < 50, `${middle}`);
  await strip.press('End');
  await page.getByRole('tree', { name: 'Tree 5,000 of 5,000' }).waitFor();
  assertShows(
    await page.locator('[data-node="1"] .value').textContent(),
    model.tree(4999).nodes[1].value,
  );
});
