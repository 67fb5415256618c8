import type { Table } from '../table/table.js';
import type {
  Cancellable,
  Cell,
  ClassLabel,
  Metric,
  Params,
  Task,
  TrainProgress,
} from '../types.js';
import type { Model } from './model.js';

/** A column's name, or one value for each row of the table. */
export type Labels = string | ArrayLike<Cell>;

/** `null`, like Python's `None`, is the same as leaving an option out. */
type Optional<T> = { [Name in keyof T]?: T[Name] | null | undefined };

/** By name, or by position among the model's columns, also as XGBoost's `'(1,0,-1)'`. */
type Trends =
  Readonly<Record<string, number | 'increasing' | 'decreasing'>> | readonly number[] | string;

/** XGBoost's own spellings, so that a Python dict can be pasted. */
export interface XGBoostOptions {
  /** The same as `rounds`, whose default is `'auto'`. */
  n_estimators: number;
  /** The same as `rounds`, whose default is `'auto'`. */
  num_boost_round: number;
  /** The same as `eta`. The default is 0.3, or under `'auto'` rounds 0.05 or 0.1. */
  learning_rate: number;
  /** The same as `maxDepth`. The default is 6, or 3 for quantiles under `'auto'` rounds. */
  max_depth: number;
  /** The same as `minChildWeight`. The default is 1. */
  min_child_weight: number;
  /** The same as `lambda`. The default is 1. */
  reg_lambda: number;
  /** The same as `alpha`. The default is 0. */
  reg_alpha: number;
  /** The same as `gamma`. The default is 0. */
  min_split_loss: number;
  /** The same as `colsampleBytree`. The default is 1. */
  colsample_bytree: number;
  /** The same as `maxBin`. The default is 256. */
  max_bin: number;
  /** The same as `maxCatToOnehot`. The default is 4. */
  max_cat_to_onehot: number;
  /** The same as `maxCatThreshold`. The default is 64. */
  max_cat_threshold: number;
  /** The same as `seed`. The default is 0. */
  random_state: number;
  /** The same as `evalMetric`, whose default follows the objective. Of a list, the last counts. */
  eval_metric: Metric | readonly Metric[];
  /** The same as `earlyStoppingRounds`. The default is none, or 30 under `'auto'` rounds. */
  early_stopping_rounds: number;
  /** The same as `baseScore`. The default comes from the target. */
  base_score: number;
  /** It may be left out. If given, it is checked against the target's classes. */
  num_class: number;
  /** It may be left out, since trees are the only booster. */
  booster: 'gbtree';
  /** The same as `treeMethod`. The default is `'hist'`. */
  tree_method: 'hist' | 'exact' | 'auto';
  /** The same as `growPolicy`. The default is `'depthwise'`. */
  grow_policy: Params['growPolicy'];
  /** The same as `maxLeaves`. The default is 0, which is unlimited. */
  max_leaves: number;
  /** The same as `maxDeltaStep`. The default is 0, or 0.7 for Poisson. */
  max_delta_step: number;
  /** The same as `scalePosWeight`. The default is 1. */
  scale_pos_weight: number;
  /** The same as `colsampleBylevel`. The default is 1. */
  colsample_bylevel: number;
  /** The same as `colsampleBynode`. The default is 1, or under `'auto'` 0.5 from 6 features. */
  colsample_bynode: number;
  /** The same as `monotoneConstraints`. The default is none. */
  monotone_constraints: Trends;
  /** The same as `quantileAlpha`. It has no default. */
  quantile_alpha: number | readonly number[];
  /** The same as `tweedieVariancePower`. The default is 1.5. */
  tweedie_variance_power: number;
  /** The same as `from`: a model to add rounds to, and not a file's name. */
  xgb_model: Model;
  /** It has no effect. The workspace sets the threads. */
  n_jobs: number;
  /** It has no effect. The workspace sets the threads. */
  nthread: number;
  /** It has no effect. Use `onProgress` to follow training. */
  verbosity: number;
  /** It has no effect. Training runs on the CPU. */
  device: string;
  /** It has no effect. Categories are always split natively. */
  enable_categorical: boolean;
}

/** What `ws.train` predicts, and how. Most tables need only `target`. */
export interface TrainOptions
  extends Cancellable,
    Optional<Omit<Params, 'rounds' | 'monotoneConstraints' | 'quantileAlpha'>>,
    Optional<XGBoostOptions> {
  /** What to predict. It may be left out for a LIBSVM file, or if `from` knows it. */
  target?: Labels | undefined;
  /** A model to add rounds to, whose settings are the defaults. It is copied, and not changed. */
  from?: Model | undefined;
  /** Columns that predictions may only rise (1) or fall (-1) with. The default is none. */
  monotoneConstraints?: Trends | null | undefined;
  /** The share, or up to 100 shares, that `reg:quantileerror` predicts. It has no default. */
  quantileAlpha?: number | readonly number[] | null | undefined;
  /** The default is classification for a text or two-valued target, and otherwise regression. */
  task?: Task | undefined;
  /** Columns to leave out. Every other number, category and date is used, except identifiers. */
  ignore?: readonly string[] | undefined;
  /** Columns to use even though they look like identifiers. */
  keep?: readonly string[] | undefined;
  /** Columns whose rows stay on one side of a split. They are found by default; `false` is none. */
  group?: string | readonly string[] | false | undefined;
  /** The column by which only later rows are scored. It is found by default; `false` is none. */
  time?: string | false | undefined;
  /** The class that matters. Of two, the default is 1, true or yes, and otherwise the rarer. */
  positive?: ClassLabel | boolean | undefined;
  /** A share, such as 0.9. Each regression prediction then has a `low` and a `high`. */
  interval?: number | undefined;
  /** How much each row counts, from 0 up. The default is 1, or a LIBSVM file's weights. */
  weight?: Labels | undefined;
  /**
   * A share of the rows to hold out, or another table, with arrays if training has them. The
   * default is none, or under `'auto'` rounds some folds.
   */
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

/** Training's options, which apply to each fold's model, and the number of folds. */
export interface CrossValidateOptions extends TrainOptions {
  /** From 2 to 1,000 and 5 by default, or your own: a column's name, or a label for each row. */
  folds?: number | Labels | undefined;
  /** The share of each fold's training rows that early stopping watches. */
  validation?: number | undefined;
}

/** Where `ws.assess` finds each row's true value and weight. */
export interface AssessOptions extends Cancellable {
  /** The default is the column that the model was trained on. */
  target?: Labels | undefined;
  /** How much each row counts, from 0 up. The default is 1, or a LIBSVM file's weights. */
  weight?: Labels | undefined;
  /** The groups that intervals count. The default is the model's, if the table has them. */
  group?: TrainOptions['group'];
  /** The time that intervals respect. The default is the model's, if the table has it. */
  time?: TrainOptions['time'];
}

/** Which tree `ws.nodeStats` sends a table's rows through, and how it describes them. */
export interface NodeStatsOptions extends Cancellable {
  /** The tree's index. */
  tree: number;
  /** The most bins or categories in a distribution. The default is 20. */
  bins?: number | undefined;
  /** The default is the model's, if the table has it. */
  target?: Labels | undefined;
}
