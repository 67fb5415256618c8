/** Which features a pandas frame's lists of labels belong to, which LightGBM's file leaves unsaid. */

import { advise, SherwoodError } from '../../errors.js';
import { isRecord } from '../../options.js';
import type { Booster, FeatureInfo } from './read.js';

type Labels = Booster['labels'][number];

const MAX_PAIRS = 1e7;

/**
 * How well a list suits a feature. LightGBM takes an ordered category for numbers, and whole numbers
 * can be named as a category, so with numbers for labels one reading is as likely as the other.
 */
function fit(
  { values = [], min_value: low, max_value: high = -1 }: FeatureInfo,
  list: Labels,
): number {
  const isCode = (code: number): boolean => code < list.length && code % 1 === 0;
  if (values.length > 0)
    return values.every(isCode) ? (typeof list[0] === 'number' ? 4 : 5) : -Infinity;
  if (low === undefined) return 2;
  if (low < 0 || !isCode(low) || !isCode(high)) return -Infinity;
  return high - low === list.length - 1 ? 4 : 1;
}

/** For each list and feature, the best sum of fits of the lists before it, on the features before that. */
function bestBefore(fits: number[][]): number[][] {
  let totals = fits[0]?.map(() => 0) ?? [];
  return fits.map((row) => {
    const own = totals;
    let best = -Infinity;
    totals = row.map((score, at) => {
      const before = best;
      best = Math.max(best, score + (own[at] as number));
      return before;
    });
    return own;
  });
}

/** The lists are in the features' order. `given` is what the user has said of any columns. */
export function labelsByColumn(
  { infos, labels }: Booster,
  names: readonly string[],
  given: unknown,
): [string, Labels][] {
  if (infos.length * labels.length > MAX_PAIRS) throw new Error('it has too many categories');
  const stated = names.map((name) =>
    isRecord(given) && Object.hasOwn(given, name) ? `${given[name]}` : '',
  );
  const fits = labels.map((list) => {
    const text = `${list}`;
    return infos.map((info, at) => fit(info, list) + (stated[at] === text ? 9 : 0));
  });
  const flipped = (rows: number[][]): number[][] => rows.map((row) => row.toReversed()).reverse();
  const [before, after] = [bestBefore(fits), flipped(bestBefore(flipped(fits)))];
  return labels.flatMap((list, row): [string, Labels][] => {
    const totals = infos.map((_, at) =>
      [fits, before, after].reduce((sum, it) => sum + (it[row]?.[at] as number), 0),
    );
    const best = totals.reduce((a, b) => Math.max(a, b), -Infinity);
    const columns = names.filter((_, at) => best > -Infinity && totals[at] === best);
    if (columns.length === 1) return [[columns[0] as string, list]];
    // No tree reads a constant feature, and labels that equal their codes change nothing.
    const matters = (name: string): boolean => {
      const { values = [], min_value } = infos[names.indexOf(name)] as FeatureInfo;
      return values.length > 0 || min_value !== undefined;
    };
    const isSettled = columns.some((name) => stated[names.indexOf(name)]);
    if (isSettled || !columns.some(matters) || list.every((label, code) => label === code))
      return [];
    const finding = `LightGBM's file does not say which of the columns ${JSON.stringify(columns.slice(0, 9))} has the labels ${JSON.stringify(list.slice(0, 20))}.`;
    const { message, advice } = advise(
      finding,
      ['categories'],
      'Give them for the right one in `categories`.',
    );
    throw new SherwoodError('ambiguous-input', message, { advice });
  });
}
