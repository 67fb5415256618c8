/** The parts of the coverage benchmark that are about experiments. Each gives a table's rows. */

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { openWorkspace } from 'sherwood-ml';
import { root, versions } from '../../pkg-config/shell.mjs';
import { usePeerPython } from '../accuracy/peers.mjs';
import { generator } from '../data.mjs';
import { FRESH, gainError, mean, measurePolicy, measureSeeds, measureUplift } from './measures.mjs';
import { ACTIONS, describe, SHAPES, simulate } from './worlds.mjs';

/**
 * @typedef {import('./worlds.mjs').World} World
 * @typedef {(ws: import('sherwood-ml').Workspace, logs: number) => AsyncGenerator<unknown[]>} Part
 */

export const percent = (/** @type {number} */ share) =>
  Number.isFinite(share) ? `${(100 * share).toFixed(1)}%` : '';

/** @type {(job: string, input: object) => Promise<any>} */
async function askPeers(job, input) {
  const python = await usePeerPython('uplift', versions.uplift);
  const options = { input: JSON.stringify(input), maxBuffer: 2 ** 30 };
  return JSON.parse(
    String(execFileSync(python, [join(root, 'benches/uplift/peers.py'), job], options)),
  );
}

/** @type {World[]} */
const WITHOUT_DIFFERENCES = [
  { shape: 'none', size: 0, rows: 1500 },
  { shape: 'equal', size: 0.3, rows: 1500 },
  { shape: 'equal for two actions', size: 0.5, rows: 1500, outcomes: 'clicks' },
  { shape: 'equal', size: 1, rows: 1500, outcomes: 'revenue' },
  { shape: 'none', size: 0, rows: 1500, visits: 5 },
];

/** @type {World[]} */
const WITH_WEAK_DIFFERENCES = [
  { shape: 'step', size: 0.3, rows: 1500 },
  { shape: 'smooth', size: 0.25, rows: 1500 },
];

const VARIED = /** @type {const} */ (['step', 'smooth', 'interaction', 'category', 'two actions']);

const PUBLIC = [
  {
    source: 'Ecdat/Star',
    action: 'classk',
    baseline: 'regular',
    reward: 'tmathssk',
    columns: ['totexpk', 'sex', 'freelunk', 'race'],
  },
  {
    source: 'causaldata/nsw_mixtape',
    action: 'treat',
    baseline: 0,
    reward: 're78',
    columns: ['age', 'educ', 'black', 'hisp', 'marr', 're74', 're75'],
  },
  {
    source: 'AER/ResumeNames',
    action: 'ethnicity',
    baseline: 'cauc',
    reward: 'call',
    columns: ['gender', 'quality', 'city', 'jobs', 'experience', 'honors', 'special'],
  },
];

