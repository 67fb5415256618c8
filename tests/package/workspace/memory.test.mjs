import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Bandit, openWorkspace, QuantileSketch } from 'sherwood-ml';
import { aimedAt, failure, simulatedRows, toCsv } from '../../support/data.mjs';

const text = toCsv(simulatedRows(1000));

for (const parallel of ['threads', 'off']) {
  test(`200 cycles of read, train and dispose leave memory flat (${parallel})`, async (t) => {
    const ws = await openWorkspace({ parallel });
    t.after(() => ws.close());
    const heaps = [];
    for (let cycle = 0; cycle < 200; cycle++) {
      const table = await ws.readTable({ text });
      const model = await ws.train(table, aimedAt('grade', { rounds: 2, validation: 0.2 }));
      await ws.predict(model, table);
      await assert.rejects(
        ws.train(table, { target: [1, 2] }),
        failure('bad-parameter', /2 values/),
      );
      for (const thing of [table, model]) thing.dispose();
      heaps.push(await ws.heap());
    }
    const [early, last] = [heaps[20], heaps.at(-1)];
    assert.ok(last.used - early.used < 10_000, `${early.used} to ${last.used}`);
    assert.ok(last.reserved <= 1.25 * early.reserved, `${early.reserved} to ${last.reserved}`);
  });
}

test('work that cannot fit is refused with what it needs, and the workspace goes on', async (t) => {
  const ws = await openWorkspace({ memoryBudget: 8 * 2 ** 20 });
  t.after(() => ws.close());
  const table = await ws.table(simulatedRows(40_000));
  const model = await ws.train(table, aimedAt('flag', { rounds: 100, maxDepth: 1 }));
  const { used } = await ws.heap();
  const refusal = (need) => failure('too-large', new RegExp(`${need} of memory.*memoryBudget`));

  const onProgress = () => assert.fail('it started');
  const classes = { target: 'shop', rounds: 5, onProgress };
  await assert.rejects(ws.train(table, classes), refusal('Training needs about 1\\d\\d MB'));
  await assert.rejects(ws.leaves(model, table), refusal('result needs about 16 MB'));
  const matrix = { data: new Float32Array(2 ** 22), rows: 2 ** 20, cols: 4 };
  await assert.rejects(ws.table(matrix), refusal('table needs about 17 MB'));

  const huge = new Blob(['a,b,c\n', ...Array(100).fill('1.5,2,3\n'.repeat(2 ** 17))]);
  let read = 0;
  const watch = { onProgress: ({ bytes }) => (read = bytes) };
  await assert.rejects(ws.readTable(huge, watch), refusal('needs about \\d{3} MB'));
  assert.ok(read < huge.size / 10);
  await assert.rejects(ws.readTable(huge.stream()), refusal('needs at least [\\d.]+ MB'));

  assert.ok(Math.abs((await ws.heap()).used - used) < 10_000);
  assert.equal((await ws.predict(model, table)).rows, 40_000);
  await assert.rejects(openWorkspace({ memoryBudget: 512 }), failure('bad-parameter', /in bytes/));
});

test('bandits that are dropped or idle take little memory, and idle ones lose nothing', async () => {
  const outcome = { context: { a: 'b' }, actions: ['x', 'y'], index: 1, probability: 0.5 };
  const make = async () => {
    const bandit = await Bandit.create({ seed: 1, interactions: ['UZ'] });
    for (const reward of [1, 0, 3]) bandit.learn({ ...outcome, ...bandit.choose(outcome), reward });
    return bandit;
  };
  const [idle, before] = [await make(), process.memoryUsage().rss];
  for (let count = 0; count < 200; count++) await make();
  assert.ok(process.memoryUsage().rss - before < 200 * 2 ** 20, 'they would take 800 MB');
  const state = (bandit) => [
    bandit.save(),
    bandit.warnings,
    Array.from({ length: 30 }, () => bandit.choose(outcome)),
  ];
  assert.deepEqual(state(idle), state(await make()));
});

test('learning from a log keeps within the budget', async (t) => {
  const budget = 8 * 2 ** 20;
  const ws = await openWorkspace({ memoryBudget: budget });
  t.after(() => ws.close());
  const log = { text: '1:1:0.5 | a b\n2:0:0.5 | c\n' };
  await ws.learn(log);
  const { reserved } = await ws.heap();
  const refusal = failure('too-large', /Learning needs about 67 MB/);
  const from = await Bandit.create('--cb_explore 2 -b 22');
  for (const options of [{ bits: 22 }, '--cb_explore 2 -b 22', { from }]) {
    await assert.rejects(ws.learn(log, options), refusal);
  }
  assert.ok((await ws.heap()).reserved < reserved + budget);
  const long = { text: log.text.repeat(400_000) };
  await assert.rejects(ws.learn(long, { cache: true }), failure('too-large', /memoryBudget/));
  assert.equal((await ws.learn(log)).examples, 2);
});

test('thousands of names share what is equal, and give back what they held', async (t) => {
  const ws = await openWorkspace();
  t.after(() => ws.close());
  const sketch = await QuantileSketch.create();
  for (let count = 0; count < 3000; count++) {
    sketch.add(count % 10);
    for (const name of [`a${count}`, `b${count}`]) await ws.set(name, sketch);
  }
  assert.equal(ws.memory().count, 3000);
  ws.keepOnly(['a7', 'b7']);
  assert.deepEqual([ws.memory().count, ws.memory().total], [1, ws.list()[0].bytes]);
});
