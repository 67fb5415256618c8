/** The plain data of training. */

import type { Objective } from './types.js';

/** A score for progress and early stopping, by XGBoost's name. It must suit the objective. */
export type Metric =
  | 'rmse'
  | 'mae'
  | 'logloss'
  | 'mlogloss'
  | 'error'
  | 'merror'
  | 'auc'
  | 'aucpr'
  | 'quantile'
  | 'poisson-nloglik'
  | 'tweedie-nloglik'
  | 'gamma-deviance';

/** The settings that a model was trained with. In defaults, `'auto'` means `rounds: 'auto'`. */
export interface Params {
  /** The loss to minimise. The default is squared error, or logistic or softmax for classes. */
  objective: Objective;
  /** How many rounds the model holds. */
  rounds: number;
  /** Shrinks each tree's effect. The default is 0.3, or under `'auto'` rounds 0.05 or 0.1. */
  eta: number;
  /** `'exact'` tries every value of a column, and `'hist'`, the default, only its bins' edges. */
  treeMethod: 'hist' | 'exact';
  /** `'lossguide'` makes the best split of any leaf next. The default is `'depthwise'`. */
  growPolicy: 'depthwise' | 'lossguide';
  /** 0 is the limit of 512. The default is 6, or 3 for quantiles under `'auto'` rounds. */
  maxDepth: number;
  /** 0, the default, is unlimited. */
  maxLeaves: number;
  /** The most that a leaf may weigh before `eta`. The default is 0 (no limit); Poisson's is 0.7. */
  maxDeltaStep: number;
  /** Multiplies the weight of the rows of the positive class. The default is 1. */
  scalePosWeight: number;
  /** By column: 1 if predictions may only rise with it, and -1 if only fall. */
  monotoneConstraints: Readonly<Record<string, number>>;
  /** The quantiles that `reg:quantileerror` predicts. */
  quantileAlpha?: readonly number[];
  /** From 1 to below 2, for `reg:tweedie`. The default is 1.5. */
  tweedieVariancePower?: number;
  /** The least hessian sum in a child. The default is 1, or under `'auto'` one row's weight. */
  minChildWeight: number;
  /** L2 penalty on leaf values. The default is 1, or under `'auto'` one row's weight. */
  lambda: number;
  /** L1 penalty on leaf values. The default is 0. */
  alpha: number;
  /** The least gain that a split needs. The default is 0. */
  gamma: number;
  /** A split must gain more than this too. The default is 1e-6, under `'auto'` in the data's units. */
  minGain: number;
  /** Whether a new category or a column's first gap is predicted neutrally. True under `'auto'`. */
  neutralMissing: boolean;
  /** The share of rows that each tree learns from. The default is 1, or 0.8 under `'auto'`. */
  subsample: number;
  /** The share of columns that each tree may split on. The default is 1. */
  colsampleBytree: number;
  /** The share of a tree's columns for each level. The default is 1. */
  colsampleBylevel: number;
  /** The share of a level's columns for each node. The default is 1; `'auto'` may use 0.5. */
  colsampleBynode: number;
  /** The most bins in a column of numbers. The default is 256. */
  maxBin: number;
  /** Discounts categories for chance. The default is 0, XGBoost's rule, or 1 under `'auto'`. */
  catSmoothing: number;
  /** A category with fewer levels is split one level against the rest. The default is 4. */
  maxCatToOnehot: number;
  /** A split takes fewer than this many levels from one end of their order. The default is 64. */
  maxCatThreshold: number;
  /** Decides which rows and columns are sampled, and which rows are held out. The default is 0. */
  seed: number;
  /** What progress reports and early stopping watches. The default follows the objective. */
  evalMetric: Metric;
  /**
   * Stop after this many rounds with no better validation score, and keep the best round. The
   * default is none, or 30 under `'auto'` rounds.
   */
  earlyStoppingRounds?: number;
  /**
   * Whether the rounds that were kept are trained again, with the held-out rows too. The default is
   * false, or true under `'auto'` rounds with under 100,000 rows and no `validation` given.
   */
  refit: boolean;
  /** The starting prediction, in place of the target's mean. */
  baseScore?: number;
}

/** What `onProgress` gets after each round of training. */
export interface TrainProgress {
  /** Rounds finished, from 1. */
  readonly round: number;
  /** The most rounds that will run. */
  readonly rounds: number;
  readonly metric: Metric;
  /** The metric on the training rows. */
  readonly train: number;
  /** The metric on the held-out rows, if there are any. */
  readonly validation?: number;
  /** From 0, in cross-validation. */
  readonly fold?: number;
  /** While workers share the columns: what they sent each other in this round. */
  readonly bytesSent?: number;
}

/** How the search for the rounds went, as the mean over its folds. It is saved with the model. */
export interface TrainingReport {
  readonly metric: Metric;
  /** The metric after each round that ran, those after the best one included. */
  readonly train: readonly number[];
  /** Empty when no rows were held out. */
  readonly validation: readonly number[];
  /** The metric before any tree, on the held-out rows if there are any. */
  readonly baseline: number;
  /** How many rows the first fit learned from. */
  readonly trainRows: number;
  /** How many rows the first fit held out. */
  readonly validationRows: number;
}
