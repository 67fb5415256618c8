/** The engine's scores and verdicts, in words. */

import type { Assessment, Metrics, Score, Verdict } from 'sherwood-ml';
import { formatNumber, formatShare } from '../../shared/format';
import type { LegacyAssessment } from '../../workspace/items';

export type ScoreName = keyof Metrics;

interface Kind {
  readonly title: string;
  /** The title within a sentence. */
  readonly name: string;
  readonly perfect: 0 | 1;
  readonly format: (value: number) => string;
}

function kind(title: string, perfect: 0 | 1, format = formatNumber): Kind {
  return { title, name: title.charAt(0).toLowerCase() + title.slice(1), perfect, format };
}

export const SCORES: Record<ScoreName, Kind> = {
  rmse: kind('Typical error (RMSE)', 0),
  mae: kind('Average error (MAE)', 0),
  r2: kind('Variation explained (R²)', 1, formatShare),
  pinball: kind('Quantile loss', 0),
  accuracy: kind('Share of right answers', 1, formatShare),
  logloss: kind('Log loss', 0),
  auc: kind('Area under ROC', 1),
  averagePrecision: kind('Average precision', 1),
  rmsle: kind('Typical log error (RMSLE)', 0),
  ndcg: kind('Quality of the order (NDCG)', 1),
  map: kind('Mean average precision', 1),
  concordance: kind('Concordance', 1),
};

/** A ranking's scores may be of only the first rows of each query. */
export function scoreKind(name: ScoreName, assessment: Assessment | LegacyAssessment): Kind {
  const at = hasVerdict(assessment) && assessment.at;
  if (at && name === 'ndcg') return kind(`Quality of the order (NDCG at ${at})`, 1);
  return at && name === 'map' ? kind(`Mean average precision at ${at}`, 1) : SCORES[name];
}

export const VERDICT_NAMES: Record<Verdict, string> = {
  better: 'Beats the baseline',
  'cannot-tell': 'Cannot tell',
  worse: 'Worse than the baseline',
};

export function hasVerdict(
  assessment: Assessment | LegacyAssessment | undefined,
): assessment is Assessment {
  return assessment !== undefined && 'verdict' in assessment;
}

/** The score to show first: the one that gave the verdict, or else the model's loss. */
export function headlineName(assessment: Assessment | LegacyAssessment): ScoreName {
  if (hasVerdict(assessment)) return assessment.metric;
  return assessment.metrics.logloss ? 'logloss' : 'rmse';
}

export function headlineOf(assessment: Assessment | LegacyAssessment) {
  const name = headlineName(assessment);
  const score = assessment.metrics[name];
  return score && { ...scoreKind(name, assessment), score };
}

export function formatInterval({ low, high }: Score, format: Kind['format']): string {
  return `${format(low)} to ${format(high)}`;
}

export function describeBaseline(assessment: Assessment): string {
  const { baseline, metrics, confusion = assessment.targets?.[0]?.confusion } = assessment;
  if (baseline === 'offset') return 'going by the offset alone';
  if (metrics.concordance) return 'guessing at random';
  if (metrics.ndcg ?? metrics.map) return 'a random order';
  if (baseline === 'last-value') return 'going by the last value seen';
  return confusion ? 'guessing by how common each class is' : 'always guessing the same number';
}
