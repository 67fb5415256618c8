/** `node benches/users.mjs [TESTS]`: verdicts on simulated A/B tests in which users come back. */

import { openWorkspace } from 'sherwood-ml';
import { judgeTrials } from './repeat-users.mjs';

const tests = Number(process.argv[2] ?? 400);
const percent = (/** @type {number} */ share) => `${(100 * share).toFixed(1)}%`;
const printRow = (/** @type {unknown[]} */ cells) => console.log(`| ${cells.join(' | ')} |`);
const printHead = (/** @type {string[]} */ names) => {
  const all = ['Users', 'Rows each', 'Drawn by', 'Rewards', ...names];
  for (const cells of [all, all.map(() => '---')]) printRow(cells);
};
const ws = await openWorkspace({ threads: 1 });

printHead(['Users found', 'False verdicts', 'DR covers', 'Counting rows']);
for (const [users, visits, unit, rewards, ids] of /** @type {const} */ ([
  [200, 15, 'user', 'clicks', 'labels'],
  [80, 15, 'user', 'clicks', 'numbers'],
  [1000, 3, 'user', 'clicks', 'numbers'],
  [300, 'uneven', 'user', 'clicks', 'labels'],
  [300, 'uneven', 'user', 'revenue', 'numbers'],
  [200, 15, 'user', 'rare clicks', 'labels'],
  [200, 15, 'row', 'clicks', 'numbers'],
  [300, 'uneven', 'row', 'revenue', 'labels'],
])) {
  const trial = { users, visits, unit, rewards, ids };
  const { found, verdicts, covered } = await judgeTrials(ws, trial, tests);
  const byRow = await judgeTrials(ws, trial, tests, { group: false, ignore: ['c1'] });
  const shares = [found, verdicts, covered, byRow.verdicts];
  printRow([users, visits, unit, rewards, ...shares.map(percent)]);
}

console.log();
printHead(['B adds', "'better'", "A t-test on users' means"]);
for (const [users, visits, unit, effect] of /** @type {const} */ ([
  [200, 15, 'user', 0.3],
  [1000, 3, 'user', 0.3],
  [300, 'uneven', 'user', 0.4],
  [200, 15, 'row', 0.2],
])) {
  const trial = { users, visits, unit, effect, rewards: /** @type {const} */ ('clicks') };
  const { better, tTest } = await judgeTrials(ws, trial, tests);
  printRow([users, visits, unit, 'clicks', `${100 * effect}%`, percent(better), percent(tTest)]);
}
await ws.close();
