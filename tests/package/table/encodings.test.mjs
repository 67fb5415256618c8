import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openWorkspace } from 'sherwood-ml';
import { failure } from '../../support/data.mjs';

const ws = await openWorkspace();
after(() => ws.close());

const latin = (text) => Buffer.from(text, 'latin1');
const byteByByte = (bytes) => ReadableStream.from([...bytes].map((byte) => Uint8Array.of(byte)));

test('a file is read in the encoding that is given, wherever its chunks end', async () => {
  for (const [encoding, bytes, a] of [
    ['windows-1252', latin('a,b\r\n\xe9\x80,1\r\n'), 'é€'],
    ['shift_jis', latin('a,b\n\x93\x8c\x8b\x9e,1\n'), '東京'],
    ['gbk', latin('a,b\n\x95\x32\x82\x36,1\n'), '𠀀'],
    ['koi8-u', latin('a,b\n\xae\xbe,1\n'), 'ўЎ'],
    ['euc-kr', latin('a,b\n\xb9\xe6,1\n'), '방'],
    [null, Buffer.from('a,b\né,1\n'), 'é'],
    ['utf-16le', Buffer.from('a,b\n🌲,1\n', 'utf16le'), '🌲'],
    // A byte order mark knows better.
    ['windows-1252', Buffer.from('\ufeffa,b\né,1\n'), 'é'],
    [undefined, Buffer.from('\ufeffa,b\n🌲,1\n', 'utf16le').swap16(), '🌲'],
  ]) {
    for (const source of [bytes, byteByByte(bytes)])
      assert.deepEqual(await ws.rows(await ws.readTable(source, { encoding })), [{ a, b: 1 }]);
  }
});

test('bytes that are not in the encoding are refused with their line', async () => {
  for (const [encoding, text] of [
    [undefined, 'a,b\nx,1\n\xe9,2\n'],
    ['shift_jis', 'a,b\nx,1\n\x93\x20,2\n'],
    ['windows-874', 'a,b\nx,1\n\xdb,2\n'],
    ['windows-1253', 'a,b\nx,1\n\xaa,2\n'],
    // A browser reads these two, and Node has no characters for them.
    ['euc-kr', 'a,b\nx,1\n\x8c\x63,2\n'],
    ['big5', 'a,b\nx,1\n\x9d\xef,2\n'],
    ['shift_jis', 'a,b\nx,1\n2,\x93'],
  ]) {
    await assert.rejects(
      ws.readTable(latin(text), { encoding }),
      failure('bad-encoding', /`encoding`/, { line: 3 }),
    );
  }
});

test('an unknown encoding is refused, with advice as fields', async () => {
  const error = await ws.readTable(latin('a\n1\n'), { encoding: 'ansi' }).catch((it) => it);
  assert.equal(error.code, 'bad-parameter');
  assert.deepEqual(error.advice, {
    finding: 'The encoding "ansi" is unknown.',
    options: [{ name: 'encoding' }],
  });
});

test("a warning's advice survives a snapshot", async () => {
  const text = `n\n${'1\n2\n'.repeat(100)}oops\n`;
  const { warnings } = await ws.readTable({ text }, { name: 'strays' });
  assert.deepEqual(warnings[0].advice.options, [{ name: 'types', value: 'category' }]);
  assert.ok(warnings[0].message.startsWith(warnings[0].advice.finding));
  const other = await openWorkspace();
  await other.restore(ws.save());
  assert.deepEqual((await other.get('strays')).warnings, warnings);
  await other.close();
});
