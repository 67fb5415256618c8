import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { QuantileSketch } from 'sherwood-ml';
import { failure } from '../support/data.mjs';

const scrambled = (count) =>
  Float64Array.from({ length: count }, (_, index) => (index * 7919) % count);

test('quantiles and ranks of many values are within the bound', async () => {
  const count = 500_000;
  const sketch = (await QuantileSketch.create()).add(scrambled(count));
  const bound = sketch.errorBound();
  assert.ok(bound > 0 && bound <= 0.001);
  assert.deepEqual(
    [sketch.min, sketch.max, sketch.count, sketch.totalWeight],
    [0, count - 1, count, count],
  );
  for (const share of [0.001, 0.25, 0.5, 0.99]) {
    assert.ok(Math.abs(sketch.quantile(share) / count - share) <= bound);
    assert.ok(Math.abs(sketch.rank(share * count) - share) <= bound);
  }
  assert.deepEqual(
    sketch.boundaries(4).map((edge) => Math.round((edge / count) * 100)),
    [0, 25, 50, 75],
  );
  assert.ok(sketch.save().length < count * 4);
});

test('NaN is counted, no weight adds nothing, and weights may sum to 1', async () => {
  const sketch = await QuantileSketch.create();
  assert.deepEqual(
    [sketch.quantile(0.5), sketch.rank(1), sketch.boundaries(3)],
    [Number.NaN, Number.NaN, []],
  );
  sketch.add([1, Number.NaN, 2, null, 99], [0.125, 1, 0.125, 1, 0]).add(3, 0.75).add(Number.NaN);
  assert.deepEqual([sketch.count, sketch.skipped, sketch.totalWeight, sketch.max], [3, 3, 1, 3]);
  assert.deepEqual(
    [0.1, 0.2, 0.3].map((share) => sketch.quantile(share)),
    [1, 2, 3],
  );
  assert.deepEqual(
    [0, 1, 2.5, 3].map((value) => sketch.rank(value)),
    [0, 0.125, 0.25, 1],
  );
  assert.equal(sketch.add(Int16Array.of(4, 5), 2).merge(sketch).totalWeight, 10);
});

test('bad input adds nothing, wherever it comes', async () => {
  const sketch = (await QuantileSketch.create()).add(1);
  const before = sketch.save();
  const [values, weights] = [scrambled(100_000), new Float32Array(100_000).fill(1)];
  for (const weight of [-1, Number.NaN, Number.POSITIVE_INFINITY]) {
    weights[70_000] = weight;
    assert.throws(
      () => sketch.add(values, weights),
      failure('bad-value', /index 70000/, { row: 70_000 }),
    );
    assert.throws(() => sketch.add(2, weight), failure('bad-value', /weight/));
  }
  assert.throws(() => sketch.add([1, '2']), failure('bad-value', /values\[1\]/));
  assert.throws(() => sketch.add([1, 2], [1e308, 1e308]), failure('too-large', /Scale/));
  for (const call of [
    () => sketch.add([1, 2], [1]),
    () => sketch.add('12'),
    () => sketch.quantile(99),
    () => sketch.rank('1'),
    () => sketch.boundaries(0),
    () => sketch.merge({}),
  ]) {
    assert.throws(call, failure('bad-parameter', /takes/));
  }
  assert.deepEqual(sketch.save(), before);
  await assert.rejects(QuantileSketch.create({ error: 0 }), failure('bad-parameter', /error/));
  await assert.rejects(
    QuantileSketch.create({ eror: 0.1 }),
    failure('unknown-parameter', /"error"/),
  );
  await assert.rejects(
    QuantileSketch.load(before.subarray(0, -1)),
    failure('bad-model', /checksum/),
  );
  sketch.dispose();
  assert.throws(() => sketch.quantile(0.5), failure('disposed', /sketch/));
});

test('a version 1 sketch opens whole, and goes on as it would have', async () => {
  const stored = (name) => readFileSync(new URL(`../formats/sketch-v1/${name}`, import.meta.url));
  const sketch = await QuantileSketch.load(stored('sketch.bin'));
  const facts = () => [
    sketch.error,
    sketch.count,
    sketch.skipped,
    sketch.totalWeight,
    sketch.errorBound(),
    sketch.boundaries(8),
  ];
  const opened = facts();
  sketch.add(scrambled(3000));
  assert.deepEqual([opened, facts()], JSON.parse(stored('expected.json')));
});
