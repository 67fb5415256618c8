/** The small entry points, what loads on demand, and what each job downloads. */

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { inspect } from 'node:util';
import { gunzipSync, gzipSync } from 'node:zlib';
import * as whole from 'sherwood-ml';
import * as bandits from 'sherwood-ml/bandit';
import * as predict from 'sherwood-ml/predict';
import { DOWNLOADS, gzippedKb } from '../../pkg-config/downloads.mjs';
import { root } from '../../pkg-config/shell.mjs';
import { aimedAt, failure, simulatedRows } from '../support/data.mjs';

const ws = await whole.openWorkspace();
after(() => ws.close());
const rows = simulatedRows(600);
const table = await ws.table(rows);
const grade = await ws.train(table, aimedAt('grade', { rounds: 8 }));

const outcome = (call) => {
  try {
    return call();
  } catch ({ code, message }) {
    return { code, message };
  }
};

for (const [job, { budget, files }] of Object.entries(DOWNLOADS)) {
  test(`the download to ${job} is within ${budget} KB`, () => {
    assert.ok(gzippedKb(files) <= budget, `It is ${gzippedKb(files)} KB.`);
  });
}

test('the small model predicts and explains as the whole one does', async () => {
  const ranged = await ws.train(table, aimedAt('amount', { interval: 0.9 }));
  for (const model of [grade, ranged]) {
    for (const file of [model.save(), model.save('ubj'), gzipSync(model.save())]) {
      const small = await predict.Model.load(file);
      const some = [...rows.slice(0, 50), { region: 'new', size: 1e9 }, {}];
      assert.deepEqual(
        small.predictRows(some),
        some.map((row) => model.predictRow(row)),
      );
      assert.deepEqual(small.explainRow(rows[1]), model.explainRow(rows[1]));
      assert.deepEqual([small.columns, small.warnings], [model.columns, model.warnings]);
    }
  }
});

test('the small model reads every spelling of a number as the whole one does', async () => {
  const small = await predict.Model.load(grade.save());
  const odd = [
    '.5',
    '5.',
    '+.5e1',
    '1E2',
    '1e',
    '.',
    '-',
    '0x10',
    '1_0',
    '1 0',
    'inf',
    '-Infinity',
  ];
  const long = [
    'NaN',
    '1e400',
    '1e-400',
    '0.1234567890123456789012',
    '12345678901234567890',
    '1,5',
  ];
  for (const size of [...odd, ...long, ...rows.slice(0, 50).map((row) => `${row.size / 3}`)]) {
    const explain = (model) => outcome(() => model.explainRow({ ...rows[0], size }));
    assert.deepEqual(explain(small), explain(grade), size);
  }
});

test('the small model opens or refuses each stored file as the whole one does', async () => {
  const folder = join(root, 'tests/formats');
  const ours = ['v1/model.json', 'v2/interval.json', 'v2/classes.ubj', 'v2/quantiles.json'];
  const files = ours.map((name) => ({ bytes: readFileSync(join(folder, `model-${name}`)) }));
  for (const name of readdirSync(join(folder, 'xgboost'))) {
    const { models } = JSON.parse(gunzipSync(readFileSync(join(folder, 'xgboost', name))));
    for (const { json, ubj, rows } of models)
      files.push(...[json, ubj].map((it) => ({ bytes: Buffer.from(it, 'base64'), rows })));
  }
  const opened = ({ Model }, { bytes, rows = [{}] }) =>
    Model.load(bytes).then(
      (model) => [model.columns, rows.map((row) => outcome(() => model.predictRow(row)))],
      ({ code }) => code,
    );
  let models = 0;
  for (const file of files) {
    const expected = await opened(whole, file);
    assert.deepEqual(await opened(predict, file), expected);
    models += Number(Array.isArray(expected));
  }
  assert.ok(models >= 100, `${models} models`);
});

test('a damaged file, or a bad row among many, is named', async () => {
  const packed = gzipSync(grade.save());
  await assert.rejects(
    predict.Model.load(packed.subarray(0, -40)),
    failure('unreadable-source', /gzip data is damaged or cut short/),
  );
  await assert.rejects(predict.Model.load({ text: '{"a":' }), failure('bad-model', /valid model/));
  const small = await predict.Model.load(packed);
  assert.throws(
    () => small.predictRows([rows[0], { size: 'big' }]),
    failure('bad-value', /^Row index 1/, { row: 1, column: 'size' }),
  );
});

