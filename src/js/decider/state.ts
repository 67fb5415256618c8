/**
 * What a decider knows. It follows from the decisions and rewards, in whatever order they are
 * applied, so each tab can work it out for itself.
 */

import type { Learner as Handle } from '#glue/plain';
import { addToLog, type DecisionLog, emptyLog, trimLog } from './decision-log.js';
import { addToLift, emptySums, type LiftSums } from './lift.js';
import { type JournalRecord, type Outcome, type RewardRecord, rewardOf } from './records.js';
import type { DeciderCounts } from './types.js';

const MAX_WAITING = 100_000;
const MAX_UNCLAIMED = 10_000;

/** All but the learner, as plain data. */
export interface Facts {
  counts: DeciderCounts;
  /** By deadline. */
  waiting: Outcome[];
  /** Rewards whose decision another tab may yet store. */
  unclaimed: RewardRecord[];
  /** The latest deadline of a decision that has been learned. */
  horizon: number | null;
  lift: LiftSums;
  log: DecisionLog;
  /** The number of each writer's last batch that has been applied, the latest writer last. */
  applied: [string, number][];
}

export function emptyFacts(): Facts {
  return {
    counts: {
      decisions: 0,
      learned: 0,
      endedEarly: 0,
      rewards: 0,
      lateRewards: 0,
      unknownRewards: 0,
    },
    waiting: [],
    unclaimed: [],
    horizon: null,
    lift: emptySums(),
    log: emptyLog(),
    applied: [],
  };
}

export interface StateSettings {
  maxLogBytes: number;
  /** Gets what the engine throws at an event that it scored, but cannot learn. */
  onFault(thrown: unknown): void;
}

export class DeciderState {
  readonly learner: Handle;
  /** Whether it has let go of contexts that its last checkpoint may still hold. */
  isAheadOfCheckpoint: boolean;
  readonly #facts: Facts;
  readonly #settings: StateSettings;
  readonly #byId: Map<string, Outcome>;
  /** How many at the front of `waiting` are done. They are removed many at a time. */
  #done = 0;

  constructor(learner: Handle, facts: Facts, settings: StateSettings) {
    this.learner = learner;
    this.isAheadOfCheckpoint = trimLog(facts.log, settings.maxLogBytes);
    this.#facts = facts;
    this.#settings = settings;
    this.#byId = new Map(facts.waiting.map((it) => [it.decision.id, it]));
  }

  get counts(): DeciderCounts {
    return this.#facts.counts;
  }

  facts(): Facts {
    this.#facts.waiting.splice(0, this.#done);
    this.#done = 0;
    return this.#facts;
  }

  /** Returns false for a reward that was in time, but whose decision has been learned without it. */
  apply(record: JournalRecord): boolean {
    if (!('slots' in record)) return this.#reward(record);
    const facts = this.#facts;
    const { waiting, unclaimed } = facts;
    const outcome = { decision: record, rewards: [] };
    let at = waiting.length;
    while (at > this.#done && (waiting[at - 1] as Outcome).decision.deadline > record.deadline)
      at--;
    waiting.splice(at, 0, outcome);
    this.#byId.set(record.id, outcome);
    facts.counts.decisions++;
    if (unclaimed.some(({ id }) => id === record.id)) {
      facts.unclaimed = [];
      for (const reward of unclaimed) this.#reward(reward);
    }
    return true;
  }

  #reward(reward: RewardRecord): boolean {
    const { counts, unclaimed, horizon } = this.#facts;
    const { id, time, deadline, slot, value } = reward;
    const rewards = this.#byId.get(id)?.rewards;
    if (deadline === undefined) {
      counts.unknownRewards++;
    } else if (time > deadline) {
      counts.lateRewards++;
    } else if (rewards) {
      rewards[slot] = (rewards[slot] ?? 0) + value;
      counts.rewards++;
    } else if (horizon !== null && deadline <= horizon) {
      counts.lateRewards++;
      return false;
    } else if (unclaimed.length < MAX_UNCLAIMED) {
      unclaimed.push(reward);
    } else {
      counts.unknownRewards++;
    }
    return true;
  }

  /**
   * Learns the decisions whose deadline is before `time`, the oldest first. One with a click waits
   * like any other, or the learner would see clicks sooner than their absence.
   */
  learnUntil(time: number): void {
    const facts = this.#facts;
    for (let next = facts.waiting[this.#done]; next; next = facts.waiting[++this.#done]) {
      if (next.decision.deadline >= time) {
        if (this.#byId.size <= MAX_WAITING) break;
        facts.counts.endedEarly++;
      }
      this.#learn(next);
    }
    if (2 * this.#done > facts.waiting.length) this.facts();
    const isOpen = ({ deadline = 0 }: RewardRecord): boolean => deadline >= time;
    if (facts.unclaimed.every(isOpen)) return;
    const open = facts.unclaimed.filter(isOpen);
    facts.counts.unknownRewards += facts.unclaimed.length - open.length;
    facts.unclaimed = open;
  }

  #learn(outcome: Outcome): void {
    const { id, deadline, share, isControl, slots } = outcome.decision;
    const facts = this.#facts;
    this.#byId.delete(id);
    this.isAheadOfCheckpoint = true;
    facts.counts.learned++;
    facts.horizon = Math.max(deadline, facts.horizon ?? deadline);
    let total = 0;
    slots.forEach(({ event, index, probabilities }, slot) => {
      const reward = rewardOf(outcome, slot);
      total += reward;
      try {
        this.learner.teach(event, index, 0 - reward, probabilities[index] as number, share === 1);
      } catch (thrown) {
        this.#settings.onFault(thrown);
      }
    });
    addToLog(facts.log, outcome, this.#settings.maxLogBytes);
    if (share > 0 && share < 1) addToLift(facts.lift, share, isControl, total);
  }
}
