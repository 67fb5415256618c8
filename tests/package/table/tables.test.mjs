import assert from 'node:assert/strict';
import { File } from 'node:buffer';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { openWorkspace, SherwoodError } from 'sherwood-ml';
import { aimedAt, failure, scratchFolder, simulatedRows, toCsv } from '../../support/data.mjs';
import { serve } from '../../support/page.mjs';

const ws = await openWorkspace();
const folder = scratchFolder();
const server = await serve(folder);
after(() => Promise.all([ws.close(), server.close()]));

const rows = simulatedRows(300);
const text = toCsv(rows);
const bytes = new TextEncoder().encode(text);
const path = join(folder, 'rows.csv');
writeFileSync(path, text);
writeFileSync(`${path}.gz`, gzipSync(text));

const fingerprint = async (table, options = aimedAt('grade')) =>
  new TextDecoder().decode((await ws.train(table, { ...options, rounds: 3 })).save());

function streamOf(bytes, size) {
  let start = 0;
  return new ReadableStream({
    pull(controller) {
      if (start >= bytes.length) return controller.close();
      controller.enqueue(bytes.subarray(start, start + size));
      start += size;
    },
  });
}

test('every kind of source and of data gives the same table', async () => {
  const clean = await ws.readTable(path);
  assert.deepEqual([clean.name, clean.rows, clean.warnings], ['rows.csv', 300, []]);
  assert.deepEqual(clean.columns.slice(1, 4), [
    { name: 'age', type: 'number', missing: rows.filter((row) => row.age === null).length },
    { name: 'fine', type: 'number', missing: 0 },
    {
      name: 'colour',
      type: 'category',
      missing: rows.filter((row) => !row.colour).length,
      levels: 3,
    },
  ]);
  const sources = {
    text: { text },
    tsv: { text: toCsv(rows, '\t') },
    bytes,
    buffer: bytes.buffer,
    blob: new Blob([text]),
    file: new File([gzipSync(text)], 'no-extension'),
    response: new Response(text),
    stream: streamOf(bytes, 37),
    'gzip, byte by byte': streamOf(gzipSync(text), 1),
    'gzip in two members': Buffer.concat([gzipSync(text.slice(0, 999)), gzipSync(text.slice(999))]),
    utf16: Buffer.from(`\ufeff${text}`, 'utf16le'),
    fileUrl: pathToFileURL(`${path}.gz`),
    http: `${server.url}rows.csv.gz`,
  };
  const expected = await fingerprint(clean);
  for (const [kind, source] of Object.entries(sources)) {
    assert.equal(await fingerprint(await ws.readTable(source)), expected, kind);
  }
  const columns = Object.fromEntries(
    Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])]),
  );
  columns.fine = Float32Array.from(columns.fine);
  for (const data of [rows, { columns }])
    assert.equal(await fingerprint(await ws.table(data)), expected);
  assert.equal(bytes.length, text.length, 'the caller keeps its buffer');
});

test('a matrix is read row by row, from any view', async () => {
  const many = simulatedRows(30_000);
  const flat = many.flatMap(({ size, age, fine }) => [size, age ?? Number.NaN, fine]);
  const target = many.map((row) => row.amount);
  const named = await ws.table(
    many.map(({ size, age, fine }) => ({ f0: size, f1: age, f2: fine })),
  );
  const expected = await fingerprint(named, { target });
  for (const data of [
    new Float32Array([9, 9, 9].concat(flat)).subarray(3),
    Float64Array.from(flat),
    flat,
  ]) {
    const table = await ws.table({ data, rows: many.length, cols: 3 });
    assert.equal(await fingerprint(table, { target: Float32Array.from(target) }), expected);
  }
});

test('row objects may lack keys and hold booleans, dates and big integers', async () => {
  const table = await ws.table([
    { a: true, constructor: 1 },
    { a: false, b: 2n, c: new Date(0) },
    {},
  ]);
  assert.deepEqual(
    table.columns.map(({ name, type, missing }) => `${name} ${type} ${missing}`),
    ['a category 1', 'constructor number 2', 'b number 2', 'c date 2'],
  );
});

test('a column that turns out to be codes at its very end is read again, or else refused', async () => {
  const codes = Array.from({ length: 9000 }, (_, row) => `${100_000_001 + row},1\n`).join('');
  const late = new TextEncoder().encode(`code,y\n${codes}007,2\n`);
  assert.deepEqual((await ws.readTable(late)).columns[0], {
    name: 'code',
    type: 'text',
    missing: 0,
    levels: 9001,
  });
  await assert.rejects(
    ws.readTable(streamOf(late, 4096)),
    failure('late-type-change', /types/, { column: 'code' }),
  );
});

