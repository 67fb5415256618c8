import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Model } from 'sherwood-ml';
import {
  button,
  configure,
  downloadModel,
  enter,
  loadSample,
  train,
  upload,
  usePage,
} from './harness.mjs';
import { rentsCsv, TOWNS } from './tables.mjs';

const visit = usePage();
const card = (page, id) => page.locator(`[data-node="${id}"]`);
const cardCount = (page) => page.getByRole('treeitem').count();

async function visitRents(t) {
  const page = await visit(t);
  await upload(page, 'rents.csv', rentsCsv());
  await configure(page, { Rounds: 8, 'Tree depth': 5 });
  await train(page);
  await page.locator('.card .histogram').first().waitFor();
  return page;
}

function readCards(page) {
  return page.getByRole('treeitem').evaluateAll((items) =>
    items.map((item) => {
      const edge = item.getRootNode().querySelector(`[data-to="${item.dataset.node}"]`);
      return {
        id: Number(item.dataset.node),
        level: Number(item.ariaLevel),
        expanded: item.ariaExpanded,
        spoken: item.querySelector('title').textContent,
        condition: item.querySelector('.condition').textContent,
        value: item.querySelector('.value').textContent,
        colour: item.querySelector('.tint')?.getAttribute('class'),
        takesMissing: item.querySelector('.missing') !== null,
        edgeWidth: Number(edge?.getAttribute('stroke-width')),
      };
    }),
  );
}

/** A tree of the XGBoost file in reading order, worked out with none of the package's code. */
function walkJson(tree, id = 0, level = 1, parent = undefined, side = undefined) {
  const isLeaf = tree.left_children[id] === -1;
  const below = (isLeaf ? [] : ['left', 'right']).flatMap((way) =>
    walkJson(tree, tree[`${way}_children`][id], level + 1, id, way),
  );
  return [{ id, level, parent, side, isLeaf }, ...below];
}

function checkCondition(drawn, { parent, side }, tree, learner) {
  const feature = tree.split_indices[parent];
  const column = learner.feature_names[feature];
  assert.equal(drawn.takesMissing, Boolean(tree.default_left[parent]) === (side === 'left'));
  if (tree.split_type[parent] === 0) {
    const [name, comparison, threshold] = drawn.condition.split(' ');
    assert.deepEqual([name, comparison], [column, side === 'left' ? '<' : '≥']);
    assert.equal(Math.fround(Number(threshold)), Math.fround(tree.split_conditions[parent]));
    return 'number';
  }
  const slot = tree.categories_nodes.indexOf(parent);
  const start = tree.categories_segments[slot];
  const codes = tree.categories.slice(start, start + tree.categories_sizes[slot]);
  const names = categoryNames(learner, feature);
  const expected = names.filter((_, code) => codes.includes(code) === (side === 'right'));
  const spoken = drawn.spoken.split(';')[0].replace(', or missing', '');
  assert.equal(spoken, `${column} is ${expected.join(', ')}`);
  const others = names.filter((name) => !expected.includes(name));
  const starts = [`${column}: ${expected[0]}`, `${column}: not ${others[0]}`];
  assert.ok(
    starts.some((text) => drawn.condition.startsWith(text)),
    drawn.condition,
  );
  return 'category';
}

function categoryNames(learner, feature) {
  const { offsets, values } = learner.gradient_booster.model.cats.enc[feature];
  const bytes = Buffer.from(values);
  const names = offsets.slice(1).map((end, code) => bytes.toString('utf8', offsets[code], end));
  assert.deepEqual(names.toSorted(), TOWNS);
  return names;
}

test('an uploaded file trains on threads, and the drawn trees are the saved ones', async (t) => {
  const page = await visitRents(t);
  const cores = await page.evaluate(() => navigator.hardwareConcurrency);
  assert.equal(await page.evaluate(() => crossOriginIsolated), true);
  const note = await page.locator('.thread-note').textContent();
  assert.match(note, new RegExp(`uses ${Math.min(cores, 16)} core`));

  const { learner } = JSON.parse(new TextDecoder().decode(await downloadModel(page)));
  const { trees } = learner.gradient_booster.model;
  assert.equal(trees.length, 8);
  const seen = new Set();

  for (const index of [0, 7]) {
    await enter(page.getByLabel('Tree number'), index + 1);
    await page.getByRole('tree', { name: `Tree ${index + 1} of 8: round ${index + 1}` }).waitFor();
    await button(page, 'Expand all').click();
    const tree = trees[index];
    const cards = await readCards(page);
    const nodes = walkJson(tree);
    assert.deepEqual(
      cards.map(({ id, level, expanded }) => [id, level, expanded]),
      nodes.map(({ id, level, isLeaf }) => [id, level, isLeaf ? null : 'true']),
    );

    // With squared error each row's hessian is 1, so the sum of hessians counts rows.
    const rows = tree.sum_hessian;
    const widthPerRow =
      Math.max(...cards.slice(1).map((c) => c.edgeWidth)) / Math.max(...rows.slice(1));
    for (const [place, node] of nodes.entries()) {
      const drawn = cards[place];
      assert.ok(drawn.spoken.includes(`; ${rows[node.id].toLocaleString('en')} row`), drawn.spoken);
      if (node.parent === undefined) continue;
      seen.add(checkCondition(drawn, node, tree, learner));
      seen.add(`missing ${tree.default_left[node.parent] ? 'left' : 'right'}`);
      assert.ok(Math.abs(drawn.edgeWidth - Math.max(1, rows[node.id] * widthPerRow)) < 1e-6);
      if (!node.isLeaf) continue;
      const value = tree.split_conditions[node.id];
      const shown = Number(drawn.value.replace('−', '-').replaceAll(',', ''));
      assert.ok(Math.abs(shown - value) <= Math.abs(value) * 0.005, `${shown} for ${value}`);
      assert.ok(drawn.colour.includes(value < 0 ? 'lowers' : 'raises'));
    }
  }
  assert.deepEqual([...seen].sort(), ['category', 'missing left', 'missing right', 'number']);
});

