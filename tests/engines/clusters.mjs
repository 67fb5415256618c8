/** Runs the manual's code for a cluster, on models with categories and awkward names. */

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { Model, openWorkspace } from 'sherwood-ml';
import { root } from '../../pkg-config/shell.mjs';
import { readRows } from '../exports/models.mjs';
import { AWKWARD_OPTIONS, awkwardRows, quotedCsv } from '../exports/python.mjs';
import { assertClose, scratchFolder } from '../support/data.mjs';
import { python, skip } from '../support/judge.mjs';

const aimedAt = (target, rows) => rows.map(({ [target]: y, ...row }) => ({ ...row, y }));
const sample = (name, target) => aimedAt(target, readRows(join(root, 'www/samples', name), 3000));
const corpus = process.env.SHERWOOD_CORPUS;

/** Each kind's rows, and the options to train and to read with. */
const KINDS = {
  'awkward names and labels, with a range': [
    () => awkwardRows(800),
    { rounds: 10, interval: 0.8, neutralMissing: true },
    AWKWARD_OPTIONS,
  ],
  'a default model of five classes': [() => sample('diamonds.csv', 'cut'), {}],
  ...(corpus && {
    'dates and two classes': [
      () => aimedAt('late', readRows(join(corpus, 'tables/flights.csv.gz'), 3000)),
      { rounds: 10, neutralMissing: true },
    ],
  }),
};

const ON_ONE_MACHINE = `
import pandas, xgboost, sherwood_model as model
rows, types = pandas.read_csv("rows.csv"), model.booster.feature_types
matrix = xgboost.DMatrix(model.features(rows), model.target(rows.y), feature_types=types, enable_categorical=True)
xgboost.train(model.PARAMS, matrix, 20, xgb_model=model.booster).save_model("alone.json")`;

const worstError = (ours, theirs) =>
  Math.max(...ours.map((it, at) => Math.abs(it - theirs[at]) / Math.max(1, Math.abs(it))));

/** @param {string} heading of the manual's section, whose script `driver` runs on a local cluster */
export async function testCluster(heading, driver) {
  const ws = await openWorkspace();
  after(() => ws.close());
  const manual = readFileSync(join(root, 'docs/reference/scaling.md'), 'utf8');
  const [, example] = manual.match(new RegExp(`### ${heading}\n.*?\`\`\`python\n(.*?)\`\`\``, 's'));

  for (const [name, [read, options, reading]] of Object.entries(KINDS)) {
    test(`${heading} scores and trains further: ${name}`, { skip }, async (t) => {
      const text = quotedCsv(read().map((row, id) => ({ id, ...row })));
      const table = await ws.readTable({ text }, reading);
      const model = await ws.train(table, { target: 'y', ignore: ['id'], ...options });
      const cwd = scratchFolder();
      const files = {
        'rows.csv': text,
        'sherwood_model.py': model.toPython(),
        'example.py': example,
      };
      for (const [file, content] of Object.entries(files)) writeFileSync(join(cwd, file), content);
      const env = { ...process.env, PYTHONPATH: cwd, OMP_NUM_THREADS: '1' };
      execFileSync(python, [fileURLToPath(driver)], { cwd, env, stdio: 'pipe' });
      execFileSync(python, ['-c', ON_ONE_MACHINE], { cwd, env });
      const { scored, longer } = JSON.parse(readFileSync(join(cwd, 'found.json'), 'utf8'));

      const { values, labels, low, high, outputs } = await ws.predict(model, table);
      const names = outputs > 1 ? model.classes.map((it) => `probability_${it}`) : ['prediction'];
      const theirs = scored.flatMap((row) => names.map((it) => row[it]));
      const column = (it) => scored.map((row) => row[it]);
      assertClose(values, theirs);
      t.diagnostic(`The worst error is ${worstError([...values], theirs).toExponential(1)}.`);
      if (labels) assert.deepEqual(column(outputs > 1 ? 'prediction' : 'prediction_label'), labels);
      if (low)
        assertClose([...low, ...high], ['prediction_low', 'prediction_high'].flatMap(column));

      const loaded = await Model.load(join(cwd, 'longer.json'));
      assert.equal(loaded.rounds, model.rounds + 20);
      assert.deepEqual(loaded.columns, model.columns);
      assertClose((await ws.predict(loaded, table)).values, longer);
      // The new trees must split categories as categories.
      const { trees } = JSON.parse(readFileSync(join(cwd, 'longer.json'))).learner.gradient_booster
        .model;
      assert.ok(trees.slice(model.treeCount).some((tree) => tree.split_type.includes(1)));
      const metric = labels ? 'logloss' : 'rmse';
      const loss = async (it) => (await ws.assess(it, table)).metrics[metric].value;
      // The cluster's rounds must gain about what XGBoost's do on one machine.
      const alone = await Model.load(join(cwd, 'alone.json'));
      const [before, ours, best] = [await loss(model), await loss(loaded), await loss(alone)];
      assert.ok(
        best < before && before - ours > 0.8 * (before - best),
        `${before} ${ours} ${best}`,
      );
    });
  }
}
