import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { Bandit, openWorkspace } from 'sherwood-ml';
import { furnish, testify } from '../../support/belongings.mjs';
import { aimedAt, failure, simulatedRows } from '../../support/data.mjs';

const rows = simulatedRows(5000);
const namesOf = (ws) => ws.list().map(({ name }) => name);
const bytesOf = async (stream) => new Uint8Array(await new Response(stream).arrayBuffer());

async function opened(t, options) {
  const ws = await openWorkspace(options);
  t.after(() => ws.close());
  return ws;
}

test('a value is freed when no name, list, log, fork or handle refers to it', async (t) => {
  const ws = await opened(t);
  const empty = (await ws.heap()).used;
  const table = await ws.table(rows, { name: 'a' });
  const { total } = ws.memory();
  const isHeld = async () => (await ws.heap()).used - empty > total / 2;
  assert.ok(Math.abs((await ws.heap()).used - empty - total) < total / 10);
  await ws.set('b', table);
  await ws.set('list', [table, [table]]);
  assert.deepEqual([ws.memory().total, ws.memory().count], [total, 1]);
  assert.deepEqual(
    ws.list().map(({ bytes }) => bytes),
    [total, total, total],
  );
  const log = await ws.logFromTable(table, {
    action: 'flag',
    reward: 'weight',
    probability: 'uniform',
  });
  const [fork, handle] = [ws.fork(), await ws.get('b')];
  const removals = [
    table,
    { dispose: () => ws.removeAll(['a', 'b']) },
    { dispose: () => ws.remove('list') },
    fork,
    handle,
    log,
  ];
  for (const holder of removals) {
    assert.ok(await isHeld());
    holder.dispose();
  }
  assert.ok(!(await isHeld()));
  assert.deepEqual(ws.memory(), { total: 0, count: 0, values: [] });
});

test('a small thing is stored as it is at that moment', async (t) => {
  const [ws, bandit] = [await opened(t), await Bandit.create()];
  const event = { context: { a: 1 }, actions: ['x', 'y'] };
  const before = bandit.predict(event);
  await ws.set('first', bandit);
  await ws.set('again', await ws.get('first'));
  for (const index of [0, 1, 0, 1])
    bandit.learn({ ...event, index, probability: 0.5, reward: index });
  await ws.set('later', bandit);
  bandit.dispose();
  assert.deepEqual((await ws.get('first')).predict(event), before);
  assert.notDeepEqual((await ws.get('later')).predict(event), before);
  assert.equal(ws.memory().count, 2);
  await assert.rejects(ws.set('gone', bandit), failure('disposed', /learner/));
});

test('outputs survive a clean-up, and a misspelt name removes nothing', async (t) => {
  const ws = await opened(t);
  const table = await ws.table(rows.slice(0, 9));
  for (const name of ['sales', 'scratch', '__proto__', 'result']) await ws.set(name, table);
  ws.markOutput('result');
  await ws.set('result', [table]);
  assert.throws(() => ws.keepOnly(['sale']), failure('unknown-name', /Did you mean "sales"/));
  assert.throws(() => ws.removeAll('sales'), failure('bad-parameter', /array/));
  ws.keepOnly(['sales', '__proto__']);
  assert.deepEqual(namesOf(ws), ['sales', '__proto__', 'result']);
  ws.removeAll();
  assert.match(
    String(ws),
    /^Workspace \d+: 1 value, [\d.]+ KB\n {2}result {2}list +[\d.]+ KB {2}output$/,
  );
  assert.deepEqual(
    [ws.remove('result'), ws.remove('result'), ws.has('result')],
    [true, false, false],
  );
});

test('what cannot be stored is refused', async (t) => {
  const [ws, other, loop] = [await opened(t), await opened(t), []];
  loop.push(loop, loop);
  for (const [name, value, mention] of [
    ['', [], /not empty/],
    ['x', { a: 1 }, /not this object/],
    ['x', [Bandit.create()], /Await/],
    ['x', loop, /inside themselves/],
    ['x', await other.table(rows.slice(0, 9)), /another workspace/],
  ]) {
    await assert.rejects(ws.set(name, value), failure('bad-parameter', mention));
  }
  assert.deepEqual(ws.list(), []);
  assert.throws(() => ws.merge(other), failure('bad-parameter', /fork/));
  await ws.close();
  assert.throws(() => ws.list(), failure('disposed', /closed/));
});

