import type { Model } from './model.js';
import type { Table } from './table.js';
import type { Cancellable, Cell, Metric, Params, Task, TrainProgress } from './types.js';

/** A column's name, or one value for each row of the table. */
export type Labels = string | ArrayLike<Cell>;

/** `null`, like Python's `None`, is the same as leaving an option out. */
type Optional<T> = { [Name in keyof T]?: T[Name] | null | undefined };

/** By name, or by position among the model's columns, also as XGBoost's `'(1,0,-1)'`. */
type Trends =
  Readonly<Record<string, number | 'increasing' | 'decreasing'>> | readonly number[] | string;

/** XGBoost's own spellings, so that a Python dict can be pasted. */
export interface XGBoostOptions {
  n_estimators: number;
  num_boost_round: number;
  learning_rate: number;
  max_depth: number;
  min_child_weight: number;
  reg_lambda: number;
  reg_alpha: number;
  min_split_loss: number;
  colsample_bytree: number;
  max_bin: number;
  max_cat_to_onehot: number;
  max_cat_threshold: number;
  random_state: number;
  eval_metric: Metric | readonly Metric[];
  early_stopping_rounds: number;
  base_score: number;
  num_class: number;
  booster: 'gbtree';
  tree_method: 'hist' | 'exact' | 'auto';
  grow_policy: Params['growPolicy'];
  /** Unlike `maxLeaves`, it leaves growth depth-wise unless `grow_policy` says otherwise. */
  max_leaves: number;
  max_delta_step: number;
  scale_pos_weight: number;
  colsample_bylevel: number;
  colsample_bynode: number;
  monotone_constraints: Trends;
  quantile_alpha: number | readonly number[];
  tweedie_variance_power: number;
  xgb_model: Model;
  /** This and those below have no effect. The workspace sets the threads. */
  n_jobs: number;
  nthread: number;
  verbosity: number;
  device: string;
  enable_categorical: boolean;
}

export interface TrainOptions
  extends Cancellable,
    Optional<Omit<Params, 'rounds' | 'monotoneConstraints' | 'quantileAlpha'>>,
    Optional<XGBoostOptions> {
  /** It may be left out for a LIBSVM file, and when continuing a model that knows it. */
  target?: Labels | undefined;
  /** A model to add rounds to, whose settings are the defaults. It is copied, and stays as it is. */
  from?: Model | undefined;
  monotoneConstraints?: Trends | null | undefined;
  quantileAlpha?: number | readonly number[] | null | undefined;
  /** The default is classification for a text or two-valued target, and otherwise regression. */
  task?: Task | undefined;
  /** Columns to leave out. */
  ignore?: readonly string[] | undefined;
  weight?: Labels | undefined;
  /** A share of the rows to hold out, or another table, with arrays if training has them. */
  validation?:
    | number
    | Table
    | { table: Table; target?: ArrayLike<Cell> | undefined; weight?: ArrayLike<Cell> | undefined }
    | undefined;
  /** `'auto'`, the default, holds rows out and stops early. A number uses XGBoost's defaults. */
  rounds?: 'auto' | number | undefined;
  /** Called after each round. If it throws, training stops and the call rejects with that. */
  onProgress?: ((progress: TrainProgress) => void) | undefined;
}

export interface CrossValidateOptions extends TrainOptions {
  /** The default is 5. */
  folds?: number | undefined;
  /** The share of each fold's training rows that early stopping watches. */
  validation?: number | undefined;
}

export interface AssessOptions extends Cancellable {
  /** The default is the column that the model was trained on. */
  target?: Labels | undefined;
  weight?: Labels | undefined;
}

export interface NodeStatsOptions extends Cancellable {
  /** The tree's index. */
  tree: number;
  /** The most bins or categories in a distribution. The default is 20. */
  bins?: number | undefined;
  /** The default is the model's, if the table has it. */
  target?: Labels | undefined;
}
