import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Model } from 'sherwood-ml';
import { saved } from '../support/files.mjs';
import {
  assertDrawnFrom,
  button,
  chooseFile,
  configure,
  downloadModel,
  downloadText,
  enter,
  goTo,
  loadSample,
  openTab,
  part,
  readAttribute,
  readRows,
  tableHeading,
  targetChoice,
  train,
  upload,
  useEngine,
  usePage,
} from './harness.mjs';
import { rentsCsv, toCsv } from './tables.mjs';

const visit = usePage();
const ws = await useEngine();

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
  const row = (name) => page.getByRole('row').filter({ has: page.getByLabel(`Type of ${name}`) });
  await row('town').getByText('6 categories').waitFor();
  assert.equal(await row('town').locator('.missing').textContent(), 'None');
  assert.match(
    await row('age').locator('.missing').textContent(),
    new RegExp(`^${text.match(/,,/g).length} \\(`),
  );
  for (const { name, counts } of await ws.summarize(await ws.readTable({ text }))) {
    assertDrawnFrom(
      [0, ...(await readAttribute(row(name).locator('.bin'), 'height'))],
      [0, ...counts],
      0.04,
    );
  }
  const firstLines = text.split('\n').slice(1, 9);
  assert.deepEqual(
    await readRows(part(page, 'Preview').locator('table')),
    firstLines.map((line) => line.split(',').map((cell) => cell || 'missing')),
  );

  await page.getByLabel('Type of age').selectOption('category');
  await row('age').getByText('80 categories').waitFor();
  await page.getByLabel('Type of town').selectOption('number');
  assert.match(await page.getByRole('alert').textContent(), /stays as it was.*town/);
  assert.equal(await page.getByLabel('Type of town').inputValue(), 'category');
  await button(page, 'Dismiss').click();

  await page.getByRole('checkbox', { name: 'town' }).uncheck();
  await configure(page, { Rounds: 3 });
  await train(page);
  const model = await Model.load(await downloadModel(page));
  assert.deepEqual(
    model.columns.map(({ name, type }) => `${name} ${type}`),
    ['area number', 'age category'],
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
  const alert = (hasText) =>
    page.getByRole('alert').filter({ hasText }).locator('> p').textContent();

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

test('a reading problem offers the control that fixes it', async (t) => {
  const page = await visit(t);
  for (const [name, content, label, choice, cell] of [
    [
      'dates.csv',
      'day,n\n01/02/2024,1\n03/04/2024,2\n',
      'Order of dates',
      'Day first',
      '2024-02-01',
    ],
    ['marks.csv', 'a;b\n1,234;x\n2,345;y\n', 'Decimal mark', 'Comma: 1.234,5', '1.234'],
    [
      'latin.csv',
      Buffer.from('a,b\ncafé,1\nthé,2\n', 'latin1'),
      'Encoding',
      'Western (Windows)',
      'café',
    ],
  ]) {
    await chooseFile(page, name, content);
    const control = page.getByRole('alert').getByRole('combobox', { name: label });
    await control.selectOption({ label: choice });
    await button(page.getByRole('alert'), 'Read again').click();
    await tableHeading(page, name).waitFor();
    await page.getByRole('tabpanel').getByText(cell).first().waitFor();
  }
});

const previewed = (page) => readRows(part(page, 'Preview').locator('table'));

/** Changes the folded reading options, and waits for a cell that only the new reading has. */
async function readAgain(page, change, cell) {
  const closed = page.locator('.read-form details:not([open]) summary');
  if (await closed.count()) await closed.click();
  await change();
  await button(page, 'Read again').click();
  await part(page, 'Preview').getByText(cell, { exact: true }).first().waitFor();
}

test('cells that mean missing may hold a comma, and add to the usual words', async (t) => {
  const page = await visit(t);
  await upload(page, 'cold.csv', 'low;days;kind\n-99,9;9;a\n1,5;-999;b\n2,5;3;NA\n3,5;4;a\n');
  const field = page.getByLabel('Cells that mean missing');
  await readAgain(page, () => field.fill('-99,9\n-999'), 'missing');
  await part(page, 'Preview').getByText('-999').waitFor({ state: 'detached' });
  await part(page, 'Preview').waitFor();
  assert.deepEqual(await previewed(page), [
    ['missing', '9', 'a'],
    ['1.5', 'missing', 'b'],
    ['2.5', '3', 'missing'],
    ['3.5', '4', 'a'],
  ]);
  await readAgain(page, () => page.getByLabel('Also NA, null').uncheck(), 'NA');
});

test('the preview shows how dates were read, and a summary does not round codes', async (t) => {
  const page = await visit(t);
  await chooseFile(
    page,
    'days.csv',
    'day,code\n01/12/2023,20240305\n02/11/2023,20240307\n03/10/2023,20240309\n',
  );
  await page.getByLabel('Order of dates').selectOption('Day first');
  await button(page, 'Read again').click();
  await page.getByText('20240305 to 20240309, median 20240307').waitFor();
  await part(page, 'Preview').waitFor();
  const days = async () => (await previewed(page)).map(([day]) => day);
  assert.deepEqual(await days(), ['2023-12-01', '2023-11-02', '2023-10-03']);
  await readAgain(
    page,
    () => page.getByLabel('Order of dates').selectOption('Month first'),
    '2023-01-12',
  );
  assert.deepEqual(await days(), ['2023-01-12', '2023-02-11', '2023-03-10']);
});

test('changes of type all hold, and Train waits for them', async (t) => {
  const page = await visit(t);
  await upload(page, 'rents.csv', rentsCsv());
  await configure(page, { Rounds: 2 });
  // No reading can end between these steps, as none would in a large file.
  await page.evaluate(async () => {
    for (const name of ['age', 'area']) {
      const choice = document.querySelector(`[aria-label="Type of ${name}"]`);
      choice.value = 'category';
      choice.dispatchEvent(new Event('change', { bubbles: true }));
      for (let turn = 0; turn < 10; turn++) await Promise.resolve();
    }
    document.querySelector('.run-form .primary').click();
  });
  await page.locator('.verdict').waitFor();
  const model = await Model.load(await downloadModel(page));
  assert.deepEqual(
    model.columns.map(({ type }) => type),
    ['category', 'category', 'category'],
  );
});

test('a type is forgotten with its column, and a wrong sheet is refused in view', async (t) => {
  const page = await visit(t);
  await upload(page, 'two.csv', 'a,b\n1,2\nc,d\n3,4\n5,6\n');
  await page.getByLabel('Type of a').selectOption('text');
  await page.getByText('Free text').waitFor();
  await readAgain(page, () => enter(page.getByLabel('Lines to skip'), 2), 'c');
  await page.getByLabel('Type of c').waitFor();

  await upload(page, 'plain.xlsx', saved('plain.xlsx'));
  await page.getByText('Reading options').click();
  await page.getByLabel('Name of the sheet').fill('nowhere');
  await button(page, 'Read again').click();
  const field = page.getByRole('alert').getByLabel('Name of the sheet');
  assert.equal(await field.inputValue(), 'nowhere');
  const { y, height } = await field.boundingBox();
  assert.ok(y > 0 && y + height < page.viewportSize().height, `it is at ${y}`);
});

test('a footer and a short row are no obstacle, and 6.611 beside 790 is asked about', async (t) => {
  const page = await visit(t);
  await upload(page, 'noted.csv', 'a,b,c\n1,2,3\n4,5\n6,7,8\nSource: a survey\n');
  await tableHeading(page, 'noted.csv 3 rows').waitFor();
  await chooseFile(page, 'prices.tsv', 'item\tprice\nlamp\t790\nsofa\t6.611\n');
  await page.getByRole('alert').getByLabel('Decimal mark').selectOption(',');
  await button(page.getByRole('alert'), 'Read again').click();
  await part(page, 'Preview').getByText('6611').waitFor();
});

test('Parquet, Excel and Arrow files open, by readers that load on demand', async (t) => {
  const page = await visit(t);
  for (const name of ['kinds.parquet', 'plain.xlsx', 'kinds.arrow']) {
    await upload(page, name, saved(name));
    const { columns } = await ws.readTable(saved(name));
    await part(page, 'Preview').waitFor();
    assert.deepEqual(
      await part(page, 'Preview').locator('th').allTextContents(),
      columns.map(({ name }) => name),
    );
  }
});

test('a JSON document with two tables asks which is meant', async (t) => {
  const page = await visit(t);
  const rows = (name) => Array.from({ length: 3 }, (_, row) => ({ [name]: row, kind: 'k' }));
  await chooseFile(page, 'two.json', JSON.stringify({ sales: rows('sold'), stock: rows('held') }));
  await page.getByRole('alert').getByLabel('JSON key of the table').fill('stock');
  await button(page.getByRole('alert'), 'Read again').click();
  await page.getByLabel('Type of held').waitFor();
});

test('a table of 100,000 columns lists a few, and finds any', async (t) => {
  const page = await visit(t);
  const lines = Array.from(
    { length: 60 },
    (_, row) => `${row % 2} 3:${row % 7} 99999:${row % 2}\n`,
  );
  await upload(page, 'wide.svm', lines.join(''));
  assert.equal(await page.getByRole('checkbox').count(), 40);
  await page.getByLabel('Find a column').fill('f99999');
  await page.getByText('Showing 1 of 1.').waitFor();
  assert.equal(await targetChoice(page).inputValue(), 'label');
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

  const picture = await page.evaluate(
    (text) => {
      const svg = new DOMParser().parseFromString(text, 'image/svg+xml');
      const tags = new Set([...svg.querySelectorAll('*')].map(({ localName }) => localName));
      return { tags: [...tags], text: svg.documentElement.textContent };
    },
    await downloadText(page, 'SVG'),
  );
  const drawingTags = ['svg', 'title', 'g', 'rect', 'path', 'line', 'circle', 'text', 'tspan'];
  assert.deepEqual(
    picture.tags.filter((tag) => !drawingTags.includes(tag)),
    [],
  );
  for (const category of categories) assert.ok(picture.text.includes(`${column} is ${category}`));

  const markup = page.locator('body :is(u, b, s, em), main img, .verdict i');
  for (const [tab, text] of [
    ['Data', categories[0]],
    ['Runs', target],
    ['Quality', '<em>1'],
    ['Why'],
    ['Use', file],
  ]) {
    await openTab(page, tab);
    if (tab === 'Why')
      await page.getByRole('img', { name: `Partial dependence on ${column}` }).waitFor();
    else await page.getByRole('tabpanel').getByText(text).first().waitFor();
    assert.equal(await markup.count(), 0, tab);
  }
  await goTo(page, 'Workspace');
  assert.equal(await page.getByLabel(`Name of ${file}`).inputValue(), file);
  assert.equal(await markup.count(), 0);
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

  const [listed, cards] = [[], page.getByRole('treeitem', { level: 2 })];
  await cards.first().waitFor();
  for (const card of await cards.all()) {
    assert.match(await card.locator('.condition').textContent(), /^district: .+ \+\d+$/);
    await card.click();
    const full = await page.getByLabel('Conditions that lead here').textContent();
    listed.push(...full.match(/District \d+/g));
  }
  assert.deepEqual(listed.sort(), districts);
});
