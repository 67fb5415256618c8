/** A threshold that a person chose, and the class that it gives a row. */

import type { Model } from 'sherwood-ml';

export interface Threshold {
  /** A position in `model.classes`. */
  readonly classIndex: number;
  /** The least chance at which a row gets that class. Other rows get the likeliest of the rest. */
  readonly chance: number;
}

/** `chances` are in the order of `model.classes`, as is the answer. */
export function classAt({ classIndex, chance }: Threshold, chances: readonly number[]): number {
  if ((chances[classIndex] ?? 0) >= chance) return classIndex;
  const rest = chances.with(classIndex, -1);
  return rest.indexOf(Math.max(...rest));
}

/** With every digit, unlike other shares. */
export function formatThreshold(chance: number): string {
  return `${Number((chance * 100).toPrecision(9))}%`;
}

export function describeThreshold({ classes }: Model, threshold: Threshold | undefined): string {
  if (!threshold) return 'A row gets its likeliest class.';
  const { classIndex, chance } = threshold;
  return `A row gets “${classes?.[classIndex]}” when that chance is at least ${formatThreshold(chance)}.`;
}
