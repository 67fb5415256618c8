/** Which features a pandas frame's lists of labels belong to, which LightGBM's file leaves unsaid. */

import type { Booster, FeatureInfo } from './read.js';

type Labels = Booster['labels'][number];

/**
 * The lists are in the features' order. Each belongs to a category, or else to a constant feature,
 * or to an ordered category, which LightGBM takes for numbers. One that fits two features gets neither.
 */
export function labelsByFeature({ infos, labels }: Booster): [feature: number, Labels][] {
  const fits = (
    { values = [], min_value: low, max_value: high }: FeatureInfo,
    { length }: Labels,
    reach: number,
  ): boolean => {
    if (values.length > 0) return values.every((code) => code < length);
    if (low === undefined) return reach > 0;
    return reach > 1 && [low, high ?? -1].every((end) => end >= 0 && end < length && end % 1 === 0);
  };
  for (const reach of [0, 1, 2]) {
    const place = (step: number): number[] => {
      let feature = step > 0 ? -1 : infos.length;
      const lists = step > 0 ? labels : [...labels].reverse();
      return lists.map((list) => {
        do feature += step;
        while (infos[feature] && !fits(infos[feature] as FeatureInfo, list, reach));
        return feature;
      });
    };
    const [earliest, latest] = [place(1), place(-1).reverse()];
    if (earliest.every((feature) => feature < infos.length)) {
      return labels.flatMap((list, at) =>
        earliest[at] === latest[at] ? [[latest[at] as number, list]] : [],
      );
    }
  }
  return [];
}
