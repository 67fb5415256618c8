import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import {
  assertDrawnFrom,
  assertDrawsScores,
  assertShows,
  assertShowsScore,
  assertShowsShare,
  configure,
  loadSample,
  openTab,
  part,
  readAttribute,
  readCurve,
  readNumber,
  readRows,
  train,
  upload,
  useEngine,
  usePage,
  verdict,
} from './harness.mjs';
import { lettingsCsv, rentsCsv, toCsv } from './tables.mjs';

const visit = usePage();
const ws = await useEngine();

/** Trains the same model in the page and in Node. */
async function assess(page, text, target) {
  await configure(page, { Rounds: 6 });
  await train(page);
  await openTab(page, 'Quality');
  const model = await ws.train(await ws.readTable({ text }), {
    target,
    rounds: 6,
    validation: 0.2,
  });
  for (const [name, score] of Object.entries(model.assessment.metrics)) {
    const card = page.locator(`[data-metric="${name}"]`);
    assertShowsScore(await card.locator('dd').first().textContent(), score);
    await assertDrawsScores(card, [score]);
  }
  return model.assessment;
}

async function readMatrix(page, name) {
  const rows = await readRows(part(page, name).locator('table'));
  return rows.map((row) => row.slice(1).map(readNumber));
}

test('two classes get a threshold slider, ROC, precision-recall and calibration', async (t) => {
  const page = await visit(t);
  await upload(page, 'lettings.csv', lettingsCsv());
  const { curves, confusion } = await assess(page, lettingsCsv(), 'outcome');
  const [{ points, positives, negatives, calibration }] = curves;
  const matrixAt = ({ truePositives: hits, falsePositives: alarms }) => [
    [negatives - alarms, alarms],
    [positives - hits, hits],
  ];
  const shown = () => readMatrix(page, 'Confusion at the threshold');
  assert.deepEqual(await shown(), matrixAt(points.findLast(({ threshold }) => threshold >= 0.5)));
  // The class that matters comes last, and here it is the model's first.
  assert.deepEqual(await shown(), confusion.map((row) => row.toReversed()).toReversed());
  const slider = page.getByRole('slider');
  await slider.press('Home');
  await slider.press('ArrowRight');
  assert.deepEqual(await shown(), matrixAt(points.at(-2)));
  assertShowsShare(await slider.getAttribute('aria-valuetext'), points.at(-2).threshold);

  const take = (list, key) => list.map((point) => point[key]);
  for (const [title, xs, ys] of [
    [
      'ROC curve',
      [0, ...take(points, 'falsePositiveRate')],
      [0, ...take(points, 'truePositiveRate')],
    ],
    ['Precision and recall', take(points, 'truePositiveRate'), take(points, 'precision')],
    ['Calibration', take(calibration, 'predicted'), take(calibration, 'observed')],
  ]) {
    const [across, down] = await readCurve(part(page, title).locator('.curve.main'));
    assertDrawnFrom(across, xs);
    assertDrawnFrom(down, ys);
  }
});

test('several classes get a whole confusion matrix, and curves for any one', async (t) => {
  const page = await visit(t);
  await loadSample(page, 'Penguins');
  const text = readFileSync(new URL('../../www/samples/penguins.csv', import.meta.url), 'utf8');
  const { confusion, curves } = await assess(page, text, 'species');
  assert.deepEqual(await readMatrix(page, 'Confusion matrix'), confusion);
  await page.getByLabel('Class, against all others').selectOption({ label: 'Chinstrap' });
  const [, [missed, found]] = await readMatrix(page, 'Confusion at the threshold');
  assert.equal(missed + found, curves[1].positives);
});

test('long names of classes are cut to labels that differ', async (t) => {
  const page = await visit(t);
  const kinds = ['north', 'south', 'east'].map(
    (end) => `Customers of the large shop in the ${end}`,
  );
  const text = toCsv(
    ['size', 'label'],
    Array.from({ length: 90 }, (_, row) => [row % 7, kinds[row % 3]]),
  );
  await upload(page, 'shops.csv', text);
  await assess(page, text, 'label');
  const rows = await readRows(part(page, 'Confusion matrix').locator('table'));
  assert.deepEqual(rows.map(([name]) => /….* (\w+)$/.exec(name)[1]).sort(), [
    'east',
    'north',
    'south',
  ]);
});

test('a number gets predicted against actual, and residuals', async (t) => {
  const page = await visit(t);
  await upload(page, 'rents.csv', rentsCsv());
  const { sample, metrics } = await assess(page, rentsCsv(), 'rent');
  const { actual, predicted } = sample;
  const [, guess] = /against (\S+) for the baseline/.exec(await verdict(page));
  assertShows(guess, metrics.rmse.baseline);
  assert.ok(
    (await page.locator('[data-metric="rmse"]').textContent()).includes(`Baseline ${guess},`),
  );
  const dots = (title, axis) => readAttribute(part(page, title).locator('circle'), axis);
  assertDrawnFrom(await dots('Predicted against actual', 'cx'), predicted);
  assertDrawnFrom(await dots('Predicted against actual', 'cy'), actual);
  assertDrawnFrom(
    await dots('Residuals', 'cy'),
    actual.map((truth, row) => truth - predicted[row]),
  );
});
