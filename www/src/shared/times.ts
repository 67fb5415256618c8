/** The times that a survival model gives the chance of lasting to, as they were typed. */

import type { Model } from 'sherwood-ml';

export const MAX_TIMES = 20;

/** None for an empty text, and nothing for one that the model cannot follow. */
export function readTimes({ followUp = 0 }: Model, text: string): number[] | undefined {
  const words = text.split(/[\s,;]+/).filter(Boolean);
  const times = [...new Set(words.map(Number))].sort((a, b) => a - b);
  const isSound = times.length <= MAX_TIMES && times.every((it) => it >= 0 && it <= followUp);
  return isSound ? times : undefined;
}

/** A copy takes a moment, so each model's latest is kept. */
const copies = new WeakMap<Model, Model>();

export function withTypedTimes(model: Model, text: string): Model {
  const times = model.times && readTimes(model, text);
  if (!times?.length) return model;
  const known = copies.get(model);
  const copy = known?.times?.join() === times.join() ? known : model.withTimes(times);
  copies.set(model, copy);
  return copy;
}
