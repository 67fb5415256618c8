/** An analyst's way from a real table to a decision, with every figure checked against the package. */

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { parquetReadObjects } from 'hyparquet';
import { Model } from 'sherwood-ml';
import { assertClose, scratchFolder } from '../support/data.mjs';
import {
  assertDrawnFrom,
  assertFitsWidth,
  assertShows,
  assertShowsScore,
  assertShowsShare,
  button,
  chooseFile,
  configure,
  download,
  downloadModel,
  downloadText,
  enter,
  OWN_TAB,
  openTab,
  part,
  readCurve,
  readNumber,
  readRows,
  reload,
  targetChoice,
  train,
  upload,
  useEngine,
  usePage,
} from './harness.mjs';
import { runSnippet } from './snippets.mjs';

const visit = usePage();
const ws = await useEngine();

const [header, ...lines] = readFileSync(
  new URL('../../www/samples/diamonds.csv', import.meta.url),
  'utf8',
)
  .trim()
  .split(/\r?\n/);
const every = (step, first) =>
  `${[header, ...lines.filter((_, at) => at % step === first)].join('\n')}\n`;
const [stones, fresh] = [every(12, 0), every(90, 1)];
const shape = {
  add: { dear: 'price > 9000', volume: 'x * y * z' },
  filter: 'cut != "Fair" and volume > 0',
};

/** By the keyboard alone. */
async function type(page, label, text) {
  await page.getByLabel(label, { exact: true }).focus();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type(text);
}

