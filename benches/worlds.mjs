/** Simulated worlds in which the best action depends on the context, and playing a bandit in one. */

import { generator } from './data.mjs';

/**
 * @typedef {{ actions: import('sherwood-ml').Action[], visit: (uniform: () => number, round: number) => { context: object, means: number[] }, pay?: (mean: number, uniform: () => number) => number }} World
 */

/**
 * Each kind of visitor likes one action more than the others.
 * @param {number} count of kinds and of actions
 * @param {number} low
 * @param {number} high
 * @param {(index: number) => string | number} idOf
 * @returns {World}
 */
export function tastes(count, low, high, idOf = (index) => `item${index}`) {
  const actions = Array.from({ length: count }, (_, index) => ({ id: idOf(index) }));
  return {
    actions,
    visit(uniform) {
      const kind = Math.floor(uniform() * count);
      const context = {
        id: idOf(kind),
        hour: Math.floor(uniform() * 24),
        device: uniform() < 0.5 ? 'phone' : 'desk',
      };
      return {
        context,
        means: actions.map((_, index) => (index === (kind + 1) % count ? high : low)),
      };
    },
  };
}

/** @type {World} */
const slopes = {
  actions: ['a', 'b', 'c', 'd', 'e'],
  visit(uniform) {
    const [x, y] = [uniform() * 2 - 1, uniform() * 2 - 1];
    const mean = (/** @type {number} */ angle) =>
      0.45 + 0.3 * (x * Math.cos(angle) + y * Math.sin(angle));
    return {
      context: { x, y, site: 'home' },
      means: [0, 1, 2, 3, 4].map((index) => mean(index * 1.2566)),
    };
  },
};

/**
 * The best of four actions depends on a raw age, beside an id and a useless number.
 * @param {number} changeAt the round from which each band of ages likes the next action
 * @returns {World}
 */
export function ageBands(changeAt = Infinity) {
  return {
    actions: ['a', 'b', 'c', 'd'],
    visit(uniform, round) {
      const age = 18 + Math.floor(uniform() * 62);
      const band = [30, 45, 60].filter((edge) => age >= edge).length;
      const best = (band + Number(round >= changeAt)) % 4;
      return {
        context: { age, userId: Math.floor(uniform() * 1e7), scroll: uniform() * 5000 },
        means: [0, 1, 2, 3].map((index) => (index === best ? 0.3 : 0.1)),
      };
    },
  };
}

/** @type {Record<string, World>} */
export const WORLDS = {
  '4 tastes': tastes(4, 0.2, 0.7),
  '12 tastes': tastes(12, 0.2, 0.6),
  'rare clicks': tastes(3, 0.03, 0.1),
  slopes,
  'revenue to 100': {
    ...tastes(4, 0.2, 0.6),
    pay: (mean, uniform) => (uniform() < mean ? 100 * uniform() : 0),
  },
  'age bands': ageBands(),
};

/**
 * @param {import('sherwood-ml').Bandit} bandit
 * @param {World} world
 * @param {number} rounds
 * @param {number} seed
 * @returns {number} its expected reward over that of always choosing the best, learning included
 */
export function play(
  bandit,
  { actions, visit, pay = (mean, uniform) => Number(uniform() < mean) },
  rounds,
  seed,
) {
  const uniform = generator(seed * 2_654_435_761);
  let [earned, best] = [0, 0];
  for (let round = 0; round < rounds; round++) {
    const { context, means } = visit(uniform, round);
    const choice = bandit.choose({ context, actions });
    bandit.learn({ context, actions, ...choice, reward: pay(means[choice.index], uniform) });
    earned += means[choice.index];
    best += Math.max(...means);
  }
  return earned / best;
}
