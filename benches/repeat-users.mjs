/** Simulated A/B tests in which users come back, and how often their verdicts are right. */

import { generator } from './data.mjs';

/**
 * @typedef {object} Trial
 * @property {number} users
 * @property {number | 'uneven'} visits each user's rows. Uneven ones are log-normal, about 8 on average
 * @property {'user' | 'row'} unit what each action is drawn for
 * @property {'clicks' | 'rare clicks' | 'revenue'} rewards
 * @property {number} [effect] how much B adds, as a share of the usual reward
 * @property {'labels' | 'numbers'} [ids]
 */

/**
 * The user's column is `c1`, so that only the data can give it away. Users differ in how much they
 * respond, and also in which action they prefer, which cancels out over all of them.
 * @param {Trial} trial
 * @param {number} seed
 */
export function simulateTrial({ users, visits, unit, rewards, effect = 0, ids = 'labels' }, seed) {
  const uniform = generator(Math.imul(seed, 2_654_435_761) || 1);
  const normal = () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
  const draw = () => (uniform() < 0.5 ? 'A' : 'B');
  const rows = Array.from({ length: users }, (_, user) => {
    const [keenness, taste, own] = [2 * uniform(), uniform() - 0.5, draw()];
    const [age, country] = [18 + Math.floor(60 * uniform()), `n${Math.floor(12 * uniform())}`];
    const count = visits === 'uneven' ? Math.ceil(Math.exp(1.5 + normal())) : visits;
    return Array.from({ length: count }, () => {
      const action = unit === 'user' ? own : draw();
      const lift = action === 'B' ? 1 + effect + taste : 1;
      const chance = (rewards === 'rare clicks' ? 0.02 : 0.25) * keenness * lift;
      const size = rewards === 'revenue' ? -Math.log(1 - uniform()) : 1;
      const [reward, hour] = [uniform() < chance ? size : 0, Math.floor(24 * uniform())];
      const c1 = ids === 'labels' ? `u${user}` : 1000 + user;
      return { at: uniform(), row: { c1, age, country, hour, action, reward } };
    });
  });
  return rows
    .flat()
    .sort((a, b) => a.at - b.at)
    .map(({ row }) => row);
}

/**
 * Of B against A, on each user's mean reward: Welch's, or paired where users get both actions.
 * @param {ReturnType<typeof simulateTrial>} rows
 * @param {Trial['unit']} unit
 */
function tStatistic(rows, unit) {
  const mean = (/** @type {number[]} */ values) =>
    values.reduce((sum, value) => sum + value, 0) / values.length;
  /** @type {Map<unknown, { A: number[], B: number[] }>} */
  const users = new Map();
  for (const { c1, action, reward } of rows) {
    const own = users.get(c1) ?? { A: [], B: [] };
    own[action].push(reward);
    users.set(c1, own);
  }
  const summarise = (/** @type {(own: { A: number[], B: number[] }) => number} */ term) => {
    const terms = [...users.values()].map(term).filter(Number.isFinite);
    const centre = mean(terms);
    return [centre, mean(terms.map((it) => (it - centre) ** 2)) / (terms.length - 1)];
  };
  const [gain, variance] = summarise(({ A, B }) => mean(B) - (unit === 'row' ? mean(A) : 0));
  const [base, baseVariance] = unit === 'row' ? [0, 0] : summarise(({ A }) => mean(A));
  return (gain - base) / Math.sqrt(variance + baseVariance);
}

/**
 * Over some tests, the share in which the users are found, B gets any verdict against A, B is
 * 'better', B's interval holds its true value, and a t-test finds B better.
 * @param {import('sherwood-ml').Workspace} ws
 * @param {Trial} trial
 * @param {number} tests
 * @param {{ group?: false, ignore?: string[] }} [options]
 */
export async function judgeTrials(ws, trial, tests, options = {}) {
  const truth = (trial.rewards === 'rare clicks' ? 0.02 : 0.25) * (1 + (trial.effect ?? 0));
  const counts = { found: 0, verdicts: 0, better: 0, covered: 0, tTest: 0 };
  const baseline = { action: 'A' };
  for (let seed = 1; seed <= tests; seed++) {
    const rows = simulateTrial(trial, seed);
    const table = await ws.table(rows);
    const design = { action: 'action', reward: 'reward', probability: 'uniform', ...options };
    const log = await ws.logFromTable(table, design);
    const { difference, dr } = await ws.evaluate(log, { action: 'B' }, { baseline });
    counts.found += Number(log.group === 'c1');
    counts.verdicts += Number(difference?.verdict !== 'cannot-tell');
    counts.better += Number(difference?.verdict === 'better');
    counts.covered += Number(dr.low <= truth && truth <= dr.high);
    counts.tTest += Number(tStatistic(rows, trial.unit) > 1.97);
    for (const held of [table, log]) held.dispose();
  }
  return Object.fromEntries(Object.entries(counts).map(([name, count]) => [name, count / tests]));
}
