import type { Metric } from 'sherwood-ml';

export const METRIC_NAMES: Record<Metric, string> = {
  rmse: 'typical error (RMSE)',
  mae: 'average error (MAE)',
  logloss: 'log loss',
  mlogloss: 'log loss',
  error: 'share of wrong answers',
  merror: 'share of wrong answers',
  auc: 'area under the ROC curve',
  aucpr: 'average precision',
  quantile: 'quantile loss',
  'poisson-nloglik': 'Poisson loss',
  'tweedie-nloglik': 'Tweedie loss',
  'gamma-deviance': 'gamma deviance',
  mphe: 'pseudo-Huber error',
  rmsle: 'typical log error (RMSLE)',
  ndcg: 'quality of the order (NDCG)',
  map: 'mean average precision',
  'cox-nloglik': 'Cox loss',
  'aft-nloglik': 'failure time loss',
  concordance: 'concordance',
  custom: 'custom metric',
  'custom-max': 'custom metric',
  'loss-change': 'change in loss',
};

const RISING: readonly Metric[] = ['auc', 'aucpr', 'ndcg', 'map', 'concordance', 'custom-max'];

/** A score as a distance from perfect, so that lower is better for every metric. */
function asError(metric: Metric, score: number): number {
  return RISING.includes(metric) ? 1 - score : score;
}

/** The first round, from 1, with the best score. */
export function bestRound(metric: Metric, scores: readonly number[]) {
  let best: { round: number; score: number } | undefined;
  for (const [index, score] of scores.entries()) {
    if (!best || asError(metric, score) < asError(metric, best.score)) {
      best = { round: index + 1, score };
    }
  }
  return best;
}
