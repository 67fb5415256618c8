import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openWorkspace } from 'sherwood-ml';
import { assertClose, failure } from '../support/data.mjs';
import { onRemarks, remarks, SCRIPTS } from '../support/prose.mjs';
import { randomSource } from '../support/random.mjs';
import { awkwardModel, modelOf } from '../support/sql-cells.mjs';
import { lightgbmModels, trainedModels, xgboostModels } from './models.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const load = (source) => import(`data:text/javascript,${encodeURIComponent(source)}`);

function outcome(call) {
  try {
    const { warnings: _, ...prediction } = call();
    return prediction;
  } catch (error) {
    return { code: error.code ?? error.stack };
  }
}

/** Equal to the bit, but for probabilities. @returns {number} how many rows were refused */
async function assertAgrees(model, rows) {
  const { predict } = await load(model.toJavaScript());
  let refused = 0;
  for (const row of rows) {
    const [found, expected] = [outcome(() => predict(row)), outcome(() => model.predictRow(row))];
    if (/logistic|multi/.test(model.objective) && !expected.code && !found.code) {
      for (const key of ['value', 'values', 'probabilities'].filter((it) => it in expected)) {
        assertClose([found[key]].flat(), [expected[key]].flat(), 1e-6);
        found[key] = expected[key];
      }
    }
    assert.deepEqual([row, found], [row, expected]);
    refused += Number('code' in expected);
  }
  return refused;
}

/** Texts with up to three pieces put in, taken out or changed. */
function mutants(name, seeds, pieces, count = 4000) {
  const { below } = randomSource(name);
  const pick = (items) => items[below(items.length)];
  return Array.from({ length: count }, () => {
    const letters = [...pick(seeds)];
    for (let edits = below(4); edits > 0; edits--) {
      letters.splice(below(letters.length + 1), below(2), below(4) ? pick(pieces) : '');
    }
    return below(6) ? letters.join('') : letters.join('').toUpperCase();
  });
}

const ODD_CELLS = [
  null,
  undefined,
  true,
  false,
  0,
  -0,
  1,
  7,
  2.5,
  7n,
  1e21,
  1e-7,
  1e39,
  NaN,
  Infinity,
  -Infinity,
  20240131,
  new Date(1.7e12),
  new Date(NaN),
  {},
  [],
  '',
  ' ',
  'NA',
  'Na',
  'nan',
  'None',
  '-',
  '\\N',
];

/** Checks a model of one column on cells, of which `shares` bounds the part that is refused. */
async function assertReads(model, cells, [least, most] = [0, 0.01]) {
  const rows = [...ODD_CELLS, ...cells].map((c) => ({ c }));
  const share = (await assertAgrees(model, rows)) / rows.length;
  assert.ok(share >= least && share <= most, `${share} refused`);
}

test('every kind of model predicts as predictRow does', async (t) => {
  const cases = [
    ...(await trainedModels(ws)),
    ...(await xgboostModels()),
    ...(await lightgbmModels()),
  ];
  assert.ok(cases.find(({ name }) => name === 'derived features').model.derived.length > 1);
  for (const { name, model, rows } of cases) {
    await t.test(name, async () => assert.equal(await assertAgrees(model, rows), 0));
  }
});

test('numbers are read in every spelling', async () => {
  const seeds = [
    '12',
    '-0.5',
    '1,234',
    '1.234',
    '1.234,5',
    '12,34,567.5',
    '1 234',
    "1'234.5",
    '($5)',
    '$-5',
    '5 €',
    '12.3%',
    '1e3',
    '<3',
    '≥ 100',
    '１２',
    '−7',
    '-999',
    'n.c.',
    'yes',
    'inf',
    '.5',
    '007',
  ];
  const pieces = [...'0123,,..-+e%$() \u00a0\u0085\ufeff₹＄，x<='];
  const sizes = Array.from({ length: 60 }, (_, at) => Math.round(1.4 ** at) / 100);
  const spread = [...sizes.map((it) => -it).reverse(), ...sizes];
  for (const [cells, reading] of [
    [spread, { missing: [-999, 'n.c.', '007', 0.1] }],
    [spread.map((it) => String(it).replace('.', ',')), { decimal: ',' }],
    [spread.map((it) => it.toLocaleString('en')), { decimal: '.' }],
    [[0, 1, null]],
  ]) {
    const model = await modelOf(ws, cells, reading, { maxDepth: 8 });
    await assertReads(model, [Math.fround(0.1), ...mutants(`${cells}`, seeds, pieces)], [0.2, 0.8]);
  }
});

test('dates are read in every spelling', async () => {
  const seeds = [
    '2024-01-31',
    '2024-02-29T10:30:00.250Z',
    '05/03/2024',
    '5/3/24',
    '05.03.24',
    '13-03-2024 1:05 pm',
    '20240131',
    '2024-03',
    'March 2024',
    'Tue, 5 Mar 2024 12:00:00 GMT',
    'March 5th, 2024 at 12:30 a.m.',
    '2024 Mar 5',
    '5-Mar-68',
    'Tue Mar 05 2024 10:00:00 GMT+0100 (Central European Time)',
    '2024-01-01 00:10:59,5-05:30',
    '2024/1/2 23:59+01',
  ];
  const pieces = [...'00112239/-.:, tz+é', 'st', 'pm', ' utc'];
  const { uniform } = randomSource('days');
  const days = Array.from({ length: 150 }, () => new Date(uniform() * 2e12));
  for (const [cells, reading] of [
    [days],
    [days.map((it) => it.toLocaleDateString('en-GB', { timeZone: 'UTC' }))],
    [days.map((it) => it.toLocaleDateString('en-US', { timeZone: 'UTC', dateStyle: 'short' }))],
  ]) {
    const model = await modelOf(ws, cells, reading, { maxDepth: 8, time: false });
    assert.equal(model.columns[0].type, 'date');
    await assertReads(model, mutants(`${cells[0]}`, seeds, pieces), [0.2, 0.8]);
  }
});