test('bad input names its cause and place, and the workspace goes on', async () => {
  const detached = new Float32Array(4);
  structuredClone(detached, { transfer: [detached.buffer] });
  const refusal = new SherwoodError('bad-value', 'from the callback');
  const cases = [
    [() => ws.readTable({ text: '' }), 'empty-input', /empty/],
    [() => ws.readTable({ text: 'a,b\n1,2\n3,3,3\n4,5\n' }), 'ragged-row', /3/, { line: 3 }],
    [
      () => ws.readTable({ text: 'a,b\n1,2\n3,inf\n' }),
      'infinite-value',
      /"b"/,
      { line: 3, column: 'b' },
    ],
    [() => ws.readTable(gzipSync(text).subarray(0, 500)), 'unreadable-source', /gzip/],
    [() => ws.readTable(join(folder, 'absent.csv')), 'unreadable-source', /absent\.csv/],
    [() => ws.readTable(folder), 'unreadable-source', /directory/],
    [() => ws.readTable(`${server.url}absent.csv`), 'unreadable-source', /404/],
    [() => ws.readTable('a,b\n1,2'), 'bad-parameter', /\{ text \}/],
    [() => ws.readTable(rows), 'bad-parameter', /ws\.table/],
    [() => ws.readTable(undefined), 'bad-parameter', /source/],
    [() => ws.readTable(path, { delimeter: ';' }), 'unknown-parameter', /"delimiter"/],
    [() => ws.readTable(path, { format: 'orc' }), 'bad-parameter', /orc/],
    [() => ws.readTable(path, { types: { age: 'integer' } }), 'bad-parameter', /integer/],
    [() => ws.readTable(path, { header: 'yes' }), 'bad-parameter', /header/],
    [() => ws.table([]), 'empty-input', /no/],
    [() => ws.table([{ a: 1 }, { a: 1 / 0 }]), 'infinite-value', /"a"/, { row: 1, column: 'a' }],
    [() => ws.table([{ a: 1 }, { a: {} }]), 'bad-value', /"a"/, { row: 1, column: 'a' }],
    [() => ws.table([[1, 2]]), 'bad-value', /matrix/, { row: 0 }],
    [() => ws.table({ columns: { a: [1, 2], b: [1] } }), 'ragged-row', /"b"/],
    [() => ws.table({ data: [1, 2, 3], rows: 2, cols: 2 }), 'bad-parameter', /3 values/],
    [
      () => ws.table({ data: [1], rows: 1, cols: 1, columns: ['a'] }),
      'unknown-parameter',
      /"columns".*names/,
    ],
    [() => ws.table({ columns: { a: [1] }, types: {} }), 'unknown-parameter', /"types"/],
    [() => ws.table([new Map([['a', 1]])]), 'bad-value', /object/, { row: 0 }],
    [() => ws.table({ columns: { a: detached } }), 'bad-value', /detached/, { column: 'a' }],
    [() => ws.table({ data: detached, rows: 2, cols: 2 }), 'bad-value', /detached/],
    [
      () => ws.readTable(path, { missing: [true] }),
      'bad-parameter',
      /^missing must be an array of texts and numbers/,
    ],
    [
      () => ws.readTable(path, { onProgress: () => Promise.reject(refusal) }),
      'bad-value',
      /callback/,
    ],
  ];
  for (const [call, ...expected] of cases) await assert.rejects(call, failure(...expected));
  assert.equal((await ws.readTable(path)).rows, 300);
});

test('reading reports its progress, and stops taking from a source that is bad or cancelled', async () => {
  const seen = [];
  await ws.readTable(path, { onProgress: (progress) => seen.push(progress) });
  assert.deepEqual(seen.at(-1), { bytes: bytes.length, totalBytes: bytes.length });

  const cancelled = [];
  const stalling = (first) =>
    new ReadableStream({
      start: (controller) => controller.enqueue(new TextEncoder().encode(first)),
      cancel: () => cancelled.push(first.length),
    });
  const ragged = `${text}${'1,'.repeat(30)}\n${text.repeat(40)}`;
  await assert.rejects(ws.readTable(stalling(ragged)), failure('ragged-row', /302/, { line: 302 }));
  const abort = new AbortController();
  const options = {
    signal: abort.signal,
    onProgress: () => setTimeout(() => abort.abort('enough')),
  };
  await assert.rejects(ws.readTable(stalling(text), options), (reason) => reason === 'enough');
  assert.deepEqual(cancelled, [ragged.length, text.length]);
});

test('missing takes numbers in long arrays', async () => {
  const time = Float64Array.from({ length: 9000 }, (_, row) => (row ? 1.7e12 + row : -999));
  const table = await ws.table({ columns: { time } }, { missing: [-999] });
  assert.deepEqual(await ws.rows(table, { count: 2 }), [{ time: null }, { time: 1.7e12 + 1 }]);
});
