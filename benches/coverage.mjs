/** `node benches/coverage.mjs [LOGS]`: how honest the intervals and verdicts are, on simulated logs. */

import { openWorkspace } from 'sherwood-ml';
import { coverage, verdicts } from './experiments.mjs';

const logs = Number(process.argv[2] ?? 1000);
const percent = (/** @type {number} */ share) =>
  Number.isFinite(share) ? `${(100 * share).toFixed(1)}%` : '';
const printRow = (/** @type {unknown[]} */ cells) => console.log(`| ${cells.join(' | ')} |`);
const describe = (/** @type {import('./experiments.mjs').Setting} */ { rows, skew, rewards }) => [
  rows.toLocaleString('en'),
  skew > 1 ? 'poor' : 'good',
  rewards,
];
const ws = await openWorkspace({ threads: 1 });

printRow(['Rows', 'Overlap', 'Rewards', 'Flagged', 'IPS covers', 'SNIPS covers', 'DR covers']);
printRow(Array(7).fill('---'));
for (const [rows, skew, rewards] of /** @type {const} */ ([
  [300, 1, 'clicks'],
  [300, 6, 'clicks'],
  [300, 1, 'revenue'],
  [1000, 6, 'revenue'],
  [1000, 1, 'rare clicks'],
  [5000, 1, 'clicks'],
  [5000, 6, 'clicks'],
  [5000, 6, 'rare clicks'],
])) {
  const setting = { rows, skew, rewards, effect: 0.5 };
  printRow([
    ...describe(setting),
    ...Object.values(await coverage(ws, setting, logs)).map(percent),
  ]);
}

console.log();
printRow(['Rows', 'Overlap', 'Rewards', 'Effect', 'Logs', "'better'", 'Mean gain', 'Least gain']);
printRow(Array(8).fill('---'));
for (const [rows, skew, rewards, effect, count] of /** @type {const} */ ([
  [1000, 1, 'clicks', 0, logs],
  [1000, 6, 'revenue', 0, logs],
  [20_000, 1, 'clicks', 0.5, Math.ceil(logs / 50)],
])) {
  const setting = { rows, skew, rewards, effect };
  const found = Object.values(await verdicts(ws, setting, count)).map(percent);
  printRow([...describe(setting), effect ? 'a rule of depth 2' : 'none', count, ...found]);
}
await ws.close();
