/** The latest decisions, in segments, so that the oldest can leave with no rewriting. */

import { dsjsonLine } from '../bandit/events.js';
import { type Outcome, rewardOf } from './records.js';

const SEGMENTS = 16;
/** A line's size is worked out from these. Lines are written late, to keep that out of `choose`. */
const FIXED_BYTES = 160;
const PROBABILITY_BYTES = 20;

/** It has its `outcomes` until it is stored as text, and its `key` from then on. */
export interface Segment {
  size: number;
  outcomes?: Outcome[];
  key?: string;
}

export interface DecisionLog {
  segments: Segment[];
  /** What has come since the last segment. */
  tail: { size: number; outcomes: Outcome[] };
}

export function emptyLog(): DecisionLog {
  return { segments: [], tail: { size: 0, outcomes: [] } };
}

export function addToLog(log: DecisionLog, outcome: Outcome, maxBytes: number): void {
  const { segments, tail } = log;
  tail.outcomes.push(outcome);
  for (const { event, probabilities } of outcome.decision.slots) {
    const fractions = probabilities.length > 1 ? probabilities.length + 1 : 0;
    tail.size +=
      FIXED_BYTES + outcome.decision.id.length + event.length + PROBABILITY_BYTES * fractions;
  }
  if (tail.size < maxBytes / SEGMENTS) return;
  segments.push(tail);
  log.tail = emptyLog().tail;
  trimLog(log, maxBytes);
}

/** Returns whether anything left it. */
export function trimLog(log: DecisionLog, maxBytes: number): boolean {
  let total = log.segments.reduce((sum, { size }) => sum + size, 0);
  const isOver = Math.max(total, log.tail.size) > maxBytes;
  while (total > maxBytes) total -= (log.segments.shift() as Segment).size;
  if (log.tail.size > maxBytes) log.tail = emptyLog().tail;
  return isOver;
}

/** As DSJSON, with a line for each slot. */
export function textOf({ outcomes = [] }: Segment): string {
  const lines = outcomes.flatMap((outcome) => {
    const { id, time, slots } = outcome.decision;
    return slots.map(({ event, index, probabilities }, slot) => {
      const [probability, reward] = [probabilities[index] as number, rewardOf(outcome, slot)];
      const EventId = slots.length > 1 ? `${id}/${slot}` : id;
      const fields = { EventId, Timestamp: new Date(time).toISOString() };
      return `${dsjsonLine(event, { index, probability, probabilities, reward }, fields)}\n`;
    });
  });
  return lines.join('');
}
