/** The plain data that the API takes and gives. */

/** A string is a URL (in Node, also a path), never content: pass content as `{ text }`. */
export type Source =
  | Blob
  | Response
  | ReadableStream<Uint8Array>
  | Uint8Array
  | ArrayBuffer
  | URL
  | string
  | { text: string };

export interface WorkspaceOptions {
  /** How many threads train. The default is one for each core, up to 16. */
  threads?: number | undefined;
  /** `'threads'` insists on shared memory, `'off'` uses one worker, `'auto'` takes what there is. */
  parallel?: 'auto' | 'threads' | 'off' | undefined;
}

export interface WorkspaceInfo {
  readonly parallel: 'threads' | 'off';
  readonly threads: number;
  /** Why no more threads are in use. */
  readonly reason?: string;
}

export type ColumnType = 'number' | 'category' | 'text';

export interface ColumnInfo {
  readonly name: string;
  readonly type: ColumnType;
  /** How many cells are missing. */
  readonly missing: number;
  /** How many different labels a category or text column has. */
  readonly levels?: number;
}

/** Something to know of, though the work went on. */
export interface Warning {
  readonly code: string;
  readonly message: string;
  /** The 1-based line of the file. */
  readonly line?: number;
  /** The 0-based row, for data that came from no file. */
  readonly row?: number;
  readonly column?: string;
  /** How many rows or cells it concerns. */
  readonly count?: number;
}

export interface Cancellable {
  /** Aborting rejects the call with the signal's reason, and keeps the workspace. */
  signal?: AbortSignal | undefined;
}

export interface TableOptions extends Cancellable {
  /** A label for the table. The default is the file's name. */
  name?: string | undefined;
  /** Types by column name, in place of the detected ones. */
  types?: Record<string, ColumnType> | undefined;
  /** The cells that mean missing besides an empty one, in place of `NA`, `null` and their kin. */
  missing?: readonly (string | number)[] | undefined;
  /** The decimal mark, where the data leaves it in doubt. */
  decimal?: '.' | ',' | undefined;
}

export interface ReadOptions extends TableOptions {
  format?: 'csv' | 'tsv' | undefined;
  /** One ASCII character. The default is detected among comma, tab, semicolon and bar. */
  delimiter?: string | undefined;
  /** A WHATWG label such as `'windows-1252'`. The default is UTF-8; a byte-order mark wins. */
  encoding?: string | undefined;
  /** Whether the first row names the columns. */
  header?: boolean | undefined;
  /** How many lines to pass over before the table starts. */
  skipLines?: number | undefined;
  onProgress?: ((progress: ReadProgress) => void) | undefined;
}

export interface ReadProgress {
  /** Bytes taken from the source so far, before any unpacking. */
  readonly bytes: number;
  /** The source's size, where it is known. */
  readonly totalBytes?: number;
}

/** `null`, `undefined` and `NaN` are missing. */
export type Cell = number | bigint | string | boolean | Date | null | undefined;
export type Row = Readonly<Record<string, Cell>>;

export type TableData =
  | readonly object[]
  | { columns: Readonly<Record<string, ArrayLike<Cell>>> }
  | {
      /** Row by row. */
      data: ArrayLike<number>;
      rows: number;
      cols: number;
      /** The default is `f0`, `f1` and so on. */
      names?: readonly string[] | undefined;
    };

export type Task = 'regression' | 'classification';
export type Objective =
  'reg:squarederror' | 'reg:logistic' | 'binary:logistic' | 'multi:softprob' | 'multi:softmax';
export type Metric = 'rmse' | 'mae' | 'logloss' | 'mlogloss' | 'error' | 'merror' | 'auc';
export type ClassLabel = string | number;

/** The settings that a model was trained with. */
export interface Params {
  objective: Objective;
  /** How many rounds the model holds. */
  rounds: number;
  /** Shrinks each tree's effect. */
  eta: number;
  /** 0 is unlimited. */
  maxDepth: number;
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
  maxBin: number;
  /** With fewer levels than this, a category is split one level against the rest. */
  maxCatToOnehot: number;
  /** A split takes fewer than this many levels from one end of their order. */
  maxCatThreshold: number;
  seed: number;
  /** What progress reports and early stopping watches. */
  evalMetric: Metric;
  /** Stop after this many rounds with no better validation score, and keep the best round. */
  earlyStoppingRounds?: number;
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
}

/** A column that a model reads. */
export interface ModelColumn {
  readonly name: string;
  readonly type: 'number' | 'category';
  readonly categories?: readonly string[];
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
