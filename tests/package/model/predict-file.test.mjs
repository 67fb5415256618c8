import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { openWorkspace } from 'sherwood-ml';
import { aimedAt, assertClose, failure, simulatedRows, toCsv } from '../../support/data.mjs';
import { saved } from '../../support/files.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const fit = async (text, options) =>
  ws.train(await ws.readTable({ text }), { rounds: 4, minChildWeight: 0, ...options });
const rows = simulatedRows(600);
const amounts = await fit(toCsv(rows), aimedAt('amount'));
const sizes = await fit('size,kind,y\n1.5,a,1\n2.5,b,5\n3.5,a,2\n4.5,b,9\n', {
  target: 'y',
  task: 'regression',
});
const predicted = (size, kind) => {
  const { value } = sizes.predictRow({ size, kind });
  return [6, 7, 8, 9]
    .map((digits) => Number(value.toPrecision(digits)))
    .find((it) => Math.fround(it) === value);
};

async function scored(model, source, options) {
  const chunks = [];
  const result = await ws.predictFile(model, source, {
    ...options,
    write: (bytes) => chunks.push(bytes),
  });
  return { ...result, parts: chunks.length, text: Buffer.concat(chunks).toString() };
}

const lastCells = (text, delimiter = ',') =>
  text
    .trimEnd()
    .split('\n')
    .slice(1)
    .map((line) => Number(line.slice(line.lastIndexOf(delimiter) + 1)));

test('rows keep their own text, separator, decimal mark and line ends', async () => {
  const [a, b, gap] = [predicted(1.5, 'a'), predicted(4.5, 'b'), predicted(2.5, null)];
  const comma = (value) => String(value).replace('.', ',');
  const cases = [
    [
      'id,size,kind\n007, 1.50 ,"a"\n=1+1,$4.5,B',
      `id,size,kind,prediction\n007, 1.50 ,"a",${a}\n=1+1,$4.5,B,${b}\n`,
    ],
    [
      '\ufeff"size";kind\r\n1,5;a\r\n4,5;b\r\n',
      `\ufeff"size";kind;prediction\r\n1,5;a;${comma(a)}\r\n4,5;b;${comma(b)}\r\n`,
    ],
    [
      'note\tsize\tkind\n"x\n""y"""\t1.5\ta\n\nz\t4.5\tb\n',
      `note\tsize\tkind\tprediction\n"x\n""y"""\t1.5\ta\t${a}\nz\t4.5\tb\t${b}\n`,
    ],
    [
      'Sales report\n\nsize,kind\n2.5\n2.5\n4.5,b\n\nSource: our shop\n',
      `size,kind,prediction\n2.5,,${gap}\n2.5,,${gap}\n4.5,b,${b}\n`,
    ],
    ['size,kind,prediction\n1.5,a,0\n', `size,kind,prediction,prediction_new\n1.5,a,0,${a}\n`],
    [
      'size,kind,day,big\n1.5,a,01/02/2024,1e99\n',
      `size,kind,day,big,prediction\n1.5,a,01/02/2024,1e99,${a}\n`,
    ],
  ];
  for (const [text, expected] of cases) {
    assert.equal((await scored(sizes, { text })).text, expected);
    assert.equal((await scored(sizes, gzipSync(text))).text, expected);
  }
  const wide = await scored(sizes, Buffer.from('\ufeffsize,kind\n1.5,ä\n', 'utf16le'));
  assert.match(wide.text, /^\ufeffsize,kind,prediction\n1.5,ä,[\d.]+\n$/);
});

