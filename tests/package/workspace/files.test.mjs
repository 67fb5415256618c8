/** Blobs and files under names, and in snapshots. */

import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { openAsBlob, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { openWorkspace } from 'sherwood-ml';
import { failure, scratchFolder } from '../../support/data.mjs';

const FOLDER = new URL('../../formats/workspace-v3/', import.meta.url);
const SNAPSHOT = readFileSync(new URL('workspace.bin', FOLDER));
const EXPECTED = JSON.parse(readFileSync(new URL('expected.json', FOLDER)));

const bytesOf = async (body) => Buffer.from(await new Response(body).arrayBuffer());

async function opened(t, options) {
  const ws = await openWorkspace({ threads: 1, ...options });
  t.after(() => ws.close());
  return ws;
}

async function contentsOf(ws) {
  async function describe(value) {
    if (Array.isArray(value)) return Promise.all(value.map(describe));
    if (!(value instanceof Blob)) return ws.rows(value);
    const { name = null, type, lastModified = null } = value;
    return { name, type, lastModified, hex: (await bytesOf(value)).toString('hex') };
  }
  const named = ws.list().map(async ({ name }) => [name, await describe(await ws.get(name))]);
  return Object.fromEntries(await Promise.all(named));
}

test('a file is held as it is, and counts once under several names', async (t) => {
  const [ws, file] = [await opened(t), new File(['a,b\n1,2\n'], 'rows.csv')];
  await ws.set('source', file);
  await ws.set('list', [file]);
  assert.equal(await ws.get('source'), file);
  assert.deepEqual(ws.list()[0], {
    name: 'source',
    kind: 'file',
    bytes: 8,
    output: false,
    lost: false,
  });
  assert.deepEqual([ws.memory().total, ws.memory().count], [8, 1]);
  ws.removeAll();
  assert.equal(ws.memory().total, 0);
});

test('a file larger than the budget is saved and restored outside the engine', async (t) => {
  const ws = await opened(t, { memoryBudget: 32 << 20 });
  const bytes = randomBytes((80 << 20) + 1);
  await ws.set('large', new Blob([bytes]));
  await ws.table([{ x: 1 }], { name: 'rows' });
  await ws.set('again', await ws.get('rows'));
  const snapshot = ws.save();
  ws.removeAll();
  await ws.restore(snapshot);
  assert.ok(bytes.equals(await bytesOf(await ws.get('large'))));
  assert.ok((await ws.heap()).reserved < 32 << 20);
});

test('a snapshot of format 3 opens whole, in chunks of any size, and is saved again', async (t) => {
  const ws = await opened(t);
  const byteByByte = ReadableStream.from([...SNAPSHOT].map((byte) => Uint8Array.of(byte)));
  for (const source of [SNAPSHOT, gzipSync(SNAPSHOT), byteByByte]) {
    ws.removeAll();
    await ws.restore(source);
    assert.deepEqual(await contentsOf(ws), EXPECTED);
    assert.equal((await ws.get('list'))[0], await ws.get('source'));
  }
  const again = await bytesOf(ws.save());
  ws.removeAll();
  await ws.restore(again);
  assert.deepEqual(await contentsOf(ws), EXPECTED);
});

test('only a snapshot with files has version 3, and their checksum is CRC-32', async (t) => {
  const ws = await opened(t);
  await ws.set('nothing', []);
  assert.equal((await bytesOf(ws.save()))[19], 2);
  await ws.set('word', new Blob(['sherwood']));
  const bytes = await bytesOf(ws.save());
  assert.equal(
    bytes.toString('latin1', 19, 44),
    '\x03\x01\0\0\0\0\0\0\0\x08\0\0\0\0\0\0\0sherwood',
  );
  assert.deepEqual(bytes.subarray(44, 48), gzipSync(bytes.subarray(28, 44)).subarray(-8, -4));
});

test('any changed or missing byte is refused, and nothing changes', async (t) => {
  const ws = await opened(t);
  for (const [at, byte] of SNAPSHOT.entries()) {
    for (const damaged of [SNAPSHOT.with(at, byte ^ 1), SNAPSHOT.subarray(0, at)]) {
      await assert.rejects(ws.restore(damaged), failure('bad-snapshot', /workspace/), `byte ${at}`);
    }
  }
  const inFirstFile = SNAPSHOT.with(40, 0);
  await assert.rejects(
    ws.restore(inFirstFile),
    failure('bad-snapshot', /checksum of its file number 1/),
  );
  assert.deepEqual(ws.list(), []);
});

test('a file that has changed on disk fails the save by name', async (t) => {
  const [ws, path] = [await opened(t), join(scratchFolder(), 'rows.csv')];
  writeFileSync(path, 'a\n1\n');
  await ws.set('source', new File([await openAsBlob(path)], 'rows.csv'));
  writeFileSync(path, 'a\n1\n2\n');
  await assert.rejects(bytesOf(ws.save()), failure('unreadable-source', /"rows\.csv"/));
});

test('a snapshot of format 4 keeps formulas and held-out predictions', async (t) => {
  const stored = (name) => readFileSync(new URL(`../workspace-v4/${name}`, FOLDER));
  const [ws, expected] = [await opened(t), JSON.parse(stored('expected.json'))];
  await ws.restore(stored('workspace.bin'));
  const [table, model] = [await ws.get('shaped'), await ws.get('model')];
  assert.equal(JSON.stringify(await ws.rows(table, { count: 3 })), JSON.stringify(expected.rows));
  const { heldOut, worst } = await ws.errors(model, table, { count: 5 });
  assert.deepEqual([heldOut, worst], [true, expected.worst]);
  const { columns } = await ws.train(table, { target: 'left', rounds: 1 });
  const formulas = columns.flatMap(({ name, formula }) => (formula ? [[name, formula]] : []));
  assert.deepEqual(Object.fromEntries(formulas), expected.add);
});
