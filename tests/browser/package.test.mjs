import assert from 'node:assert/strict';
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { gunzipSync, gzipSync } from 'node:zlib';
import { openWorkspace } from 'sherwood-ml';
import { findChromium } from '../../pkg-config/browsers.mjs';
import { DOWNLOADS } from '../../pkg-config/downloads.mjs';
import { root, which } from '../../pkg-config/shell.mjs';
import { aimedAt, scratchFolder, simulatedRows, toCsv } from '../support/data.mjs';
import { launchBrowser, serve } from '../support/page.mjs';

const csv = toCsv(simulatedRows(90_000));
const options = aimedAt('grade', { rounds: 5, subsample: 0.8, validation: 0.2 });
const inNode = await openWorkspace();
const expected = new TextDecoder().decode(
  (await inNode.train(await inNode.readTable({ text: csv }), options)).save(),
);
await inNode.close();

/** Runs in Node and in a page. */
async function playedBandit(module) {
  const bandit = await (await import(module)).Bandit.create({ seed: 1 });
  for (let round = 0; round < 500; round++) {
    const event = { context: { id: round % 3, share: round / 500 }, actions: ['a', 'b', 'c'] };
    const choice = bandit.choose(event);
    bandit.learn({ ...event, ...choice, reward: Number(choice.index === round % 3) });
  }
  return [...bandit.save()];
}

/**
 * Runs in each worker. When told to, it throws as on running out of memory, or traps as a panic does.
 * A pool's threads hear no messages once they work, so a trap is ordered through a shared flag.
 */
function beFrail() {
  addEventListener('message', ({ data }) => {
    if (data === 'worn out') throw new Error(data);
    if (!(data instanceof Int32Array)) return;
    const now = performance.now.bind(performance);
    performance.now = () => {
      if (data[0] && new Error().stack.includes('wasm-function') && Atomics.exchange(data, 0, 0))
        throw new WebAssembly.RuntimeError('unreachable');
      return now();
    };
  });
}

