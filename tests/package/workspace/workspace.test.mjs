import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openWorkspace } from 'sherwood-ml';
import { root } from '../../../pkg-config/shell.mjs';
import {
  aimedAt,
  failure,
  scratchFolder,
  simulatedRows,
  TARGETS,
  toCsv,
} from '../../support/data.mjs';
import { example } from '../../support/native.mjs';

const rows = simulatedRows(3000);
const ENDLESS = aimedAt('grade', { rounds: 100_000 });

async function opened(t, options) {
  const ws = await openWorkspace(options);
  t.after(() => ws.close());
  return { ws, table: await ws.table(rows) };
}

for (const parallel of ['threads', 'columns', 'off']) {
  test(`progress comes once for each round (${parallel})`, async (t) => {
    const { ws, table } = await opened(t, { parallel });
    assert.equal(ws.info.parallel, parallel);
    const seen = [];
    const model = await ws.train(
      table,
      aimedAt('flag', {
        eta: 0.2,
        onProgress: ({ bytesSent: _, share: _share, ...round }) => seen.push(round),
      }),
    );
    const { train, validation } = model.training;
    const expected = train.map((train, index) => ({
      round: index + 1,
      rounds: 6000,
      fit: 0,
      kind: 'trees',
      metric: 'logloss',
      train,
      validation: validation[index],
    }));
    assert.deepEqual(seen.slice(0, train.length), expected);
    // Then one fit scores it on other shops, and one learns from every row.
    const later = seen.slice(train.length).map(({ round, fit }) => [round, fit]);
    assert.deepEqual(
      later,
      Array.from({ length: 2 * model.rounds }, (_, at) => [
        train.length + at + 1,
        at < model.rounds ? 1 : 2,
      ]),
    );
    assert.ok(train.at(-1) < train[0] / 2);
  });

  test(`cancelling rejects with the reason, and keeps the workspace (${parallel})`, async (t) => {
    const { ws, table } = await opened(t, { parallel });
    const [abort, reason, seen] = [new AbortController(), new Error('enough'), []];
    const onProgress = ({ round }) => seen.push(round) === 3 && abort.abort(reason);
    const running = ws.train(table, { ...ENDLESS, signal: abort.signal, onProgress });
    const queued = ws.train(table, { ...ENDLESS, signal: abort.signal });
    const next = ws.train(table, aimedAt('flag', { rounds: 2 }));
    await Promise.all(
      [running, queued].map((call) => assert.rejects(call, (thrown) => thrown === reason)),
    );
    const model = await next;
    assert.deepEqual([seen, model.treeCount], [[1, 2, 3], 2]);

    const { signal } = abort;
    for (const call of [
      ws.predict(model, table, { signal }),
      ws.table(rows, { signal }),
      ws.readTable({ text: 'a\nb' }, { signal }),
    ]) {
      await assert.rejects(call, (thrown) => thrown === reason);
    }
    const throwing = () => assert.fail('from the callback');
    for (const onProgress of [throwing, async () => throwing()]) {
      await assert.rejects(ws.train(table, { ...ENDLESS, onProgress }), /from the callback/);
    }
    assert.equal((await ws.predict(model, table)).rows, 3000);
  });

  test(`Node exits by itself, and not before the work is done (${parallel})`, () => {
    const script = `
      import { openWorkspace } from 'sherwood-ml';
      const ws = await openWorkspace({ parallel: '${parallel}' });
      const table = await ws.table(Array.from({ length: 500 }, (_, x) => ({ x, y: x % 17 })));
      await ws.train(table, { target: 'z' }).catch(() => {});
      await ws.train(table, { target: 'y', rounds: 1e5, signal: AbortSignal.timeout(20) }).catch(() => {});
      ws.train(table, { target: 'y', rounds: 900 }).then((model) => console.log(model.treeCount));`;
    const printed = execFileSync(process.execPath, ['--input-type=module', '-e', script], {
      cwd: root,
      timeout: 120_000,
    });
    assert.equal(String(printed).trim(), '900');
  });
}

test('closing rejects pending and later calls, and models live on', async (t) => {
  const { ws, table } = await opened(t);
  const model = await ws.train(table, aimedAt('amount', { rounds: 2 }));
  const before = model.predictRow(rows[0]);
  const pending = [ws.train(table, ENDLESS), ws.readTable(new ReadableStream())];
  const rejected = pending.map((call) => assert.rejects(call, failure('disposed', /closed/)));
  await Promise.all([ws.close(), ...rejected]);
  await assert.rejects(ws.predict(model, table), failure('disposed', /closed/));
  assert.deepEqual(model.predictRow(rows[0]), before);

  const other = await opened(t);
  assert.equal((await other.ws.predict(model, other.table)).values[0], before.value);
  await assert.rejects(
    other.ws.predict(model, table),
    failure('bad-parameter', /another workspace/),
  );
});

test('disposing waits for calls already made, and later use is a clear error', async (t) => {
  const { ws, table } = await opened(t);
  const training = ws.train(table, aimedAt('amount', { rounds: 2 }));
  table[Symbol.dispose]();
  table.dispose();
  const model = await training;
  await assert.rejects(ws.predict(model, table), failure('disposed', /table/));
  model[Symbol.dispose]();
  assert.throws(() => model.predictRow(rows[0]), failure('disposed', /model/));
});

test('info says what runs and why, and bad options are refused', async (t) => {
  assert.deepEqual((await opened(t, { parallel: 'off' })).ws.info, {
    parallel: 'off',
    threads: 1,
    reason: "parallel is set to 'off'.",
  });
  assert.equal((await opened(t)).ws.info.parallel, 'threads');
  assert.equal((await opened(t, { threads: 3 })).ws.info.threads, 3);
  await assert.rejects(openWorkspace({ threads: 0 }), failure('bad-parameter', /threads/));
  await assert.rejects(openWorkspace({ parallel: true }), failure('bad-parameter', /parallel/));
  await assert.rejects(openWorkspace({ thread: 2 }), failure('unknown-parameter', /"threads"/));
});

test('native, unthreaded wasm and threaded wasm at 1, 2 and 5 threads give the same bytes', async () => {
  const csv = join(scratchFolder(), 'rows.csv');
  writeFileSync(csv, toCsv(simulatedRows(70_000)));
  const extras = [
    { weight: 'weight', maxBin: 700 },
    { subsample: 0.7, colsampleBytree: 0.7, seed: 3, evalMetric: 'auc' },
    { alpha: 0.3 },
  ];
  const runs = TARGETS.map((target, index) =>
    aimedAt(target, { rounds: 12, validation: 0.1, ...extras[index] }),
  );
  const native = runs.map((options) => {
    return execFileSync(example('train_csv'), [csv, JSON.stringify(options)], {
      maxBuffer: 1 << 28,
    });
  });
  for (const options of [
    { parallel: 'off' },
    ...[1, 2, 5].map((threads) => ({ parallel: 'threads', threads })),
  ]) {
    const ws = await openWorkspace(options);
    const table = await ws.readTable(csv);
    for (const [index, run] of runs.entries()) {
      assert.ok(
        native[index].equals((await ws.train(table, run)).save()),
        `${run.target} with ${JSON.stringify(options)}`,
      );
    }
    await ws.close();
  }
});

test('disposing of a workspace asynchronously closes it', async () => {
  const own = await openWorkspace({ threads: 1 });
  await own[Symbol.asyncDispose]();
  await assert.rejects(own.table([{ x: 1 }]), { message: /closed/ });
});
