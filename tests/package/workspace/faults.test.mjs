import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openWorkspace } from 'sherwood-ml';
import { longCalls } from '../../../benches/long-calls.mjs';
import { aimedAt, simulatedRows } from '../../support/data.mjs';

test('every long call can be cancelled once made, and leaves the workspace as it was', async (t) => {
  const ws = await openWorkspace();
  t.after(() => ws.close());
  const calls = await longCalls(ws, 5000);
  const before = await calls.predict();
  for (const [name, call] of Object.entries(calls)) {
    const [abort, reason] = [new AbortController(), new Error('enough')];
    const running = call(abort.signal);
    abort.abort(reason);
    await assert.rejects(running, (thrown) => thrown === reason, name);
    assert.deepEqual(await calls.predict(), before, name);
  }
});

for (const [victim, who] of ['the coordinator', 'a pool thread'].entries()) {
  test(`killing ${who} rejects every pending call, and the engine comes back`, async (t) => {
    const workers = [];
    const collect = (worker) => workers.push(worker);
    process.on('worker', collect);
    const [ws, rows] = [await openWorkspace({ threads: 2 }), simulatedRows(3000)];
    process.off('worker', collect);
    t.after(() => ws.close());
    const table = await ws.table(rows);
    const model = await ws.train(table, aimedAt('flag', { rounds: 2 }));
    const before = await ws.predict(model, table);

    const onProgress = ({ round }) => void (round === 2 && workers[victim].terminate());
    const pending = [
      ws.train(table, aimedAt('grade', { rounds: 100_000, onProgress })),
      ws.predict(model, table),
    ];
    await Promise.all(pending.map((call) => assert.rejects(call, { code: 'engine-failed' })));
    await assert.rejects(ws.predict(model, table), { code: 'data-lost' });
    assert.deepEqual(await ws.predict(model, await ws.table(rows)), before);
  });
}
