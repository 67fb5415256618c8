/** The plain data of scoring a model. Counts are sums of weights where rows have them. */

import type { ClassLabel, Metric, Verdict, Warning } from '../types.js';

/** A metric's value, beside what it would be with no model. */
export interface Score {
  readonly value: number;
  /** The ends of its 95% interval, which counts groups or stretches of time where rows have them. */
  readonly low: number;
  readonly high: number;
  /** What the assessment's `baseline` scores on the same rows. */
  readonly baseline: number;
}

/** How the scored rows were kept apart from those that trained. */
export interface Split {
  /** `'given'` is a table or folds of your own. Under `'time'`, groups may be kept whole too. */
  readonly kind: 'random' | 'group' | 'time' | 'given';
  /** The column that decides a `'group'` or `'time'` split. */
  readonly column?: string;
  /** Every column whose groups were kept whole. */
  readonly groups: readonly string[];
  /** The column that put the rows in order, if one did. */
  readonly time?: string;
  /** Why this split, in whole sentences. */
  readonly reason: string;
}

/** The same kind of model, scored in another way than the headline. */
export interface Alternative {
  /** A random split beside a cautious one, or the model without the columns that seem to leak. */
  readonly kind: 'random' | 'without-leak';
  /** Words to follow a score: "on customers it knows", or `without "refund"`. */
  readonly description: string;
  readonly rows: number;
  readonly metrics: Metrics;
  readonly verdict: Verdict;
}

/** Those that suit the model. The last two are the positive class's, or else means over classes. */
export interface Metrics {
  readonly rmse?: Score;
  readonly mae?: Score;
  /** Absent where the target does not vary. */
  readonly r2?: Score;
  /** The loss of a model of quantiles. */
  readonly pinball?: Score;
  readonly logloss?: Score;
  /** The share of rows whose likeliest class is the true one, from 0 to 1. */
  readonly accuracy?: Score;
  /** The area under the ROC curve. Absent where the rows hold only one class. */
  readonly auc?: Score;
  /** The area under the precision-recall curve, with no interpolation. Absent when `auc` is. */
  readonly averagePrecision?: Score;
}

/** What comes of giving a class to every row with at least some probability of it. */
export interface CurvePoint {
  /** The least probability at which a row is given the class. */
  readonly threshold: number;
  readonly truePositives: number;
  readonly falsePositives: number;
  /** Also called recall. */
  readonly truePositiveRate: number;
  readonly falsePositiveRate: number;
  readonly precision: number;
}

/** One class against the rest. */
export interface ClassCurves {
  /** Its position in `model.classes`. */
  readonly classIndex: number;
  /** How many rows have the class, or the sum of their weights. */
  readonly positives: number;
  /** How many rows have another class, or the sum of their weights. */
  readonly negatives: number;
  readonly auc: number;
  readonly averagePrecision: number;
  /** About 200 at most, from the highest threshold down, for ROC and precision-recall plots. */
  readonly points: readonly CurvePoint[];
  /** Up to ten bins of about equal weight: the mean probability, and the class's true share. */
  readonly calibration: readonly { predicted: number; observed: number; weight: number }[];
}

/** A model's scores on some rows, with data for plots. With weights, counts are sums of them. */
export interface Assessment {
  /** How many rows had a target. */
  readonly rows: number;
  /** Words to follow a score, such as "on customers it has not seen". */
  readonly description: string;
  readonly split: Split;
  readonly metrics: Metrics;
  /** Whether it beats every baseline beyond chance. */
  readonly verdict: Verdict;
  /** The metric that gave the verdict. */
  readonly metric: keyof Metrics;
  /** What each metric's `baseline` is the score of: the best constant, or the last value seen. */
  readonly baseline: 'constant' | 'last-value';
  readonly alternatives: readonly Alternative[];
  /** By true class, then by predicted class. */
  readonly confusion?: readonly (readonly number[])[];
  /** For each class that occurs, or of two classes only the positive one. */
  readonly curves?: readonly ClassCurves[];
  /** Of a regression, up to 1,000 evenly spaced rows. Model files leave these targets out. */
  readonly sample?: { readonly actual: readonly number[]; readonly predicted: readonly number[] };
}

/** A score's mean over the folds, with the interval of all folds' predictions together. */
export interface Spread extends Score {
  /** Its standard deviation over them. */
  readonly deviation: number;
}

/** What `ws.crossValidate` gives: scores and predictions, but no model. */
export interface CrossValidation {
  /** Each metric's mean and standard deviation over the folds. */
  readonly metrics: { readonly [Name in keyof Metrics]?: Spread };
  /** Each fold's number of scored rows, the rounds that its model kept, and its scores. */
  readonly folds: readonly { rows: number; rounds: number; metrics: Metrics }[];
  /** Of all folds' predictions together. */
  readonly assessment: Assessment;
  /** With a number of rounds and no early stopping: the mean score after each round. */
  readonly curve?: { metric: Metric; train: number[]; validation: number[]; bestRounds: number };
  /** In the order that `assessment` and `predictions` follow. Absent for a regression. */
  readonly classes: readonly ClassLabel[] | undefined;
  /** Each row's, from the model that did not see it. NaN for a row that no fold scored. */
  readonly predictions: { values: Float32Array; rows: number; outputs: number };
  readonly warnings: readonly Warning[];
}
