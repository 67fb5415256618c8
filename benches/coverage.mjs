/** `node benches/coverage.mjs [LOGS] [part...]`: how honest the intervals and verdicts are, on simulated logs. */

import { openWorkspace } from 'sherwood-ml';
import { coverage, verdicts } from './experiments.mjs';
import { PARTS, percent } from './uplift/parts.mjs';

const describe = (/** @type {import('./experiments.mjs').Setting} */ { rows, skew, rewards }) => [
  rows.toLocaleString('en'),
  skew > 1 ? 'poor' : 'good',
  rewards,
];

/** @type {Record<string, import('./uplift/parts.mjs').Part>} */
const ALL = {
  async *evaluate(ws, logs) {
    yield ['Rows', 'Overlap', 'Rewards', 'Flagged', 'IPS covers', 'SNIPS covers', 'DR covers'];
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
      yield [
        ...describe(setting),
        ...Object.values(await coverage(ws, setting, logs)).map(percent),
      ];
    }
  },

  async *logged(ws, logs) {
    yield ['Rows', 'Overlap', 'Rewards', 'Effect', 'Logs', "'better'", 'Mean gain', 'Least gain'];
    for (const [rows, skew, rewards, effect, count] of /** @type {const} */ ([
      [1000, 1, 'clicks', 0, logs],
      [1000, 6, 'revenue', 0, logs],
      [20_000, 1, 'clicks', 0.5, Math.ceil(logs / 10)],
    ])) {
      const setting = { rows, skew, rewards, effect };
      const found = Object.values(await verdicts(ws, setting, count)).map(percent);
      yield [...describe(setting), effect ? 'a rule of depth 2' : 'none', count, ...found];
    }
  },

  ...PARTS,
};

const typed = process.argv.slice(2);
const logs = Number(typed.find(Number) ?? 200);
const asked = typed.filter((it) => !Number(it));
const unknown = asked.find((name) => !Object.hasOwn(ALL, name));
if (unknown) throw new Error(`"${unknown}" is none of ${Object.keys(ALL).join(', ')}.`);

const ws = await openWorkspace({ threads: 1 });
for (const name of asked.length > 0 ? asked : Object.keys(ALL)) {
  let lines = 0;
  for await (const cells of ALL[name](ws, logs)) {
    console.log(`| ${cells.join(' | ')} |`);
    if (lines++ === 0) console.log(`|${' --- |'.repeat(cells.length)}`);
  }
  console.log();
}
await ws.close();
