import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import {
  assertFitsWidth,
  assertShows,
  button,
  chooseFile,
  configure,
  download,
  goTo,
  itemRow,
  loadSample,
  PHONE,
  readRows,
  reload,
  remove,
  train,
  upload,
  useEngine,
  usePage,
  verdict,
} from './harness.mjs';
import { dsjsonLog, jsonLog, regressionLog, textLog } from './logs.mjs';

const visit = usePage();
const ws = await useEngine();

const optionsField = (page) => page.getByLabel('Vowpal Wabbit options');
const weightsTable = (page) => page.getByRole('table', { name: 'Strongest weights' });

async function learnAgain(page, options) {
  await optionsField(page).fill(options);
  await button(page, 'Learn again').click();
}

function assertTerms(rows, terms, amount) {
  assert.deepEqual(
    rows.map(([name]) => name),
    terms.map(({ name }) => name),
  );
  for (const [index, [, text]] of rows.entries()) assertShows(text, terms[index][amount]);
}

/** Learns the same log in Node, and compares all that the page shows and saves. */
async function assertMatchesPackage(page, content, options = {}, controls = {}) {
  const source = new Uint8Array(Buffer.from(content));
  const run = await ws.learn(source, options, { names: true, ...controls });
  const { learner } = run;

  const words = await verdict(page);
  assert.match(words, learner.kind === 'bandit' ? /^A contextual bandit/ : /^A linear model/);
  assert.ok(words.includes(`from ${run.examples} events`), words);
  assertShows(/(?:estimated|loss is) (\S*\d)/.exec(words)[1], run.averageLoss);
  assert.match(await page.locator('.curve.main').getAttribute('d'), /^M[\d.,L]+h0$/);
  assertTerms(await readRows(weightsTable(page)), learner.weights({ top: 20 }), 'effectiveWeight');

  const audits = learner.audit(run.sample);
  const tables = await page.locator('.audits table').all();
  assert.equal(tables.length, audits.length);
  for (const [index, { score, probability, terms }] of audits.entries()) {
    const caption = await tables[index].locator('caption').textContent();
    assertShows(/score (\S+)/.exec(caption)[1], score);
    const percent = /([\d.]+)% chance/.exec(caption)?.[1];
    if (probability === undefined) assert.equal(percent, undefined);
    else assert.ok(Math.abs(percent - probability * 100) <= 0.5, caption);
    assertTerms((await readRows(tables[index])).slice(0, 4), terms.slice(0, 4), 'contribution');
  }

  assert.deepEqual(await download(page, 'Download for Sherwood'), learner.save());
  assert.deepEqual(await download(page, 'Download for Vowpal Wabbit'), learner.save('vw'));
  assert.equal(
    await optionsField(page).inputValue(),
    typeof options === 'string' ? options : learner.options,
  );
  learner.dispose();
  return run;
}

