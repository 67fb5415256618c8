/** The latest decisions, in segments, so that the oldest can leave with no rewriting. */

import { dsjsonLine } from '../bandit/events.js';
import { type Outcome, rewardOf } from './records.js';

const SEGMENTS = 16;
/** About what a line has besides its event. Lines are written late, to keep that out of `choose`. */
const LINE_BYTES = 200;
const ACTION_BYTES = 22;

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
  for (const { event, probabilities } of outcome.decision.slots)
    tail.size += event.length + LINE_BYTES + ACTION_BYTES * probabilities.length;
  if (tail.size < maxBytes / SEGMENTS) return;
  segments.push(tail);
  log.tail = emptyLog().tail;
  let total = segments.reduce((sum, { size }) => sum + size, 0);
  while (total > maxBytes) total -= (segments.shift() as Segment).size;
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
