/** What a model was asked to do, in words. */

import type { Model } from 'sherwood-ml';

/** A model is one, and a run's options give one. XGBoost's files name none of the columns. */
export type Aim = Partial<
  Pick<Model, 'task' | 'target' | 'targets' | 'query' | 'event' | 'upperBound'>
>;

/** Such a model is judged by the order that it gives rows, and no row has an error of its own. */
export function ordersRows({ task }: Aim): boolean {
  return task === 'ranking' || task === 'survival';
}

type Mark = (name: string) => string;

const plain: Mark = (name) => name;
export const inQuotes: Mark = (name) => `“${name}”`;

export function nameTargets({ target, targets = [] }: Aim, mark = plain): string {
  if (targets.length === 0) return mark(target ?? 'target');
  if (targets.length > 4) return `${targets.length} targets`;
  return new Intl.ListFormat('en-GB').format(targets.map(({ name }) => mark(name)));
}

/** Other names may say nothing, as `status` does, or the opposite, as `alive` does. */
const EVENT_NOUNS =
  /^(churn|attrition|cancellation|death|recurrence|relapse|failure|arrest|default|conversion)$/i;

/** Without a mark, it leaves out a name that would not read as the event. */
export function nameEvent({ event }: Aim, mark?: Mark): string {
  if (event !== undefined && EVENT_NOUNS.test(event)) return (mark ?? plain)(event);
  return event !== undefined && mark ? `the event in ${mark(event)}` : 'the event';
}

export function nameQuery({ query }: Aim, mark = plain): string {
  return query === undefined ? 'query' : mark(query);
}

/** The part of each column that the model was judged by, and did not learn from. */
export function columnRoles(aim: Aim): Map<string, string> {
  const { task, target, targets = [], query, event, upperBound } = aim;
  const time = upperBound === undefined ? 'time' : 'lower bound';
  const roles = [
    ...targets.map(({ name }) => [name, 'target'] as const),
    [target, task === 'survival' ? time : 'target'],
    [query, 'query'],
    [event, 'event'],
    [upperBound, 'upper bound'],
  ] as const;
  return new Map(roles.flatMap(([name, role]) => (name ? [[name, role] as const] : [])));
}

/** For a cell of a list. */
export function summariseAim(aim: Aim): string {
  const { target, query, event, upperBound } = aim;
  if (query !== undefined) return `${target} within ${query}`;
  if (event !== undefined) return `${target} until ${nameEvent(aim, plain)}`;
  return upperBound === undefined ? nameTargets(aim) : `${target} to ${upperBound}`;
}
