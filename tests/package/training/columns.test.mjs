import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { root } from '../../../pkg-config/shell.mjs';
import { aimedAt, failure, scratchFolder, simulatedRows, toCsv } from '../../support/data.mjs';
import { mpiTrainer, skipMpi } from '../../support/native.mjs';
import { remarks, smoothRows } from '../../support/prose.mjs';

const folder = scratchFolder();
const csv = join(folder, 'rows.csv');
// Two blocks of rows, with a column of each type.
const rows = simulatedRows(21_000).map((row, at) => ({
  ...row,
  id: `row${at}`,
  day: `2024-0${1 + (at % 9)}-1${at % 7}`,
}));
writeFileSync(csv, toCsv(rows));

const RUNS = [
  aimedAt('grade', {
    rounds: 3,
    weight: 'weight',
    subsample: 0.7,
    colsampleBylevel: 0.7,
    maxBin: 700,
  }),
  aimedAt('amount', {
    rounds: 3,
    treeMethod: 'exact',
    gamma: 5,
    monotoneConstraints: { age: -1 },
    validation: 0.1,
  }),
  aimedAt('flag', { eta: 0.9, earlyStoppingRounds: 2, maxDepth: 3 }),
  aimedAt('amount', {
    rounds: 2,
    objective: 'reg:absoluteerror',
    maxLeaves: 12,
    growPolicy: 'lossguide',
    ignore: ['day', 'shop', 'region', 'colour', 'fine'],
  }),
];

const threaded = await openWorkspace({ parallel: 'threads' });
after(() => threaded.close());

/** All that can differ, of every way to train. */
async function trainAll(ws) {
  const table = await ws.readTable(csv);
  const sparse = await ws.readTable({
    text: rows
      .slice(0, 900)
      .map((row, at) => `${row.amount} ${at % 40}:${row.size} 40:${row.fine}\n`)
      .join(''),
  });
  const models = [];
  for (const run of RUNS) models.push(await ws.train(table, run));
  models.push(
    await ws.train(table, { from: models[0], rounds: 1, validation: table }),
    await ws.train(sparse, { rounds: 3 }),
  );
  const { predictions } = await ws.crossValidate(sparse, { rounds: 2, folds: 2 });
  return {
    files: models.map((model) => Buffer.from(model.save())),
    warnings: models.map((model) => model.warnings),
    predictions,
  };
}
const expected = await trainAll(threaded);

for (const threads of [1, 2, 3, 7]) {
  test(`${threads} workers that share the columns give the threads' bytes`, async (t) => {
    const ws = await openWorkspace({ parallel: 'columns', threads });
    t.after(() => ws.close());
    const found = await trainAll(ws);
    assert.deepEqual(
      found.files.map((file, run) => file.equals(expected.files[run])),
      Array(6).fill(true),
    );
    assert.deepEqual(
      [found.warnings, found.predictions],
      [expected.warnings, expected.predictions],
    );
  });
}

test('only splits and a bit for each row travel, and a failure keeps the team', async (t) => {
  const ws = await openWorkspace({ parallel: 'columns', threads: 3 });
  t.after(() => ws.close());
  const [table, sent] = [await ws.readTable(csv), []];
  await assert.rejects(
    ws.train(table, aimedAt('amount', { rounds: 50, eta: 1e9 })),
    failure('diverged', /round/),
  );
  await ws.train(
    table,
    aimedAt('amount', {
      rounds: 2,
      maxDepth: 1,
      onProgress: ({ bytesSent }) => sent.push(bytesSent),
    }),
  );
  const bitmaps = (2 * rows.length) / 8;
  assert.ok(
    sent.length === 2 && sent.every((bytes) => bytes > bitmaps * 0.9 && bytes < bitmaps + 4000),
    String(sent),
  );
});

test('ranks over MPI give the same bytes, and a bad cell on one ends them all', {
  skip: skipMpi,
}, async () => {
  const model = join(folder, 'model.json');
  const run = mpiTrainer(model);
  for (const [ranks, index] of [
    [1, 0],
    [2, 1],
    [3, 0],
    [3, 2],
    [7, 3],
  ]) {
    const { status, stderr } = run(ranks, csv, RUNS[index]);
    assert.equal(status, 0, stderr);
    assert.ok(readFileSync(model).equals(expected.files[index]), `${ranks} ranks, run ${index}`);
  }
  // A blend, with text and derived features.
  const texts = remarks(400, 'ranks');
  const blended = join(folder, 'blended.csv');
  writeFileSync(
    blended,
    toCsv(
      smoothRows(400, 'ranks', 8).map(({ a, b, colour, y }, at) => ({
        a,
        remark: texts[at].remark,
        b,
        colour,
        y: y + 2 * texts[at].cost,
      })),
    ),
  );
  const best = { target: 'y', effort: 'best' };
  const ours = await threaded.train(await threaded.readTable(blended), best);
  assert.ok(ours.derived.length > 0 && ours.columns[1].scores);
  assert.equal(run(2, blended, best).stderr, '');
  assert.ok(readFileSync(model).equals(ours.save()));

  const manual = readFileSync(join(root, 'docs/reference/scaling.md'), 'utf8');
  const [, ranks, sample, options] = manual.match(/^mpirun -n (\d) \S+ (\S+) '(.*)' model\.json$/m);
  assert.equal(run(ranks, join(root, sample), JSON.parse(options)).status, 0);
  const { value } = (await Model.load(model)).predictRow({ carat: 1, x: 6.4, y: 6.4, z: 4 });
  assert.ok(value > 2000 && value < 15_000, `${value} dollars for a stone of one carat`);

  const bad = join(folder, 'bad.csv');
  writeFileSync(bad, 'a,b,y\n1,2,3\n2,1e99,4\n');
  const { status, stderr } = run(2, bad, { target: 'y' });
  assert.equal(status, 1);
  assert.match(stderr, /"b".*line 3/);
});
