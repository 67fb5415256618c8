import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { Model } from 'sherwood-ml';
import { assertClose, failure } from './data.mjs';

/** Checks every model in a file that tests/xgboost/zoo.py wrote. */
export async function checkZoo(t, ws, path) {
  const { release, models } = JSON.parse(gunzipSync(readFileSync(path)));
  assert.equal(models.length, 32);
  for (const theirs of models) {
    await t.test(theirs.kind, async () => {
      for (const encoding of ['json', 'ubj']) {
        await checkModel(ws, release, theirs, Buffer.from(theirs[encoding], 'base64'));
      }
    });
  }
}

async function checkModel(ws, release, theirs, bytes) {
  const { kind } = theirs;
  if (!theirs.rows) {
    return assert.rejects(Model.load(bytes), failure('unsupported-model', new RegExp(kind)));
  }
  const loaded = await Model.load(bytes, { rounds: 'all' });
  const lacksNames = (name) =>
    release < '3.1' || (release < '3.4' && kind === 'accented categories' && name === 'shop');
  const coded = ['shop', 'floor'].filter((name) => name in theirs.rows[0] && lacksNames(name));
  const warned = loaded.warnings.filter(({ code }) => code === 'category-codes');
  assert.deepEqual(
    warned.map(({ column }) => column),
    coded,
  );
  const rows = theirs.rows.map((row, index) => ({
    ...row,
    ...Object.fromEntries(coded.map((name) => [name, theirs.codes[index][name]])),
  }));
  const table = await ws.table(rows, { missing: [] });

  for (const model of [
    loaded,
    await Model.load(loaded.save()),
    await Model.load(loaded.save('ubj')),
  ]) {
    const { values, labels } = await ws.predict(model, table);
    assertClose(kind === 'multi:softmax' ? labels : values, theirs.values);
    assertClose((await ws.predict(model, table, { margin: true })).values, theirs.margins);
    if (theirs.shap) assertClose((await ws.explain(model, table)).values, theirs.shap);
    else if (release < '3')
      await assert.rejects(ws.explain(model, table), failure('unsupported-model', /cover/));
    else {
      const { bias, contributions } = model.explainRow(rows[0], { output: 1 });
      assertClose(
        [contributions.reduce((sum, it) => sum + it.contribution, bias)],
        [theirs.margins[1]],
      );
    }
    assert.equal(model.rounds, kind === 'best_iteration' ? theirs.bestIteration + 3 : 4);
    assert.equal(model.bestIteration, theirs.bestIteration);
  }
  for (const [measure, scores] of Object.entries(theirs.importance ?? {})) {
    const ours = loaded.importance(measure);
    assertClose(
      ours.map((entry) => entry[measure]),
      ours.map(({ column }) => scores[column] ?? 0),
    );
  }
  if (theirs.bestValues) {
    const stopped = await Model.load(bytes);
    assert.deepEqual(
      stopped.warnings.map(({ code }) => code),
      ['best-iteration'],
    );
    for (const best of [stopped, await Model.load(loaded.save(), { rounds: 'best' })]) {
      assertClose((await ws.predict(best, table)).values, theirs.bestValues);
    }
  }
  if (coded.includes('shop')) {
    assert.throws(() => loaded.predictRow({ shop: 'west' }), failure('bad-value', /codes/));
  }
}
