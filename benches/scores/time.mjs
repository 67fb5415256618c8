/** Training's time beside another build's, and whether fixed rounds give the same trees. */

import { isDeepStrictEqual } from 'node:util';
import { simulate } from '../../tests/support/structures.mjs';
import { median, race } from '../performance/compare.mjs';
import { figure, printHead, printRow, seedsUpTo, whole } from './report.mjs';

/** @typedef {{ ws: import('sherwood-ml').Workspace, tables: import('sherwood-ml').Table[] }} Build */

const KINDS = ['clear-amounts', 'noise-classes', 'groups-labels', 'panel'];
const SIZES = [300, 3000, 30_000, 120_000, 300_000];
const ROUNDS = 100;
/** Where early stopping ends is much a matter of luck on a small table, so several are timed. */
const countTables = (/** @type {number} */ rows) => (rows <= 3000 ? 8 : 1);

/**
 * Our median time, and its ratio to the other build's. The builds take turns after a cold run.
 * @param {Build[]} builds
 * @param {import('sherwood-ml').TrainOptions} options
 * @param {number} repeats
 */
async function timeCells(builds, options, repeats) {
  const contestants = builds.map(({ ws, tables }, at) => ({
    name: String(at),
    close() {},
    async time() {
      const start = performance.now();
      for (const table of tables) (await ws.train(table, options)).dispose();
      return { seconds: (performance.now() - start) / 1000 / tables.length };
    },
  }));
  const [ours, theirs] = (await race(contestants, repeats)).map(([, ...warm]) =>
    median(warm.map(({ seconds }) => seconds)),
  );
  return [`${figure(ours)} s`, theirs ? (ours / theirs).toFixed(2) : ''];
}

/**
 * Each build's columns and trees.
 * @param {Build[]} builds
 * @param {import('sherwood-ml').TrainOptions} options
 */
async function grow(builds, options) {
  const grown = [];
  for (const { ws, tables } of builds) {
    const model = await ws.train(tables[0], options);
    const trees = Array.from({ length: model.treeCount }, (_, index) => model.tree(index));
    grown.push({ columns: model.columns.map(({ name }) => name), trees });
    model.dispose();
  }
  return grown;
}

/** @param {import('./report.mjs').Settings} settings */
export async function time({ ws, other, filter, sizes = SIZES, count = 3 }) {
  const over = 'Over the other build';
  printHead(
    `Training on simulated tables, the median of ${count} runs. Threads: ${ws.info.threads}.`,
    ['Kind', 'Rows', 'Automatic', over, `${ROUNDS} rounds`, over, 'Same trees', 'Left out'],
  );
  for (const name of KINDS.filter((name) => filter.test(name))) {
    for (const rows of sizes) {
      const drawn = seedsUpTo(countTables(rows)).map((seed) => simulate(name, rows, seed, 0).train);
      const builds = [];
      for (const each of other ? [ws, other] : [ws]) {
        builds.push({ ws: each, tables: await Promise.all(drawn.map((it) => each.table(it))) });
      }
      // Builds may differ in what they take for an identifier, so both get the shared columns.
      const used = (await grow(builds, { target: 'y', rounds: 1 })).map(({ columns }) => columns);
      const ignore = used.flat().filter((column) => !used.every((some) => some.includes(column)));
      const fixed = { target: 'y', rounds: ROUNDS, ignore };
      const [ours, theirs] = await grow(builds, fixed);
      printRow([
        name,
        whole(drawn[0].length),
        ...(await timeCells(builds, { target: 'y' }, count)),
        ...(await timeCells(builds, fixed, count)),
        theirs ? (isDeepStrictEqual(ours, theirs) ? 'yes' : 'no') : '',
        ignore.join(', '),
      ]);
      for (const table of builds.flatMap(({ tables }) => tables)) table.dispose();
    }
  }
}
