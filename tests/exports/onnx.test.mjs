import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openWorkspace } from 'sherwood-ml';
import { assertClose, failure } from '../support/data.mjs';
import { skip } from '../support/judge.mjs';
import { onRemarks, remarks } from '../support/prose.mjs';
import { runOnnx } from './onnx.mjs';
import { AWKWARD_OPTIONS, awkwardRows, quotedCsv } from './python.mjs';

const ws = await openWorkspace();
after(() => ws.close());

function assertAgree(cases) {
  for (const [at, found] of runOnnx(cases).entries()) {
    const { model, rows } = cases[at];
    const expected = model.predictRows(rows).map(({ value }) => value);
    assertClose(expected, Object.values(found)[0]);
  }
}

test('awkward names, the usual spellings of labels, and any number of rows', { skip }, async () => {
  const table = await ws.readTable({ text: quotedCsv(awkwardRows(600)) }, AWKWARD_OPTIONS);
  const model = await ws.train(table, { target: 'y', rounds: 40, neutralMissing: true });
  const known = await ws.rows(table, { count: 300, dates: 'iso' });
  const spellings = {
    truth: ['TRUE', 'false', 'yes', 'N', '1', '0.0', 'maybe'],
    cases: ['y', 'False', 'NULL', 'nan', 'NaN', 'Na', ' '],
    zip: ['2134', '2134.0', '-999', '002134'],
    floor: ['7.0', '7.00', ' 2', '3'],
    town: ['lyon', 'SAINT MALO', 'Saint malo', 'Orle\u0301ans', 'ORLÉANS', 'Lyon ', 'Paris'],
    code: ['a', 'A', 'c'],
    count: [-999, null],
  };
  const spelt = Object.entries(spellings).flatMap(([name, cells]) =>
    cells.flatMap((cell) => known.slice(0, 9).map((row) => ({ ...row, [name]: cell }))),
  );
  assertAgree(
    [[], known.slice(0, 1), known.slice(0, 128), known, spelt].map((rows) => ({ model, rows })),
  );
});

test('each part of a date, on every day of leap years and centuries', { skip }, async () => {
  const days = [1899, 1968, 1999, 2099].flatMap((year) =>
    Array.from({ length: 800 }, (_, day) => new Date(Date.UTC(year, 0, 1 + day, day % 24, 30))),
  );
  const parts = [
    (date) => date.getUTCMonth(),
    (date) => date.getUTCDate(),
    (date) => date.getUTCDay(),
    (date) => date.getUTCHours(),
    (date) => Math.floor((date - Date.UTC(date.getUTCFullYear())) / 864e5),
  ];
  const cases = [];
  for (const part of parts) {
    const rows = days.map((date) => ({ at: date.toISOString(), y: part(date) }));
    const options = {
      target: 'y',
      task: 'regression',
      rounds: 1,
      maxDepth: 12,
      maxBin: 512,
      lambda: 0,
      time: false,
    };
    cases.push({ model: await ws.train(await ws.table(rows), options), rows });
  }
  assertAgree(cases);
});

test('an output gives way to a column of its name', { skip }, async () => {
  const rows = Array.from({ length: 60 }, (_, at) => ({
    prediction: at % 7,
    v2: at % 3,
    y: at % 7 > 3,
  }));
  const model = await ws.train(await ws.table(rows), { target: 'y', rounds: 3 });
  const [found] = runOnnx([{ model, rows }]);
  assert.deepEqual(Object.keys(found), ['prediction_', 'prediction_label']);
  assertClose(found.prediction_, (await ws.predict(model, await ws.table(rows))).values);
});

test('text is refused by name, with the way out', async () => {
  const model = await ws.train(await ws.table(remarks(400, 'onnx')), onRemarks('cost'));
  const wayOut = /"remark".*text: false.*toPython.*toJavaScript/;
  assert.throws(
    () => model.save('onnx'),
    failure('unsupported-model', wayOut, { column: 'remark' }),
  );
});