test('each kind of model adds its own columns, which agree with ws.predict', async () => {
  const [text, odd] = [
    toCsv(rows),
    toCsv(rows.map((row) => ({ ...row, grade: row.grade.replace('low', '=low;') }))),
  ];
  const cases = [
    [
      text,
      aimedAt('flag'),
      ['prediction', 'prediction_label'],
      ({ values, labels }, at) => [values[at], labels[at]],
    ],
    [
      odd,
      aimedAt('grade'),
      ['prediction', 'probability_=low;', 'probability_high', 'probability_mid'],
      ({ values, labels }, at) => [
        labels[at].replace('=', "'="),
        ...values.subarray(3 * at, 3 * at + 3),
      ],
    ],
    [
      text,
      aimedAt('amount', { interval: 0.8 }),
      ['prediction', 'prediction_low', 'prediction_high'],
      (it, at) => [it.values[at], it.low[at], it.high[at]],
    ],
    [
      text,
      aimedAt('amount', { objective: 'reg:quantileerror', quantileAlpha: [0.9, 0.5] }),
      ['prediction', 'prediction_0.9', 'prediction_0.5'],
      ({ values }, at) => [values[2 * at + 1], values[2 * at], values[2 * at + 1]],
    ],
  ];
  for (const [text, options, columns, cellsOf] of cases) {
    const model = await fit(text, options);
    const [result, found] = [
      await scored(model, { text }),
      await ws.predict(model, await ws.readTable({ text })),
    ];
    assert.deepEqual([result.columns, result.rows], [columns, rows.length]);
    const read = await ws.rows(await ws.readTable({ text: result.text }), { count: rows.length });
    const single = (cell) => (typeof cell === 'number' ? Math.fround(cell) : cell);
    assert.deepEqual(
      read.map((row) => columns.map((name) => single(row[name]))),
      rows.map((_, at) => cellsOf(found, at)),
    );
  }
});

test('every format gives the predictions of ws.predict', async () => {
  for (const name of [
    'clean.csv',
    'groups.parquet',
    'zstd.parquet',
    'lz4.feather',
    'stream.arrows',
    'plain.xlsx',
    'report.xlsx',
  ]) {
    const table = await ws.readTable(saved(name));
    const target = table.columns.findLast(({ type }) => type === 'number').name;
    const model = await ws.train(table, { target, task: 'regression', rounds: 3 });
    const result = await scored(model, saved(name));
    const read = await ws.readTable({ text: result.text });
    assert.deepEqual(
      read.columns.map((it) => it.name),
      [...table.columns.map((it) => it.name), 'prediction'],
      name,
    );
    assertClose(
      (await ws.rows(read, { count: read.rows })).map((row) => row.prediction),
      (await ws.predict(model, table)).values,
      1e-7,
    );
  }
});

