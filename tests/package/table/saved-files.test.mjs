import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { tableFromArrays, utf8 } from '@uwdata/flechette';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { openWorkspace } from 'sherwood-ml';
import { failure } from '../../support/data.mjs';
import { codes, saved } from '../../support/files.mjs';

const ws = await openWorkspace({ threads: 1 });
after(() => ws.close());

/** Each column's type, and then its cells. */
async function columnsOf(table) {
  const rows = await ws.rows(table, { count: table.rows });
  const column = ({ name, type }) => [name, [type, ...rows.map((row) => row[name])]];
  return Object.fromEntries(table.columns.map(column));
}

const read = async (name) => columnsOf(await ws.readTable(saved(name)));

test('every program and codec gives the table that was saved', async () => {
  const expected = {
    version: ['category', '3.1', '3.10', '3.9', '3.1'],
    land: ['category', 'NA', null, 'Zürich & <東京> 😀', 'NA'],
    digits: ['number', 12, 7.5, null, 3],
    n: ['number', 1, null, -3, 40000],
    x: ['number', 0.1, 1.234, null, -1e-7],
    paid: ['category', 'true', 'false', null, 'true'],
    day: ['date', '2024-03-05', '1969-12-31', null, '9999-12-31'],
    seen: ['date', '2024-03-05 14:30:15', null, null, '2001-01-01 00:00:01'],
    none: ['number', null, null, null, null],
  };
  const names = readdirSync(new URL('../../files/peers', import.meta.url), {
    recursive: true,
  }).filter((name) => /^(pyarrow|pandas|fastparquet|polars|duckdb|r|libreoffice)\W/.test(name));
  assert.equal(names.length, 32);
  for (const name of names) assert.deepEqual([name, await read(`peers/${name}`)], [name, expected]);
});

test('categories, durations, decimals, moments and an index keep their meaning', async () => {
  for (const name of ['kinds.parquet', 'kinds.arrow']) {
    const { wait, ...rest } = await read(`peers/${name}`);
    assert.deepEqual([wait[0], Math.fround(wait[1]), wait[2]], ['number', 2 ** 60, 5]);
    assert.deepEqual(rest, {
      grade: ['category', '3', '1'],
      account: ['category', '100000000000000000001', '100000000000000000002'],
      price: ['number', -0.07, 12.5],
      last: ['date', '9999-12-31 23:59:59.999', '1969-12-31 23:59:59.999'],
    });
  }
  assert.deepEqual((await read('peers/index.arrow')).year, ['number', 2001, 2003]);
});

test('text becomes numbers only where nothing is lost', async () => {
  const many = Array.from({ length: 6000 }, (_, row) => `${row}.50`);
  for (const [cells, type, warnings] of [
    [many, 'number', []],
    [[...many, 'NA'], 'number', []],
    [[...many, 'x'], 'text', ['mixed-column']],
    [[...many, '7.5'], 'text', ['mixed-column']],
    [[...many, '007'], 'text', []],
    [['1,5', '2.5'], 'category', ['mixed-column']],
  ]) {
    const table = await ws.table(tableFromArrays({ cells }, { types: { cells: utf8() } }));
    assert.deepEqual([table.columns[0].type, codes(table)], [type, warnings], cells.at(-1));
    const [last] = await ws.rows(table, { start: cells.length - 1 });
    if (type !== 'number') assert.equal(last.cells, cells.at(-1));
  }
});

test("a workbook's table is found behind notes, without its totals and repeated headers", async () => {
  for (const name of ['report.xlsx', 'report-resaved.xlsx']) {
    assert.deepEqual(await read(`peers/${name}`), {
      region: ['category', 'north', 'north', 'south', 'south'],
      shop: ['category', 'a', 'b', 'c', 'd'],
      units: ['number', 1, 2, 10, 20],
      open: ['number', 6, 36, 12, 18],
    });
  }
  assert.deepEqual(await read('peers/levels.xlsx'), {
    id: ['category', 'a', 'b'],
    'cost min': ['number', 1, 5],
    'cost max': ['number', 2, 6],
    'gain min': ['number', 3, 7],
    'gain max': ['number', 4, 8],
  });
});

test('one changed bit fails its checksum', async () => {
  const stored = zipSync(unzipSync(saved('peers/r-writexl.xlsx')), { level: 0 });
  for (const file of [
    saved('peers/pyarrow/none.parquet'),
    saved('peers/duckdb/gzip.parquet'),
    saved('peers/polars/lz4.arrow'),
    Buffer.from(stored),
  ]) {
    const isGzip = file.includes('\x1f\x8b\x08', 0, 'latin1');
    // Deflate hides the text, so there the bit is in the first page's CRC.
    const at = isGzip ? file.indexOf('\0\0\0\x15', 20, 'latin1') - 2 : file.indexOf('rich');
    file[at] ^= 1;
    await assert.rejects(ws.readTable(file), failure('malformed-file', /checksum/));
  }
  const gzip = gzipSync('a,b\n1,2\n', { level: 0 });
  gzip[gzip.indexOf('1,2')] ^= 2;
  await assert.rejects(ws.readTable(gzip), failure('unreadable-source', /damaged/));
});

