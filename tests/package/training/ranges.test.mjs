/** Intervals, quantiles, and cells beyond the training range. */

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { randomSource } from '../../support/random.mjs';
import { simulate } from '../../support/structures.mjs';

const ws = await openWorkspace({ threads: 1 });
after(() => ws.close());

const random = randomSource('ranges');
/** The noise grows with `doubt`, which does not move the mean. */
const draw = (rows) =>
  Array.from({ length: rows }, () => {
    const [x, doubt] = [random.normal(), random.uniform()];
    return { x, doubt, y: 2 * x + (0.2 + 2 * doubt) * random.normal() };
  });
const [rows, fresh] = [draw(2000), draw(5000)];
const [table, freshTable] = [await ws.table(rows), await ws.table(fresh)];
const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
const assertCovers = (holds, level) => {
  const share = mean(holds.map(Number));
  assert.ok(Math.abs(share - level) < 0.03, `${share} for ${level}`);
};

test('an interval holds its share, is wider where rows vary more, and beats one width', async () => {
  const model = await ws.train(table, { target: 'y', interval: 0.9 });
  const { values, low, high } = await ws.predict(model, freshTable);
  assertCovers(
    fresh.map(({ y }, at) => low[at] <= y && y <= high[at]),
    0.9,
  );
  const width = (isChosen) =>
    mean(fresh.flatMap((row, at) => (isChosen(row) ? high[at] - low[at] : [])));
  assert.ok(width(({ doubt }) => doubt > 0.7) > 2 * width(({ doubt }) => doubt < 0.3));
  const errors = fresh.map(({ y }, at) => Math.abs(y - values[at])).sort((a, b) => a - b);
  assert.ok(width(() => true) < 2 * errors[4500]);

  const copy = await Model.load(model.save());
  for (const at of [0, 255, 256, 4999]) {
    assert.deepEqual(copy.predictRow(fresh[at]), {
      value: values[at],
      low: low[at],
      high: high[at],
    });
  }
  assert.equal(copy.interval, 0.9);
});

test('an interval comes with set rounds, a share or a table, and changes no prediction', async () => {
  const validation = await ws.table(draw(1000));
  for (const more of [{ rounds: 20 }, { validation: 0.4 }, { validation }]) {
    const model = await ws.train(table, { target: 'y', interval: 0.8, ...more });
    const { values, low, high } = await ws.predict(model, freshTable);
    assertCovers(
      fresh.map(({ y }, at) => low[at] <= y && y <= high[at]),
      0.8,
    );
    const plain = await ws.predict(await ws.train(table, { target: 'y', ...more }), freshTable);
    assert.deepEqual([plain.values, plain.low], [values, undefined]);
  }
});

test('on new groups an interval holds too', async () => {
  const simulation = simulate('groups-labels', 3000, 1, 10_000);
  const model = await ws.train(await ws.table(simulation.train), { target: 'y', interval: 0.9 });
  const { low, high } = await ws.predict(model, await ws.table(simulation.fresh));
  assertCovers(
    simulation.fresh.map(({ y }, at) => low[at] <= y && y <= high[at]),
    0.9,
  );
});

test('an interval needs a number to predict, and rows to measure', async () => {
  const refuses = async (some, options, message) =>
    assert.rejects(ws.train(await ws.table(some), { target: 'y', ...options }), { message });
  await refuses(rows, { interval: 90 }, /such as 0.9/);
  await refuses(rows.slice(0, 10), { interval: 0.9 }, /cannot be measured/);
  await refuses(rows.slice(0, 50), { interval: 0.99 }, /on 50 held-out rows/);
  await refuses(
    rows.map(({ x }) => ({ x, y: x > 0 })),
    { interval: 0.9 },
    /has classes/,
  );
});

test('quantiles are calibrated, never cross, and the most central is the value', async () => {
  const quantileAlpha = [0.95, 0.05, 0.52, 0.5];
  const options = { target: 'y', objective: 'reg:quantileerror', quantileAlpha };
  const model = await ws.train(table, options);
  const { values } = await ws.predict(model, freshTable);
  for (const [output, alpha] of quantileAlpha.entries()) {
    assertCovers(
      fresh.map(({ y }, at) => y <= values[4 * at + output]),
      alpha,
    );
  }
  for (const [at, row] of fresh.slice(0, 500).entries()) {
    const found = model.predictRow(row);
    const [top, bottom, above, median] = found.values;
    assert.ok(bottom <= median && median <= above && above <= top && found.value === median);
    assert.deepEqual(found.values, [...values.subarray(4 * at, 4 * at + 4)]);
  }
});

test('a number or a date far beyond training’s says so', async () => {
  const days = simulate('series', 300, 1);
  const trained = await ws.train(await ws.table(days.train), { target: 'y' });
  const model = await Model.load(trained.save());
  const [usual] = days.fresh;
  assert.equal(model.predictRow(usual).warnings, undefined);
  const odd = [
    usual,
    { ...usual, date: '2030-01-01' },
    { ...usual, x1: -40 },
    { ...usual, x1: 40 },
  ];
  const [{ code, column }] = model.predictRow(odd[1]).warnings;
  assert.deepEqual([code, column], ['extrapolation', 'date']);
  const { warnings } = await ws.predict(model, await ws.table(odd));
  assert.deepEqual(
    warnings.map(({ column, row, count }) => [column, row, count]),
    [
      ['date', 1, 1],
      ['x1', 2, 2],
    ],
  );
});
