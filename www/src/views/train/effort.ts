/** The efforts on offer, and about how long each takes. */

import type { Effort, Table } from 'sherwood-ml';
import type { Run } from '../../workspace/items';
import type { Settings } from '../../workspace/notes';

export const EFFORT_NAMES: Record<Effort, string> = { fast: 'Fast', good: 'Good', best: 'Best' };

/** From the accuracy benchmark, whose times the formula below gives to within a factor of five. */
const RELATIVE_TIMES: Record<Effort, number> = { fast: 0.7, good: 1, best: 4.5 };

const FOREST_SETTINGS = [
  'rounds',
  'validation',
  'maxDepth',
  'eta',
  'subsample',
  'minChildWeight',
  'lambda',
] as const;

/** As in the package, settings of one's own describe one forest. */
export function usualEffort(isSet: (name: (typeof FOREST_SETTINGS)[number]) => boolean): Effort {
  return FOREST_SETTINGS.some(isSet) ? 'fast' : 'good';
}

export function effortOf(settings: Settings): Effort {
  return settings.effort ?? usualEffort((name) => settings[name] !== undefined);
}

/** A run on this target says more than the table's size does. */
export function estimateSeconds(
  effort: Effort,
  table: Table,
  target: string,
  last: Run | undefined,
): number {
  if (last?.version === 3 && last.options.target === target && last.options.rounds === undefined) {
    return (last.seconds * RELATIVE_TIMES[effort]) / RELATIVE_TIMES[effortOf(last.options)];
  }
  const { levels = 0, type } = table.columns.find(({ name }) => name === target) ?? {};
  const outputs = type === 'category' && levels > 2 ? levels : 1;
  const seconds = 0.002 * table.rows ** 0.55 * table.columns.length ** 0.6 * outputs ** 0.8;
  return RELATIVE_TIMES[effort] * Math.max(seconds, (table.rows * table.columns.length) / 1e6);
}
