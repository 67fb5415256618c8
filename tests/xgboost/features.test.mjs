import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { openWorkspace } from 'sherwood-ml';
import { assertClose } from '../support/data.mjs';
import { modelPath, python, script, skip } from '../support/judge.mjs';
import { onRemarks, remarks, smoothRows } from '../support/prose.mjs';

const ws = await openWorkspace();
after(() => ws.close());

function rowsOf(count, name) {
  const texts = remarks(count, name);
  return smoothRows(count, name, 8).map(({ y, ...row }, at) => {
    const cost = y + texts[at].cost;
    const grade = cost < 2 ? 'low' : cost < 7 ? 'mid' : 'high';
    return { remark: texts[at].remark, ...row, cost, late: Number(cost > 4), grade };
  });
}

for (const [target, effort] of [
  ['cost', 'best'],
  ['late', 'best'],
  ['grade', 'good'],
]) {
  test(`XGBoost predicts and explains a ${effort} model of ${target} from its features`, {
    skip,
  }, async () => {
    const model = await ws.train(
      await ws.table(rowsOf(900, 'seen')),
      onRemarks(target, { effort }),
    );
    assert.ok(model.columns[0].scores && model.training.parts.some(({ additive }) => additive));
    assert.equal(model.derived.length > 0, effort === 'best');
    const odd = [{ colour: 'green' }, { remark: null }, { a: null }, { b: 0 }, { c: -1e9 }];
    const table = await ws.table(rowsOf(60, 'fresh').map((row, at) => ({ ...row, ...odd[at] })));
    const features = await ws.features(model, table);
    writeFileSync(modelPath, model.save());
    const input = JSON.stringify({ ...features, values: [...features.values] });
    const theirs = JSON.parse(execFileSync(python, [script('features.py'), modelPath], { input }));
    assertClose((await ws.predict(model, table)).values, theirs.values, 1e-4);

    // A column's value is the sum of its features', and of half of those derived from it.
    const [ours, names] = [await ws.explain(model, table), [...features.columns, 'bias']];
    const columns = [...ours.columns, 'bias'];
    const expected = new Float64Array(ours.values.length);
    for (const [at, value] of theirs.shap.entries()) {
      const sources = names[at % names.length].replace(/\.words\d$/, '').split(/ [-+*/] /);
      const start = Math.floor(at / names.length) * columns.length;
      for (const source of sources)
        expected[start + columns.indexOf(source)] += value / sources.length;
    }
    assertClose(ours.values, expected, 1e-3);
  });
}
