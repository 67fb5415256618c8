/** A threshold in words, and the model that follows it. */

import type { Model, Threshold } from 'sherwood-ml';

/** As a model's item stores one. */
export interface StoredThreshold {
  /** A position in `model.classes`. */
  readonly classIndex: number;
  readonly chance: number;
}

/** `null` is none, and without either the model's file decides. */
export function thresholdOf(
  model: Model,
  stored: StoredThreshold | null | undefined,
): Threshold | undefined {
  if (stored === undefined) return model.threshold;
  const label = stored && model.classes?.[stored.classIndex];
  return stored && label != null ? { label, probability: stored.chance } : undefined;
}

export function toStored(
  { classes = [] }: Model,
  { label, probability }: Threshold,
): StoredThreshold {
  return { classIndex: classes.indexOf(label), chance: probability };
}

/** A copy takes a moment, so each model's latest is kept. */
const copies = new WeakMap<Model, Model>();

export function withStoredThreshold(
  model: Model,
  stored: StoredThreshold | null | undefined,
): Model {
  const wanted = thresholdOf(model, stored);
  const hasIt = (it: Model | undefined) =>
    it && JSON.stringify(it.threshold) === JSON.stringify(wanted);
  const found = [model, copies.get(model)].find(hasIt) ?? model.withThreshold(wanted ?? null);
  if (found !== model) copies.set(model, found);
  return found;
}

/** With every digit, unlike other shares. */
export function formatThreshold(probability: number): string {
  return `${Number((probability * 100).toPrecision(9))}%`;
}

export function describeThreshold(threshold: Threshold | undefined): string {
  if (!threshold) return 'A row gets its likeliest class.';
  return `A row gets “${threshold.label}” when that chance is at least ${formatThreshold(threshold.probability)}.`;
}
