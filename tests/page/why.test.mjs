import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Model } from 'sherwood-ml';
import {
  assertDrawnFrom,
  assertShows,
  assertShowsShare,
  button,
  configure,
  downloadModel,
  enter,
  openTab,
  readAttribute,
  readCurve,
  readRows,
  train,
  upload,
  useEngine,
  usePage,
} from './harness.mjs';
import { lettingsCsv, rentsCsv, TOWNS } from './tables.mjs';

const visit = usePage();
const ws = await useEngine();
const lanes = (page, name) => page.getByRole('table', { name });

async function visitWhy(t, text) {
  const page = await visit(t);
  await upload(page, 'flats.csv', text);
  await configure(page, { Rounds: 8, 'Tree depth': 4 });
  await train(page);
  const model = await Model.load(await downloadModel(page));
  await openTab(page, 'Why');
  await page.getByRole('img', { name: 'Partial dependence' }).waitFor();
  return { page, model, table: await ws.readTable({ text }) };
}

async function assertWaterfall(page, { bias, margin, contributions }) {
  const steps = contributions.toSorted(
    (a, b) => Math.abs(b.contribution) - Math.abs(a.contribution),
  );
  const rows = await readRows(lanes(page, 'Waterfall'));
  const amounts = [bias, ...steps.map(({ contribution }) => contribution), margin];
  assert.equal(rows.length, amounts.length);
  for (const [index, amount] of amounts.entries()) assertShows(rows[index][2], amount);
  for (const [index, { column }] of steps.entries())
    assert.ok(rows[index + 1][0].startsWith(column));

  let total = bias;
  const totals = steps.map(({ contribution }) => (total += contribution));
  const ends = await readAttribute(lanes(page, 'Waterfall').locator('.span'), 'x2');
  const points = await readAttribute(lanes(page, 'Waterfall').locator('.point'), 'cx');
  assertDrawnFrom([...ends, ...points], [...totals, bias, margin]);
}

test('importance, the beeswarm and dependence plots are the engine’s', async (t) => {
  const { page, model, table } = await visitWhy(t, rentsCsv());
  const importance = model.importance();
  const rows = await readRows(lanes(page, 'Importance'));
  assert.deepEqual(
    rows.map(([name]) => name),
    importance.map(({ column }) => column),
  );
  for (const [index, { share }] of importance.entries()) assertShowsShare(rows[index][2], share);

  const { values, columns } = await ws.explain(model, table);
  const sampled = await ws.rows(table, { count: 400, step: 4 });
  const effects = (name) =>
    sampled.map((_, row) => values[4 * row * (columns.length + 1) + columns.indexOf(name)]);
  await page.locator('.bee').first().waitFor();
  const swarms = await lanes(page, 'SHAP values')
    .locator('.swarm')
    .evaluateAll((rows) =>
      rows.map((row) =>
        [...row.querySelectorAll('.bee')].map((it) => it.getAttribute('d')).join(''),
      ),
    );
  const rising = (numbers) => numbers.map(Number).sort((a, b) => a - b);
  assertDrawnFrom(
    swarms.flatMap((dots) => rising(dots.match(/(?<=M)[^,]+/g))),
    importance.flatMap(({ column }) => rising(effects(column))),
  );

  await page.getByLabel('Column to plot').selectOption('area');
  const average = page.getByRole('img', { name: 'Partial dependence on area' });
  const [across, down] = await readCurve(average.locator('.curve'));
  const expected = await ws.partialDependence(model, table, {
    column: 'area',
    points: 24,
    maxRows: 200,
  });
  assertDrawnFrom(across, expected.grid);
  assertDrawnFrom(down, expected.values);
  const dots = page.getByRole('img', { name: 'SHAP values against area' }).locator('circle');
  assertDrawnFrom(
    await readAttribute(dots, 'cx'),
    sampled.map(({ area }) => area),
  );
  assertDrawnFrom(await readAttribute(dots, 'cy'), effects('area'));

  await page.getByLabel('Column to plot').selectOption('town');
  const byTown = page.getByRole('img', { name: 'Partial dependence on town' });
  await byTown.waitFor();
  const grid = await byTown.locator('.x-tick').allTextContents();
  assert.deepEqual(grid.toSorted(), TOWNS);
  const means = await ws.partialDependence(model, table, { column: 'town', grid, maxRows: 200 });
  assertDrawnFrom(await readAttribute(byTown.locator('circle'), 'cy'), means.values);

  assertShows(
    await page.locator('.prediction strong').textContent(),
    model.predictRow(sampled[0]).value,
  );
});

