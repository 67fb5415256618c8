import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { Model, openWorkspace } from 'sherwood-ml';
import { aimedAt, assertClose, simulatedRows } from '../support/data.mjs';
import { folder, modelPath, python, script, skip } from '../support/judge.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const rows = simulatedRows(600);
const table = await ws.table(rows);
const NUMBERS = ['colour', 'region', 'shop'];
const paths = { longer: join(folder, 'longer.json'), own: join(folder, 'own.ubj') };
const predict = async (model, of = table) => [...(await ws.predict(model, of)).values];
const sortEach = (values, width) =>
  values.flatMap((_, at) => (at % width ? [] : values.slice(at, at + width).sort((a, b) => a - b)));

for (const [release, path] of Object.entries(JSON.parse(process.env.SHERWOOD_XGBOOSTS ?? '{}'))) {
  function ask(model, details, of = rows) {
    const code = ({ categories, name }, row, index) => {
      if (row[name] === null || !categories) return row[name];
      const { unseenCode } = JSON.parse(stored.learner.attributes.sherwood).columns[index];
      return categories.includes(row[name]) ? categories.indexOf(row[name]) : (unseenCode ?? null);
    };
    writeFileSync(modelPath, model.save());
    const stored = JSON.parse(new TextDecoder().decode(model.save()));
    const features = of.map((row) => model.columns.map((column, at) => code(column, row, at)));
    const labels = of.map((row) => model.classes?.indexOf(row[model.target]) ?? row[model.target]);
    const input = JSON.stringify({ model: modelPath, features, labels, ...paths, ...details });
    const env = { ...process.env, PYTHONPATH: path };
    const found = JSON.parse(execFileSync(python, [script('release.py')], { input, env }));
    assert.equal(found.release, release);
    return found;
  }

  test(`XGBoost ${release} scores and continues our model of classes`, { skip }, async () => {
    const model = await ws.train(table, aimedAt('grade', { rounds: 4, ignore: NUMBERS }));
    const theirs = ask(model, { params: {} });
    assertClose(await predict(model), theirs.ours);
    const again = await Model.load(modelPath);
    assert.deepEqual(again.tree(1), model.tree(1));
    assertClose(await predict(await Model.load(paths.longer)), theirs.longer);
  });

  test(`XGBoost ${release} and we agree on quantiles, in any order`, { skip }, async () => {
    const params = { objective: 'reg:quantileerror', quantile_alpha: [0.45, 0.5, 0.55] };
    const options = { ...params, quantile_alpha: [0.55, 0.45, 0.5], rounds: 20, ignore: NUMBERS };
    const model = await ws.train(table, aimedAt('amount', options));
    const theirs = ask(model, { params });
    const ours = await predict(model);
    const rising = ours.map((_, at) => ours[at - (at % 3) + ((at + 1) % 3)]);
    assertClose(rising, sortEach(theirs.ours, 3));
    assert.deepEqual(await predict(await Model.load(modelPath)), ours);

    const own = await Model.load(paths.own);
    assertClose(await predict(own), theirs.own);
    assertClose(await predict(await Model.load(own.save())), theirs.own);
    const crosses = sortEach(theirs.own, 3).some((value, at) => value !== theirs.own[at]);
    assert.equal(crosses, release < '3.4');
  });

  test(`XGBoost ${release} scores a new category by its code`, { skip }, async () => {
    const model = await ws.train(table, aimedAt('amount', { ignore: ['shop'] }));
    const fresh = rows.map((row, at) => (at % 2 ? row : { ...row, colour: 'teal', region: 'r99' }));
    assertClose(await predict(model, await ws.table(fresh)), ask(model, {}, fresh).ours);
  });
}
