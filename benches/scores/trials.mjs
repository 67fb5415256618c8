/** Trains on simulated tables with only the target named, and scores each model on fresh rows. */

import { isExpectedSplit, KINDS, simulate } from '../../tests/support/structures.mjs';

/**
 * @typedef {import('sherwood-ml').Workspace} Workspace
 * @typedef {import('../../tests/support/structures.mjs').Row} Row
 * @typedef {Awaited<ReturnType<typeof runTrial>>} Trial
 */

/**
 * A model's own assessment, and its metrics on each of some other tables.
 * @param {Workspace} ws
 * @param {Row[]} train
 * @param {(claim: import('sherwood-ml').Assessment) => (Row[] | undefined)[]} choose those tables
 */
async function trainAndScore(ws, train, choose) {
  const table = await ws.table(train);
  const model = await ws.train(table, { target: 'y' });
  const claim = model.assessment;
  if (!claim) throw new Error('The model has no assessment.');
  const scores = [];
  for (const rows of choose(claim)) {
    const scored = rows && (await ws.table(rows));
    scores.push(scored && (await ws.assess(model, scored)).metrics);
    scored?.dispose();
  }
  for (const held of [table, model]) held.dispose();
  return { claim, scores };
}

/** @param {import('sherwood-ml').Metrics | undefined} metrics */
export const errorOf = (metrics) => (metrics?.rmse ?? metrics?.logloss)?.value ?? Number.NaN;

/**
 * @param {{ ws: Workspace, other?: Workspace }} builds
 * @param {string} name the kind
 * @param {number} rows
 * @param {number} seed
 * @param {number} [freshRows]
 */
export async function runTrial({ ws, other }, name, rows, seed, freshRows) {
  const { train, fresh, known, unseen } = simulate(name, rows, seed, freshRows);
  // A score that is claimed for new shops is checked on new shops.
  const { claim, scores } = await trainAndScore(ws, train, ({ split }) => [
    unseen && split?.groups.length ? unseen : fresh,
    other && known,
  ]).catch((cause) => {
    throw new Error(`${name} failed with ${rows} rows and seed ${seed}.`, { cause });
  });
  const theirs = other && known && (await trainAndScore(other, train, () => [known]));
  return {
    claim,
    fresh: scores[0],
    isExpected: claim.split && isExpectedSplit(KINDS[name], claim.split),
    knownRatio: errorOf(scores[1]) / errorOf(theirs?.scores[0]),
  };
}

/**
 * Where the fresh score lies, against the claimed interval. Each is absent with no interval.
 * @param {Trial} trial
 * @param {keyof import('sherwood-ml').Metrics} [metric] by default that of the verdict
 * @returns {{ holds?: boolean, below?: boolean, above?: boolean }}
 */
export function placeFresh({ claim, fresh }, metric = claim.metric) {
  const { low, high } = claim.metrics[metric] ?? {};
  if (low === undefined || high === undefined) return {};
  const value = Number(fresh?.[metric]?.value);
  return { holds: low <= value && value <= high, below: value < low, above: value > high };
}