test('a picked or edited row gets a waterfall, a chance, and its path in each tree', async (t) => {
  const { page, model, table } = await visitWhy(t, lettingsCsv());
  const [row] = await ws.rows(table, { start: 4, count: 1 });
  await enter(page.getByLabel('Row, of 800'), 5);
  await lanes(page, 'Waterfall').getByText(row.listed).waitFor();
  await assertWaterfall(page, model.explainRow(row));

  await enter(page.getByLabel('rent [£]', { exact: true }), 'lots');
  assert.match(await page.getByRole('alert').textContent(), /lots/);
  await enter(page.getByLabel('rent [£]', { exact: true }), '12.5');
  await page.getByLabel('kind', { exact: true }).selectOption('café');
  const edited = { ...row, 'rent [£]': 12.5, kind: 'café' };
  await assertWaterfall(page, model.explainRow(edited));
  assert.match(await page.locator('.prediction').textContent(), /^Chance that outcome is let/);
  assertShowsShare(
    await page.locator('.prediction strong').textContent(),
    model.predictRow(edited).value,
  );

  await page.getByLabel('Column to plot').selectOption('listed');
  const dots = page.getByRole('img', { name: 'SHAP values against listed' }).locator('circle');
  await dots.first().waitFor();
  const dates = (await ws.rows(table, { count: 400, step: 2 })).map(({ listed }) =>
    Date.parse(listed),
  );
  assertDrawnFrom(await readAttribute(dots, 'cx'), dates);

  await button(page, 'Follow it in the trees').click();
  for (const { tree, nodes, value } of model.paths(edited).slice(0, 3)) {
    await enter(page.getByLabel('Tree number'), tree + 1);
    await page.getByRole('tree', { name: `Tree ${tree + 1} of` }).waitFor();
    assert.deepEqual(
      await readAttribute(page.locator('.edge.highlighted'), 'data-to'),
      nodes.slice(1),
    );
    assertShows(/gets (\S+)/.exec(await page.locator('.following').textContent())[1], value);
  }
});

test('the row that is explained is the one named, and its edits are marked and undone', async (t) => {
  const page = await visit(t);
  const text = rentsCsv().replace(
    /^[\d.]+/gm,
    (area) => `"$${(area * 1000).toLocaleString('en')}"`,
  );
  const table = await ws.readTable({ text });
  const model = await ws.train(table, { target: 'rent', rounds: 8, maxDepth: 4 });
  const other = 'area,town,age\n30000,Ayr,70\n110000,Ely,2\n';
  await upload(page, 'rents.csv', text);
  await upload(page, 'other.csv', other);
  await upload(page, 'partial.csv', 'town,age\nAyr,70\nEly,2\n');
  await upload(page, 'model.json', model.save());
  const borrow = (label) => page.getByLabel('Rows to explain it with').selectOption({ label });
  async function assertExplains(name, row) {
    await lanes(page, 'Waterfall').getByText(name, { exact: true }).waitFor();
    await assertWaterfall(page, model.explainRow(row));
  }

  await borrow('rents.csv');
  await openTab(page, 'Why');
  const [row] = await ws.rows(table, { start: 998, count: 1 });
  await enter(page.getByLabel('Row, of 1,500'), 999);
  await assertExplains('Row 999', row);
  await enter(page.getByLabel('area', { exact: true }), '$45,000');
  await assertExplains('Row 999, as edited', { ...row, area: 45_000 });
  await button(page, 'Undo the edits').click();
  await assertExplains('Row 999', row);

  await button(page, 'Follow it in the trees').click();
  await openTab(page, 'Why');
  await borrow('other.csv');
  await assertExplains('Row 1', { area: 30_000, town: 'Ayr', age: 70 });
  await enter(page.getByLabel('Row, of 2'), 9);
  await page.getByText('Type a row’s number, from 1 to 2.').waitFor();
  assert.equal(await page.locator('.prediction').count(), 0);

  await borrow('partial.csv');
  assert.match(await page.getByRole('alert').textContent(), /lacks the model’s column “area”/);
  assert.equal(await page.getByLabel('Row, of').count(), 0);
});

test('the class to plot is that of the waterfall and of the tree, under the file’s decimal mark', async (t) => {
  const line = (_, row) => `${row % 3},${125 + (row % 7) * 50};${row % 2},5;${'abc'[row % 3]}\n`;
  const text = `size;noise;label\n${Array.from({ length: 90 }, line).join('')}`;
  const { page, model } = await visitWhy(t, text.replace('0,125', '1,125'));
  await page.getByLabel('Class to plot').selectOption('c');
  assert.match(await page.locator('.prediction').textContent(), /^Chance that label is c/);

  const size = page.getByLabel('size', { exact: true });
  assert.equal(await size.inputValue(), '1,125');
  await size.press('End');
  await size.press('Backspace');
  await size.press('6');
  const { probabilities } = model.predictRow({ size: 1.126, noise: 0.5 });
  assertShowsShare(await page.locator('.prediction strong').textContent(), probabilities[2]);
  await button(page, 'Follow it in the trees').click();
  assert.match(await page.getByRole('tree').getAttribute('aria-label'), /round 1, class c$/);
});

test("a tree's number stays as typed while the page is drawn again", async (t) => {
  const { page } = await visitWhy(t, lettingsCsv());
  await openTab(page, 'Trees');
  const field = page.getByLabel('Tree number');
  const histogram = page.locator('.tree-canvas .histogram').first();
  await histogram.waitFor();
  await enter(field, '');
  // A narrow tree loses its histograms.
  await page.setViewportSize({ width: 500, height: 800 });
  await histogram.waitFor({ state: 'detached' });
  await field.pressSequentially('3');
  assert.equal(await field.inputValue(), '3');
  await page.getByLabel('Pick a tree').press('End');
  await page.getByRole('tree', { name: 'Tree 8 of' }).waitFor();
  assert.equal(await field.inputValue(), '8');
});