test('from a table to a decision', async (t) => {
  const page = await visit(t, OWN_TAB);
  const table = await ws.transform(await ws.readTable({ text: stones }), shape);
  const trained = await ws.train(table, {
    target: 'dear',
    effort: 'fast',
    ignore: ['x', 'y', 'z'],
  });
  const choice = trained.chooseThreshold({ missCost: 500, falseAlarmCost: 20, share: 150 / 1000 });
  const model = trained.withThreshold(choice);
  await upload(page, 'stones.csv', stones);

  await t.test(
    'formulas and a filter shape the table, and a wrong one changes nothing',
    async () => {
      async function add(name, formula) {
        await type(page, 'New column', name);
        await page.keyboard.press('Tab');
        await page.keyboard.press('ControlOrMeta+a');
        await page.keyboard.type(`${formula}\n`);
      }
      await add('volume', 'x * why');
      assert.match(
        await part(page, 'Shape the data').getByRole('alert').textContent(),
        /no column "why"/,
      );
      for (const [name, formula] of Object.entries(shape.add)) {
        await add(name, formula);
        await page.getByLabel(`Type of ${name}`).waitFor();
      }
      await type(page, 'Keep only rows where', `${shape.filter}\n`);
      await page.getByText(`keeps ${table.rows.toLocaleString('en')} of 4,495 rows`).waitFor();
      await reload(page);
      const preview = await readRows(part(page, 'Preview').locator('table'));
      const rows = await ws.rows(table, { count: preview.length });
      assertClose(
        preview.map((cells) => Number(cells.at(-1))),
        rows.map(({ volume }) => volume),
        1e-9,
      );

      await targetChoice(page).selectOption('dear');
      await page.getByLabel('Effort').selectOption('fast');
      for (const name of 'xyz') await page.getByRole('checkbox', { name, exact: true }).uncheck();
      await train(page);
      assert.match(
        await page.getByLabel('Warnings').textContent(),
        /"price" is left out.*tick it under Data/,
      );
      assert.deepEqual((await Model.load(await downloadModel(page))).save(), trained.save());
    },
  );

  await t.test('costs and a capacity give the best threshold, its gain and its lift', async () => {
    await openTab(page, 'Quality');
    await type(page, 'Cost of a miss', '500');
    await page.getByText('Enter both costs').waitFor();
    for (const text of ['20', '150', '1000']) {
      await page.keyboard.press('Tab');
      await page.keyboard.type(text);
    }
    await reload(page);
    await openTab(page, 'Quality');
    assert.equal(await page.getByLabel('Cases that you can handle').inputValue(), '150');
    const shown = await page.getByRole('slider').getAttribute('aria-valuetext');
    assertClose([parseFloat(shown) / 100], [choice.probability], 1e-9);
    assertShowsShare(await page.locator('.trade-off').textContent(), choice.recall);
    const figures = async (selector) =>
      (await page.locator(selector).textContent()).match(/\d[\d,.]*\d|\d/g);
    const [gain, , cost, baseline] = await figures('.gain');
    for (const [text, each] of [
      [gain, choice.gain],
      [cost, choice.cost],
      [baseline, choice.baselineCost],
    ])
      assertShows(text, each * 1000);
    const [, flagged, , lift] = await figures('.lift');
    assert.equal(readNumber(flagged), Math.round(choice.share * 1000));
    assertShows(lift, choice.lift);
    const [lifts, gains] = await Promise.all(
      (await page.locator('.lift-plots .curve.main').all()).map(readCurve),
    );
    assertDrawnFrom(
      gains[1],
      choice.curve.map((it) => it.gain),
    );
    assertDrawnFrom(
      lifts[1],
      choice.curve.slice(-lifts[1].length).map((it) => it.lift),
    );

    await page.getByRole('slider').press('ArrowLeft');
    assert.ok(
      (await Model.load(await downloadModel(page))).threshold.probability < choice.probability,
    );
    await button(page, 'Take the best').press('Enter');
  });

  await t.test(
    'the segments, the scores by a column and the worst rows are those of held-out rows',
    async () => {
      await openTab(page, 'Errors');
      await page.getByLabel('Column to score by').selectOption('color');
      const found = await ws.errors(model, table, { by: 'color' });
      assert.ok(found.heldOut && found.segments.length > 0);
      for (const [name, slices] of [
        ['Worst segments', found.segments],
        ['Scores by color', found.by],
      ]) {
        const rows = await readRows(page.getByRole('table', { name }));
        assert.equal(rows.length, slices.length + 1);
        for (const [at, { description, rows: count, metrics }] of [
          found.overall,
          ...slices,
        ].entries()) {
          assert.ok(
            rows[at][0].startsWith(`${description} ${count.toLocaleString('en')} rows`),
            rows[at][0],
          );
          assertShowsScore(rows[at][2], metrics.logloss);
        }
      }
      const worst = await readRows(part(page, 'Worst rows').locator('table'));
      assert.deepEqual(
        worst.map((cells) => cells.slice(0, 3).map(readNumber)),
        found.worst.map(({ row, actual, predicted }) => [row + 1, actual, predicted]),
      );
      await button(page, `Explain row ${worst[0][0]}`).press('Enter');
      await page
        .getByRole('table', { name: 'Waterfall' })
        .getByText(`Row ${worst[0][0]}`)
        .waitFor();
      // The formula's own column has no field, and follows those that it reads.
      await enter(page.getByLabel('x', { exact: true }), 9);
      const [row] = await ws.rows(table, { start: found.worst[0].row, count: 1 });
      const { cell } = model
        .explainRow({ ...row, x: 9 })
        .contributions.find(({ column }) => column === 'volume');
      await page.getByRole('table', { name: 'Waterfall' }).getByText(`volume ${cell}`).waitFor();
    },
  );

  await t.test(
    'a new file is checked, sorted and explained, in its own dialect, a workbook or Parquet',
    async () => {
      await openTab(page, 'Use');
      await page.getByLabel('Sort the rows').press('Space');
      await page.getByLabel('three main reasons').press('Space');
      const inPoints = fresh.replace(/^[\d.]+/gm, (carat) => Math.round(carat * 100));
      await chooseFile(page, 'points.csv', inPoints, 'Choose a file to score');
      const { columns } = await ws.drift(model, await ws.readTable({ text: inPoints }));
      const { message, status } = columns.find(({ name }) => name === 'carat');
      assert.equal(status, 'broken');
      await page.locator('.drift.loud').getByText(message).waitFor();
      const boxes = await Promise.all(
        [page.locator('.drift'), button(page, 'Download with predictions')].map((it) =>
          it.boundingBox(),
        ),
      );
      assert.ok(boxes[0].y < boxes[1].y);

      const text = fresh.replaceAll(',', ';').replaceAll('.', ',');
      await chooseFile(page, 'fresh.csv', text, 'Choose a file to score');
      await page.locator('.drift.good').waitFor();
      const rows = await ws.readTable({ text });
      const [order, { values, labels }, reasons] = [
        await ws.rank(model, rows),
        await ws.predict(model, rows),
        await ws.reasons(model, rows),
      ];
      const own = await ws.rows(rows, { rows: order });
      const expected = own.map((cells, at) => ({
        ...cells,
        predicted_dear: labels[order[at]],
        chance_1: values[order[at]],
        ...Object.fromEntries(
          reasons[order[at]].map((it, place) => [`reason_${place + 1}`, it.text]),
        ),
      }));
      const scored = await download(page, 'Download with predictions');
      assert.ok(
        Buffer.from(scored)
          .toString()
          .split('\n')[1]
          .startsWith(`${text.split('\n')[order[0] + 1]};1;0,`),
      );
      const parquet = await download(page, 'Download as Parquet');
      for (const file of [scored, await download(page, 'Download as a workbook'), parquet]) {
        const found = await ws.rows(await ws.readTable(file), { count: 9999 });
        assert.deepEqual(
          found.map((row) => ({ ...row, chance_1: Math.fround(row.chance_1) })),
          expected,
        );
      }
      const [first] = await parquetReadObjects({ file: parquet.buffer, rowEnd: 1 });
      assert.deepEqual(
        [first.carat, first.price, first.cut],
        [own[0].carat, BigInt(own[0].price), own[0].cut],
      );
    },
  );

  await t.test('every export is the package’s, with the threshold and the formula', async () => {
    await page.getByLabel('Database').selectOption('SQLite');
    await page.getByLabel('Its table of rows').fill('shop.stones');
    for (const [name, content] of Object.entries({
      'Download model': model.save(),
      'Download as UBJSON': model.save('ubj'),
      'Download as ONNX': model.save('onnx'),
      'Download for Python': model.toPython(),
      'Download for JavaScript': model.toJavaScript(),
      'Download as SQL': model.toSql({ from: 'shop.stones', dialect: 'sqlite' }),
    })) {
      assert.ok(Buffer.from(content).equals(await download(page, name)), name);
    }
    const code = `${await downloadText(page, 'Download', part(page, 'JavaScript'))}console.log(JSON.stringify(labels));`;
    assert.deepEqual(
      runSnippet(process.execPath, 'model.mjs', code, { 'stones.csv': stones }),
      (await ws.predict(model, table)).labels,
    );
  });

  await t.test('the report opens offline, prints, and holds rows only on request', async () => {
    const [plain, path] = [
      await downloadText(page, 'Download a report'),
      join(scratchFolder(), 'report.html'),
    ];
    await page.getByLabel('Include the worst rows').check();
    const withRows = await downloadText(page, 'Download a report');
    const { worst } = await ws.errors(model, table);
    const cells = (await ws.rows(table, { rows: worst.map(({ row }) => row) })).map(({ volume }) =>
      volume.toPrecision(6).slice(0, -1),
    );
    const textOf = (html) => html.replace(/<style>.*<\/style>|<[^>]*>/gs, ' ');
    assert.deepEqual(
      [withRows, plain].map(
        (html) => cells.filter((it) => textOf(html).includes(` ${it}`)).length > 10,
      ),
      [true, false],
    );
    assert.doesNotMatch(plain, /<script|<link|<img|url\(|The worst rows/);

    writeFileSync(path, plain);
    const context = await page
      .context()
      .browser()
      .newContext({ offline: true, viewport: { width: 390, height: 800 } });
    const report = await context.newPage();
    await report.goto(pathToFileURL(path).href);
    for (const [name, score] of Object.entries(model.assessment.metrics)) {
      assertShowsScore(
        await report.locator(`[data-metric=${name}] dd`).first().textContent(),
        score,
      );
    }
    const importance = await readRows(report.getByRole('table', { name: 'Importance' }));
    assert.deepEqual(
      importance.map(([name]) => name),
      model.importance().flatMap(({ column, count }) => (count ? column : [])),
    );
    assert.ok((await report.locator('.card').count()) >= 3);
    assert.match(await part(report, 'The data').textContent(), /volume = x \* y \* z/);
    assert.ok(
      (await part(report, 'The split').textContent()).includes(model.assessment.split.reason),
    );
    assert.match(await part(report, 'The decision').textContent(), /A miss costs 500.*It gains/);
    assert.ok((await part(report, 'Limits').textContent()).includes(shape.filter));
    await assertFitsWidth(report);
    await report.evaluate(axe.source);
    assert.deepEqual(
      (await report.evaluate(() => window.axe.run())).violations.map(({ id }) => id),
      [],
    );
    if (context.browser().browserType().name() === 'chromium') {
      const pages = String(await report.pdf({ format: 'A4' })).match(/\/Type \/Page\b/g).length;
      assert.ok(pages >= 2 && pages <= 5, `${pages} pages`);
    }
    await context.close();
  });

  await t.test(
    'under another filter, a run is judged on rows that it did not learn from',
    async () => {
      await openTab(page, 'Data');
      await type(page, 'Keep only rows where', 'carat > 1\n');
      await page.getByText('learned from the file as it was read before').waitFor();
      await openTab(page, 'Errors');
      const note = await page.getByText('each predicted while it was held out').textContent();
      const large = await ws.transform(await ws.readTable({ text: stones }), {
        ...shape,
        filter: 'carat > 1',
      });
      const { heldOut, overall } = await ws.errors(model, large);
      const flattered = (await ws.assess(model, large)).metrics.logloss.value;
      assert.ok(heldOut && overall.metrics.logloss.value > flattered);
      assert.match(note, new RegExp(`^Among ${overall.rows.toLocaleString('en')} rows`));
    },
  );

  await t.test(
    'training again keeps the costs, and chooses its own threshold by them',
    async () => {
      await train(page);
      const again = await Model.load(await downloadModel(page));
      const { probability } = again.chooseThreshold({
        missCost: 500,
        falseAlarmCost: 20,
        share: 0.15,
      });
      assert.equal(again.threshold.probability, probability);
      assert.notEqual(probability, choice.probability);
    },
  );
});

test('a report names no people and outlasts new columns, and two rows are not called alike', async (t) => {
  const page = await visit(t);
  const visits = Array.from(
    { length: 600 },
    (_, at) => `Person${at % 40},${at % 7},${((at % 40) * 7) % 11}\n`,
  );
  await upload(page, 'visits.csv', `who,x,y\n${visits.join('')}`);
  await configure(page, { Rounds: 3 });
  await train(page);
  await openTab(page, 'Data');
  for (const [name, formula] of [
    ['twice', '2 * x'],
    ['2024', 'twice + 1'],
  ]) {
    await type(page, 'New column', name);
    await page.keyboard.press('Tab');
    await page.keyboard.type(`${formula}\n`);
    await page.getByLabel(`Type of ${name}`).waitFor();
  }
  await openTab(page, 'Use');
  const plain = await downloadText(page, 'Download a report');
  assert.match(plain, /who: \d+ labels/);
  assert.doesNotMatch(plain, /Person\d/);
  await page.getByLabel('Include the worst rows').check();
  assert.match(await downloadText(page, 'Download a report'), /The worst rows/);
  await chooseFile(page, 'two.csv', 'who,x\nAnn,1\nBo,2\n', 'Choose a file to score');
  await page.getByText('too few rows to check').waitFor();
});

test('a model with no names is matched to a table by position', async (t) => {
  const page = await visit(t);
  const table = await ws.readTable({ text: fresh });
  const rows = await ws.rows(table, { count: table.rows });
  const data = rows.flatMap(({ carat, depth }) => [carat, depth]);
  const own = await ws.train(await ws.table({ data, rows: rows.length, cols: 2 }), {
    target: rows.map(({ price }) => price),
    rounds: 5,
  });
  const file = JSON.parse(Buffer.from(own.save()));
  file.learner.attributes = {};
  await upload(page, 'nameless.json', JSON.stringify(file));
  await openTab(page, 'Use');
  await chooseFile(page, 'fresh.csv', fresh, 'Choose a file to score');
  await page.getByLabel('The model’s column 2').selectOption('depth');
  await button(page, 'Match the columns by position').click();
  const scored = await ws.readTable(await download(page, 'Download with predictions'));
  const model = await Model.load(await downloadModel(page));
  assert.deepEqual(
    model.columns.map(({ name }) => name),
    ['carat', 'depth'],
  );
  assertClose(
    (await ws.rows(scored, { count: scored.rows })).map((row) => row.predicted_target),
    rows.map(({ carat, depth }) => own.predictRow({ f0: carat, f1: depth }).value),
  );

  await upload(page, 'fresh.csv', fresh);
  await page.goBack();
  await page.getByLabel('Rows to explain it with').selectOption('fresh.csv');
  await reload(page);
  await openTab(page, 'Errors');
  await page.getByLabel('Column with the true values').selectOption('price');
  const [[, , score]] = await readRows(page.getByRole('table', { name: 'Worst segments' }));
  assertShowsScore(score, (await ws.errors(model, table, { target: 'price' })).overall.metrics.mae);
});

test('a file that is not UTF-8 offers the encodings, each with its reading', async (t) => {
  const page = await visit(t);
  const bytes = Buffer.concat([
    Buffer.from(`town,n\n${'Ayr,1\n'.repeat(5000)}`),
    Buffer.from([0xcc, 0xee, 0xf1, 0xea, 0xe2, 0xe0]),
    Buffer.from(',2\n'),
  ]);
  await chooseFile(page, 'towns.csv', bytes);
  await button(page, 'Western (Windows) Ìîñêâà,2').waitFor();
  await button(page, 'Cyrillic Москва,2').click();
  await page.getByText('2 categories: Ayr, Москва').waitFor();
});
