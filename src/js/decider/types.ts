/** The plain data that a `Decider` takes and gives. */

import type { Bandit } from '../bandit/bandit.js';
import type { Action, BanditEvent, Choice } from '../bandit/types.js';
import type { SherwoodError } from '../errors.js';
import type { DeciderStore } from '../platform/store.js';

export type { DeciderStore };

/** For `Decider.open`. */
export interface DeciderOptions {
  /**
   * `'memory'`, your own store, or in Node the folder to make this decider's folder in. The default
   * is IndexedDB in a browser, and the folder `.sherwood` in Node.
   */
  store?: 'memory' | (string & {}) | DeciderStore | undefined;
  /** How many milliseconds a decision waits for rewards. The default is ten minutes. */
  rewardWindow?: number | undefined;
  /** What a decision earned if no reward came. The default is 0. */
  defaultReward?: number | undefined;
  /** After how many more decisions one counts half, as for a `Bandit`. */
  halfLife?: number | undefined;
  /**
   * The share of visits that get the `baseline`, and with 1 it only watches. The default is 0.1 for
   * a choice that has a baseline, and otherwise 0.
   */
  control?: number | undefined;
  /** A bandit to start from while the store is empty. It is copied, with its options. */
  from?: Bandit | undefined;
  /** The oldest decisions leave the log when it has about this many bytes. The default is 20 MB. */
  maxLogBytes?: number | undefined;
  /** Called when something could not be stored or read. The default is `console.warn`. */
  onError?: ((error: SherwoodError) => void) | undefined;
  /** The time in milliseconds. The default is `Date.now`. */
  now?: (() => number) | undefined;
  /** Makes the draws repeatable. Leave it out of an app. */
  seed?: number | undefined;
}

/** What `Decider.choose` takes. */
export interface DeciderEvent<A extends Action = Action, Context extends object = object>
  extends BanditEvent<A, Context> {
  /** How many different actions to choose, in order. The default is 1. */
  count?: number | undefined;
  /** What the app's present rule would show: one of the actions, or with `count` a list of them. */
  baseline?: NoInfer<A> | readonly NoInfer<A>[] | undefined;
}

/** What to show. Its own `action`, `index` and probabilities are those of the first slot. */
export interface DeciderChoice<A extends Action = Action> extends Choice<A> {
  /** Pass it to `reward`. It is plain text, and stays good after a reload and in another tab. */
  readonly eventId: string;
  /** The `count` actions to show, in order. */
  readonly actions: A[];
  /** Each slot's draw. Its probabilities are given the slots before it. */
  readonly slots: Choice<A>[];
  /** Whether this visit got the baseline, as one of the control share. */
  readonly isControl: boolean;
}

/** Counts since the store was empty, for all who share it. */
export interface DeciderCounts {
  decisions: number;
  /** Decisions whose window has ended. */
  learned: number;
  /** Those of them whose window was cut short, because 100,000 were waiting. */
  endedEarly: number;
  /** Rewards that came in time. */
  rewards: number;
  /** Rewards that came after their decision's window. */
  lateRewards: number;
  /** Rewards for an id of no decision. */
  unknownRewards: number;
}

/** What `Decider.stats` gives. The last three are of this decider alone. */
export interface DeciderStats extends Readonly<DeciderCounts> {
  /** Decisions whose window is open. */
  readonly waiting: number;
  /** Decisions and rewards that are only in memory so far. */
  readonly unsaved: number;
  /** Decisions and rewards that could not be stored, and are gone. */
  readonly lost: number;
  /** Why the last attempt to use the store failed. Absent if it worked. */
  readonly error?: SherwoodError;
}

/** One side of a `Lift`. */
export interface LiftArm {
  /** How many of its decisions have been learned. */
  readonly count: number;
  /** The mean reward of a decision, over all its slots. */
  readonly mean: number;
}

/** How much more a decider's own choices earned than the control share. */
export interface Lift {
  /** The difference in mean reward. */
  readonly value: number;
  /** The ends of its 95% interval. */
  readonly low: number;
  readonly high: number;
  /** `'cannot-tell'` if the interval holds 0, or a side has under 30 decisions. */
  readonly verdict: 'better' | 'cannot-tell' | 'worse';
  readonly decider: LiftArm;
  readonly control: LiftArm;
}