test('a fork shares the values, and merges back only what it set', async (t) => {
  const ws = await opened(t);
  const table = await ws.table(rows, { name: 'rows' });
  await ws.set('notes', []);
  const [used, fork] = [(await ws.heap()).used, ws.fork()];
  assert.notEqual(fork.id, ws.id);
  assert.deepEqual([fork.memory(), (await fork.heap()).used], [ws.memory(), used]);
  await fork.set('model', await fork.train(await fork.get('rows'), aimedAt('flag', { rounds: 2 })));
  fork.remove('rows');
  await ws.set('notes', [table]);
  assert.deepEqual(
    [namesOf(ws), namesOf(fork)],
    [
      ['rows', 'notes'],
      ['notes', 'model'],
    ],
  );
  ws.merge(fork);
  assert.deepEqual([namesOf(ws), (await ws.get('notes')).length], [['rows', 'notes', 'model'], 1]);
  ws.merge(fork, ['notes']);
  assert.equal((await ws.get('notes')).length, 0);
  await fork.close();
  await assert.rejects(fork.table(rows), failure('disposed', /closed/));
  assert.equal((await ws.predict(await ws.get('model'), table)).rows, 5000);
});

test('a snapshot keeps every kind of value and their sharing, as they were when it began', async (t) => {
  const [ws, other] = [await opened(t), await opened(t, { parallel: 'off' })];
  await furnish(ws);
  const [said, memory, { assessment }] = [await testify(ws), ws.memory(), await ws.get('model')];
  const [stream, part] = [ws.save(), ws.save({ names: ['trial'] })];
  ws.removeAll(namesOf(ws));
  const bytes = await bytesOf(stream);
  assert.deepEqual(
    await other.restore(gzipSync(bytes)),
    said.names.map(([name]) => name),
  );
  assert.deepEqual([await testify(other), other.memory()], [said, memory]);
  assert.deepEqual((await other.get('model')).assessment, assessment);
  assert.deepEqual(await bytesOf(other.save()), bytes);
  assert.deepEqual([await ws.restore(part), ws.memory().count], [['trial'], 2]);
});

test('a failed restore changes nothing', async (t) => {
  const ws = await opened(t);
  await ws.table(simulatedRows(80_000), { name: 'rows' });
  const bytes = await bytesOf(ws.save());
  await ws.set('rows', []);
  const [before, { used }] = [ws.list(), await ws.heap()];
  for (const [source, mention] of [
    [bytes.subarray(0, -1), /cut short/],
    [
      bytes.with(bytes.length >> 1, bytes[bytes.length >> 1] ^ 1),
      /checksum of the part at byte \d+/,
    ],
    [bytes.with(19, 4), /version 4. Upgrade/],
    [{ text: 'a,b\n1,2\n' }, /does not begin as one/],
    [new Uint8Array(), /cut short/],
  ]) {
    await assert.rejects(ws.restore(source), failure('bad-snapshot', mention));
  }
  const abort = new AbortController();
  const onProgress = ({ bytes }) => bytes > 1 << 20 && abort.abort('enough');
  await assert.rejects(ws.restore(bytes, { signal: abort.signal, onProgress }), /enough/);
  assert.deepEqual(ws.list(), before);
  assert.ok((await ws.heap()).used - used < 10_000);
});

test('a snapshot of format 1 opens whole', async (t) => {
  const [ws, folder] = [await opened(t), new URL('../../formats/workspace-v1/', import.meta.url)];
  await ws.restore(new URL('workspace.bin', folder));
  assert.deepEqual(await testify(ws), JSON.parse(readFileSync(new URL('expected.json', folder))));
});