test('objects from the small entry points work in a workspace', async () => {
  const small = await predict.Model.load(grade.save(), { rounds: 3 });
  const { labels } = await ws.predict(small, table);
  assert.deepEqual(
    labels,
    small.predictRows(rows).map(({ label }) => label),
  );
  assert.equal((await ws.train(table, aimedAt('grade', { from: small, rounds: 2 }))).rounds, 5);
  const doomed = await ws.table(rows);
  const calls = [
    ws.predict(small, doomed),
    ws.train(doomed, aimedAt('grade', { from: small, rounds: 1 })),
  ];
  doomed.dispose();
  const [predicted, continued] = await Promise.all(calls);
  assert.deepEqual([predicted.labels, continued.rounds], [labels, 4]);
  await ws.set('small', small);
  assert.equal((await ws.get('small')).rounds, 3);

  const [theirs, ours] = await Promise.all(
    [bandits, whole].map((it) => it.Bandit.create({ seed: 1 })),
  );
  const log = [];
  for (let visit = 0; visit < 300; visit++) {
    const event = { context: { odd: visit % 2 === 1, x: visit / 7 }, actions: ['a', 'b'] };
    const choice = theirs.choose(event);
    assert.deepEqual(ours.choose(event), choice);
    const decision = { ...event, ...choice, reward: Number(choice.index === visit % 2) };
    for (const bandit of [theirs, ours]) bandit.learn(decision);
    log.push(bandits.toDsjson(decision));
  }
  assert.deepEqual(theirs.save(), ours.save());
  assert.ok(theirs instanceof whole.Bandit);
  const read = await ws.readLog({ text: log.join('\n') });
  assert.deepEqual(await ws.evaluate(read, theirs), await ws.evaluate(read, ours));
  assert.ok(new predict.SherwoodError('disposed', '') instanceof whole.SherwoodError);
  assert.match(inspect(grade), /^Model /);
});

/** What a script prints in a new process, where `asked` lists the package's files that it located. */
function inNewProcess(body) {
  const script = `import { locateFiles, openWorkspace, Model } from 'sherwood-ml';
    const asked = new Set();
    let extras;
    locateFiles((file) => (asked.add(file), file.includes('extras') ? extras : undefined));
    const hasExtras = () => [...asked].some((file) => file.includes('extras'));
    const csv = 'x,day,y\\n' + Array.from({ length: 300 }, (_, x) => x + ',2024-01-' + (10 + x % 20) + ',' + x % 7).join('\\n');
    ${body}`;
  const flags = ['--input-type=module', '-e', script];
  return JSON.parse(execFileSync(process.execPath, flags, { cwd: root, encoding: 'utf8' }));
}

for (const parallel of ['threads', 'columns']) {
  test(`extras load only for a job that needs them, and again after a failure (${parallel})`, () => {
    const seen = inNewProcess(`
      const ws = await openWorkspace({ parallel: '${parallel}', threads: 2 });
      const table = await ws.readTable({ text: csv });
      const model = await ws.train(table, { target: 'y' });
      await Promise.all([ws.predict(model, table), ws.assess(model, table), ws.rows(table)]);
      [model.explainRow({ day: '2024-01-12' }), model.save('ubj'), model.tree(0), model.importance()];
      const seen = [hasExtras()];
      extras = 'nowhere.wasm';
      seen.push(await ws.explain(model, table).catch(({ code }) => code));
      extras = undefined;
      seen.push((await ws.explain(model, table)).rows, hasExtras());
      await ws.close();
      console.log(JSON.stringify(seen));`);
    assert.deepEqual(seen, [false, 'engine-failed', 300, true]);
  });
}

test('a new workspace loads the extras to assess a model of a rarer task', () => {
  const tasks = [
    { target: 'y', objective: 'reg:pseudohubererror' },
    { target: 'y', offset: 'z' },
    { target: ['y', 'z'] },
    { target: 'y', objective: 'rank:ndcg', group: 'query' },
    { target: 'x', event: 'left' },
  ];
  const [here, there] = inNewProcess(`
    const rows = Array.from({ length: 300 }, (_, at) => ({
      x: at + 1, w: at % 11, y: at % 7, z: (at % 13) / 4, query: at % 30, left: at % 3 > 0,
    }));
    const [first, found] = [await openWorkspace({ threads: 1 }), [[], []]];
    const table = await first.table(rows);
    for (const task of ${JSON.stringify(tasks)}) {
      const model = await first.train(table, { ...task, rounds: 3 });
      const next = await openWorkspace({ threads: 1 });
      found[0].push(await first.assess(model, table));
      found[1].push(await next.assess(model, await next.table(rows)));
      await next.close();
    }
    await first.close();
    console.log(JSON.stringify(found));`);
  assert.equal(there.length, tasks.length);
  assert.deepEqual(there, here);
});

test('a model goes to the worker once, however often it is used', async (t) => {
  const { Worker } = await import('node:worker_threads');
  const model = await whole.Model.load(grade.save());
  const posted = t.mock.method(Worker.prototype, 'postMessage');
  for (let call = 0; call < 3; call++) await ws.predict(model, table);
  const withBytes = posted.mock.calls.filter(({ arguments: [{ args = [] }] }) =>
    args.some((it) => it instanceof Uint8Array),
  );
  assert.equal(withBytes.length, 1);
});

test('useWasm takes only the module of its own entry point', () => {
  const compile = (name) => new WebAssembly.Module(readFileSync(join(root, `dist/${name}.wasm`)));
  for (const [entry, name] of [
    [predict, 'sherwood-bandit'],
    [bandits, 'sherwood-plain'],
    [whole, 'sherwood-predict'],
    [whole, 'sherwood-plain-core'],
  ]) {
    assert.throws(() => entry.useWasm(compile(name)), failure('bad-parameter', /useWasm takes/));
  }
});
