/**
 * Comparing a decider's choices with its control share. A decision is weighted by one over its
 * side's share, so that changing the share over time favours neither side.
 */

import type { Lift } from './types.js';

const MIN_DECISIONS = 30;

/** The sums of 1, w, wr, w², w²r and w²r², for weights w and rewards r. */
type Sums = [number, number, number, number, number, number];

export interface LiftSums {
  decider: Sums;
  control: Sums;
  /** The least and the greatest reward. */
  range: number[];
}

export function emptySums(): LiftSums {
  return { decider: [0, 0, 0, 0, 0, 0], control: [0, 0, 0, 0, 0, 0], range: [] };
}

export function addToLift(all: LiftSums, share: number, isControl: boolean, reward: number): void {
  const [sums, w] = isControl ? [all.control, 1 / share] : [all.decider, 1 / (1 - share)];
  [1, w, w * reward, w * w, w * w * reward, (w * reward) ** 2].forEach((term, at) => {
    sums[at] = (sums[at] as number) + term;
  });
  all.range = [Math.min(reward, ...all.range), Math.max(reward, ...all.range)];
}

export function liftOf({ decider, control, range }: LiftSums): Lift | undefined {
  if (decider[0] === 0 || control[0] === 0) return undefined;
  const [ours, theirs] = [estimate(decider, range), estimate(control, range)];
  const value = ours.mean - theirs.mean;
  const margin = 1.96 * Math.sqrt(ours.variance + theirs.variance);
  const isClear = Math.abs(value) > margin && Math.min(decider[0], control[0]) >= MIN_DECISIONS;
  return {
    value,
    low: value - margin,
    high: value + margin,
    verdict: isClear ? (value > 0 ? 'better' : 'worse') : 'cannot-tell',
    decider: { count: decider[0], mean: ours.mean },
    control: { count: control[0], mean: theirs.mean },
  };
}

function estimate(
  [count, w, wr, ww, wwr, wwrr]: Sums,
  range: number[],
): { mean: number; variance: number } {
  const mean = wr / w;
  // As if it had two more of each extreme reward, or a side with no clicks yet would seem certain.
  const extremes = range.reduce((sum, end) => sum + (2 * (end - mean) ** 2 * ww) / count, 0);
  return {
    mean,
    variance: Math.max(0, wwrr - 2 * mean * wwr + mean * mean * ww + extremes) / w ** 2,
  };
}
