/** A scored file comes back as it went in, and the Python reads it as the page does. */

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Model } from 'sherwood-ml';
import { generator } from '../../benches/data.mjs';
import { assertClose } from '../support/data.mjs';
import { saved } from '../support/files.mjs';
import { skip } from '../support/judge.mjs';
import {
  chooseFile,
  configure,
  download,
  downloadModel,
  openTab,
  train,
  upload,
  useEngine,
  usePage,
} from './harness.mjs';
import { runPython } from './snippets.mjs';

const visit = usePage();
const ws = await useEngine();

async function score(page, name, content) {
  await openTab(page, 'Use');
  await chooseFile(page, name, content, 'Choose a file to score');
  await page.getByText(`of ${name}.`).or(page.getByRole('alert')).waitFor();
  assert.deepEqual(await page.getByRole('alert').allTextContents(), []);
  return Buffer.from(await download(page, 'Download with predictions')).toString();
}

/** Sales as a German spreadsheet saves them, with gaps among the codes. */
function germanSales() {
  const random = generator(2718);
  const below = (count) => Math.floor(random() * count);
  const rows = Array.from({ length: 300 }, () => {
    const [amount, day, month, code] = [
      below(500_000) / 100,
      1 + below(28),
      1 + below(9),
      below(4),
    ];
    const sold = amount / 100 + 5 * month + [0, 40, 10, 90][code] + random();
    const written = amount.toLocaleString('de', { minimumFractionDigits: 2 });
    const date = `${String(day).padStart(2, '0')}.0${month}.2024`;
    return [
      `${written} €`,
      date,
      ['3.1', '3.10', 'A7', ''][code],
      sold.toFixed(2).replace('.', ','),
    ];
  });
  return [['amount', 'day', 'code', 'sold'], ...rows].map((row) => `${row.join(';')}\r\n`).join('');
}

test('semicolons and decimal commas', async (t) => {
  const page = await visit(t);
  const text = `\ufeff${germanSales()}`;
  await upload(page, 'sales.csv', text);
  await configure(page, { 'Learning rate': 0.5 });
  await train(page);
  const model = await Model.load(await downloadModel(page));
  const { values } = await ws.predict(model, await ws.readTable({ text }));
  const predictionsIn = (scored) =>
    scored.match(/(?<=;)[\d,]+(?=\r?\n)/g).map((cell) => Math.fround(cell.replace(',', '.')));

  await t.test('come back in the scored file, which outlasts a look at another tab', async () => {
    const scored = await score(page, 'again.csv', text);
    assert.equal(scored.replace(/;[^;]+\r\n/g, '\r\n'), text);
    assert.deepEqual(predictionsIn(scored), [...values]);
    await openTab(page, 'Trees');
    await openTab(page, 'Use');
    await page.getByText('Scored 300 rows of again.csv.').waitFor();
  });

  const doubtful = 'amount;day;code\n1.234;01.08.2024;3.10\n2.345;02.03.2024;3.1\n';
  const meant = [
    { amount: 1234, day: '2024-08-01', code: '3.10' },
    { amount: 2345, day: '2024-03-02', code: '3.1' },
  ].map((row) => model.predictRow(row).value);

  await t.test('settle a file that is ambiguous by itself', async () => {
    assertClose(predictionsIn(await score(page, 'few.csv', doubtful)), meant);
  });

  await t.test('are read by the Python, as are a new code and a gap', { skip }, async () => {
    assertClose(await runPython(page, { 'sales.csv': text }), values);
    assertClose(
      await runPython(page, { 'sales.csv': `${doubtful}5;03.03.2024;B2\n5;03.03.2024;NA\n` }),
      [
        ...meant,
        ...['B2', null].map(
          (code) => model.predictRow({ amount: 5, day: '2024-03-03', code }).value,
        ),
      ],
    );
  });
});

test('amounts, and text that a spreadsheet would run', async (t) => {
  const page = await visit(t);
  const line = (_, row) =>
    `"$${(20_000 + row * 617).toLocaleString('en')}",${row % 7}%,${row + (row % 7) * 9}\n`;
  const text = `income,rate,score\n${Array.from({ length: 120 }, line).join('')}`;
  await upload(page, 'people.csv', text);
  await configure(page, { Rounds: 5 });
  await train(page);
  const model = await Model.load(await downloadModel(page));

  const contacts = ['+44 20 7946 0958', '@ann', '-', '=1+1', '<a>_x0041_&'];
  const fresh = `contact,income,rate\n${contacts.map((cell) => `${cell},-$5,2%\n`).join('')}`;
  const scored = await score(page, 'fresh.csv', fresh);

  await t.test('the text file guards it, and says so', async () => {
    const rows = scored
      .trimEnd()
      .split('\n')
      .slice(1)
      .map((row) => row.split(','));
    assert.deepEqual(
      rows.map(([contact]) => contact),
      ["'+44 20 7946 0958", "'@ann", '-', "'=1+1", '<a>_x0041_&'],
    );
    assert.ok(rows.every(([, income]) => income === '-$5'));
    assert.match(await page.locator('.changes').textContent(), /^3 cells would run as a formula/);
  });

  await t.test('the workbook keeps it as it was', async () => {
    const workbook = await download(page, 'Download as a workbook');
    const rows = await ws.rows(await ws.readTable(workbook, { missing: [] }));
    assert.deepEqual(
      rows.map(({ contact }) => contact),
      contacts,
    );
    assertClose([rows[0].predicted_score], [model.predictRow({ income: -5, rate: 0.02 }).value]);
  });

  await t.test('the Python reads amounts, in UTF-16 and above a footer', { skip }, async () => {
    const { values } = await ws.predict(model, await ws.readTable({ text }));
    assertClose(
      await runPython(page, {
        'people.csv': Buffer.from(`\ufeff${text}\nSource: a survey, 2024\n`, 'utf16le'),
      }),
      values,
    );
  });
});

test('Parquet, workbooks, JSON and files with no header are scored row for row', async (t) => {
  const page = await visit(t);
  const bare = Array.from({ length: 40 }, (_, row) => `${row % 7}.50,${row % 5},${row % 7}\n`);
  for (const [name, content] of [
    ...['snappy.parquet', 'plain.xlsx'].map((file) => [file, saved(file)]),
    ['records.json', saved('json/records.json')],
    ['bare.csv', Buffer.from(bare.join(''))],
  ]) {
    const table = await ws.readTable(content);
    const target = table.columns.findLast(({ type }) => type === 'number').name;
    const model = await ws.train(table, { target, rounds: 2 });
    await upload(page, `for-${name}.json`, model.save());
    const copy = await ws.readTable({ text: await score(page, name, content) });
    const { values } = await ws.predict(model, table);
    const rows = await ws.rows(copy, { count: copy.rows });
    assert.deepEqual(
      rows.map((row) => Math.fround(row[`predicted_${target}`])),
      [...values],
      name,
    );
    assert.deepEqual(
      rows.map(({ [`predicted_${target}`]: _, ...own }) => own),
      await ws.rows(table, { count: table.rows }),
      name,
    );
  }
});
