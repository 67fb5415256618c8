/** What browsers do most differently: storage, working offline, and saving pictures and files. */

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { Model } from 'sherwood-ml';
import { which } from '../../pkg-config/shell.mjs';
import {
  chooseFile,
  configure,
  download,
  downloadModel,
  downloadText,
  goTo,
  itemRow,
  loadSample,
  openTab,
  reload,
  remove,
  train,
  usePage,
  verdict,
} from './harness.mjs';

describe('in Firefox', { skip: !which('firefox') && 'it is not on PATH' }, () => {
  const visit = usePage('firefox');

  test('work is stored, exported and drawn, with the host gone', async (t) => {
    let stopServer;
    const onServer = (stop) => {
      stopServer = stop;
    };
    const page = await visit(t, { serviceWorkers: 'allow', onServer });
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    await stopServer();
    await page.reload();
    await loadSample(page, 'Penguins');
    await configure(page, { Rounds: 3 });
    await train(page);
    const [words, file] = [await verdict(page), await downloadModel(page)];

    await reload(page);
    assert.equal(await verdict(page), words);
    const { nodes } = (await Model.load(file)).tree(0);
    const svg = await downloadText(page, 'SVG');
    assert.ok(svg.includes(nodes[0].column) && /fill="rgb/.test(svg));
    const png = Buffer.from(await download(page, 'PNG'));
    assert.equal(png.toString('latin1', 1, 4), 'PNG');
    assert.ok(
      Math.abs(png.readUInt32BE(16) - 2 * /width="([\d.]+)"/.exec(svg)[1]) <= 1 &&
        png.length > 10_000,
    );
    await openTab(page, 'Use');
    assert.match(
      await downloadText(page, 'Download a report'),
      /What predicts species.*class="card/s,
    );

    await goTo(page, 'Workspace');
    const archive = await download(page, 'Export');
    await remove(page, 'Wipe everything');
    await chooseFile(page, 'work.sherwood', archive, 'Import');
    await itemRow(page, 'Run 1').getByRole('link').click();
    assert.deepEqual(await downloadModel(page), file);
  });
});
