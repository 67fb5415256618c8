/** Simulated experiments whose truth is known, and how often the estimates hold it. */

import { generator } from './data.mjs';

export const ACTIONS = ['a', 'b', 'c'];

/**
 * @typedef {object} Setting
 * @property {number} rows
 * @property {number} skew how strongly the logger prefers some actions, by context. 0 is uniform
 * @property {'clicks' | 'rare clicks' | 'revenue'} rewards
 * @property {number} effect how much the right action adds, as a share of the usual reward
 * @typedef {{ x: number, y: number, noise: number, kind: string }} Context
 */

/** A rule of depth 2. */
export const rightAction = (/** @type {Context} */ { x, y, kind }) =>
  x < 0.5 ? (y < 0.3 ? 0 : 1) : kind === 'k0' ? 2 : 0;

/** @type {(setting: Setting, context: Context, action: number) => number} */
function meanReward({ rewards, effect }, context, action) {
  return (
    (rewards === 'rare clicks' ? 0.005 : 0.3) *
    (0.5 + context.y + effect * Number(action === rightAction(context)))
  );
}

/** @param {() => number} uniform */
function drawContext(uniform) {
  return { x: uniform(), y: uniform(), noise: uniform(), kind: `k${Math.floor(uniform() * 3)}` };
}

/**
 * @param {Setting} setting
 * @param {number} seed
 */
export function simulateLog(setting, seed) {
  const uniform = generator(Math.imul(seed, 2_654_435_761) || 1);
  return Array.from({ length: setting.rows }, () => {
    const context = drawContext(uniform);
    const odds = [context.x, context.y, context.noise].map((value) =>
      Math.exp(setting.skew * value),
    );
    const chances = odds.map((odd) => odd / (odds[0] + odds[1] + odds[2]));
    const draw = uniform();
    const action = Number(draw > chances[0]) + Number(draw > chances[0] + chances[1]);
    const size = setting.rewards === 'revenue' ? -Math.log(uniform()) : 1;
    const reward = uniform() < meanReward(setting, context, action) ? size : 0;
    return { ...context, action: ACTIONS[action], reward, p: chances[action] };
  });
}

/**
 * A policy's mean reward, over so many contexts that it is as good as exact.
 * @param {Setting} setting
 * @param {(context: Context) => number} policy
 */
export function trueValue(setting, policy, count = 2_000_000) {
  const uniform = generator(99);
  let sum = 0;
  for (let index = 0; index < count; index++) {
    const context = drawContext(uniform);
    sum += meanReward(setting, context, policy(context));
  }
  return sum / count;
}

/**
 * @template Result
 * @param {import('sherwood-ml').Workspace} ws
 * @param {Setting} setting
 * @param {number} seed
 * @param {(log: import('sherwood-ml').Log, rows: ReturnType<typeof simulateLog>) => Promise<Result>} use
 */
async function withLog(ws, setting, seed, use) {
  const rows = simulateLog(setting, seed);
  const table = await ws.table(rows);
  const log = await ws.logFromTable(table, {
    action: 'action',
    reward: 'reward',
    probability: 'p',
  });
  const result = await use(log, rows);
  for (const held of [table, log]) held.dispose();
  return result;
}

/**
 * The share of logs that are flagged, and among the others, of intervals that hold the truth.
 * @param {import('sherwood-ml').Workspace} ws
 * @param {Setting} setting
 * @param {number} logs
 */
export async function coverage(ws, setting, logs) {
  const truth = trueValue(setting, rightAction);
  const supported = [];
  for (let seed = 1; seed <= logs; seed++) {
    const found = await withLog(ws, setting, seed, (log, rows) => {
      const probabilities = rows.flatMap((row) =>
        ACTIONS.map((_, action) => Number(action === rightAction(row))),
      );
      return ws.evaluate(log, { probabilities });
    });
    if (found.supported) supported.push(found);
  }
  const [ips, snips, dr] = ['ips', 'snips', 'dr'].map(
    (name) =>
      supported.filter((it) => it[name].low <= truth && truth <= it[name].high).length /
      supported.length,
  );
  return { flagged: 1 - supported.length / logs, ips, snips, dr };
}

/**
 * How often the verdict is 'better', and the found policy's share of the gain that is possible over
 * the best single action, on average and at worst.
 * @param {import('sherwood-ml').Workspace} ws
 * @param {Setting} setting
 * @param {number} logs
 */
export async function verdicts(ws, setting, logs) {
  const value = (/** @type {(context: Context) => number} */ policy) =>
    trueValue(setting, policy, 5000);
  const [best, single] = [
    value(rightAction),
    Math.max(...ACTIONS.map((_, action) => value(() => action))),
  ];
  const [gains, wins] = [[], []];
  for (let seed = 1; seed <= logs; seed++) {
    const { verdict, policy, tree, boosted } = await withLog(ws, setting, seed, (log) =>
      ws.findPolicy(log, { seed }),
    );
    wins.push(verdict === 'better');
    if (setting.effect > 0)
      gains.push((value((context) => policy.choose(context).index) - single) / (best - single));
    for (const held of [tree, boosted]) held?.dispose();
  }
  const gain = gains.reduce((sum, one) => sum + one, 0) / gains.length;
  return { better: wins.filter(Boolean).length / logs, gain, leastGain: Math.min(...gains) };
}
