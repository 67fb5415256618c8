/** An app's plain objects as VW's JSON, so that what is served and what is logged hash alike. */

import { SherwoodError } from '../errors.js';
import { checkOptions, isRecord } from '../options.js';
import { isList } from '../table/cells.js';
import type { BanditEvent, Choice, Outcome } from './types.js';

const MAX_DEPTH = 16;
/** An event may be a whole decision: itself, its choice and its outcome. */
const EVENT_KEYS = new Set([
  'context',
  'actions',
  'index',
  'action',
  'probability',
  'probabilities',
  'reward',
  'cost',
]);

function badEvent(message: string): SherwoodError {
  return new SherwoodError('bad-event', message);
}

function isPlain(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

/** Half of a surrogate pair, as cutting a text leaves, has no UTF-8 form. */
function textJson(text: string): string {
  return JSON.stringify(text.toWellFormed());
}

/** VW passes over keys that begin with an underscore, or takes them for its own. */
function keyJson(key: string): string {
  return textJson(key.startsWith('_') ? `.${key}` : key);
}

function valueJson(key: string, value: unknown, depth: number): string {
  if (typeof value === 'string') return textJson(value);
  if (typeof value === 'boolean') return String(value);
  if (typeof value === 'number' && !Number.isFinite(value)) {
    throw badEvent(
      `The feature "${key}" is ${value}. Pass a finite number, or null if it is unknown.`,
    );
  }
  if (typeof value === 'number' && key !== 'id') return String(value);
  if (typeof value === 'number' || typeof value === 'bigint') return `"${value}"`;
  if (depth > MAX_DEPTH) throw badEvent(`The feature "${key}" is nested over ${MAX_DEPTH} deep.`);
  if (isPlain(value)) return objectJson(value, depth + 1);
  if (isList(value)) return listJson(key, Array.from(value), depth + 1);
  throw badEvent(
    `The feature "${key}" is no number, text, boolean, array or plain object. Turn a date into ` +
      'what matters of it, such as the hour.',
  );
}

function listJson(key: string, items: unknown[], depth: number): string {
  // VW has no arrays of text, so tags become a namespace with a feature for each.
  if (items.every((item) => typeof item === 'string')) {
    return `{${items.map((tag) => `${keyJson(tag)}:true`).join(',')}}`;
  }
  if (!items.every(isPlain) && !items.every((item) => typeof item === 'number')) {
    throw badEvent(`The array "${key}" must hold only text, only numbers or only objects.`);
  }
  return `[${items.map((item, index) => valueJson(`${key}[${index}]`, item, depth)).join(',')}]`;
}

/** Whether `JSON.stringify`, which is far faster than our walk, writes the object as we would. */
function isVerbatim(features: unknown): boolean {
  if (!isRecord(features) || Object.getPrototypeOf(features) !== Object.prototype) return false;
  for (const key in features) {
    const value = features[key];
    const isKept =
      typeof value === 'number'
        ? Number.isFinite(value) && key !== 'id'
        : typeof value === 'string' || typeof value === 'boolean';
    if (!isKept || key[0] === '_') return false;
  }
  return true;
}

export function objectJson(features: unknown, depth = 0): string {
  if (!isPlain(features)) throw badEvent('Features are a plain object of values by name.');
  const keys = Object.keys(features);
  if (keys.length === 0 && 'id' in features) {
    throw badEvent(
      "Features are an object's own properties, not getters. Copy them to a plain one.",
    );
  }
  let members = '';
  for (const key of keys) {
    const value = features[key];
    if (value == null) continue;
    members += `${members && ','}${keyJson(key)}:${valueJson(key, value, depth)}`;
  }
  return `{${members}}`;
}

/** A log's JSON has a feature for each word of `_text`, so a policy of that log needs them too. */
export function withWords(features: unknown, depth = 0): unknown {
  if (!isPlain(features) || depth > MAX_DEPTH) return features;
  const members = new Map(
    Object.entries(features).map(([key, value]) => [key, withWords(value, depth + 1)]),
  );
  const { _text: text } = features;
  for (const word of typeof text === 'string' ? (text.match(/[^ \t]+/g) ?? []) : []) {
    const name = word.replace(/[:|]/g, '_');
    members.set(name, Number(members.get(name) ?? 0) + 1);
  }
  return members.size > 0 ? Object.fromEntries(members) : features;
}

export function featuresOf(action: unknown): unknown {
  return typeof action === 'object' || action === undefined ? action : { id: String(action) };
}

export function checkEvent(event: BanditEvent): void {
  if (!isRecord(event) || !Array.isArray(event.actions) || event.actions.length === 0) {
    throw badEvent('An event is { context, actions }, with at least one action.');
  }
  for (const key in event) {
    if (EVENT_KEYS.has(key)) continue;
    if (!('context' in event) && isPlain(event[key])) {
      throw badEvent(`The event has "${key}" but no "context", where features go.`);
    }
    const message =
      `"${key}" is no part of an event, and would be ignored. An event is { context, actions }, ` +
      'with its choice and a reward or a cost. Features go in context.';
    throw new SherwoodError('unknown-parameter', message);
  }
}

/** With `fixedActions`, the learner knows its actions only by position. */
export function eventJson(event: BanditEvent, fixedActions: number | undefined): string {
  checkEvent(event);
  if (fixedActions === undefined) {
    const plain = {
      U: event.context ?? {},
      _multi: [...event.actions].map((action) => ({ A: featuresOf(action) })),
    };
    const isFlat = isVerbatim(plain.U) && plain._multi.every(({ A }) => isVerbatim(A));
    const json = isFlat ? JSON.stringify(plain) : '';
    // Only half of a surrogate pair is written with this escape.
    if (json && !json.includes('\\ud')) return json;
  }
  const context = `"U":${objectJson(event.context ?? {})}`;
  if (fixedActions === event.actions.length) return `{${context}}`;
  if (fixedActions !== undefined) {
    throw badEvent(
      `This bandit has ${fixedActions} actions, and the event ${event.actions.length}.`,
    );
  }
  const actions = Array.from(event.actions, (action, index) => {
    if (action == null) throw badEvent(`The action at index ${index} is ${action}.`);
    return `{"A":${objectJson(featuresOf(action))}}`;
  });
  return `{${context},"_multi":[${actions.join(',')}]}`;
}

/** The engine's are 32-bit floats, whose sum can be a little off 1. */
export function normalised(probabilities: Float32Array): number[] {
  let total = 0;
  for (const probability of probabilities) total += probability;
  const shares = [];
  for (const probability of probabilities) shares.push(probability / total);
  return shares;
}

export function idOf(action: unknown): unknown {
  return isRecord(action) ? action.id : action;
}

/** A choice, with its outcome if that is known yet. */
export type Decision = BanditEvent &
  Pick<Choice, 'index' | 'probability'> &
  Partial<Pick<Outcome, 'probabilities' | 'reward' | 'cost'>> & { action?: unknown };

/** Checks a decision, and returns its cost if it has one. */
export function costOf({
  actions,
  action,
  index,
  probability,
  reward,
  cost,
}: Decision): number | undefined {
  const refuse = (message: string): never => {
    throw new SherwoodError('bad-label', message);
  };
  if (!Number.isInteger(index) || index < 0 || index >= actions.length) {
    refuse(`index must be the chosen action's position, 0 to ${actions.length - 1}, not ${index}.`);
  }
  if (action != null && String(idOf(action)) !== String(idOf(actions[index]))) {
    refuse(`The chosen action is not at index ${index}. Pass the actions in the order of choose.`);
  }
  if (typeof probability !== 'number' || !(Math.fround(probability) > 0 && probability <= 1)) {
    refuse(`probability must be the choice's, above 0 and at most 1, not ${probability}.`);
  }
  if (reward != null && cost != null) refuse('Give a reward or a cost, not both.');
  const given = reward ?? cost;
  if (given == null) return undefined;
  if (typeof given !== 'number' || !Number.isFinite(Math.fround(given))) {
    refuse(`The ${reward == null ? 'cost' : 'reward'} must be a finite number, not ${given}.`);
  }
  return reward == null ? given : 0 - given;
}

/** One line of DSJSON, without its line end. VW reads it with `--dsjson --chain_hash`. */
export function toDsjson(decision: Decision, options: { eventId?: string } = {}): string {
  // `map` passes an index.
  if (typeof options !== 'number') checkOptions('toDsjson', options, ['eventId']);
  const event = eventJson(decision, undefined);
  costOf(decision);
  const isWhole = decision.probabilities?.length === decision.actions.length;
  const probabilities = isWhole ? decision.probabilities : undefined;
  return dsjsonLine(event, { ...decision, probabilities }, { EventId: options.eventId });
}

/** For a decision that has been checked. VW reads only the cost, so a reward is written as both. */
export function dsjsonLine(
  event: string,
  decision: Omit<Decision, keyof BanditEvent>,
  fields: object,
): string {
  const { index, probability, probabilities = [], reward } = decision;
  const cost = reward == null ? decision.cost : 0 - reward;
  const others = [...probabilities.keys()].filter((at) => at !== index);
  const label =
    cost == null
      ? ''
      : `"_label_cost":${cost},"_label_probability":${probability},"_label_Action":${index + 1},` +
        `"_labelIndex":${index},${reward == null ? '' : `"_reward":${reward},`}`;
  const named = JSON.stringify(fields).slice(1, -1);
  const ranking = [index, ...others].map((at) => at + 1);
  const chances = JSON.stringify([probability, ...others.map((at) => probabilities[at])]);
  return `{${label}${named && `${named},`}"a":[${ranking}],"c":${event},"p":${chances}}`;
}
