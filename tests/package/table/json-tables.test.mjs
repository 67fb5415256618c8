import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openWorkspace } from 'sherwood-ml';
import { failure } from '../../support/data.mjs';
import { codes } from '../../support/files.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const read = (text, options) => ws.readTable(typeof text === 'string' ? { text } : text, options);
const rows = [
  { a: 1.5, b: 'é' },
  { a: null, b: 'x "1": NaN' },
  { a: 3, b: 'é' },
];
const [array, lines] = [JSON.stringify(rows), rows.map((row) => JSON.stringify(row))];
const columns = { a: rows.map(({ a }) => a), b: rows.map(({ b }) => b) };
const byName = { p: rows[0], q: rows[1], r: rows[2] };

test('each shape of JSON gives the same rows', async () => {
  const grid = [['a', 'b'], ...rows.map(Object.values)];
  for (const [source, options] of [
    [`\ufeff\n${JSON.stringify(rows, null, 2).replaceAll('\n', '\r\n')}`],
    [array.replace('null', 'NaN')],
    [`\n${lines.join('\r\n \r\n')}`],
    [`${lines[0]}\r\ufeff${lines[1]}\r${lines[2]}\r`],
    [JSON.stringify(columns)],
    [JSON.stringify({ columns })],
    [JSON.stringify({ a: { ...columns.a }, b: { ...columns.b } })],
    [JSON.stringify({ ok: true, errors: [], result: rows })],
    [JSON.stringify({ status: 200, body: { count: 3, items: rows } })],
    [JSON.stringify({ x: { train: [{}], test: rows } }), { key: 'x.test' }],
    [JSON.stringify(byName), { orient: 'index' }],
    [JSON.stringify(grid)],
    [grid.map((row) => JSON.stringify(row)).join('\n')],
    [Buffer.from(`\ufeff${array}`, 'utf16le'), { encoding: 'utf-16le' }],
    [Buffer.from(array, 'latin1'), { encoding: 'windows-1252' }],
  ]) {
    assert.deepEqual(await ws.rows(await read(source, options)), rows, String(source));
  }
  assert.deepEqual(await ws.rows(await read(lines[0])), rows.slice(0, 1));
  assert.deepEqual((await read('[a],[b]\n1,2\n')).columns[0].name, '[a]');
});

test('objects become columns, lists are left out, and any key is a name', async () => {
  const table = await read('{"u":null,"__proto__":1}\n{"u":{"x":2,"y":[1]},"7":3}\n{}');
  assert.deepEqual(
    table.columns.map(({ name, missing }) => `${name} ${missing}`),
    ['__proto__ 2', 'u.x 2', '7 2'],
  );
  assert.deepEqual([codes(table), table.warnings[0].column], [['nested-values'], 'u.y']);
});

test('keys, words and codes may first come in the last of many lines', async () => {
  const many = Array.from({ length: 70_000 }, (_, n) => `{"n":${n},"id":${2e8 + n},"k":1}\n`);
  const text = `${many.join('')}{"n":"oops","id":"007","k":"01","late":1}\n`;
  const table = await read(text, { types: { late: 'category' } });
  assert.deepEqual(await ws.rows(table, { start: 69_999 }), [
    { n: 69_999, id: '200069999', k: '1', late: null },
    { n: null, id: '007', k: '01', late: '1' },
  ]);
  const { code, row } = table.warnings[0];
  assert.deepEqual([code, row], ['stray-words', 70_000]);
  await assert.rejects(read(`${text}{"n":}`), failure('malformed-file', /JSON/, { line: 70_002 }));
});

test('JSON that is no table is refused with the cause', async () => {
  const keyed = Array.from({ length: 5000 }, (_, row) => `{"user${row}":1}\n`).join('');
  for (const [source, ...expected] of [
    ['[]', 'empty-input', /no rows/],
    ['[{"a":1},\n{"a":2,}]', 'malformed-file', /not valid JSON/, { line: 2 }],
    ['{"a":1}\n\n7\n', 'bad-value', /object/, { line: 3 }],
    [`// rows\n${array}`, 'malformed-file', /not valid JSON/],
    ['[1, 2, 3]', 'bad-value', /object/, { row: 0 }],
    ['{"a":[1,2],"b":[1]}', 'ragged-row', /"b"/],
    ['{"columns":["a"],"data":[[1],[1,2]]}', 'ragged-row', /2 cells/, { row: 1 }],
    ['[{"a":1},{"a":-Infinity}]', 'infinite-value', /"a"/, { row: 1 }],
    [`{"train":${array},"test":${array}}`, 'ambiguous-input', /"train", "test".*`key`/],
    [JSON.stringify(byName), 'ambiguous-input', /`orient`/],
    ['{"a":1,"b":[2]}', 'malformed-file', /no table/],
    [Buffer.from(array, 'latin1'), 'bad-encoding', /`encoding`/],
    [Buffer.from(`\ufeff${array}`, 'utf16le'), 'malformed-file', /JSON.*`encoding`/],
    [`[${'{"a":'.repeat(5000)}1${'}'.repeat(5000)}]`, 'too-large', /nested/],
    [`{"a":1}\n{"a":"${'x'.repeat(18 << 20)}"}`, 'too-large', /17 MB/, { line: 2 }],
    [keyed, 'too-large', /different keys/],
  ]) {
    await assert.rejects(read(source), failure(...expected));
  }
  await assert.rejects(read(`{"x":${array}}`, { key: 'y' }), failure('bad-parameter', /"y".*"x"/));
});

test('mutated JSON is read or refused, and never blamed on a reader that broke', async () => {
  let state = 7;
  const below = (count) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % count;
  };
  const pieces = ['null', '[]', '{}', '[[1]]', '{"0":{}}', '[{"a":[]},7]', '1e999', '"', '\n'];
  const seeds = [array, lines.join('\n'), ...[columns, byName].map((it) => JSON.stringify(it))];
  const outcomes = new Set();
  for (let round = 0; round < 32; round++) {
    const seed = seeds[round % seeds.length];
    const values = [...seed.matchAll(/\{[^{}]*\}|\[[^[\]]*\]|null|"é"/g)];
    const { 0: old, index } = values[below(values.length)];
    const text = seed.slice(0, index) + pieces[below(9)] + seed.slice(index + old.length);
    await read(text, { format: 'json' }).then(
      () => outcomes.add('read'),
      ({ code, message }) => {
        assert.doesNotMatch(message, /cannot be read as|worker/, text);
        outcomes.add(code);
      },
    );
  }
  assert.ok(outcomes.has('read') && outcomes.size > 3, [...outcomes].join());
});

test('detect tells rows of JSON from a log by the keys that only a log has', async () => {
  for (const [text, kind] of [
    [lines.join('\n'), 'table'],
    ['{"_id":1,"note":"a | b"}\n', 'table'],
    ['{"_label":1,"a":2}\n', 'log'],
    ['{"a":1,"_multi":[{"b":1}]}\n', 'log'],
  ]) {
    assert.equal((await ws.detect({ text })).kind, kind, text);
  }
});