for (const [name, path] of [
  ['chromium', findChromium()],
  ['firefox', which('firefox')],
]) {
  describe(name, { skip: !path && 'it is not on PATH' }, () => {
    let browser;
    before(async () => {
      browser = await launchBrowser(name);
    });
    after(() => browser.close());

    async function visit(t, { isolate = true, change = () => {} } = {}) {
      const folder = scratchFolder();
      cpSync(join(root, 'dist'), folder, { recursive: true });
      writeFileSync(join(folder, 'index.html'), '<!doctype html><title>Test</title>');
      writeFileSync(join(folder, 'rows.csv.gz'), gzipSync(csv));
      change(folder);
      const [server, page] = [await serve(folder, { isolate }), await browser.newPage()];
      t.after(() => Promise.all([page.close(), server.close()]));
      await page.goto(server.url);
      return page;
    }

    for (const [isolate, parallel, build] of [
      [true, 'threads', 'threads'],
      [false, 'columns', 'plain'],
    ]) {
      test(`${isolate ? 'with' : 'without'} isolation it cancels, and trains Node's model from one download`, async (t) => {
        const page = await visit(t, { isolate });
        const result = await page.evaluate(async (options) => {
          const { Model, openWorkspace } = await import('./browser.js');
          const ws = await openWorkspace({ threads: 2 });
          const table = await ws.readTable('rows.csv.gz');
          const abort = new AbortController();
          const endless = {
            ...options,
            rounds: 100_000,
            signal: abort.signal,
            onProgress: () => abort.abort('enough'),
          };
          const reason = await ws.train(table, endless).catch((reason) => reason);
          const [rounds, sent] = [[], []];
          const model = await ws.train(table, {
            ...options,
            onProgress: ({ round, bytesSent }) => rounds.push(round) && sent.push(bytesSent > 0),
          });
          const fetched = performance
            .getEntriesByType('resource')
            .map(({ name }) => name.split('/').pop());
          const saved = new TextDecoder().decode((await Model.load(model.save())).save());
          return {
            info: ws.info,
            reason,
            rounds,
            sent,
            saved,
            wasm: fetched.filter((name) => name.endsWith('.wasm')),
          };
        }, options);
        assert.deepEqual([result.info.parallel, result.info.threads], [parallel, 2]);
        assert.deepEqual(result.sent, Array(5).fill(!isolate));
        if (!isolate) assert.match(result.info.reason, /Cross-Origin-Opener-Policy/);
        assert.deepEqual(
          [result.reason, result.rounds, result.wasm],
          ['enough', [1, 2, 3, 4, 5], [`sherwood-${build}-core.wasm`]],
        );
        assert.ok(result.saved === expected);
      });
    }

    for (const [job, { files }] of Object.entries(DOWNLOADS)) {
      test(`to ${job} it needs only the files that the budget counts`, async (t) => {
        const change = (folder) => {
          for (const file of readdirSync(join(root, 'dist')))
            if (!files.includes(file)) rmSync(join(folder, file), { recursive: true });
          writeFileSync(join(folder, 'model.json.gz'), gzipSync(expected));
          writeFileSync(
            join(folder, 'rows.csv'),
            gunzipSync(readFileSync(join(folder, 'rows.csv.gz'))),
          );
        };
        const page = await visit(t, { isolate: job.includes('threads'), change });
        const found = await page.evaluate(async (entry) => {
          const { Bandit, Model, openWorkspace } = await import(`./${entry}`);
          if (!Model) return (await Bandit.create()).choose({ actions: ['low'] }).action;
          const row = { size: -4, age: 0, fine: 0, colour: 'red', region: 'r0', shop: 's0' };
          if (!openWorkspace)
            return (await Model.load('model.json.gz')).explainRow(row).prediction.label;
          const ws = await openWorkspace({ threads: 2 });
          const table = await ws.readTable('rows.csv');
          const options = { target: 'grade', ignore: ['amount', 'flag', 'weight'], rounds: 3 };
          return (await ws.train(table, options)).predictRow(row).label;
        }, files[0]);
        assert.equal(found, 'low');
      });
    }

    test('a worker that fails rejects the call, and the engine comes back', async (t) => {
      for (const [parallel, victim, isLost, fate] of [
        ['columns', 1, false, 'worn out'],
        ['columns', 0, true, 'worn out'],
        ['columns', 1, false, 'killed'],
        ['threads', 0, true, 'killed'],
        ['threads', 1, true, 'killed'],
        ['threads', undefined, true, 'unreachable'],
        ['off', undefined, true, 'unreachable'],
      ]) {
        const change = (folder) => appendFileSync(join(folder, 'worker.js'), `;(${beFrail})();`);
        const page = await visit(t, { change });
        const outcome = await page.evaluate(
          async ([parallel, victim, fate]) => {
            const [workers, trap] = [[], new Int32Array(new SharedArrayBuffer(4))];
            globalThis.Worker = class extends Worker {
              constructor(...args) {
                super(...args);
                workers.push(this);
                this.postMessage(trap);
              }
            };
            const ws = await (await import('./browser.js')).openWorkspace({ parallel, threads: 2 });
            // Enough that the run outlasts the two seconds that Chromium takes to kill a busy worker.
            const rows = Array.from({ length: 20_000 }, (_, x) => ({
              x: x / 2,
              z: x % 7,
              y: (x % 17) / 2,
            }));
            const [table, train] = [
              await ws.table(rows),
              (source, more) => ws.train(source, { target: 'y', rounds: 2, ...more }),
            ];
            const model = await train(table);
            const before = model.predictRow(rows[5]).value;
            await ws.set('both', [table, model]);
            await ws.set('model', model);
            const fail = {
              'worn out': () => workers[victim].postMessage(fate),
              killed: () => workers[victim].terminate(),
              unreachable: () => Atomics.store(trap, 0, 1),
            }[fate];
            const describe = (call) =>
              call.then(
                ({ rounds }) => rounds,
                ({ code, message }) => `${code}: ${message}`,
              );
            const failed = await describe(
              train(table, { rounds: 100_000, onProgress: ({ round }) => round === 2 && fail() }),
            );
            return [
              failed,
              await describe(train(table)),
              await describe(train(await ws.table(rows))),
              ws.list().map(({ lost }) => lost),
              [model, await ws.get('model')].map((it) => it.predictRow(rows[5]).value === before),
            ];
          },
          [parallel, victim, fate],
        );
        assert.match(outcome[0], new RegExp(`^engine-failed: .*${fate}`));
        assert.match(String(outcome[1]), isLost ? /^data-lost/ : /^2$/);
        assert.deepEqual(outcome.slice(2), [2, [isLost, false], [true, true]]);
      }
    });

    test('each format is read by a script that is fetched only when it is needed', async (t) => {
      const page = await visit(t, {
        isolate: false,
        change(folder) {
          cpSync(join(root, 'tests/files'), folder, { recursive: true });
          rmSync(join(folder, 'json.js'));
        },
      });
      const outcomes = await page.evaluate(async () => {
        const ws = await (await import('./browser.js')).openWorkspace();
        const files = [
          'json/lines.jsonl',
          'clean.csv',
          'zstd.parquet',
          'lz4.feather',
          'report.xlsx',
        ];
        const outcomes = [];
        for (const file of files) {
          const lastRow = async (table) => (await ws.rows(table, { start: 23 }))[0].id;
          outcomes.push(await ws.readTable(file).then(lastRow, ({ code }) => code));
        }
        return outcomes;
      });
      assert.deepEqual(outcomes, ['engine-failed', ...Array(4).fill('9007199254741039')]);
    });

    test('a bandit learns on the main thread, with no worker, and as it does in Node', async (t) => {
      for (const isolate of [false, true]) {
        const page = await visit(t, {
          isolate,
          change: (folder) => rmSync(join(folder, 'worker.js')),
        });
        assert.deepEqual(
          await page.evaluate(playedBandit, './browser.js'),
          await playedBandit('sherwood-ml'),
        );
      }
    });

    const open = (page, options) =>
      page.evaluate(async (options) => {
        const { openWorkspace } = await import('./browser.js');
        return openWorkspace(options).then(
          ({ info }) => `${info.parallel}: ${info.reason}`,
          ({ code, message }) => `${code}: ${message}`,
        );
      }, options);
    const without = (file) => ({ change: (folder) => rmSync(join(folder, file)) });

    test('what cannot start falls back or says why, and never hangs', async (t) => {
      assert.match(
        await open(await visit(t, { isolate: false }), { parallel: 'threads' }),
        /^threads-unavailable: .*isolated/,
      );
      assert.match(
        await open(await visit(t, without('sherwood-threads-core.wasm')), {}),
        /^(columns|off): .*404/,
      );
      assert.match(
        await open(await visit(t, without('sherwood-plain-core.wasm')), { parallel: 'off' }),
        /^engine-failed: .*404/,
      );
      assert.match(
        await open(await visit(t, without('worker.js')), {}),
        /^engine-failed: A worker failed/,
      );
    });
  });
}
