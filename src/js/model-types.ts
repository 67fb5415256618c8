/** The plain data of models. */

import type { Cancellable, DateOrder, Warning } from './types.js';

export type Task = 'regression' | 'classification';
/** The objectives that Sherwood trains. */
export type Objective =
  | 'reg:squarederror'
  | 'reg:absoluteerror'
  | 'reg:quantileerror'
  | 'count:poisson'
  | 'reg:tweedie'
  | 'reg:gamma'
  | 'reg:logistic'
  | 'binary:logistic'
  | 'multi:softprob'
  | 'multi:softmax';
/** Those that it only scores, in models that XGBoost trained. */
export type ScoredObjective =
  | 'binary:logitraw'
  | 'binary:hinge'
  | 'survival:cox'
  | 'survival:aft'
  | 'reg:pseudohubererror'
  | 'reg:squaredlogerror'
  | 'rank:pairwise'
  | 'rank:ndcg'
  | 'rank:map';
export type ClassLabel = string | number;

/** `time` is days since 1970, `weekday` runs from 1 for Monday, and `hour` has its fraction. */
export type DatePart = 'time' | 'month' | 'day' | 'dayOfYear' | 'weekday' | 'hour';

export interface LoadOptions {
  /** How many rounds to keep. `'best'` follows XGBoost's `best_iteration`. The default is `'all'`. */
  rounds?: 'all' | 'best' | number | undefined;
}

export interface PredictOptions extends Cancellable {
  /** Gives the sums of the trees, such as log-odds, with no labels. */
  margin?: boolean | undefined;
}

export interface Predictions {
  /** Per row: the number, the probability of `model.classes[1]`, or one for each class. */
  readonly values: Float32Array;
  readonly rows: number;
  readonly outputs: number;
  /** The likeliest class of each row. */
  readonly labels?: ClassLabel[];
  readonly warnings: readonly Warning[];
}

export interface RowPrediction {
  /** The number, the probability of `model.classes[1]`, or with more classes that of `label`. */
  readonly value: number;
  readonly label?: ClassLabel;
  /** In the order of `model.classes`. */
  readonly probabilities?: number[];
  /** Of a model with several quantiles or targets, each one. `value` is the first. */
  readonly values?: number[];
}

/** A column that a model reads. */
export interface ModelColumn {
  readonly name: string;
  readonly type: 'number' | 'category' | 'date';
  /** Absent if an XGBoost model lacks them. The column then takes XGBoost's codes. */
  readonly categories?: readonly string[];
  /** The features made from a date. */
  readonly parts?: readonly DatePart[];
  /** The order that the training rows' dates needed, which `predictRow` follows. */
  readonly dateOrder?: DateOrder;
}

interface NodeBase {
  /** The node's index in `tree.nodes`. */
  readonly id: number;
  readonly depth: number;
  /** What the tree adds to the margin at a leaf; at a split, the leaves' mean by cover. */
  readonly value: number;
  /** The sum of its rows' hessians. */
  readonly cover: number;
  /** How many of the rows that the tree learned from reach it. Absent for trees that XGBoost grew. */
  readonly rows?: number;
}

export interface Leaf extends NodeBase {
  readonly kind: 'leaf';
}

interface SplitBase extends NodeBase {
  readonly column: string;
  readonly gain: number;
  /** Where a missing value, or a category that training never saw, goes. */
  readonly missing: 'left' | 'right';
  readonly left: number;
  readonly right: number;
}

/** Values below the threshold go left. Both are compared as 32-bit floats. */
export interface NumberSplit extends SplitBase {
  readonly kind: 'number';
  readonly threshold: number;
  /** In a column of dates, the part that is compared. */
  readonly part?: DatePart;
}

/** The listed categories go right, and the column's others go left. */
export interface CategorySplit extends SplitBase {
  readonly kind: 'category';
  readonly categories: readonly string[];
}

export type TreeNode = Leaf | NumberSplit | CategorySplit;

export interface Tree {
  readonly index: number;
  /** The boosting round, from 0. */
  readonly round: number;
  /** The margin that it adds to: with three classes or more, an index into `model.classes`. */
  readonly output: number;
  /** The root is first. */
  readonly nodes: readonly TreeNode[];
}
