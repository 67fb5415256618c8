/** How `uplift` and `findPolicy` do in a simulated world, over some logs. */

import { ACTIONS, freshRows, SHAPES, simulate, trueGain, withLog } from './worlds.mjs';

/**
 * @typedef {import('sherwood-ml').Workspace} Workspace
 * @typedef {import('./worlds.mjs').World} World
 */

export const FRESH = freshRows(20_000);
const BASELINE = { action: 'none' };

export const mean = (/** @type {(number | boolean)[]} */ values) =>
  values.reduce((/** @type {number} */ sum, it) => sum + Number(it), 0) / values.length;

/** @type {(estimate: import('sherwood-ml').Estimate, truth: number) => boolean} */
const holds = ({ low, high }, truth) => low - 1e-9 <= truth && truth <= high + 1e-9;

const treatments = (/** @type {World} */ world) => ACTIONS.slice(1, SHAPES[world.shape].length + 1);

/**
 * Each figure's mean over the logs.
 * @template {Record<string, number | boolean>} Figures
 * @param {Workspace} ws
 * @param {World} world
 * @param {number} logs
 * @param {(log: import('sherwood-ml').Log, fresh: import('sherwood-ml').Table) => Promise<Figures>} measure
 * @returns {Promise<Record<keyof Figures, number>>}
 */
async function overLogs(ws, world, logs, measure) {
  const [fresh, all] = [await ws.table(FRESH), []];
  for (let seed = 1; seed <= logs; seed++)
    all.push(await withLog(ws, simulate(world, seed), (log) => measure(log, fresh)));
  fresh.dispose();
  return Object.fromEntries(
    Object.keys(all[0]).map((key) => [key, mean(all.map((it) => it[key]))]),
  );
}

/**
 * The RMSE of predicted gains, which are row by row for the actions in their given order.
 * @type {(world: World, actions: readonly (string | number)[], gains: ArrayLike<number>) => number}
 */
export function gainError(world, actions, gains) {
  const errors = FRESH.flatMap((row, at) =>
    actions.map(
      (action, output) => gains[at * actions.length + output] - trueGain(world, row, action),
    ),
  );
  return Math.sqrt(mean(errors.map((it) => it * it)));
}

/** @type {(ws: Workspace, world: World, logs: number) => Promise<Record<'covers' | 'bandCovers' | 'pays' | 'varies' | 'error', number>>} */
export const measureUplift = (ws, world, logs) =>
  overLogs(ws, world, logs, async (log, fresh) => {
    const { model, actions, effects, qini } = await ws.uplift(log, { baseline: BASELINE });
    const { values } = await ws.predict(model, fresh);
    model.dispose();
    const bests = FRESH.map((row, at) => {
      const own = [...values.subarray(at * actions.length, (at + 1) * actions.length)];
      const predicted = Math.max(...own);
      return { predicted, gain: trueGain(world, row, actions[own.indexOf(predicted)]) };
    });
    const top = bests.sort((a, b) => b.predicted - a.predicted).slice(0, FRESH.length / 5);
    return {
      covers: effects
        .slice(1)
        .every(({ action, absolute }) =>
          holds(absolute, mean(FRESH.map((row) => trueGain(world, row, action)))),
        ),
      bandCovers: holds(qini.curve[20].gain, mean(top.map((it) => it.gain)) / 5),
      pays: qini.verdict === 'better',
      varies: effects.some((it) => it.varies),
      error: gainError(world, actions, values),
    };
  });

/**
 * @param {Workspace} ws
 * @param {World} world
 * @param {number} logs
 * @param {number} [share] the budget
 */
export async function measurePolicy(ws, world, logs, share) {
  const bests = FRESH.map((row) =>
    Math.max(0, ...treatments(world).map((it) => trueGain(world, row, it))),
  );
  const possible = mean(
    bests.sort((a, b) => b - a).map((it, at) => (at < (share ?? 1) * FRESH.length ? it : 0)),
  );
  const worst = { mostTreated: 0, leastGain: 1 };
  const means = await overLogs(ws, world, logs, async (log, fresh) => {
    const found = await ws.findPolicy(log, { baseline: BASELINE, budget: share && { share } });
    const actions = await ws.assign(found.policy, fresh);
    for (const held of [found.tree, found.boosted]) held?.dispose();
    const gain = mean(FRESH.map((row, at) => trueGain(world, row, actions[at])));
    const treated = mean(actions.map((it) => it !== 'none'));
    worst.mostTreated = Math.max(worst.mostTreated, treated);
    worst.leastGain = Math.min(worst.leastGain, gain / possible);
    return {
      covers: holds(found.comparisons.baseline.dr, gain),
      better: found.verdict === 'better',
      pays: found.comparisons.bestAction?.verdict === 'better',
      gain: gain / possible,
      treated,
    };
  });
  return { ...means, ...worst };
}

/**
 * Over ten seeds on each log: how often the verdict is 'better', and how often two seeds' differ.
 * Then the same for the verdict against the best single action.
 * @param {Workspace} ws
 * @param {World} world
 * @param {number} logs
 * @param {import('sherwood-ml').FindPolicyOptions} [options]
 */
export const measureSeeds = (ws, world, logs, options) =>
  overLogs(ws, world, logs, async (log) => {
    const [verdicts, pays] = [[], []];
    for (let seed = 0; seed < 10; seed++) {
      const found = await ws.findPolicy(log, { baseline: BASELINE, seed, ...options });
      verdicts.push(found.verdict);
      pays.push(found.comparisons.bestAction?.verdict);
      for (const held of [found.tree, found.boosted]) held?.dispose();
    }
    const differ = (/** @type {unknown[]} */ all) =>
      mean(all.flatMap((a, at) => all.slice(0, at).map((b) => a !== b)));
    const better = (/** @type {unknown[]} */ all) => mean(all.map((it) => it === 'better'));
    return {
      better: better(verdicts),
      differ: differ(verdicts),
      pays: better(pays),
      paysDiffer: differ(pays),
    };
  });
