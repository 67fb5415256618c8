/** A model's settings in XGBoost's spelling. */

import type { ModelColumn, Params } from '../generated/results.js';

/** What `xgboost.train` takes as its `params`. */
export type XgboostParams = Readonly<Record<string, string | number | boolean | readonly number[]>>;

/**
 * XGBoost lacks some of these, and takes others as arguments. A base score would replace that of
 * the booster which is trained further.
 */
const LEFT_OUT =
  /^(rounds|minGain|neutralMissing|extraTrees|catSmoothing|mono|inter|early|refit|base|evalAt|custom)/;

interface Shape {
  outputs: number;
  columns: readonly (ModelColumn & { features?: readonly number[] })[];
}

/** @internal */
export function xgboostParamsOf(
  params: Partial<Omit<Params, 'objective' | 'quantileAlpha'>> & {
    objective?: string;
    quantileAlpha?: readonly number[] | null | undefined;
  },
  { outputs, columns }: Shape,
): XgboostParams {
  const { objective, quantileAlpha, evalMetric, evalAt, monotoneConstraints = {} } = params;
  const trends = new Map(Object.entries(monotoneConstraints));
  const byFeature = columns.flatMap((it) => it.features?.map(() => trends.get(it.name) ?? 0));
  const settings = {
    ...params,
    // XGBoost's exact method lacks sampling by node, unlimited depth and categories.
    ...(params.colsampleBynode !== 1 ||
    !params.maxDepth ||
    columns.some((it) => it.type === 'category')
      ? { treeMethod: 'hist' }
      : {}),
    // Most objectives warn of it.
    scalePosWeight: params.scalePosWeight === 1 ? undefined : params.scalePosWeight,
    evalMetric:
      evalMetric
        ?.replace(/^tweedie.*/, `$&@${params.tweedieVariancePower}`)
        .replace(/^(ndcg|map)$/, evalAt ? `$&@${evalAt}` : '$&')
        .replace(/^(custom|loss-|concordance).*/, '') || undefined,
    quantileAlpha: quantileAlpha && [...quantileAlpha].sort((a, b) => a - b),
    numClass: objective?.startsWith('multi:') ? outputs : undefined,
  };
  const entries = Object.entries(settings)
    .filter(([name, value]) => value != null && !LEFT_OUT.test(name))
    .map(([name, value]) => [name.replace(/[A-Z]/g, '_$&').toLowerCase(), value]);
  if (trends.size > 0) entries.push(['monotone_constraints', `(${byFeature})`]);
  if (params.interactionConstraints) {
    // The features of one column may always meet.
    const groups = [...params.interactionConstraints, ...columns.map(({ name }) => [name])].map(
      (names) => columns.flatMap((it) => (names.includes(it.name) && it.features) || []),
    );
    entries.push(['interaction_constraints', JSON.stringify(groups)]);
  }
  return Object.fromEntries(entries);
}
