import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { assertClose, failure, scratchFolder, toCsv } from '../../support/data.mjs';
import { mpiTrainer, skipMpi } from '../../support/native.mjs';
import { squaredError, TASKS, taskRows, withRoles } from '../../support/tasks.mjs';

const folder = scratchFolder();
const [csv, rows] = [join(folder, 'rows.csv'), taskRows(900)];
writeFileSync(csv, toCsv(rows));

const [ws, team] = [
  await openWorkspace({ parallel: 'threads' }),
  await openWorkspace({ parallel: 'columns', threads: 3 }),
];
after(() => Promise.all([ws.close(), team.close()]));
const [table, shared] = [await ws.readTable(csv), await team.readTable(csv)];

const firstMiss = (predictions, labels) => Math.abs(predictions[0] - labels[0]);
const CUSTOM = { target: 'amount', objective: squaredError, evalMetric: firstMiss };
const SHORT = { effort: 'fast', eta: 0.5, maxDepth: 3 };

for (const [name, roles] of Object.entries({ ...TASKS, custom: CUSTOM })) {
  const options = withRoles({ ...roles, ...SHORT });
  const model = await ws.train(table, options);

  test(`${name}: workers that share the columns give the threads' bytes`, async () => {
    assert.ok(Buffer.from((await team.train(shared, options)).save()).equals(model.save()));
  });

  if (name !== 'custom') {
    test(`${name}: so do ranks over MPI`, { skip: skipMpi }, () => {
      const path = join(folder, 'model.json');
      const { status, stderr } = mpiTrainer(path)(2, csv, options);
      assert.equal(status, 0, stderr);
      assert.ok(readFileSync(path).equals(model.save()));
    });
  }

  test(`${name}: explanations add up to the margins, and a saved model is the same`, async () => {
    const loaded = await Model.load(model.save());
    assert.ok(Buffer.from(loaded.save()).equals(model.save()));
    const { values, outputs } = await ws.predict(model, table, { margin: true });
    const sums = Array.from({ length: 20 * outputs }, (_, at) => {
      const { bias, contributions } = loaded.explainRow(rows[Math.floor(at / outputs)], {
        output: at % outputs,
      });
      return contributions.reduce((sum, it) => sum + it.contribution, bias);
    });
    assertClose(sums, values.subarray(0, sums.length));
  });

  test(`${name}: it is cross-validated, and continued`, async () => {
    const { predictions } = await ws.crossValidate(table, { ...options, folds: 2 });
    assert.ok(predictions.values.every(Number.isFinite));
    const fixed = withRoles({ ...roles, rounds: 2 });
    const longer = await ws.train(table, {
      ...(name === 'custom' && CUSTOM),
      from: await ws.train(table, fixed),
      rounds: 1,
    });
    const whole = await ws.train(table, { ...fixed, rounds: 3 });
    assertClose((await ws.predict(longer, table)).values, (await ws.predict(whole, table)).values);
  });
}

test('squared log error learns amounts that span many orders of magnitude', async () => {
  const skewed = await ws.table(
    taskRows(3000).map(({ size, age, fine }) => ({
      size,
      age,
      y: Math.exp(10 + size / 4 + 2 * fine),
    })),
  );
  const { assessment } = await ws.train(skewed, {
    target: 'y',
    objective: 'reg:squaredlogerror',
    effort: 'fast',
  });
  // The noise alone gives 0.58.
  assert.ok(assessment.metrics.rmsle.value < 0.65, String(assessment.metrics.rmsle.value));
});

/** Each set of several columns that some path of a tree asks about. */
function columnsThatMeet(model) {
  const met = new Set();
  for (let tree = 0; tree < model.treeCount; tree++) {
    const { nodes } = model.tree(tree);
    const walk = ({ column, left, right }, above) => {
      if (column === undefined) met.add([...new Set(above)].sort().join());
      else for (const child of [left, right]) walk(nodes[child], [...above, column]);
    };
    walk(nodes[0], []);
  }
  return [...met].filter((it) => it.includes(',')).sort();
}

test('no path of a tree joins columns that the constraints keep apart', async () => {
  const allowed = ['age,colour', 'age,size'];
  assert.deepEqual(
    columnsThatMeet(await ws.train(table, withRoles({ ...TASKS.interactions, rounds: 30 }))),
    allowed,
  );
  const blend = await ws.train(table, withRoles({ ...TASKS.interactions, effort: 'best' }));
  assert.deepEqual(
    columnsThatMeet(blend).filter((it) => !allowed.includes(it)),
    [],
  );
  const misspelt = { target: 'amount', interactionConstraints: [['Size', 'age']] };
  await assert.rejects(ws.train(table, misspelt), failure('unknown-column', /Did you mean "size"/));
});
