/** `node benches/decider.mjs [change] [late] [speed] [growth]`: a Decider in simulated worlds. */

import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { Bandit, Decider } from 'sherwood-ml';
import { generator } from './data.mjs';
import { ageBands, play, WORLDS } from './worlds.mjs';

/** @typedef {import('./worlds.mjs').World} World */

const SEEDS = [1, 2, 3, 4, 5];
const DELAY = 20;

/** @param {number[]} values */
function summary(values) {
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return `${mean.toFixed(3)} (${low.toFixed(3)} to ${high.toFixed(3)})`;
}

/**
 * A decider that is told only of clicks, `DELAY` visits late.
 * @param {World} world
 * @param {number} seed
 * @param {import('sherwood-ml').DeciderOptions} options
 */
async function openSite({ actions, visit, pay }, seed, options = { store: 'memory' }) {
  const [uniform, clicks] = [generator(seed * 2_654_435_761), new Map()];
  let round = 0;
  const decider = await Decider.open('bench', {
    seed,
    rewardWindow: DELAY,
    now: () => round,
    ...options,
  });
  /** @param {number} rounds */
  const run = (rounds) => {
    let [earned, possible, bestShown] = [0, 0, 0];
    for (const end = round + rounds; round < end; round++) {
      const { context, means } = visit(uniform, round);
      const { eventId, index } = decider.choose({ context, actions });
      const reward = pay ? pay(means[index], uniform) : Number(uniform() < means[index]);
      if (reward) clicks.set(round + DELAY, [eventId, reward]);
      if (clicks.has(round)) decider.reward(clicks.get(round)[0], clicks.get(round)[1]);
      clicks.delete(round);
      earned += means[index];
      possible += Math.max(...means);
      bestShown += Number(means[index] === Math.max(...means));
    }
    return { share: earned / possible, bestShown: bestShown / rounds };
  };
  return { decider, run };
}

/** @param {(store: string) => Promise<void>} use */
async function inFolder(use) {
  const folder = mkdtempSync(join(tmpdir(), 'sherwood-'));
  await use(folder).finally(() => rmSync(folder, { recursive: true }));
}

/** @type {Record<string, () => Promise<void>>} */
const PARTS = {
  async change() {
    const ends = [10_000, 100_000, 101_500, 105_000];
    const shares = ends.map(() => /** @type {number[]} */ ([]));
    for (const seed of SEEDS) {
      const { decider, run } = await openSite(ageBands(100_000), seed);
      for (const [at, end] of ends.entries()) {
        run(end - 1000 - (ends[at - 1] ?? 0));
        shares[at].push(run(1000).bestShown);
      }
      await decider.close();
    }
    for (const [at, end] of ends.entries())
      console.log(`Best shown in the 1,000 visits up to ${end}: ${summary(shares[at])}`);
  },
  async late() {
    for (const [name, world] of Object.entries(WORLDS)) {
      const ratios = [];
      for (const seed of SEEDS) {
        const [bandit, site] = [await Bandit.create({ seed }), await openSite(world, seed)];
        ratios.push(site.run(10_000).share / play(bandit, world, 10_000, seed));
        bandit.dispose();
        await site.decider.close();
      }
      console.log(`${name}, late clicks over all at once: ${summary(ratios)}`);
    }
  },
  speed: () =>
    inFolder(async (folder) => {
      for (const store of ['memory', folder]) {
        const { decider, run } = await openSite(ageBands(), 1, { store });
        const times = [];
        for (let turn = 0; turn < 21; turn++) {
          const start = performance.now();
          run(2000);
          times.push((performance.now() - start) / 2);
          await decider.flush();
        }
        const median = times.sort((a, b) => a - b)[10].toFixed(1);
        console.log(
          `A visit, with learning, in ${store === folder ? 'a folder' : store}: ${median} µs`,
        );
        await decider.close();
      }
    }),
  growth: () =>
    inFolder(async (store) => {
      setFlagsFromString('--expose-gc');
      const collect = runInNewContext('gc');
      const { decider, run } = await openSite(ageBands(), 1, { store });
      for (let thousands = 1; thousands <= 1000; thousands++) {
        run(1000);
        await decider.flush();
        if (thousands % 250 > 0) continue;
        collect();
        const { heapUsed, external } = process.memoryUsage();
        const files = readdirSync(join(store, 'bench')).map((it) =>
          statSync(join(store, 'bench', it)),
        );
        const [held, stored] = [
          heapUsed + external,
          files.reduce((sum, { size }) => sum + size, 0),
        ];
        console.log(
          `After ${thousands},000: ${(held / 1e6).toFixed(1)} MB held, ${(stored / 1e6).toFixed(1)} MB stored`,
        );
      }
      await decider.close();
    }),
};

const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(PARTS)) await PARTS[name]();
