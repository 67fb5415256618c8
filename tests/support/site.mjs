import { Decider } from 'sherwood-ml';
import { randomSource } from './random.mjs';

export const TOPICS = ['news', 'sport', 'music', 'food'];

/** A simulated site, on which each band of ages clicks on its own topic 30% of the time, and on others 10%. */
export function ageSite(name, { scale = 1 } = {}) {
  const random = randomSource(name);
  const site = {
    shift: 0,
    visit() {
      const age = 18 + random.below(62);
      const best = ([30, 45, 60].filter((edge) => age >= edge).length + site.shift) % 4;
      const context = {
        age: age * scale,
        userId: random.below(1e7),
        scroll: 5000 * random.uniform(),
      };
      const luck = random.uniform();
      return {
        event: { context, actions: TOPICS },
        best,
        clicks: (at) => luck < (at === best ? 0.3 : 0.1),
      };
    },
    /** The share of so many visits that got their best topic. */
    play(bandit, visits) {
      let right = 0;
      for (let count = 0; count < visits; count++) {
        const { event, best, clicks } = site.visit();
        const choice = bandit.choose(event);
        bandit.learn({ ...event, ...choice, reward: Number(clicks(choice.index)) });
        right += Number(choice.index === best);
      }
      return right / visits;
    },
    /** The same for a learner as it is, which learns nothing. */
    chance(learner, visits = 1000) {
      let sum = 0;
      for (let count = 0; count < visits; count++) {
        const { event, best } = site.visit();
        sum += learner.predict(event)[best];
      }
      return sum / visits;
    },
  };
  return site;
}

/** A store in a map. `before` runs ahead of each call, and may throw or wait. */
export function mapStore(values = new Map(), before = () => {}) {
  const guard = (name, call) => async (key, value) => {
    await before(name, key, value);
    return call(key, value);
  };
  return {
    values,
    keys: guard('keys', () => [...values.keys()]),
    get: guard('get', (key) => values.get(key)),
    add: guard('add', (key, value) => !values.has(key) && values.set(key, value).has(key)),
    delete: guard('delete', (key) => values.delete(key)),
  };
}

/** Deciders of one name on one clock, which a test moves. */
export function deciders(shared = {}) {
  const clock = { time: 0, errors: [] };
  clock.open = (options) =>
    Decider.open('test', {
      store: 'memory',
      rewardWindow: 100,
      now: () => clock.time,
      onError: (error) => clock.errors.push(error),
      ...shared,
      ...options,
    });
  return clock;
}

export async function logLines(decider) {
  const text = await (await decider.log()).text();
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
