import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { Model, openWorkspace } from 'sherwood-ml';
import { aimedAt, failure, simulatedRows } from '../../support/data.mjs';
import { checkZoo } from '../../support/zoo.mjs';

const ws = await openWorkspace();
after(() => ws.close());
const zoo = (release) => new URL(`../../formats/xgboost/${release}.json.gz`, import.meta.url);
const stored = (release, kind) =>
  atob(
    JSON.parse(gunzipSync(readFileSync(zoo(release)))).models.find((it) => it.kind === kind).json,
  );

for (const release of ['2.1.4', '3.4.1']) {
  test(`XGBoost ${release}'s models score and explain as they do there`, (t) =>
    checkZoo(t, ws, zoo(release)));
}

test('base_score is one number, or a list with an entry for each class', async () => {
  const document = JSON.parse(stored('3.4.1', 'multi:softmax'));
  const marginsAt = async (score) => {
    document.learner.learner_model_param.base_score = score;
    const model = await Model.load({ text: JSON.stringify(document) });
    return [0, 1, 2].map((output) => model.explainRow({ a: 1 }, { output }).margin);
  };
  const base = await marginsAt('0');
  for (const [score, shifts] of [
    ['5E-1', [0.5, 0.5, 0.5]],
    ['[4.6E-1]', [0.46, 0.46, 0.46]],
    ['[1E0,2E0,-3E0]', [1, 2, -3]],
  ]) {
    const margins = await marginsAt(score);
    assert.deepEqual(
      margins.map((margin, output) => Number((margin - base[output]).toFixed(4))),
      shifts,
    );
  }
});

test('NaN and infinities are read, and never written', async () => {
  const text = stored('2.1.4', 'categories');
  assert.match(text, /[[,]NaN[\],]/);
  assert.ok(JSON.parse(Buffer.from((await Model.load({ text })).save())));

  const numeric = stored('3.4.1', 'reg:squarederror');
  for (const [token, side] of [
    ['Infinity', 'left'],
    ['-Infinity', 'right'],
  ]) {
    const model = await Model.load({
      text: numeric.replace(/("split_conditions":\[)[^,]+/, `$1${token}`),
    });
    const [root] = model.tree(0).nodes;
    for (const value of [-1e38, 1e38]) {
      assert.equal(model.paths({ [root.column]: value })[0].nodes[1], root[side]);
    }
    assert.ok(JSON.parse(Buffer.from(model.save())));
  }
  const badLeaf = numeric.replace(/("split_conditions":\[[^\]]*,)[^,\]]+\]/, '$1NaN]');
  await assert.rejects(Model.load({ text: badLeaf }), failure('bad-model', /tree 0.*not finite/));
});

test('every float that we write has a point or an exponent', async () => {
  const table = await ws.table(simulatedRows(300));
  const model = await ws.train(table, aimedAt('amount', { rounds: 3 }));
  const arrays = /"(?:base_weights|loss_changes|split_conditions|sum_hessian)":\[([^\]]*)\]/g;
  const floats = [...String(Buffer.from(model.save())).matchAll(arrays)].flatMap(([, list]) =>
    list.split(','),
  );
  assert.ok(floats.includes('300.0'));
  assert.deepEqual(
    floats.filter((float) => !/[.e]/i.test(float)),
    [],
  );
});

test('what is no saved model says what to do', async () => {
  const cases = [
    ['[{"nodeid": 0, "leaf": 1}]', /dump.*save_model/],
    ['booster[0]:\n0:leaf=1', /dump/],
    ['a,b\n1,2', /neither JSON nor UBJSON/],
  ];
  for (const [text, mention] of cases)
    await assert.rejects(Model.load({ text }), failure('bad-model', mention));
  await assert.rejects(Model.load(Uint8Array.of(0x80, 4, 0x95)), failure('bad-model', /pickle/));
  const text = stored('3.4.1', 'reg:squarederror');
  assert.equal((await Model.load({ text }, { rounds: 2 })).treeCount, 2);
  for (const rounds of [0, 5, 1.5, 'first']) {
    await assert.rejects(Model.load({ text }, { rounds }), failure('bad-parameter', /rounds/));
  }
});

test('a marker that the file lacks is read as missing, also after saving', async () => {
  const text = stored('3.4.1', 'multi:softmax');
  const [plain, marked] = [
    await Model.load({ text }),
    await Model.load({ text }, { missing: 999 }),
  ];
  const margins = (model, a) =>
    [0, 1, 2].map((output) => model.explainRow({ a }, { output }).margin);
  const other = [999, -999].find((cell) => `${margins(plain, cell)}` !== `${margins(plain, null)}`);
  assert.deepEqual(margins(marked, 999), margins(plain, null));
  const loaded = await Model.load((await Model.load({ text }, { missing: other })).save());
  assert.deepEqual(margins(loaded, other), margins(plain, null));
});

test("CatBoost's files are named, with a line of Python", async () => {
  for (const text of [
    'CBM1\u0000\u0001',
    '{"features_info":{},"model_info":{},"oblivious_trees":[]}',
  ])
    await assert.rejects(
      Model.load({ text }),
      failure('unsupported-model', /CatBoost.*load_model/),
    );
});
