/** The plain data of models. */

import type { Cancellable, DateOrder, Warning } from '../types.js';

/** Whether a model predicts a quantity or a class. */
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
/** A class as the target names it. Booleans become `'false'` and `'true'`. */
export type ClassLabel = string | number;

/** `time` is days since 1970, `weekday` runs from 1 for Monday, and `hour` has its fraction. */
export type DatePart = 'time' | 'month' | 'day' | 'dayOfYear' | 'weekday' | 'hour';

/** For `Model.load`, which can drop a model's later rounds. */
export interface LoadOptions {
  /** How many rounds to keep. By default XGBoost's own files stop at their `best_iteration`. */
  rounds?: 'all' | 'best' | number | undefined;
}

/** For `ws.predict`, which by default gives numbers or probabilities on the target's scale. */
export interface PredictOptions extends Cancellable {
  /** Gives the sums of the trees, such as log-odds, with no labels. The default is false. */
  margin?: boolean | undefined;
}

/** A table's predictions, row after row in one flat array. */
export interface Predictions {
  /** Per row: the number, the probability of `model.classes[1]`, or one for each class. */
  readonly values: Float32Array;
  readonly rows: number;
  /** How many of `values` each row has. With two classes it is 1. */
  readonly outputs: number;
  /** The likeliest class of each row. */
  readonly labels?: ClassLabel[];
  /** Of a model trained with `interval`, the ends of each row's range. */
  readonly low?: Float32Array;
  readonly high?: Float32Array;
  readonly warnings: readonly Warning[];
}

/** What `model.predictRow` gives. Only a classifier has `label` and `probabilities`. */
export interface RowPrediction {
  /** The number, the probability of `model.classes[1]`, or with more classes that of `label`. */
  readonly value: number;
  /** The likeliest class. */
  readonly label?: ClassLabel;
  /** In the order of `model.classes`. */
  readonly probabilities?: number[];
  /** Of a model with several quantiles or targets, each one. `value` is the most central. */
  readonly values?: number[];
  /** Of a model trained with `interval`, the ends of the range. */
  readonly low?: number;
  readonly high?: number;
  /** Present only if there are some, as for a date far beyond those of training. */
  readonly warnings?: readonly Warning[];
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
  /** Cells that meant missing in training, besides the usual words. Numbers match by value. */
  readonly missing?: readonly string[];
  /** The decimal mark of the training rows, which settles cells such as `'1.234'`. */
  readonly decimal?: '.' | ',';
  /** The first of the hundred years that two digits stand for, if it is not 1969. */
  readonly firstYear?: number;
  /** Set where the training rows showed that labels such as `a` and `A` differ. */
  readonly caseSensitive?: boolean;
  /** Subtracted from a number before it is rounded to 32 bits, to tell close ones apart. */
  readonly offset?: number;
}

interface NodeBase {
  /** The node's index in `tree.nodes`. */
  readonly id: number;
  /** The root's is 0. */
  readonly depth: number;
  /** What the tree adds to the margin at a leaf; at a split, the leaves' mean by cover. */
  readonly value: number;
  /** The sum of its rows' hessians. */
  readonly cover: number;
  /** How many of the rows that the tree learned from reach it. Absent if XGBoost grew the tree. */
  readonly rows?: number;
}

/** A node with no children, which adds its `value` to the margin. */
export interface Leaf extends NodeBase {
  readonly kind: 'leaf';
}

interface SplitBase extends NodeBase {
  readonly column: string;
  /** How much the split improved the training objective, as XGBoost measures it. */
  readonly gain: number;
  /** Where a missing value, or a category that training never saw, goes. */
  readonly missing: 'left' | 'right';
  /** The left child's index in `tree.nodes`. */
  readonly left: number;
  /** The right child's index in `tree.nodes`. */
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
  /** Where a category that training never saw goes, in a column that does not send it with gaps. */
  readonly unseen?: 'left' | 'right';
}

/** A leaf or a split. Its `kind` tells which. */
export type TreeNode = Leaf | NumberSplit | CategorySplit;

/** One of a model's trees as plain data, from `model.tree(index)`. */
export interface Tree {
  /** Its position among all the model's trees, from 0. */
  readonly index: number;
  /** The boosting round, from 0. */
  readonly round: number;
  /** The margin that it adds to: with three classes or more, an index into `model.classes`. */
  readonly output: number;
  /** The root is first. */
  readonly nodes: readonly TreeNode[];
}
