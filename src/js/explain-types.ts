/** The plain data of explanations. SHAP values are on the scale of margins, such as log-odds. */

import type { Cancellable, Cell, RowPrediction, Warning } from './types.js';

export interface ExplainOptions {
  /** With several classes or quantiles, the index of the one to explain. */
  output?: number | undefined;
}

export interface RowExplanation {
  readonly prediction: RowPrediction;
  readonly output: number;
  /** The margin of an average training row. */
  readonly bias: number;
  /** The bias plus the contributions. */
  readonly margin: number;
  /** In the order of `model.columns`. */
  readonly contributions: { column: string; cell: number | string | null; contribution: number }[];
}

export interface Explanations {
  /** For each row and each output: each column's SHAP value, and then the bias. */
  readonly values: Float32Array;
  readonly rows: number;
  readonly outputs: number;
  readonly columns: readonly string[];
  readonly warnings: readonly Warning[];
}

export type ImportanceMeasure = 'totalGain' | 'gain' | 'totalCover' | 'cover' | 'count';

/** Over the splits on one column. `gain` and `cover` are means, as in XGBoost. */
export interface Importance extends Readonly<Record<ImportanceMeasure, number>> {
  readonly column: string;
  /** Its share of all columns' sum, in the measure that they are sorted by. */
  readonly share: number;
}

export interface ShapImportance extends Importance {
  /** The mean absolute SHAP value, summed over the outputs. */
  readonly shap: number;
}

export interface DependenceOptions extends Cancellable {
  column: string;
  /** The values to try. The default is quantiles, or the commonest categories. */
  grid?: ArrayLike<Cell> | undefined;
  /** The most values in the default grid. The default is 20. */
  points?: number | undefined;
  /** A longer table is sampled evenly. The default is 1,000. */
  maxRows?: number | undefined;
  /** Averages margins in place of predictions. */
  margin?: boolean | undefined;
}

export interface Dependence {
  readonly column: string;
  /** The default grid of a date column is in milliseconds since 1970. */
  readonly grid: readonly (number | string | null)[];
  /** For each value of the grid, each output. */
  readonly values: readonly number[];
  readonly outputs: number;
  /** How many rows each mean is over. */
  readonly rows: number;
}

export interface TreePath {
  readonly tree: number;
  /** Indices into `model.tree(tree).nodes`, from the root to the leaf. */
  readonly nodes: readonly number[];
  readonly leaf: number;
  /** What the leaf adds to the margin. */
  readonly value: number;
}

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
  readonly counts: readonly number[];
  /** Rows with a level that is not listed. */
  readonly others: number;
  readonly missing: number;
}

export interface NodeStats {
  /** The node's index in `model.tree(index).nodes`. */
  readonly id: number;
  readonly rows: number;
  /** Absent at a leaf. */
  readonly distribution?: Distribution;
  /** One of these two is given where the table has the target. */
  readonly targetMean?: number;
  readonly classCounts?: readonly number[];
}
