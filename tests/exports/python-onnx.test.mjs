/** Each kind of model predicts in Python and in onnxruntime as it does here. */

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openWorkspace } from 'sherwood-ml';
import { assertClose } from '../support/data.mjs';
import { skip } from '../support/judge.mjs';
import { lightgbmModels, trainedModels, xgboostModels } from './models.mjs';
import { runOnnx } from './onnx.mjs';
import { askPython, cleanValue, moduleOf } from './python.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const cases = skip
  ? []
  : [...(await trainedModels(ws)), ...(await xgboostModels()), ...(await lightgbmModels())];
for (const it of cases) it.own = await ws.predict(it.model, await ws.table(it.rows));

/** The columns that an export should give, in their order. */
function expectedColumns({ model, rows, own: { values, outputs, labels, low, high } }) {
  const output = (at) => [...values].filter((_, index) => index % outputs === at);
  const prediction = model.predictRows(rows).map(({ value }) => value);
  if (model.classes?.length === 2) return [prediction, labels];
  const each = outputs > 1 ? Array.from({ length: outputs }, (_, at) => output(at)) : [];
  return [labels ?? prediction, ...each, ...(low ? [[...low], [...high]] : [])];
}

/** @returns the worst error */
function assertColumns(found, it) {
  const [columns, expected] = [Object.values(found), expectedColumns(it)];
  assert.equal(Object.keys(found)[0], 'prediction');
  assert.equal(columns.length, expected.length);
  const errors = expected.flatMap((cells, at) => {
    if (cells === it.own.labels) assert.deepEqual(columns[at], cells);
    else assertClose(cells, columns[at]);
    return cells.map(
      (cell, row) => Math.abs(cell - columns[at][row]) / Math.max(1, Math.abs(cell)) || 0,
    );
  });
  return errors.reduce((a, b) => Math.max(a, b));
}

async function assertAll(t, check) {
  let worst = 0;
  for (const [at, it] of cases.entries()) {
    await t.test(it.name, () => {
      worst = Math.max(worst, check(it, at));
    });
  }
  t.diagnostic(`The worst error is ${worst.toExponential(1)}.`);
}

test('onnxruntime', { skip }, async (t) => {
  const found = runOnnx(cases);
  await assertAll(t, (it, at) => assertColumns(found[at], it));
});

test('the Python module', { skip }, async (t) => {
  const expression =
    'model.predict_columns(frame := pd.DataFrame(rows)), np.ravel(model.predict(frame))';
  const answers = askPython(
    cases.map(({ model, rows }) => ({ module: moduleOf(model), rows, expression })),
  );
  await assertAll(t, (it, at) => {
    const [columns, values] = cleanValue(answers[at]);
    assertClose(it.own.values, values);
    return assertColumns(columns, it);
  });
});
