import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { aimedAt, assertClose, failure, simulatedRows } from '../../support/data.mjs';

const ws = await openWorkspace();
after(() => ws.close());
const rows = simulatedRows(600).map((row, index) => {
  const when = new Date(Date.UTC(2023, 0, 1) + index * 37 * 3_600_000);
  return { ...row, when, amount: row.amount + (when.getUTCDay() === 0 ? 3 : 0) };
});
const table = await ws.table(rows);
const amount = await ws.train(
  table,
  aimedAt('amount', { rounds: 12, maxDepth: 4, ignore: ['shop'] }),
);
const grade = await ws.train(table, aimedAt('grade', { rounds: 5, maxDepth: 3 }));
const sum = (numbers) => [...numbers].reduce((total, number) => total + number, 0);

test("a row's explanation is the table's, and sums to its margin", async () => {
  for (const model of [amount, grade]) {
    const { values, columns, outputs } = await ws.explain(model, table);
    const margins = (await ws.predict(model, table, { margin: true })).values;
    assert.deepEqual(
      columns,
      model.columns.map(({ name }) => name),
    );
    for (const index of [0, 77, 599]) {
      const found = model.explainRow(rows[index]);
      assert.deepEqual(found.prediction, model.predictRow(rows[index]));
      assert.equal(model.classes?.[found.output], found.prediction.label);
      const start = (index * outputs + found.output) * (columns.length + 1);
      const parts = [...found.contributions.map(({ contribution }) => contribution), found.bias];
      assert.deepEqual(parts, [...values.subarray(start, start + parts.length)]);
      assertClose([found.margin], [margins[index * outputs + found.output]]);
    }
  }
  assert.throws(() => grade.explainRow(rows[0], { output: 3 }), failure('bad-parameter', /0 to 2/));
});

test('a date is one column, whose parts the trees split on', async () => {
  const parts = ['time', 'month', 'day', 'dayOfYear', 'weekday', 'hour'];
  assert.deepEqual(amount.columns.at(-1), { name: 'when', type: 'date', parts });
  const { column, part, threshold } = amount.tree(0).nodes[0];
  assert.deepEqual({ column, part, threshold }, { column: 'when', part: 'weekday', threshold: 7 });
  const copy = await Model.load(amount.save());
  const on = (when) => copy.predictRow({ ...rows[0], when }).value;
  assert.ok(on('2026-12-27') > on('2026-12-26') + 2);
  assert.deepEqual(
    [on('27/12/2026'), on('Dec 27, 2026')],
    Array(2).fill(on(new Date('2026-12-27'))),
  );
  assert.throws(
    () => on('01/02/2026'),
    failure('ambiguous-input', /which part is the day/, { column: 'when' }),
  );
  assert.throws(() => on('soon'), failure('bad-value', /a date/));

  const british = rows.map((row) => ({
    ...row,
    when: row.when.toLocaleDateString('en-GB', { timeZone: 'UTC' }),
  }));
  const model = await ws.train(await ws.table(british), aimedAt('amount', { rounds: 3 }));
  assert.deepEqual(
    model.predictRow({ when: '01/02/2026' }),
    model.predictRow({ when: '2026-02-01' }),
  );
});

test('importance counts the splits, and its SHAP is the mean size', async () => {
  const splits = Array.from(
    { length: grade.treeCount },
    (_, index) => grade.tree(index).nodes,
  ).flat();
  const { values, columns } = await ws.explain(grade, table);
  const entries = await ws.importance(grade, table);
  for (const { column, count, totalGain, shap } of entries) {
    const own = splits.filter((node) => node.column === column);
    const sizes = values
      .filter((_, at) => columns[at % (columns.length + 1)] === column)
      .map(Math.abs);
    assertClose(
      [count, totalGain, shap],
      [own.length, sum(own.map(({ gain }) => gain)), sum(sizes) / 600],
    );
  }
  assert.deepEqual(
    entries,
    entries.toSorted((a, b) => b.shap - a.shap),
  );
  assert.equal(amount.importance()[0].column, 'when');
  assertClose([sum(amount.importance('cover').map(({ share }) => share))], [1]);
  assert.throws(() => amount.importance('shap'), failure('bad-parameter', /ws.importance/));
});

test('partial dependence is the mean prediction with one column set', async () => {
  for (const [model, options, points] of [
    [amount, { column: 'size', points: 7 }, 7],
    [amount, { column: 'when', points: 3 }, 3],
    [amount, { column: 'age', grid: [3, null] }, 2],
    [grade, { column: 'colour' }, 3],
  ]) {
    const { grid, values, column } = await ws.partialDependence(model, table, options);
    const means = grid.flatMap((value) => {
      const cell = column === 'when' ? new Date(value) : value;
      const all = rows.map((row) => model.predictRow({ ...row, [column]: cell }));
      const each = all.map((it) => it.probabilities ?? [it.value]);
      return each[0].map((_, output) => sum(each.map((row) => row[output])) / rows.length);
    });
    assert.equal(grid.length, points);
    assertClose(values, means);
  }
  await assert.rejects(
    ws.partialDependence(amount, table, { column: 'sise' }),
    failure('unknown-column', /"size"/),
  );
});

test('paths, leaves and node statistics tell one story', async () => {
  const { values: leaves, trees } = await ws.leaves(amount, table);
  const paths = rows.map((row) => amount.paths(row));
  assert.deepEqual(
    [...leaves],
    paths.flat().map(({ leaf }) => leaf),
  );
  assert.equal(trees, 12);
  const shifts = rows.map(
    (row, at) => amount.predictRow(row).value - sum(paths[at].map(({ value }) => value)),
  );
  assertClose(
    shifts,
    rows.map(() => sum(rows.map((row) => row.amount)) / 600),
  );

  const { nodes } = amount.tree(5);
  const stats = await ws.nodeStats(amount, table, { tree: 5, bins: 4 });
  assert.deepEqual(
    stats.map((it) => it.rows),
    nodes.map((node) => node.rows),
  );
  for (const [id, { distribution, targetMean }] of stats.entries()) {
    const inside = rows.filter((_, at) => paths[at][5].nodes.includes(id));
    assertClose([targetMean], [sum(inside.map((row) => row.amount)) / inside.length]);
    assert.equal(distribution === undefined, nodes[id].kind === 'leaf');
    if (!distribution || nodes[id].part) continue;
    const { edges, categories, counts, missing, others } = distribution;
    const cells = inside.map((row) => row[nodes[id].column]).filter((cell) => cell !== null);
    const isIn = (cell, bin) =>
      edges
        ? Math.fround(cell) >= edges[bin] && (bin === 3 || Math.fround(cell) < edges[bin + 1])
        : cell === categories[bin];
    assert.deepEqual(
      counts,
      counts.map((_, bin) => cells.filter((cell) => isIn(cell, bin)).length),
    );
    assert.deepEqual([missing, sum(counts) + others], [inside.length - cells.length, cells.length]);
  }
  const [root] = await ws.nodeStats(grade, table, { tree: 0 });
  assert.deepEqual(
    root.classCounts,
    grade.classes.map((name) => rows.filter((row) => row.grade === name).length),
  );
  const unlabelled = await ws.table(rows.map(({ grade: _, ...row }) => row));
  assert.equal((await ws.nodeStats(grade, unlabelled, { tree: 0 }))[0].classCounts, undefined);
});
