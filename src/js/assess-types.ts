/** The plain data of scoring a model. Counts are sums of weights where rows have them. */

import type { ClassLabel, Metric, Warning } from './types.js';

/** A metric's value, beside what it would be with no model. */
export interface Score {
  readonly value: number;
  /** What the best constant prediction for the same rows scores. */
  readonly baseline: number;
}

/** Those that suit the model. With over two classes, the last two are means over the classes. */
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
  readonly metrics: Metrics;
  /** By true class, then by predicted class. */
  readonly confusion?: readonly (readonly number[])[];
  /** For each class that occurs, or of two classes only the second. */
  readonly curves?: readonly ClassCurves[];
  /** Of a regression, up to 1,000 evenly spaced rows. */
  readonly sample?: { readonly actual: readonly number[]; readonly predicted: readonly number[] };
}

/** A score's mean over the folds. */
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
  /** Each row's, from the model that did not see it. NaN for a row that was left out. */
  readonly predictions: { values: Float32Array; rows: number; outputs: number };
  readonly warnings: readonly Warning[];
}
