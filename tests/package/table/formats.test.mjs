import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import * as flechette from '@uwdata/flechette';
import * as arrow from 'apache-arrow';
import { zipSync } from 'fflate';
import { openWorkspace, SherwoodError } from 'sherwood-ml';
import { failure } from '../../support/data.mjs';
import { codes, contents, saved } from '../../support/files.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const read = (name, options) => ws.readTable(saved(name), options);
const clean = await contents(ws, await read('clean.csv'));
// pandas writes True in a CSV.
for (const row of clean.rows) row.paid = row.paid.toLowerCase();

test('what pandas saves in each format is the table that it saves as CSV', async () => {
  assert.deepEqual(
    clean.columns.map(({ type }) => type).join(' '),
    'category number number number category category category date date',
  );
  assert.deepEqual([clean.rows[0].id, clean.rows[1].zip], ['9007199254740993', '00001']);
  const names = [
    ...['snappy', 'gzip', 'zstd', 'brotli', 'lz4', 'groups'].map((name) => `${name}.parquet`),
    ...['records', 'columns', 'index', 'split', 'table'].map((name) => `json/${name}.json`),
    ...['json/lines.jsonl', 'lz4.feather', 'zstd.feather', 'stream.arrows', 'plain.xlsx'],
  ];
  for (const name of names) {
    const table = await read(name);
    assert.deepEqual([await contents(ws, table), codes(table)], [clean, []], name);
    assert.deepEqual(await ws.detect(saved(name)), { kind: 'table' }, name);
  }
  const bytes = [...gzipSync(saved('zstd.parquet'))].map((byte) => Uint8Array.of(byte));
  assert.deepEqual(await contents(ws, await ws.readTable(ReadableStream.from(bytes))), clean);
  for (const library of [arrow, flechette]) {
    const table = await ws.table(library.tableFromIPC(saved('stream.arrows')));
    assert.deepEqual(await contents(ws, table), clean);
  }
});

test('structs become columns, lists are left out, and other types keep their meaning', async () => {
  const bytes = saved('kinds.arrow');
  const raw = { useBigInt: true, useBigIntTimestamp: true, useDecimalInt: true, useDate: true };
  for (const table of [
    await read('kinds.parquet'),
    await read('kinds.arrow'),
    await ws.table(arrow.tableFromIPC(bytes)),
    await ws.table(flechette.tableFromIPC(bytes)),
    await ws.table(flechette.tableFromIPC(bytes, raw)),
  ]) {
    const [first, second] = await ws.rows(table);
    assert.deepEqual(first, {
      'user.age': 30,
      'user.home.since': '2020-01-02',
      price: -12.5,
      zoned: '2024-03-05 14:30:15.123',
      time: '14:30:00',
      huge: '18446744073709551615',
      half: 0.5,
      none: null,
      grade: '3',
    });
    assert.deepEqual(Object.values(second), [null, null, null, null, null, '1', 2, null, '1']);
    assert.deepEqual(codes(table), ['nested-values']);
    assert.match(table.warnings[0].message, /"user.pets", "tags", "blob"/);
  }
});

test('long columns come whole, and take the options that a CSV takes', async () => {
  for (const name of ['long.feather', 'long.parquet']) {
    const table = await read(name, { types: { n: 'category' }, missing: [4] });
    assert.deepEqual(table.columns, [{ name: 'n', type: 'category', missing: 14_000, levels: 4 }]);
    assert.deepEqual(await ws.rows(table, { start: 69_998 }), [{ n: '3' }, { n: null }]);
  }
  const misspelt = read('long.parquet', { types: { m: 'text' } });
  await assert.rejects(misspelt, failure('unknown-column', /"m"/));
  await assert.rejects(read('long.parquet', { decimal: ';' }), failure('bad-parameter', /decimal/));
});

test('a workbook has titles, margins, sheets, times and errors', async () => {
  const report = await read('report.xlsx');
  assert.deepEqual((await contents(ws, report)).rows, clean.rows);
  assert.deepEqual(codes(report), ['title-rows', 'empty-rows', 'other-sheets']);
  assert.equal(report.warnings[1].line, 9);
  for (const sheet of ['Odd', 2]) {
    const table = await read('report.xlsx', { sheet });
    assert.deepEqual(codes(table), []);
    assert.deepEqual(await ws.rows(table), [
      { time: '14:30:00', rate: 0.125, amount: null },
      { time: '00:00:01', rate: 0.5, amount: 1e-7 },
    ]);
  }
  assert.deepEqual(await ws.rows(await read('1904.xlsx')), [{ day: '2024-03-05', n: 1 }]);
  for (const [sheet, ...expected] of [
    ['Empty', 'empty-input', /"Empty".*"Sales".*`sheet`/],
    ['sales', 'bad-parameter', /"Sales", "Empty"/],
    [4, 'bad-parameter', /no sheet 4/],
    [1.5, 'bad-parameter', /index/],
    ['Far', 'too-large', /stray cell/],
  ]) {
    await assert.rejects(read('report.xlsx', { sheet }), failure(...expected));
  }
});

test('files that unpack beyond the limits are refused', async () => {
  const zip = Buffer.from(zipSync({ 'xl/sheet.xml': randomBytes(400_000) }));
  // The size that the directory states, which is all that is ever unpacked.
  zip.writeUInt32LE(300 << 20, zip.lastIndexOf('xl/sheet.xml') - 22);
  const feather = saved('long.feather');
  feather.writeUInt32LE(2 ** 31, feather.indexOf('\x04\x22\x4d\x18', 0, 'latin1') - 8);
  const gzip = Buffer.concat(Array(2000).fill(gzipSync(Buffer.alloc(4 << 20, ' '))));
  for (const [call, mention] of [
    [() => ws.readTable(zip), /unpacks to over 270 MB/],
    [() => ws.readTable(feather), /unpacks to over 1100 MB/],
    [() => read('bomb.parquet'), /row group/],
    [() => ws.readTable(gzip, { format: 'arrow' }), /500 times/],
  ]) {
    await assert.rejects(call, failure('too-large', mention));
  }
});