test('members of a gzip file may end anywhere in a chunk', async () => {
  const members = ['a,b\n1,', '2\n', '', '3,4\n'].map((text) => gzipSync(text));
  const whole = Buffer.concat([...members, Buffer.alloc(9)]);
  for (const chunks of [[whole], members, [...whole].map((byte) => Uint8Array.of(byte))]) {
    const table = await ws.readTable(ReadableStream.from(chunks));
    assert.deepEqual(await columnsOf(table), { a: ['number', 1, 3], b: ['number', 2, 4] });
  }
});

test("a number's format decides whether it is a date, a time or hours", async () => {
  const parts = unzipSync(saved('reported/xlsx/padded-number-format.xlsx'));
  const styles = strFromU8(parts['xl/styles.xml']);
  for (const [code, expected] of [
    ['0.0 &quot;days&quot;', 1250],
    ['[Red]0\\d;[$-409]0', 1250],
    ['General', 1250],
    ['[mm]:ss.0', 30_000],
    ['[$-F800]mmm\\-yy;@', '1903-06-03'],
  ]) {
    const xml = styles.replace(/formatCode="[^"]*"/g, () => `formatCode="${code}"`);
    const table = await ws.readTable(zipSync({ ...parts, 'xl/styles.xml': strToU8(xml) }));
    assert.ok(Object.values((await ws.rows(table))[0]).includes(expected), code);
  }
});

test('files of kinds that are easy to misread', async () => {
  for (const [name, rows, column, ...start] of [
    ['text/aligned.data', 12, 'f1', 'number', 11, 22],
    ['xlsx/cdata.xlsx', 2, 'note', 'category', 'fish & chips'],
    ['xlsx/chart-first.xlsx', 1, 'x', 'number', 5],
    ['text/comments-padded.csv', 40, 'Area', 'number', 101.5],
    ['text/comments.csv', 2, 'b', 'number', 2, 4],
    ['xlsx/date-1904.xlsx', 2, 'd', 'date', '2024-03-05'],
    ['xlsx/elapsed-hours.xlsx', 4, 'worked', 'number', 7.5, 17, 41, 65],
    ['text/footer.csv', 2, 'a', 'number', 1, 4],
    ['parquet/geography.parquet', 3, 'y', 'number', 1, 2, 3],
    ['xlsx/hidden-first-sheet.xlsx', 3, 'units', 'number', 10, 20, 30],
    ['parquet/interval-in-struct.parquet', 3, 's.a', 'number', 1],
    ['xlsx/iso-time.xlsx', 2, 'opens', 'category', '09:30:00'],
    ['parquet/long-durations.parquet', 200, 'wait', 'number', 0],
    ['parquet/lz4-null-column.parquet', 3, 'n', 'number', null],
    ['parquet/named-index.parquet', 3, 'year', 'number', 2001, 2002, 2003],
    ['parquet/nan-attribute.parquet', 3, 'x', 'number', 1, 2, 3],
    ['xlsx/no-cell-references.xlsx', 2, 'zip', 'number', 2134, 10001],
    ['xlsx/padded-number-format.xlsx', 3, 'units', 'number', 1250, 38, 7],
    ['arrow/polars-categorical.arrow', 3, 'size', 'category', 's', 'm', 's'],
    ['arrow/polars-lz4.arrow', 3, 'x', 'number', 1, 2, 3],
    ['text/r-row-names.tsv', 3, 'g1', 'number', 1.5, 2.5, 3.5],
    ['text/short-rows.csv', 3, 'south', 'number', 5, 7, 9],
    ['text/stray-quote.tsv', 4, 'y', 'number', 1, 2, 3, 4],
    ['text/survey-two-headers.csv', 30, 'Which fruit do you buy? Pears', 'category', 'Pears', null],
    ['text/two-members.csv.gz', 4, 'x', 'number', 1, 2, 3, 4],
    ['parquet/typed-strings.parquet', 4, 'sku', 'category', '12E3', '12000'],
    ['arrow/year-9999.arrow', 40, 'to', 'date'],
    ['text/year-header.csv', 3, '2020', 'number', 2.5, 4.5, 2],
  ]) {
    const cells = (await read(`reported/${name}`))[column];
    assert.deepEqual([cells?.length - 1, cells?.slice(0, start.length)], [rows, start], name);
  }
});

test('periods are the dates on which they start, and versions and telephones stay labels', async () => {
  const { Y, Q, M, W, D, version, phone, price } = await read('periods.parquet');
  assert.deepEqual(
    [Y, Q, M, W, D].map((column) => `${column[0]} ${column[2]}`),
    ['2021-01-01', '2020-04-01', '2020-02-01', '2020-01-13', '2020-01-09'].map(
      (it) => `date ${it}`,
    ),
  );
  assert.deepEqual([version[1], phone[1], price[1]], ['3.10', '+4420794601', 1.5]);
});
