import assert from 'node:assert/strict';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { build } from 'vite';
import { findChromium } from '../../pkg-config/browsers.mjs';
import { root, which } from '../../pkg-config/shell.mjs';
import { scratchFolder } from '../support/data.mjs';
import { launchBrowser, serve } from '../support/page.mjs';

const folder = scratchFolder();
await build({
  root: join(root, 'examples/personalise'),
  logLevel: 'error',
  build: { outDir: folder, target: 'es2022' },
});
for (const file of ['bandit-browser.js', 'sherwood-bandit.wasm'])
  cpSync(join(root, 'dist', file), join(folder, file));
writeFileSync(join(folder, 'blank.html'), '<!doctype html><title>Test</title>');

/** Runs in a page. */
async function openDecider(options) {
  const { Decider } = await import('./bandit-browser.js');
  globalThis.errors = [];
  const onError = ({ code }) => errors.push(code);
  globalThis.decider = await Decider.open('test', { ...options, onError });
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

    /** Gives a way to open tabs on a new origin. */
    async function site(t) {
      const [server, context] = [
        await serve(folder, { isolate: false }),
        await browser.newContext(),
      ];
      t.after(() => Promise.all([context.close(), server.close()]));
      return async (file = '') => {
        const page = await context.newPage();
        await page.goto(server.url + file);
        return page;
      };
    }

    test('the example app learns across reloads and two tabs', async (t) => {
      const open = await site(t);
      const status = (page, visits, clicks) =>
        page.waitForFunction(
          (text) => {
            const shown = document.getElementById('status').textContent;
            return shown.startsWith(text) && shown.endsWith('Saved.');
          },
          `Visits: ${visits}. Clicks: ${clicks}.`,
          { polling: 50 },
        );
      const links = (page) =>
        page.$$eval('#stories a', (all) => all.map((it) => [it.textContent, it.search]));
      const tabs = [await open()];
      await status(tabs[0], 1, 0);
      tabs.push(await open());
      let [visits, clicks] = [2, 0];
      await status(tabs[0], visits, clicks);
      // A reader who opens Food whenever it is shown, and always in the other tab.
      for (let turn = 0; clicks < 8; turn++) {
        const [, search = ''] =
          (await links(tabs[turn % 2])).find(([topic]) => topic === 'Food') ?? [];
        const next = tabs[(turn + 1) % 2];
        await next.goto(new URL(`/${search}`, next.url()).href);
        await status(next, ++visits, search ? ++clicks : clicks);
      }
      await tabs[0].waitForFunction(
        (text) => document.getElementById('status').textContent.includes(text),
        `Learned from: ${visits}.`,
        { polling: 200 },
      );
      let first = 0;
      for (let reloads = 0; reloads < 6; reloads++) {
        await tabs[1].reload();
        await status(tabs[1], ++visits, clicks);
        first += Number((await links(tabs[1])).some(([topic]) => topic === 'Food'));
      }
      assert.ok(first >= 5, `Food was shown on ${first} of 6 visits`);
    });

    test('busy tabs, one of them closed at work, learn each flushed decision once', async (t) => {
      const open = await site(t);
      const tabs = [await open('blank.html'), await open('blank.html')];
      const work = async (tab) => {
        await tab.evaluate(openDecider, { rewardWindow: 20 });
        return tab
          .evaluate(async () => {
            const step = async () => {
              const ids = Array.from(
                { length: 100 },
                () => decider.choose({ actions: ['a', 'b'] }).eventId,
              );
              await decider.flush();
              return ids;
            };
            const flushed = [];
            for (let round = 0; round < 30; round++) flushed.push(...(await step()));
            (async () => {
              for (;;) await step();
            })();
            return flushed;
          })
          .finally(() => tab.close());
      };
      const flushed = (await Promise.all(tabs.map(work))).flat();
      const last = await open('blank.html');
      await last.evaluate(openDecider, {});
      const { text, stats, errors } = await last.evaluate(async () => {
        await new Promise((resolve) => setTimeout(resolve, 30));
        return { text: await (await decider.log()).text(), stats: decider.stats(), errors };
      });
      const ids = text
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).EventId);
      const learned = new Set(ids);
      assert.deepEqual([learned.size, stats.learned, errors], [ids.length, ids.length, []]);
      assert.deepEqual(
        flushed.filter((id) => !learned.has(id)),
        [],
      );
    });

    test('a click that leaves the page is kept', async (t) => {
      const page = await (await site(t))('blank.html');
      await page.evaluate(openDecider, {});
      await page.evaluate(() => {
        decider.reward(decider.choose({ actions: ['a', 'b'] }).eventId, 1);
        location.href = 'blank.html?next';
      });
      await page.waitForURL(/next/);
      await page.evaluate(openDecider, {});
      assert.equal(await page.evaluate(() => decider.stats().rewards), 1);
    });

    test('where storage is denied it still chooses, and says so', async (t) => {
      const page = await (await site(t))('blank.html');
      await page.evaluate(() => {
        IDBFactory.prototype.open = () => {
          throw new DOMException('The operation is insecure.', 'SecurityError');
        };
      });
      await page.evaluate(openDecider, {});
      const seen = await page.evaluate(async () => {
        const { action } = decider.choose({ actions: ['a'] });
        const { message } = await decider.flush().catch((error) => error);
        return [action, /insecure/.test(message), decider.stats().unsaved, errors];
      });
      assert.deepEqual(seen, ['a', true, 1, ['not-stored']]);
    });
  });
}
