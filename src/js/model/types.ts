/** What the package makes of the engine's results for a model. */

import type {
  ClassLabel,
  FoldResults,
  MetricName,
  Score,
  Warning,
  WordEffect,
} from '../generated/results.js';

/** A row gets the class at this probability or more, and otherwise the likeliest of the rest. */
export interface Threshold {
  /** One of `model.classes`. */
  readonly label: ClassLabel;
  /** From 0 to 1. */
  readonly probability: number;
}

/** One of several targets. */
export interface Target {
  readonly name: string;
  /** Of a target with two values, the one whose probability is predicted. */
  readonly positive?: string;
}

/** A table's predictions, row after row in one flat array. */
export interface Predictions {
  /** Per row: the number, the probability of `model.classes[1]`, or one for each class or target. */
  readonly values: Float32Array;
  readonly rows: number;
  /** How many of `values` each row has. With two classes it is 1. */
  readonly outputs: number;
  /** Each row's class: the likeliest, unless the model has a `threshold`. */
  readonly labels?: ClassLabel[];
  /** Of a model trained with `interval`, the ends of each row's range. */
  readonly low?: Float32Array;
  readonly high?: Float32Array;
  /** In survival, for each row, the chance of lasting beyond each of `model.times`. */
  readonly survival?: Float32Array;
  /** In survival, each row's median time. NaN where that is beyond `model.followUp`. */
  readonly median?: Float32Array;
  readonly warnings: readonly Warning[];
}

/** What `model.predictRow` gives. Only a classifier has `label` and `probabilities`. */
export interface RowPrediction {
  /** The number, the probability of `model.classes[1]`, or with more classes that of `label`. */
  readonly value: number;
  /** The likeliest class, unless the model has a `threshold`. */
  readonly label?: ClassLabel;
  /** In the order of `model.classes`. */
  readonly probabilities?: number[];
  /** Of a model with several quantiles or targets, each one. `value` is the most central, or the first. */
  readonly values?: number[];
  /** Of a model trained with `interval`, the ends of the range. */
  readonly low?: number;
  readonly high?: number;
  /** In survival, the chance of lasting beyond each of `model.times`. */
  readonly survival?: number[];
  /** The time by which the event is likelier than not. Absent if that is beyond `model.followUp`. */
  readonly median?: number;
  /** Present only if there are some, as for a date far beyond those of training. */
  readonly warnings?: readonly Warning[];
}

/** For `model.explainRow`. A model with one output needs none. */
export interface ExplainOptions {
  /** The index of the class, quantile or target: by default the row's `label`, or that nearest the median. */
  output?: number | undefined;
}

/** One row's SHAP values, on the scale of margins, such as log-odds. */
export interface RowExplanation {
  readonly prediction: RowPrediction;
  /** The index of the class or quantile that is explained. It is 0 where there is one output. */
  readonly output: number;
  /** The margin of an average training row. */
  readonly bias: number;
  /** The bias plus the contributions. */
  readonly margin: number;
  /** In the order of `model.columns`. One of text has the ten `words` that moved its score most. */
  readonly contributions: {
    column: string;
    cell: number | string | null;
    contribution: number;
    words?: WordEffect[];
  }[];
}

/** A score's mean over the folds, with the interval of all folds' predictions together. */
export interface Spread extends Score {
  /** Its standard deviation over them. */
  readonly deviation: number;
}

/** What `ws.crossValidate` gives: scores and predictions, but no model. */
export interface CrossValidation extends FoldResults {
  /** Each metric's mean and standard deviation over the folds. */
  readonly metrics: { readonly [Name in MetricName]?: Spread };
  /** In the order that `assessment` and `predictions` follow. Absent for a regression. */
  readonly classes?: readonly ClassLabel[];
  /** Each row's, from the model that did not see it. NaN for a row that no fold scored. */
  readonly predictions: { values: Float32Array; rows: number; outputs: number };
}
