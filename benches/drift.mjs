/**
 * `node benches/drift.mjs [LIST] [TABLE...]`: how often drift is raised on sound rows, and how often a
 * fault is found. A model learns from half of each real table, and batches are drawn from the rest.
 */

import { basename, join } from 'node:path';
import { openWorkspace } from 'sherwood-ml';
import { main } from '../pkg-config/shell.mjs';
import { FAULTS } from '../tests/support/faults.mjs';
import { randomSource } from '../tests/support/random.mjs';
import { exportTables } from './accuracy/peers.mjs';
import { LISTS } from './accuracy/tables.mjs';

const SIZES = [50, 200, 1000, 4000];
const BATCHES = 20;
const MAX_ROWS = 10_000;
const KINDS = ['sound', ...Object.keys(FAULTS)];

/** @typedef {{ size: number, kind: string, isRaised: boolean, isBroken: boolean }} Trial */

/**
 * @param {import('sherwood-ml').Workspace} ws
 * @param {import('./accuracy/peers.mjs').ExportedTable} exported
 * @returns {Promise<Trial[]>}
 */
async function tryTable(ws, { choice, folder, classes }) {
  const random = randomSource(choice.source);
  const parts = ['train', 'test'].map(async (name) => {
    const table = await ws.readTable(join(folder, `${name}-0.csv`));
    return ws.rows(table, { count: table.rows });
  });
  const rows = random.shuffled((await Promise.all(parts)).flat()).slice(0, MAX_ROWS);
  const fresh = rows.splice(rows.length / 2);
  const task = classes > 2 ? 'classification' : undefined;
  const model = await ws.train(await ws.table(rows), {
    target: choice.target,
    task,
    effort: 'fast',
  });
  const trials = [];
  for (const size of SIZES.filter((it) => it <= fresh.length)) {
    for (let batch = 0; batch < (size > 200 ? BATCHES / 4 : BATCHES); batch++) {
      const sound = random.shuffled(fresh).slice(0, size);
      for (const kind of KINDS) {
        const [cells, faulty] =
          kind === 'sound' ? [sound] : (FAULTS[kind](sound, model.columns, random) ?? []);
        if (!cells) continue;
        const table = await ws.table(cells);
        const { status, columns } = await ws.drift(model, table);
        table.dispose();
        const statuses = faulty
          ? columns.flatMap((it) => (faulty.includes(it.name) ? it.status : []))
          : [status];
        trials.push({
          size,
          kind,
          isRaised: statuses.some((it) => it !== 'ok'),
          isBroken: statuses.includes('broken'),
        });
      }
    }
  }
  return trials;
}

await main(async () => {
  const [list = 'test', ...names] = process.argv.slice(2);
  const choices = LISTS[list].filter(
    ({ source }) => names.length === 0 || names.includes(basename(source)),
  );
  const ws = await openWorkspace();
  const trials = [];
  for (const table of await exportTables(choices)) trials.push(...(await tryTable(ws, table)));
  await ws.close();
  console.log(`| Rows | ${KINDS.join(' | ')} |\n|${' --- |'.repeat(KINDS.length + 1)}`);
  for (const size of [...SIZES, 'All']) {
    const cells = KINDS.map((kind) => {
      const own = trials.filter((it) => it.kind === kind && (size === 'All' || it.size === size));
      const share = (/** @type {'isRaised' | 'isBroken'} */ key) =>
        ((100 * own.filter((it) => it[key]).length) / own.length).toFixed(1);
      return `${share('isRaised')} (${share('isBroken')}) of ${own.length}`;
    });
    console.log(`| ${size} | ${cells.join(' | ')} |`);
  }
  console.log(
    `\nOn ${choices.length} tables: the percentage of batches raised, and in brackets called broken.`,
  );
});
