/** The Python module reads frames as users have them, and refuses what it cannot read. */

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openWorkspace } from 'sherwood-ml';
import { assertClose } from '../support/data.mjs';
import { skip } from '../support/judge.mjs';
import { remarks } from '../support/prose.mjs';
import {
  AWKWARD_OPTIONS,
  askPython,
  awkwardRows,
  cleanValue,
  moduleOf,
  quotedCsv,
  written,
} from './python.mjs';

const ws = await openWorkspace();
after(() => ws.close());

/** A model of one column, `x`, whose cells each have their own target. */
async function modelOf(cells, options = {}) {
  const rows = Array.from({ length: 40 * cells.length }, (_, at) => ({
    x: cells[at % cells.length],
    y: at % cells.length,
  }));
  const table = await ws.readTable({ text: quotedCsv(rows) }, options);
  return ws.train(table, { target: 'y', task: 'regression', rounds: 8, neutralMissing: true });
}

test('a frame may have any types, order and index', { skip }, async () => {
  const text = quotedCsv(awkwardRows(600));
  const table = await ws.readTable({ text }, AWKWARD_OPTIONS);
  const model = await ws.train(table, { target: 'y', rounds: 40, neutralMissing: true });
  assert.ok(model.columns.some(({ offset }) => offset));
  const [module, csv] = [moduleOf(model), written(text, 'csv')];
  const dated = (how) =>
    `as_text(csv).assign(when=lambda it: pd.to_datetime(it["when"], utc=True, format="mixed").dt.${how})`;
  const frames = [
    'as_text(csv)',
    'pd.read_csv(csv)',
    'pd.read_csv(csv).astype(object)',
    'pd.read_csv(csv).astype("category")',
    'pd.read_csv(csv).convert_dtypes()',
    'pd.read_csv(csv).iloc[:, ::-1].assign(extra=1).rename(columns={"zip": " zip "})',
    dated('tz_convert("Asia/Tokyo")'),
    dated('tz_localize(None).dt.as_unit("ns")'),
    dated('as_unit("s").astype(object)'),
  ];
  const [index, empty, ...answers] = askPython(
    [
      'model.predict(as_text(csv).set_axis([7] * 600)[:2]).index',
      '[model.predict(as_text(csv)[:0]), model.predict_columns(pd.read_csv(csv)[:0])]',
      ...frames.map((frame) => `model.predict(${frame})`),
    ].map((expression) => ({ module, csv, expression })),
  );
  assert.deepEqual(cleanValue(index), [7, 7]);
  assert.deepEqual(cleanValue(empty), [[], { prediction: [] }]);
  const { values } = await ws.predict(model, table);
  for (const answer of answers) assertClose(values, cleanValue(answer));
});

const DAYS = ['13.01.2024', '29.02.2024 10:30', '01.03.2023', '31.12.1999'];

/** The cells that a model learns from, how they are read, and the cells that it is then given. */
const SPELLINGS = [
  [
    ['1', '2.5', '-9.9', '1234'],
    { missing: ['-9.9', 'unknown'] },
    [
      '$1,234.50',
      '(5)',
      '−3',
      '12.3%',
      '<3',
      '≥ 100',
      '１２',
      '1 234 567',
      '12,34,567',
      '1,5',
      '.5',
    ],
    ['-$5', '$-5', '5 €', '1e3', '-9.90', 'unknown', '--', 'NULL', -9.9, Math.fround(-9.9), 3],
    ['1,234', 'seven', '1.2.3', 'inf', '1e39', 1e39, '10²', '1,23,4', 'true', '1_0', '2024-01-31'],
  ],
  [['1.234,5', '2,5', '7'], {}, ['1.234', '1,234', '2.5', '1.234.567', 1.234]],
  [['1,234.5', '2.5', '7'], {}, ['1.234', '1,234', '2,5']],
  [['0', '1'], {}, ['true', 'No', 'y', 'F', '1.0', true, false, 'maybe']],
  [['no', 'yes', ''], {}, ['TRUE', 'n', '1', '0.0', 1, 0, true, 'maybe', 'null', 'Na']],
  [['NO', 'SE', 'DK', ''], {}, ['no', 'false', '0', ' se ', 'ＤＫ', 'D\u00adK']],
  [['007', '2.50', 'x', '12', ''], {}, ['7', 7, '7.0', '07', 2.5, '2.5', '2.500', '12.00', 12]],
  [['Straße', 'Orléans', 'm²', 'a b', ''], {}, ['STRASSE', 'orle\u0301ans', 'm2', 'M²', 'a  b']],
  [['a', 'A', 'b', 'B', ''], {}, ['a', ' A', 'c']],
  [
    DAYS,
    {},
    ['05/03/2024', '5.3.2024', '05.03.24', '03/25/2024', '20240305', '2024-03', '1/2/70', 20240305],
    ['March 5th, 2024', '5 Mar 24', 'Sept 2024', '2024-Mar-5', 'Tue, 05 Mar 2024 10:00:00 GMT'],
    ['2024-03-05T23:59:59.9996Z', '2024-03-05 1:05 PM', '2024-03-05 12:00 a.m.', '1500-03-01'],
    ['Tue Mar 05 2024 10:00:00 GMT+0530 (India)', '2024-03-05 01:00-8', '9999-12-31', '-', ''],
    ['2024-02-30', 'May', '12', 'soon', '2024-03-05 25:00', '10:30', '2024-03-05 10:00 EST'],
    ['1.2.10', '5 3 2024', '2024/03'],
  ],
  [['2024-01-31', '2023-06-02'], {}, ['05/03/2024', '05/05/2024', '25/03/2024']],
];

