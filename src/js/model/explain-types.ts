/** The plain data of explanations. SHAP values are on the scale of margins, such as log-odds. */

import type { Cancellable, Cell, RowPrediction, Warning } from '../types.js';

/** For `model.explainRow`. A model with one output needs none. */
export interface ExplainOptions {
  /** The index of the class or quantile to explain. The default is the likeliest class, or 0. */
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
  /** In the order of `model.columns`. */
  readonly contributions: { column: string; cell: number | string | null; contribution: number }[];
}

/** A table's SHAP values in one flat array, on the scale of margins, such as log-odds. */
export interface Explanations {
  /** For each row and each output: each column's SHAP value, and then the bias. */
  readonly values: Float32Array;
  readonly rows: number;
  /** How many margins a row has. Each takes `columns.length + 1` values. */
  readonly outputs: number;
  /** The model's columns, in the order of the values. */
  readonly columns: readonly string[];
  readonly warnings: readonly Warning[];
}

/** Over a column's splits: the sum or mean of their gains or hessian sums, or their number. */
export type ImportanceMeasure = 'totalGain' | 'gain' | 'totalCover' | 'cover' | 'count';

/** Over the splits on one column. `gain` and `cover` are means, as in XGBoost. */
export interface Importance extends Readonly<Record<ImportanceMeasure, number>> {
  readonly column: string;
  /** Its share of all columns' sum, in the measure that they are sorted by. */
  readonly share: number;
}

/** A column's importance on a table's rows. Its `share` is of `shap`. */
export interface ShapImportance extends Importance {
  /** The mean absolute SHAP value, summed over the outputs. */
  readonly shap: number;
}

/** Which column `ws.partialDependence` varies, and over which values and rows. */
export interface DependenceOptions extends Cancellable {
  /** The name of the model's column to vary. */
  column: string;
  /** The values to try. The default is quantiles, or the commonest categories. */
  grid?: ArrayLike<Cell> | undefined;
  /** The most values in the default grid. The default is 20. */
  points?: number | undefined;
  /** A longer table is sampled evenly. The default is 1,000. */
  maxRows?: number | undefined;
  /** Averages margins in place of predictions. The default is false. */
  margin?: boolean | undefined;
}

/** The mean prediction when one column is set to each value of a grid, in every row. */
export interface Dependence {
  readonly column: string;
  /** The default grid of a date column is in milliseconds since 1970. */
  readonly grid: readonly (number | string | null)[];
  /** For each value of the grid, each output. */
  readonly values: readonly number[];
  /** How many of `values` there are for each value of the grid. */
  readonly outputs: number;
  /** How many rows each mean is over. */
  readonly rows: number;
}

/** One row's way through one tree. */
export interface TreePath {
  /** The tree's index, for `model.tree`. */
  readonly tree: number;
  /** Indices into `model.tree(tree).nodes`, from the root to the leaf. */
  readonly nodes: readonly number[];
  /** The last of `nodes`. */
  readonly leaf: number;
  /** What the leaf adds to the margin. */
  readonly value: number;
}

/** Where a table's rows end up, in one flat array of `rows` times `trees` node indices. */
export interface Leaves {
  /** For each row, its leaf's index in each tree. */
  readonly values: Uint32Array;
  readonly rows: number;
  readonly trees: number;
  readonly warnings: readonly Warning[];
}

/** The values that a split compares, in the rows that reach it. */
export interface Distribution {
  /** Of numbers: the edges of bins of equal width, from the least value to the greatest. */
  readonly edges?: readonly number[];
  /** Of a category: the commonest levels. */
  readonly categories?: readonly string[];
  /** The rows in each bin, or with each of `categories`. Weights do not count. */
  readonly counts: readonly number[];
  /** Rows with a level that is not listed. */
  readonly others: number;
  /** Rows with no value. */
  readonly missing: number;
}

/** The rows of a table that reach one node of a tree. */
export interface NodeStats {
  /** The node's index in `model.tree(index).nodes`. */
  readonly id: number;
  /** How many reach it. Weights do not count. */
  readonly rows: number;
  /** Absent at a leaf. */
  readonly distribution?: Distribution;
  /** Of a regression, where the table has the target. */
  readonly targetMean?: number;
  /** In the order of `model.classes`, where the table has the target. */
  readonly classCounts?: readonly number[];
}
