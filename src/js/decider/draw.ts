/** Filling an event's slots one after another, each from the actions that are left. */

import type { Learner as Handle } from '#glue/plain';
import { eventJson, idOf, normalised } from '../bandit/events.js';
import type { Action, Choice } from '../bandit/types.js';
import { SherwoodError } from '../errors.js';
import { checkOptions } from '../options.js';
import type { Slot } from './records.js';
import type { DeciderEvent } from './types.js';

const DEFAULT_CONTROL = 0.1;

export interface Draw<A extends Action> {
  share: number;
  isControl: boolean;
  /** As they are learned and logged, among the actions that were left. */
  slots: Slot[];
  /** As the app sees them, among all the actions. */
  choices: Choice<A>[];
}

function refuse(message: string): never {
  throw new SherwoodError('bad-event', message);
}

/** The positions of the baseline's actions. With none given, those are the first. */
function baselineOf({ actions, baseline }: DeciderEvent, count: number): number[] {
  if (baseline == null) return actions.map((_, at) => at);
  const positions = [baseline].flat().map((action) => {
    const [same, id] = [actions.indexOf(action), idOf(action)];
    const isNamed = (other: Action): boolean => id != null && String(idOf(other)) === String(id);
    return same >= 0 ? same : actions.findIndex(isNamed);
  });
  if (positions.includes(-1) || positions.length !== count || new Set(positions).size < count) {
    refuse(`baseline must be ${count > 1 ? `${count} different ones` : 'one'} of the actions.`);
  }
  return positions;
}

export function draw<A extends Action>(
  learner: Handle,
  event: DeciderEvent<A>,
  control: number | undefined,
): Draw<A> {
  checkOptions('choose', event, ['context', 'actions', 'count', 'baseline']);
  const { context, actions, count = 1 } = event;
  let json = eventJson({ context, actions }, undefined);
  if (!(Number.isInteger(count) && count >= 1 && count <= actions.length)) {
    refuse(`count must be a whole number from 1 to the ${actions.length} actions, not ${count}.`);
  }
  const ids = count > 1 ? actions.flatMap((it) => idOf(it) ?? []).map(String) : [];
  if (new Set(ids).size < ids.length) refuse('With a count, no two actions may have the same id.');
  const baseline = baselineOf(event, count);
  const share = control ?? (event.baseline == null ? 0 : DEFAULT_CONTROL);
  const isControl = share > 0 && learner.draw(Float32Array.of(share, 1 - share)) === 0;
  const left = actions.map((_, at) => at);
  const result: Draw<A> = { share, isControl, slots: [], choices: [] };
  // The chance that this is a control visit, to one who has seen only the slots so far.
  let belief = share;
  for (let slot = 0; slot < count; slot++) {
    if (slot > 0) {
      const offered = left.map((at) => actions[at] as A);
      json = eventJson({ context: { ...context, _slot: `${slot}` }, actions: offered }, undefined);
    }
    learner.read(json, true, false);
    const own = learner.process(false);
    const usual = left.indexOf(baseline[slot] as number);
    const chosen = isControl ? usual : learner.draw(own);
    const chances = normalised(own).map(
      (it, at) => (1 - belief) * it + (at === usual ? belief : 0),
    );
    const index = left[chosen] as number;
    const probability = chances[chosen] as number;
    const probabilities = actions.map(() => 0);
    left.forEach((position, at) => {
      probabilities[position] = chances[at] as number;
    });
    result.slots.push({ event: json, index: chosen, probabilities: chances });
    result.choices.push({ index, action: actions[index] as A, probability, probabilities });
    belief = chosen === usual ? belief / probability : 0;
    left.splice(chosen, 1);
  }
  return result;
}