test('each spelling is read as predictRow reads it, or refused by name', { skip }, async () => {
  const cases = [];
  for (const [learned, options, ...given] of SPELLINGS) {
    const model = await modelOf(learned, options);
    const module = moduleOf(model);
    cases.push(...given.flat().map((cell) => ({ model, module, cell })));
  }
  const expression = 'model.predict(frame := pd.DataFrame({"x": [cell]})), model.features(frame)';
  const answers = askPython(cases.map(({ module, cell }) => ({ module, cell, expression })));
  const faults = [];
  for (const [at, { model, cell }] of cases.entries()) {
    const { value, error } = answers[at];
    let expected = 'refused';
    try {
      expected = model.predictRow({ x: cell }).value;
    } catch {}
    const found = /^Column 'x' needs /.test(error) ? 'refused' : (error ?? value[0][0]);
    if (found !== expected) faults.push({ cell, found, expected });
  }
  assert.deepEqual(faults, []);
});

test('dates and numbers give the very features of ws.features', { skip }, async () => {
  const cases = [];
  for (const [learned, cells] of [
    [DAYS, ['March 5th, 2024', '2024-03-05T23:59:59.9996Z', '5 Mar 24 1:05 PM', '1500-03-01', '']],
    [DAYS, ['Tue Mar 05 2024 10:00:00 GMT+0530 (India)', '2024-03-05 01:00-8', '9999-12-31']],
    [DAYS, ['05/03/2024', '03/25/2024']],
    [
      ['1.234,5', '7'],
      ['1.234', '2.5'],
    ],
    [
      ['1,234.5', '7'],
      ['$1,234.50', '(5)', '−3', '12.3%', '1e-3', '0.1'],
    ],
  ]) {
    const [model, text] = [await modelOf(learned), quotedCsv(cells.map((x) => ({ x, id: 1 })))];
    const { values } = await ws.features(model, await ws.readTable({ text }));
    const expression = 'model.features(as_text(csv)).to_numpy().ravel()';
    cases.push({
      module: moduleOf(model),
      csv: written(text, 'csv'),
      expression,
      own: [...values],
    });
  }
  for (const [at, answer] of askPython(cases).entries()) {
    const expected = cases[at].own.map((it) => (Number.isNaN(it) ? null : it));
    assert.deepEqual(cleanValue(answer), expected);
  }
});

test('what pandas has lost is never guessed in silence', { skip }, async () => {
  const complete = await modelOf(['None', 'Gas', 'Wood']);
  const gappy = await modelOf(['None', 'Gas', '']);
  const codes = await modelOf(['3.1', '3.10', 'x', '12345678901234567890']);
  const ask = (model, cells) => ({
    module: moduleOf(model),
    cells,
    expression: 'model.predict(pd.DataFrame(cells))',
  });
  const [taken, kept, doubtful, shared, rounded, lacking, nested] = askPython([
    ask(complete, { x: [null, 'Gas'] }),
    ask(gappy, { x: [null, 'None'] }),
    ask(gappy, { x: [null, 'Gas'] }),
    ask(codes, { x: [3.1] }),
    ask(codes, { x: [1e22] }),
    ask(codes, { z: [1] }),
    ask(codes, { x: [[1]] }),
  ]);
  const predict = (model, cells) => cells.map((x) => model.predictRow({ x }).value);
  assertClose(taken.value, predict(complete, ['None', 'Gas']));
  assert.match(taken.warnings.join(), /'x' has gaps .*None.*keep_default_na/);
  assertClose(cleanValue(kept), predict(gappy, [null, 'None']));
  assert.match(doubtful.error, /'x' has gaps .*None.*keep_default_na/);
  for (const { error } of [shared, rounded]) assert.match(error, /'x' needs its labels as text/);
  assert.match(lacking.error, /lacks the column 'x'/);
  assert.match(nested.error, /'x' needs/);
});

test('text in any script gives the same scores', { skip }, async () => {
  const rows = ['english', 'chinese', 'russian', 'thai']
    .flatMap((script) => remarks(150, 'export', script))
    .map(({ remark, cost }) => ({ remark, cost }));
  const model = await ws.train(await ws.table(rows), { target: 'cost' });
  assert.equal(model.columns[0].scores, 1);
  const odd = [
    ...['', 'NA', '12.0', "Don't_BROKEN!! ｌｏｖｅｌｙ", 'broken@example.org 1234567 box'],
    ...[
      'ブ故障ガx 😀 сломанный',
      '故障ann@example.org满意 555-0134',
      'see https://a.b/broken\nbröken',
    ],
  ];
  const text = quotedCsv([...odd.map((remark) => ({ remark, cost: 0 })), ...rows]);
  const { values } = await ws.features(model, await ws.readTable({ text }));
  const expression = 'model.features(pd.read_csv(csv)).to_numpy().ravel()';
  const [answer] = askPython([{ module: moduleOf(model), csv: written(text, 'csv'), expression }]);
  assert.deepEqual(
    cleanValue(answer).map((it) => it ?? NaN),
    [...values],
  );
});