test('a long file is scored in parts, with the same values and warnings as a whole', async () => {
  const long = Array.from({ length: 200 }, () => rows)
    .flat()
    .map((row, at) => ({
      note: at % 997 ? 'x'.repeat(100) : '"a\nb"',
      ...row,
      fine: at > 40_000 ? null : row.fine,
      shop: at % 30_000 ? row.shop : 'new',
    }));
  const text = toCsv(long);
  const whole = await ws.predict(amounts, await ws.readTable({ text }));
  const result = await scored(amounts, new Response(text));
  assert.ok(result.parts > 2);
  assert.equal(result.text.replace(/(?<!"a),[^,\n]*\n/g, '\n'), text);
  assertClose(lastCells(result.text.replaceAll('"a\nb"', '')), whole.values, 1e-7);
  assert.deepEqual(result.warnings.map(({ code }) => code).sort(), [
    'broken-column',
    'unseen-category',
    'unseen-missing',
  ]);
  for (const warning of whole.warnings.slice(1))
    assert.deepEqual(
      result.warnings.find(({ code }) => code === warning.code),
      warning,
    );

  const lines = long.map((row) => JSON.stringify({ ...row, note: 1 })).join('\n');
  const fromJson = await scored(amounts, { text: lines });
  assert.equal(fromJson.parts, 2);
  assertClose(lastCells(fromJson.text), whole.values, 1e-7);
  await assert.rejects(
    scored(amounts, { text: `${lines}\n{"late": 1}` }),
    failure('ragged-row', /"late" first appears/),
  );
  await assert.rejects(
    scored(amounts, { text: `${text}x,1e99,1,1,red,r1,s1,1,1,no,low\n` }),
    failure('infinite-value', /"size"/, { line: text.split('\n').length }),
  );
});

test('LIBSVM gets only its predictions, in parts too', async () => {
  const line = (at) =>
    `${at % 7} ${Array.from({ length: 20 }, (_, index) => `${index + (at % 3)}:${at % 7}`).join(' ')}\n`;
  const text = Array.from({ length: 70_000 }, (_, at) => line(at)).join('');
  const model = await fit(text.slice(0, text.indexOf('\n', 9000)), { task: 'regression' });
  const result = await scored(model, { text });
  assert.ok(result.parts === 2 && result.text.startsWith('prediction\n'));
  assertClose(
    lastCells(result.text),
    (await ws.predict(model, await ws.readTable({ text }))).values,
    1e-7,
  );
});

test('what a file leaves in doubt is read as in training, unless a later part shows otherwise', async () => {
  const model = await fit(
    'day;size;y\n25/03/2024;1,5;1\n02/01/2024;2,5;7\n26/03/2024;1,25;2\n03/01/2024;2,25;8\n',
    { target: 'y', task: 'regression', keep: ['day'] },
  );
  const text = 'day;size\n04/01/2024;1,234\n';
  const { value } = model.predictRow({ day: '2024-01-04', size: 1.234 });
  await assert.rejects(ws.readTable({ text }), failure('ambiguous-input', /./));
  assert.equal((await ws.predict(model, await ws.readTable({ text }, { model }))).values[0], value);
  assertClose(
    lastCells((await scored(model, { text })).text.replace(/,/g, '.'), ';'),
    [value],
    1e-7,
  );
  const turning = `day;size;note\n${`04/01/2024;1,5;${'x'.repeat(200)}\n`.repeat(60_000)}04/25/2024;1,5;x\n`;
  await assert.rejects(scored(model, { text: turning }), failure('bad-value', /04\/25\/2024/));
});

test('a failure, a slow writer and a cancel leave nothing behind', async () => {
  const text = toCsv(Array.from({ length: 800 }, () => rows).flat());
  await scored(amounts, { text: toCsv(rows) });
  const { used } = await ws.heap();
  const stop = new AbortController();
  await assert.rejects(
    ws.predictFile(amounts, { text }, { write: () => Promise.reject(new Error('full')) }),
    /full/,
  );
  await assert.rejects(
    ws.predictFile(
      amounts,
      { text },
      { signal: stop.signal, write: () => stop.abort(new Error('enough')) },
    ),
    /enough/,
  );
  await assert.rejects(
    scored(amounts, { text: 'size,age\n1,2\n' }),
    failure('missing-column', /"fine"/),
  );
  await assert.rejects(scored(amounts, { text: '' }), failure('empty-input', /no rows/));
  await assert.rejects(ws.predictFile(amounts, { text }, {}), failure('bad-parameter', /write/));
  await assert.rejects(
    scored(amounts, { text }, { delimeter: ';' }),
    failure('unknown-parameter', /delimiter/),
  );
  assert.ok((await ws.heap()).used < used + 10_000);
});

test("a converted file's text is written as it came, and a fault in an unused column is none", async () => {
  const cells = {
    version: '1.10',
    price: '$5',
    phone: '+44207946000',
    country: 'NA',
    day: '05/03/2024',
  };
  const lines = [
    { size: '1.50', kind: 'a', ...cells },
    { size: 2.5, kind: 'b', ...cells, price: 7 },
  ];
  const { text } = await scored(sizes, { text: lines.map((it) => JSON.stringify(it)).join('\n') });
  assert.deepEqual(text.trim().split('\n').slice(1), [
    `1.50,a,1.10,$5,+44207946000,NA,05/03/2024,${predicted(1.5, 'a')}`,
    `2.5,b,1.10,7,+44207946000,NA,05/03/2024,${predicted(2.5, 'b')}`,
  ]);
});
