/** Checking a decider's options. */

import { Bandit } from '../bandit/bandit.js';
import { badParameter, type SherwoodError } from '../errors.js';
import { checkOptions } from '../options.js';
import type { Engine } from '../runtime/builds.js';
import type { DeciderOptions } from './types.js';

const NAMES =
  'store rewardWindow defaultReward halfLife control from maxLogBytes onError now seed'.split(' ');
/** The range of a `Date`. */
const MAX_TIME = 8.64e15;

export interface Settings extends Pick<DeciderOptions, 'store' | 'halfLife' | 'control' | 'seed'> {
  rewardWindow: number;
  defaultReward: number;
  maxLogBytes: number;
  from: Uint8Array | undefined;
  onError(error: SherwoodError): void;
  now(): number;
}

function check(isValid: boolean, rule: string): void {
  if (!isValid) throw badParameter(`${rule}.`);
}

function isWithin(value: unknown, min: number, max: number): boolean {
  return typeof value === 'number' && value >= min && value <= max;
}

export function readSettings(name: string, options: DeciderOptions, engine: Engine): Settings {
  check(typeof name === 'string' && name !== '', "A decider needs a name, such as 'home-page'");
  checkOptions('Decider.open', options, NAMES, engine);
  const { store, halfLife, control, seed, from, now = Date.now, onError = console.warn } = options;
  const { rewardWindow = 600_000, defaultReward = 0, maxLogBytes = 20e6 } = options;
  const methods = ['keys', 'get', 'add', 'delete'] as const;
  check(
    store === undefined ||
      (typeof store === 'string'
        ? store !== ''
        : methods.every((it) => typeof store?.[it] === 'function')),
    `store must be 'memory', a folder, or an object with ${methods.join(', ')}`,
  );
  check(isWithin(rewardWindow, 0, MAX_TIME), 'rewardWindow must be a number of milliseconds');
  check(isWithin(defaultReward, -1e18, 1e18), 'defaultReward must be a finite number');
  check(isWithin(control ?? 0, 0, 1), 'control must be a share from 0 to 1');
  check(isWithin(maxLogBytes, 0, 5e8), 'maxLogBytes must be from 0 to 500 million');
  check(
    Number.isSafeInteger(seed ?? 0) && (seed ?? 0) >= 0,
    'seed must be a whole number from 0 up',
  );
  check(
    typeof now === 'function' && typeof onError === 'function',
    'now and onError must be functions',
  );
  check(
    from === undefined ||
      (from instanceof Bandit &&
        /--cb_(explore_)?adf/.test(from.options) &&
        !/--cb(_explore)? /.test(from.options)),
    'from must be a Bandit that takes any actions, not a fixed number of them',
  );
  const clock = (): number => {
    const time = now();
    check(isWithin(time, -MAX_TIME, MAX_TIME), 'now must return a number of milliseconds');
    return time;
  };
  clock();
  return {
    store,
    halfLife,
    control,
    seed,
    rewardWindow,
    defaultReward,
    maxLogBytes,
    onError,
    from: from?.save(),
    now: clock,
  };
}
