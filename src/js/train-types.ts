/** The plain data of training. */

import type { Objective } from './model-types.js';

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

/** The settings that a model was trained with. */
export interface Params {
  objective: Objective;
  /** How many rounds the model holds. */
  rounds: number;
  /** Shrinks each tree's effect. */
  eta: number;
  /** `'exact'` tries every value of a column, and `'hist'` only the edges of its bins. */
  treeMethod: 'hist' | 'exact';
  /** `'lossguide'` makes the best split of any leaf next, until there are `maxLeaves`. */
  growPolicy: 'depthwise' | 'lossguide';
  /** 0 is unlimited. */
  maxDepth: number;
  /** 0 is unlimited. Giving it makes `'lossguide'` the default. */
  maxLeaves: number;
  /** The most that a leaf may weigh before `eta`. 0 is unlimited. */
  maxDeltaStep: number;
  /** Multiplies the weight of the rows of `classes[1]`. */
  scalePosWeight: number;
  /** By column: 1 if predictions may only rise with it, and -1 if only fall. */
  monotoneConstraints: Readonly<Record<string, number>>;
  /** The quantiles that `reg:quantileerror` predicts. */
  quantileAlpha?: readonly number[];
  /** From 1 to below 2, for `reg:tweedie`. */
  tweedieVariancePower?: number;
  /** The least hessian sum in a child. */
  minChildWeight: number;
  /** L2 penalty on leaf values. */
  lambda: number;
  /** L1 penalty on leaf values. */
  alpha: number;
  /** The least gain that a split needs. */
  gamma: number;
  /** The share of rows that each tree learns from. */
  subsample: number;
  /** The share of columns that each tree may split on. */
  colsampleBytree: number;
  /** The share of a tree's columns for each level. */
  colsampleBylevel: number;
  /** The share of a level's columns for each node. */
  colsampleBynode: number;
  /** The most bins in a column of numbers. */
  maxBin: number;
  /** How far a category's levels are discounted for chance: 1 is in full, and 0 is XGBoost's rule. */
  catSmoothing: number;
  /** With fewer levels than this, a category is split one level against the rest. */
  maxCatToOnehot: number;
  /** A split takes fewer than this many levels from one end of their order. */
  maxCatThreshold: number;
  seed: number;
  /** What progress reports and early stopping watches. */
  evalMetric: Metric;
  /** Stop after this many rounds with no better validation score, and keep the best round. */
  earlyStoppingRounds?: number;
  /** Whether the rounds that were kept are trained again, with the held-out rows too. */
  refit: boolean;
  /** The starting prediction, in place of the target's mean. */
  baseScore?: number;
}

export interface TrainProgress {
  /** Rounds finished, from 1. */
  readonly round: number;
  /** The most rounds that will run. */
  readonly rounds: number;
  readonly metric: Metric;
  readonly train: number;
  readonly validation?: number;
  /** From 0, in cross-validation. */
  readonly fold?: number;
  /** While workers share the columns: what they sent each other in this round. */
  readonly bytesSent?: number;
}

/** How training went. It is saved with the model. */
export interface TrainingReport {
  readonly metric: Metric;
  /** The metric after each round that ran, those after the best one included. */
  readonly train: readonly number[];
  /** Empty when no rows were held out. */
  readonly validation: readonly number[];
  /** The metric before any tree, on the held-out rows if there are any. */
  readonly baseline: number;
  readonly trainRows: number;
  readonly validationRows: number;
}