test('damaged files are refused or read, and the workspace goes on', async () => {
  for (const [name, format] of [
    ['snappy.parquet', 'parquet'],
    ['lz4.feather', 'arrow'],
    ['plain.xlsx', 'xlsx'],
  ]) {
    const bytes = saved(name);
    const damaged = failure('malformed-file', /damaged or cut short/);
    await assert.rejects(ws.readTable(bytes.subarray(0, -100)), damaged);
    await assert.rejects(read('clean.csv', { format }), damaged);
    await assert.rejects(ws.readTable({ text: '' }, { format }), failure('empty-input', /empty/));
    for (let part = 1; part < 6; part++) {
      const at = Math.floor((bytes.length * part) / 6);
      await ws.readTable(Buffer.from(bytes).fill(0xfe, at, at + 3)).then(
        (table) => assert.equal(table.rows, clean.rows.length),
        (error) => assert.ok(error instanceof SherwoodError && error.code !== 'engine-failed'),
      );
    }
  }
  const feather = saved('long.feather');
  feather.writeUInt32LE(2 ** 30, feather.indexOf('\x04\x22\x4d\x18', 0, 'latin1') + 7);
  await assert.rejects(ws.readTable(feather), failure('malformed-file', /length.*impossible/));
  const archive = zipSync({ 'rows.csv': saved('clean.csv') });
  await assert.rejects(ws.readTable(archive), failure('malformed-file', /zip archive.*Unpack/));
});

test('a count that would take minutes or all memory is refused at once', async () => {
  const [repeated, bitPacked] = [0xfe, 0xff].map((first) => [first, 0xfe, 0xfe, 0x7f]);
  for (const [name, at, damage] of [
    // The length of a FlatBuffers vector, in a stream and in a file.
    ['stream.arrows', 3166, [0xb2]],
    ['lz4.feather', 3463, [0x7f]],
    // The header of a run of each kind.
    ['peers/duckdb/v2.parquet', 378, repeated],
    ['peers/duckdb/v2.parquet', 378, bitPacked],
  ]) {
    const bytes = saved(name);
    bytes.set(damage, at);
    const reading = ws.readTable(bytes, { signal: AbortSignal.timeout(10_000) });
    await assert.rejects(reading, failure('malformed-file', /length.*impossible/), name);
  }
});

test('a read that is cancelled or closed lets go of its source', async () => {
  const other = await openWorkspace({ threads: 1 });
  const abort = new AbortController();
  for (const [end, isReason] of [
    [() => abort.abort('enough'), (reason) => reason === 'enough'],
    [() => other.close(), failure('disposed', /closed/)],
  ]) {
    let cancel;
    const cancelled = new Promise((resolve) => {
      cancel = resolve;
    });
    const start = (controller) => controller.enqueue(saved('snappy.parquet'));
    const signal = abort.signal.aborted ? undefined : abort.signal;
    const options = { signal, onProgress: () => setTimeout(end) };
    await assert.rejects(other.readTable(new ReadableStream({ start, cancel }), options), isReason);
    await cancelled;
  }
});

test('every reader keeps to the memory budget, and one that fits is not refused', async (t) => {
  const small = await openWorkspace({ threads: 1, memoryBudget: 24 << 20 });
  t.after(() => small.close());
  const text = `a,b\n${'1.5,2.5\n'.repeat(1_500_000)}`;
  const chunks = text.match(/.{1,65536}/gs).map((part) => Buffer.from(part));
  const headers = { 'content-length': String(text.length) };
  const table = await small.readTable(new Response(ReadableStream.from(chunks), { headers }));
  assert.equal(table.rows, 1_500_000);
  const wide = flechette.tableFromArrays({ a: new Int8Array(8_000_000) });
  const refusal = failure('too-large', /memoryBudget/);
  await assert.rejects(small.table(wide), refusal);
  await assert.rejects(small.readTable(flechette.tableToIPC(wide, {})), refusal);
});

test('Arrow’s stored numbers and texts are read as its cells are', async () => {
  const cells = (of) => Array.from({ length: 40_000 }, (_, row) => of(row));
  const columns = {
    double: cells((row) => row / 7 - 5),
    gappy: cells((row) => (row === 39_000 ? null : row / 8)),
    long: cells((row) => BigInt(row - 20_000) * 1_000_003n),
    id: cells((row) => (row === 35_000 ? 2n ** 62n + 1n : BigInt(row % 3))),
    word: cells((row) => (row % 11 === 0 ? null : `w${row % 5}`)),
    accent: cells((row) => (row === 20_000 ? 'é' : ['', 'ab', 'c'][row % 3])),
  };
  const types = {
    double: flechette.float64(),
    long: flechette.int64(),
    id: flechette.int64(),
    word: flechette.utf8(),
    accent: flechette.largeUtf8(),
  };
  const table = flechette.tableFromArrays(columns, { types, maxBatchRows: 17_000 });
  const found = await ws.readTable(flechette.tableToIPC(table, { format: 'file' }));
  const expected = cells((row) => ({
    ...Object.fromEntries(Object.entries(columns).map(([name, all]) => [name, all[row]])),
    long: Number(columns.long[row]),
    id: String(columns.id[row]),
    accent: columns.accent[row] || null,
  }));
  assert.deepEqual(
    (await ws.rows(found, { count: found.rows })).map((row) => ({ ...row })),
    expected,
  );
});