test('labels are matched in every spelling', async () => {
  const pieces = [...' \t\u00a0\u00ad\u0301\ufeff\u00850.ßςİ²2Ｌy', '.0', '.00'];
  for (const [labels, reading] of [
    [
      [
        'Lyon',
        'Île de Ré',
        'Straße',
        'ΟΔΟΣ',
        'İzmir',
        'm²',
        'm2',
        'Na',
        'None',
        'NO',
        'n.c.',
        null,
      ],
      { missing: ['n.c.', '', -999] },
    ],
    [['aB', 'Ab', 'AB', 'ab', 'cD', 'Cd', 'CD', 'cd', null]],
    [
      ['1', '2', '007', '2.50', '3.1', '3.10', '-3', '0', '0.0000001', null],
      { types: { c: 'category' } },
    ],
    [['yes', 'no', null]],
    [['T', 'F', null]],
    [['true', 'false', 'maybe', null]],
    [['yes', 'no', '5', null]],
  ]) {
    const seeds = [...labels.filter(Boolean), '7', '2.5', '-999', 'true', 'n', '1', 'na'];
    await assertReads(
      await modelOf(ws, labels, reading),
      mutants(`${labels}`, seeds, pieces, 1500),
    );
  }
});

test('text is scored in every script', async () => {
  const pieces = [
    ..." _'’-!.@é\u0301\u3099が故😀\ufe0f\t٣7",
    'ann@example.org',
    'http://a.b',
    '12345',
  ];
  for (const script of Object.keys(SCRIPTS)) {
    const rows = remarks(400, 'exports', script);
    const noisy = mutants(`${script} noise`, ['a b'], pieces, 12);
    const own = rows.map((row, at) => ({
      ...row,
      remark: `${row.remark} ${noisy[row.cost > 0 ? at % 6 : 6 + (at % 6)]}`,
    }));
    const target = script === 'english' ? 'grade' : 'cost';
    const model = await ws.train(await ws.table(own), onRemarks(target, { rounds: 15 }));
    assert.ok(model.columns[0].scores > 0);
    const cells = [
      ...ODD_CELLS,
      ...mutants(
        script,
        own.map((it) => it.remark),
        pieces,
        800,
      ),
    ];
    assert.equal(
      await assertAgrees(
        model,
        cells.map((remark) => ({ remark, size: 0 })),
      ),
      2,
    );
  }
});

test('a category has its words read too', async () => {
  const jobs = ['junior', 'senior', 'lead', 'chief'].flatMap((rank) =>
    'data web cloud sales legal field audit brand risk tax'
      .split(' ')
      .flatMap((it) => ['engineer', 'analyst', 'clerk'].map((job) => `${rank} ${it} ${job}`)),
  );
  const model = await modelOf(ws, jobs, {}, { rounds: undefined, keep: undefined, effort: 'fast' });
  assert.deepEqual([model.columns[0].type, model.columns[0].scores], ['category', 1]);
  await assertReads(model, mutants('jobs', jobs, [...' x'], 500));
  assert.throws(
    () => model.toSql({ from: 't' }),
    failure('unsupported-model', /"c".*text: false/, { column: 'c' }),
  );
});

test('a misspelt key is refused, and so is what is no row', async () => {
  const names = ['bill_length', 'Größe', 'x1', 'x2', 'sensor_10', 'f3'];
  const full = (at) => Object.fromEntries(names.map((name) => [name, at]));
  const table = await ws.table(
    Array.from({ length: 40 }, (_, at) => ({ ...full(at % 9), bill_lengths: at % 7 })),
  );
  const model = await ws.train(table, { target: 'bill_lengths', rounds: 2 });
  const keys = [...mutants('keys', names, [...'_l1 o'], 1500), 'bill_lengths', 'blil_length', ''];
  const rows = keys.flatMap((key) => [{ x2: 1, [key]: 1 }, { [key]: 1 }, { ...full(1), [key]: 1 }]);
  const refused = await assertAgrees(model, [...rows, {}, null, [], new Map(), 'row']);
  assert.ok(refused > rows.length / 4 && refused < rows.length / 2, `${refused}`);
});

test('names and labels stay text, in a script element too', async () => {
  const { model, rows } = await awkwardModel(ws);
  assert.equal(await assertAgrees(model, [...rows, {}]), 0);
  assert.doesNotMatch(model.toJavaScript(), /<\/|<!--|\bimport\b/);
});

test('a module has only the readers that its model needs, and names the column at fault', async () => {
  const source = (await modelOf(ws, [1, 2, 3])).toJavaScript();
  assert.deepEqual(source.match(/(?<=^const )\w+Reader/gm), ['numberReader']);
  const { predict } = await load(source);
  assert.throws(() => predict({ c: 'two' }), { code: 'bad-value', column: 'c', message: /"two"/ });
});
