import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Model } from 'sherwood-ml';
import {
  button,
  chooseFile,
  configure,
  downloadModel,
  loadSample,
  tableHeading,
  targetChoice,
  train,
  upload,
  usePage,
} from './harness.mjs';
import { rentsCsv, toCsv } from './tables.mjs';

const visit = usePage();

test('a dropped file is summarised, and a column can be left out', async (t) => {
  const page = await visit(t);
  const text = rentsCsv();
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'rents.csv'));
    return transfer;
  }, text);
  await page.locator('.drop-zone').dispatchEvent('drop', { dataTransfer });

  assert.match(await tableHeading(page, 'rents.csv').textContent(), /1,500 rows, 4 columns/);
  const cells = (name) => page.getByRole('row', { name }).getByRole('cell').allTextContents();
  assert.deepEqual(await cells('town'), ['6 categories', '0']);
  assert.match((await cells('age'))[1], new RegExp(`^${text.match(/,,/g).length} \\(`));

  await page.getByRole('checkbox', { name: 'town' }).uncheck();
  await configure(page, { Rounds: 3 });
  await train(page);
  const model = await Model.load(await downloadModel(page));
  assert.deepEqual(
    model.columns.map(({ name }) => name),
    ['area', 'age'],
  );
  assert.equal(model.target, 'rent');
  model.dispose();
});

test('the default target has a likely name, or else is the last usable column', async (t) => {
  const page = await visit(t);
  const cases = {
    price: 'carat,price,x,y\n1,2,3,4\n2,3,4,5\n',
    Label: 'Label,price,x\n0,2,3\n1,3,4\n',
    SalePrice: 'area,SalePrice,year\n1,2,3\n2,3,4\n',
    b: 'a,b,empty,constant\n1,2,,k\n2,3,,k\n',
  };
  for (const [target, text] of Object.entries(cases)) {
    await upload(page, `for-${target}.csv`, text);
    assert.equal(await targetChoice(page).inputValue(), target);
  }
});

test('bad files are explained in place, and the page goes on working', async (t) => {
  const page = await visit(t);
  const alert = (hasText) => page.getByRole('alert').filter({ hasText }).locator('p').textContent();

  await chooseFile(page, 'nothing.csv', '');
  assert.match(await alert('Could not read nothing.csv'), /empty/i);
  await chooseFile(page, 'ragged.csv', 'a,b\n1,2\n3,4\n5,6,7\n8,9\n');
  assert.match(await alert('Could not read ragged.csv'), /line 4/i);

  const rows = Array.from({ length: 50 }, (_, row) => [row, 7]);
  await upload(page, 'constant.csv', toCsv(['size', 'outcome'], rows));
  await button(page, 'Train').click();
  assert.match(await alert('Could not train'), /outcome/);

  await loadSample(page, 'Penguins');
  await train(page);
  assert.equal(await page.getByRole('alert').count(), 0);
});

test('names that look like HTML stay text', async (t) => {
  const page = await visit(t);
  const [file, column, target] = ['<u>file.csv', '<b>kind</b>', '<i>is</i>'];
  const categories = ['<img src=x>', '<s>"&amp;</s>'];
  const rows = Array.from({ length: 200 }, (_, row) => [categories[row % 2], `<em>${row % 2}`]);
  await upload(page, file, toCsv([column, target], rows));
  await train(page);
  await page.getByRole('treeitem').nth(1).click();

  const drawn = await page.getByRole('tree').textContent();
  for (const category of categories) assert.ok(drawn.includes(`${column} is ${category}`));
  assert.ok((await page.locator('.verdict').textContent()).includes(target));
  assert.ok((await page.getByLabel('Selected branch').textContent()).includes('<em>1'));
  assert.equal(await page.locator('main :is(u, b, img, s, em), .verdict i').count(), 0);
});

test('a long list of categories is shortened on its card, and whole on selection', async (t) => {
  const page = await visit(t);
  const districts = Array.from({ length: 60 }, (_, index) => `District ${index + 10}`);
  const rows = Array.from({ length: 1800 }, (_, row) => [
    districts[row % 60],
    row % 60 < 30 ? 1 : 9,
  ]);
  await upload(page, 'districts.csv', toCsv(['district', 'size'], rows));
  await train(page);

  const listed = [];
  for (const card of await page.getByRole('treeitem', { level: 2 }).all()) {
    assert.match(await card.locator('.condition').textContent(), /^district: .+ \+\d+$/);
    await card.click();
    const full = await page.getByLabel('Conditions that lead here').textContent();
    listed.push(...full.match(/District \d+/g));
  }
  assert.deepEqual(listed.sort(), districts);
});
