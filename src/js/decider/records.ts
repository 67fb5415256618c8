/** What a decider is told, as plain data that can be stored. */

export interface Slot {
  /** As VW's JSON. */
  event: string;
  index: number;
  probabilities: number[];
}

export interface DecisionRecord {
  id: string;
  time: number;
  deadline: number;
  defaultReward: number;
  /** The control share at the time. */
  share: number;
  isControl: boolean;
  slots: Slot[];
}

/** With no `deadline`, its id is no decider's. */
export interface RewardRecord {
  id: string;
  time: number;
  deadline: number | undefined;
  slot: number;
  value: number;
}

export type JournalRecord = DecisionRecord | RewardRecord;

/** A decision with each slot's sum of rewards, where it has had any. */
export interface Outcome {
  decision: DecisionRecord;
  rewards: (number | null)[];
}

/** The learner's own limit. */
const MAX_REWARD = 1e18;

export function rewardOf({ decision, rewards }: Outcome, slot: number): number {
  return Math.max(-MAX_REWARD, Math.min(rewards[slot] ?? decision.defaultReward, MAX_REWARD));
}