test('each format is recognised, and shows what the package gives in Node', async (t) => {
  const page = await visit(t);
  for (const [name, content, format] of [
    ['clicks', textLog(), /text format/],
    ['clicks.json', jsonLog(), /'s JSON format/],
    ['decisions.json.gz', gzipSync(dsjsonLog()), /DSJSON/],
    ['rents.txt', regressionLog(), /text format/],
  ]) {
    await upload(page, name, content);
    assert.match(await page.locator('.heading').textContent(), format);
    await assertMatchesPackage(page, content);
  }
});

test('other options learn again, and a wrong one is named', async (t) => {
  const page = await visit(t, { isolate: false });
  await upload(page, 'clicks.vw', textLog());
  await verdict(page);
  await learnAgain(page, '--cb_explore_adf --no_such_thing');
  assert.match(await page.getByRole('alert').textContent(), /no_such_thing/);
  assert.equal(await button(page, 'Skip bad events and learn').count(), 0);

  const options = '--cb_explore_adf -q UA --epsilon 0.3 -l 0.1';
  await learnAgain(page, options);
  await assertMatchesPackage(page, textLog(), options);
});

test('each learner is kept, outlasts its log, and its downloads open again', async (t) => {
  const page = await visit(t);
  await upload(page, 'clicks.vw', textLog());
  await assertMatchesPackage(page, textLog(), {});
  const first = await download(page, 'Download for Sherwood');
  await learnAgain(page, '--cb_explore_adf -l 0.1');
  const choice = page.getByLabel('Learner to show');
  await choice.getByText('Learner 2').waitFor({ state: 'attached' });
  await reload(page);
  await assertMatchesPackage(page, textLog(), '--cb_explore_adf -l 0.1');
  const weights = await readRows(weightsTable(page));
  const files = [
    ['clicks.sherwood', await download(page, 'Download for Sherwood')],
    ['clicks.model', await download(page, 'Download for Vowpal Wabbit')],
  ];
  await choice.selectOption('Learner 1: automatic');
  await assertMatchesPackage(page, textLog(), {});
  assert.equal(await choice.locator('option').count(), 2);

  await goTo(page, 'Workspace');
  await remove(page, 'Remove', itemRow(page, 'clicks.vw'));
  await itemRow(page, 'Learner 1').getByRole('link').click();
  assert.match(await verdict(page), /120 events/);
  assert.deepEqual(await download(page, 'Download for Sherwood'), first);
  for (const [name, bytes] of files) {
    await upload(page, name, bytes);
    // Vowpal Wabbit's file has no names.
    const shown = await readRows(weightsTable(page));
    assert.deepEqual(
      shown.map((row) => row[1]),
      weights.map((row) => row[1]),
    );
  }
});

test('a bad event stops the run at its line, and can be skipped and counted', async (t) => {
  const page = await visit(t);
  const bad = 'shared |User ann\n0:junk:0.5 |Action news\n|Action sport\n\n';
  const log = textLog(20) + bad + textLog(20) + bad + bad;
  await upload(page, 'bad.vw', log);
  assert.match(await page.getByRole('alert').textContent(), /line 102\b/i);

  await button(page, 'Skip bad events and learn').click();
  const { examples } = await assertMatchesPackage(page, log, {}, { skipBad: true });
  assert.equal(examples, 40);
  const warning = await page.getByLabel('Warnings').textContent();
  assert.match(warning, /\b3 /);
  assert.match(warning, /line 102\b/i);
  assert.ok(await page.getByLabel('Skip events that cannot be read').isChecked());
});

test('Cancel stops a run, a look elsewhere does not, and the page goes on working', async (t) => {
  const page = await visit(t);
  await loadSample(page, 'Simulated bandit log');
  assert.match(await verdict(page), /5,000 events/);

  async function startEndlessRun() {
    await learnAgain(page, '--cb_explore_adf -q UA --passes 100000 --holdout_off');
    await page.getByText(/Learning… [\d,]+ events/).waitFor();
    await page.locator('.curve.main').waitFor({ state: 'attached' });
  }
  await startEndlessRun();
  await button(page, 'Cancel').click();
  await page.getByText('Cancelled.').waitFor();
  assert.equal(await weightsTable(page).count(), 0);

  await startEndlessRun();
  await upload(page, 'clicks.vw', textLog());
  await page.getByRole('link', { name: 'simulated-news.vw' }).click();
  await page.getByText(/Learning… [\d,]+ events/).waitFor();
  await button(page, 'Cancel').click();
  await goTo(page, 'Start');
  await page.getByRole('link', { name: 'clicks.vw' }).click();
  assert.match(await verdict(page), /120 events/);

  await loadSample(page, 'Penguins');
  await configure(page, { Rounds: 2 });
  await train(page);
  assert.equal(await weightsTable(page).count(), 0);
});

test('names that look like HTML stay text, and long ones fit a phone', async (t) => {
  const page = await visit(t, PHONE);
  const name = `<img/src=x><s>&amp;${'long'.repeat(30)}</s>`;
  await upload(page, '<u>log.vw', textLog().replaceAll('ann', name));
  assert.ok((await weightsTable(page).textContent()).includes(name));
  assert.ok((await page.locator('.audits').textContent()).includes(name));
  assert.equal(await page.locator('main :is(u, img, s)').count(), 0);
  await assertFitsWidth(page);

  await chooseFile(page, 'bad.vw', `${textLog(5)}0:<b>x</b>:1 |Action news\n`);
  assert.ok((await page.getByRole('alert').textContent()).includes('<b>x</b>'));
  assert.equal(await page.locator('main b').count(), 0);
});