test('branches collapse and expand, and the drawing zooms, pans and fits', async (t) => {
  const page = await visitRents(t);
  assert.equal(await cardCount(page), 15);
  await card(page, 1).click();
  assert.equal(await card(page, 1).getAttribute('aria-expanded'), 'false');
  assert.equal(await cardCount(page), 9);
  await card(page, 1).click();
  assert.equal(await cardCount(page), 15);

  const box = () => card(page, 0).boundingBox();
  const first = await box();
  await button(page, 'Zoom in').click();
  assert.ok((await box()).width > first.width * 1.3);
  await button(page, 'Zoom out').click();
  assert.ok(Math.abs((await box()).width - first.width) < 1);

  await page.getByRole('tree').hover({ position: { x: 8, y: 8 } });
  const frame = await page.getByRole('tree').boundingBox();
  const beforeDrag = await box();
  await page.mouse.down();
  await page.mouse.move(frame.x + 68, frame.y + 48);
  await page.mouse.up();
  const afterDrag = await box();
  assert.ok(Math.abs(afterDrag.x - beforeDrag.x - 60) < 1.5);
  assert.ok(Math.abs(afterDrag.y - beforeDrag.y - 40) < 1.5);

  await page.mouse.wheel(0, -300);
  await page.waitForFunction(
    (width) =>
      document
        .querySelector('sherwood-tree')
        .shadowRoot.querySelector('[data-node="0"]')
        .getBoundingClientRect().width > width,
    first.width * 1.3,
  );

  await button(page, 'Expand all').click();
  await button(page, 'Zoom in').click();
  await button(page, 'Fit').click();
  assert.ok((await cardCount(page)) > 31);
  const view = await page.getByRole('tree').boundingBox();
  const drawing = await page.locator('.drawing').boundingBox();
  assert.ok(drawing.y >= view.y && drawing.y + drawing.height <= view.y + view.height);
  await button(page, 'Reset').click();
  assert.equal(await cardCount(page), 15);
});

test('the keyboard walks the tree', async (t) => {
  const page = await visitRents(t);
  const ids = (await readCards(page)).map(({ id }) => id);
  async function press(key) {
    await page.keyboard.press(key);
    const focused = page.locator('[role=treeitem][aria-selected=true]:focus');
    return [
      Number(await focused.getAttribute('data-node')),
      await focused.getAttribute('aria-expanded'),
    ];
  }

  await button(page, 'Zoom in').focus();
  assert.deepEqual(await press('Tab'), [0, 'true']);
  assert.deepEqual(await press('ArrowRight'), [ids[1], 'true']);
  assert.deepEqual(await press('ArrowLeft'), [ids[1], 'false']);
  assert.deepEqual(await press('ArrowDown'), [ids[8], 'true']);
  assert.deepEqual(await press('ArrowUp'), [ids[1], 'false']);
  assert.deepEqual(await press('ArrowLeft'), [0, 'true']);
  assert.deepEqual(await press('End'), [ids[14], 'false']);
  assert.deepEqual(await press('Enter'), [ids[14], 'true']);
  assert.equal(await page.getByLabel('Conditions that lead here').locator('li').count(), 3);
  assert.deepEqual(await press('Home'), [0, 'true']);
  assert.deepEqual(await press('Space'), [0, 'false']);
  assert.equal(await cardCount(page), 1);
});

test('the picker reaches every tree, and names its round and class', async (t) => {
  const page = await visit(t);
  await loadSample(page, 'Penguins');
  await configure(page, { Rounds: 4 });
  await train(page);
  const model = await Model.load(await downloadModel(page));
  await page.getByLabel('Pick a tree').press('End');
  assert.equal(
    await page.getByRole('tree').getAttribute('aria-label'),
    'Tree 12 of 12: round 4, class Gentoo',
  );
  await button(page, 'Expand all').click();
  assert.equal(await cardCount(page), model.tree(11).nodes.length);
  model.dispose();
});