/** @type {Record<string, Part>} */
export const PARTS = {
  async *gains(ws) {
    yield ['Effect', 'Rows', 'Our error', 'Over two LightGBM models', 'Over EconML'];
    const sizes = /** @type {const} */ ([
      [2000, 0.5, 'amounts'],
      [20_000, 1, 'clicks'],
      [20_000, 2, 'amounts'],
    ]);
    for (const shape of ['equal', ...VARIED]) {
      for (const [rows, size, outcomes] of sizes) {
        /** @type {World} */
        const world = { shape, rows, size, outcomes };
        const [logs, actions] = [
          [1, 2].map((seed) => simulate(world, seed)),
          ACTIONS.slice(1, SHAPES[shape].length + 1),
        ];
        const peers = await askPeers('gains', { logs, fresh: FRESH, actions: ACTIONS });
        const { error } = await measureUplift(ws, world, logs.length);
        const over = (/** @type {string} */ peer) =>
          error / mean(peers.map((it) => gainError(world, actions, it[peer])));
        yield [
          ...describe(world),
          error.toFixed(3),
          over('two').toFixed(2),
          over('econml').toFixed(2),
        ];
      }
    }
  },

  async *effects(ws, logs) {
    yield [
      'Effect',
      'Rows',
      'Effects covered',
      'The band at 20% covers',
      "'varies'",
      'Targeting pays',
    ];
    for (const world of [...WITHOUT_DIFFERENCES, ...WITH_WEAK_DIFFERENCES]) {
      const { covers, bandCovers, varies, pays } = await measureUplift(ws, world, logs);
      yield [...describe(world), ...[covers, bandCovers, varies, pays].map(percent)];
    }
  },

  async *policies(ws, logs) {
    yield [
      'Effect',
      'Rows',
      "The policy's gain is covered",
      "'better'",
      'Better than the best single action',
    ];
    for (const world of [...WITHOUT_DIFFERENCES, ...WITH_WEAK_DIFFERENCES]) {
      const { covers, better, pays } = await measurePolicy(ws, world, logs);
      yield [...describe(world), ...[covers, better, pays].map(percent)];
    }
  },

  async *budgets(ws, logs) {
    yield [
      'Effect',
      'Rows',
      'Treated',
      'At most',
      'Of the best gain',
      'At least',
      'Covered',
      'Better than at random',
    ];
    const clear = VARIED.map((shape) => ({ shape, size: 0.7, rows: 4000 }));
    for (const world of [...clear, WITHOUT_DIFFERENCES[1]]) {
      const it = await measurePolicy(ws, world, logs, 0.2);
      yield [
        ...describe(world),
        ...[it.treated, it.mostTreated, it.gain, it.leastGain, it.covers, it.pays].map(percent),
      ];
    }
  },

  async *seeds(ws, logs) {
    yield [
      'Effect',
      'Rows',
      'Judged by',
      "'better'",
      'Two seeds differ',
      'Better than the best single action',
      'Two seeds differ',
    ];
    for (const world of [{ shape: 'equal', size: 0.14, rows: 1500 }, ...WITH_WEAK_DIFFERENCES]) {
      for (const holdout of [undefined, 0.4]) {
        const figures = Object.values(await measureSeeds(ws, world, logs, { holdout }));
        yield [
          ...describe(world),
          holdout ? '`holdout: 0.4`' : 'Every row',
          ...figures.map(percent),
        ];
      }
    }
  },

  async *public(ws) {
    yield ['Experiment', 'Rows', 'Action', 'Ours', 'statsmodels'];
    const show = (/** @type {number[]} */ figures) => {
      const [value, low, high] = figures.map((it) => Number(it.toPrecision(3)));
      return `${value} (${low} to ${high})`;
    };
    for (const job of PUBLIC) {
      const { csv, shares, effects } = await askPeers('adjusted', job);
      const { source, action, reward, baseline } = job;
      const log = await ws.logFromTable(await ws.readTable({ text: csv }), {
        action,
        reward,
        probability: shares,
      });
      const ours = (await ws.uplift(log, { baseline })).effects;
      for (const [arm, ...theirs] of effects) {
        const { value, low, high } = ours.find((it) => it.action === arm).absolute;
        yield [
          source,
          log.rows.toLocaleString('en'),
          `\`${arm}\``,
          show([value, low, high]),
          show(theirs),
        ];
      }
    }
  },

  async *million() {
    yield ['Call', 'Seconds'];
    const [ws, uniform, rows] = [await openWorkspace({ threads: 2 }), generator(7), 1e6];
    const draw = (/** @type {(row: number) => number} */ cell) =>
      Float32Array.from({ length: rows }, (_, row) => cell(row));
    const x = Array.from({ length: 12 }, () => draw(uniform));
    const action = draw(() => Math.floor(2 * uniform()));
    const outcome = draw((row) =>
      Number(uniform() < 0.1 + 0.2 * x[1][row] * x[2][row] + 0.1 * action[row] * (x[0][row] - 0.4)),
    );
    const columns = { ...Object.fromEntries(x.map((it, at) => [`x${at}`, it])), action, outcome };
    const log = await ws.logFromTable(await ws.table({ columns }), {
      action: 'action',
      reward: 'outcome',
      probability: 'uniform',
    });
    for (const [name, call] of Object.entries({
      '`uplift`': () => ws.uplift(log),
      '`findPolicy`': () => ws.findPolicy(log),
      '`findPolicy` with a budget': () => ws.findPolicy(log, { budget: { share: 0.2 } }),
    })) {
      const start = performance.now();
      await call();
      yield [name, ((performance.now() - start) / 1000).toFixed(0)];
    }
    await ws.close();
  },
};
