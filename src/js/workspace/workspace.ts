import {
  type Detected,
  detect,
  type LearnResult,
  type LearnSettings,
  learnLog,
} from '../bandit/learn-log.js';
import type {
  AssessOptions,
  AssignOptions,
  Cancellable,
  DependenceOptions,
  ErrorOptions,
  LearnerOptions,
  LoadOptions,
  NodeStatsOptions,
  PredictOptions,
  RankOptions,
  ReadLogOptions,
  ReasonOptions,
  RowsOptions,
  SummarizeOptions,
  TableLogOptions,
  TableOptions,
  TransformOptions,
} from '../generated/options.js';
import type {
  ActionName,
  ColumnSummary,
  Dependence,
  Drift,
  ErrorAnalysis,
  Evaluation,
  Explanations,
  FeatureMatrix,
  Leaves,
  NodeStats,
  Reason,
  ScoredFile,
  ShapImportance,
  TableAssessment,
} from '../generated/results.js';
import type { DriftOptions, TrainOptions, TuneOptions } from '../generated/train-options.js';
import { Model } from '../model/model.js';
import { type ModelSource, modelFile } from '../model/model-file.js';
import { type PredictFileOptions, predictFile } from '../model/predict-file.js';
import type { Predictor } from '../model/predictor.js';
import { partialDependence, predict, score } from '../model/score.js';
import {
  type CrossValidateOptions,
  crossValidate,
  type Tuning,
  train,
  tune,
} from '../model/train.js';
import type { CrossValidation, Predictions } from '../model/types.js';
import { checkOptions } from '../options.js';
import {
  type AnyPolicy,
  type EvaluateOptions,
  evaluate,
  type FindPolicyOptions,
  type FoundPolicy,
  findPolicy,
} from '../policy/evaluate.js';
import { type Log, logFromTable, readLog } from '../policy/log.js';
import type { Policy } from '../policy/policy.js';
import { assign, type Uplift, type UpliftOptions, uplift } from '../policy/uplift.js';
import { localEngine } from '../runtime/local-engine.js';
import { startWorkerPool } from '../runtime/parallel.js';
import type { Runtime } from '../runtime/worker-pool.js';
import { rowsOf, summarize, toCsv } from '../table/inspect.js';
import { buildTable, type ReadTableOptions, readTable, transform } from '../table/read.js';
import type { Table } from '../table/table.js';
import type { CsvOptions, TableData } from '../table/types.js';
import type { Source, WorkspaceInfo, WorkspaceOptions } from '../types.js';
import { checkName, closed, Store } from './store.js';

/** Starts the workers that hold tables and train on them. */
export async function openWorkspace(options: WorkspaceOptions = {}): Promise<Workspace> {
  const { pool, info } = await startWorkerPool({ ...options });
  try {
    const engine = await localEngine();
    checkOptions('openWorkspace', options, ['threads', 'parallel', 'memoryBudget'], engine);
    return new Workspace({ pool, engine }, info);
  } catch (error) {
    await pool.stop(closed());
    throw error;
  }
}

/** Big values and the work on them, in workers; and a set of names for values of every kind. */
export class Workspace extends Store {
  /** How work runs here, and why not on more threads. */
  readonly info: WorkspaceInfo;
  /** A fork has none: it borrows the workers. */
  readonly #ownPool: Runtime['pool'] | undefined;

  /** @internal */
  constructor(runtime: Runtime, info: WorkspaceInfo, parent?: Workspace) {
    super(runtime, parent);
    this.info = info;
    this.#ownPool = parent ? undefined : runtime.pool;
  }

  /** The same values under an independent set of names, with nothing copied. See `merge`. */
  fork(): Workspace {
    return new Workspace(this.runtime, this.info, this);
  }

  /** Reads CSV, TSV, LIBSVM, JSON, JSON Lines, Parquet, Arrow or xlsx, gzipped or not. */
  async readTable(source: Source, options: ReadTableOptions = {}): Promise<Table> {
    return this.#named(options, () => readTable(this.runtime, source, options));
  }

  /** Copies row objects, columns, a matrix, sparse rows or an Arrow table into typed columns. */
  async table(data: TableData, options: TableOptions = {}): Promise<Table> {
    return this.#named(options, () => buildTable(this.runtime, data, options));
  }

  /** A copy of a table with columns added from formulas, or with only some of its rows, or both. */
  async transform(table: Table, options: TransformOptions): Promise<Table> {
    return this.#named(options, () => transform(this.runtime, table, options));
  }

  /** Some of a table's rows, as objects. Dates are as they were written. */
  async rows(
    table: Table,
    options: RowsOptions = {},
  ): Promise<Record<string, number | string | null>[]> {
    return rowsOf(this.runtime, table, options);
  }

  /** Each column's range and histogram, or its commonest labels. */
  async summarize(table: Table, options: SummarizeOptions = {}): Promise<ColumnSummary[]> {
    return summarize(this.runtime, table, options);
  }

  /** The table as CSV, in which no text can run as a spreadsheet's formula. */
  async toCsv(table: Table, options: CsvOptions = {}): Promise<Blob> {
    return toCsv(this.runtime, table, options);
  }

  /** As `Model.load`, but a worker parses the file, so that a large one does not hold up a page. */
  async readModel(source: ModelSource, options: LoadOptions = {}): Promise<Model> {
    const { pool, engine } = this.runtime;
    const [packed, warnings] = await pool.call('loadModel', await modelFile(source, options));
    return Model.unpack(engine, packed, { warnings });
  }

  /** Boosts trees to predict the target from the other columns. */
  async train(table: Table, options: TrainOptions = {}): Promise<Model> {
    return train(this.runtime, table, options);
  }

  /** Searches for the settings that do best on held-out rows, and trains with them. */
  async tune(table: Table, options: TuneOptions = {}): Promise<Tuning> {
    return tune(this.runtime, table, options);
  }

  /** Trains once for each fold, and scores each model on the rows that it did not see. */
  async crossValidate(table: Table, options: CrossValidateOptions = {}): Promise<CrossValidation> {
    return crossValidate(this.runtime, table, options);
  }

  /** Scores a model on a table that has the target, beside a constant prediction. */
  async assess(
    model: Predictor,
    table: Table,
    options: AssessOptions = {},
  ): Promise<TableAssessment> {
    return score(this.runtime, 'assess', model, table, options);
  }

  /**
   * Where a model fails on a table that has the target. Of the table that it learned from, only
   * held-out predictions count.
   */
  async errors(model: Predictor, table: Table, options: ErrorOptions = {}): Promise<ErrorAnalysis> {
    return score(this.runtime, 'errors', model, table, options);
  }

  /** The indices of a table's rows, from the highest prediction or probability down. */
  async rank(model: Predictor, table: Table, options: RankOptions = {}): Promise<Uint32Array> {
    return score(this.runtime, 'rank', model, table, options);
  }

  /** For each row, the columns that move its prediction most, in words. */
  async reasons(model: Predictor, table: Table, options: ReasonOptions = {}): Promise<Reason[][]> {
    return score(this.runtime, 'reasons', model, table, options);
  }

  /** Columns match by name. Their order and any extra ones do not matter. */
  async predict(
    model: Predictor,
    table: Table,
    options: PredictOptions = {},
  ): Promise<Predictions> {
    return predict(this.runtime, model, table, options);
  }

  /**
   * Writes a file's rows with their predictions added, as CSV. It reads a part at a time, so the
   * file may be larger than memory.
   */
  async predictFile(
    model: Predictor,
    source: Source,
    options: PredictFileOptions,
  ): Promise<ScoredFile> {
    return predictFile(this.runtime, model, source, options);
  }

  /** How each of a table's columns differs from the training rows', and how much that matters. */
  async drift(model: Predictor, table: Table, options: DriftOptions = {}): Promise<Drift> {
    return score(this.runtime, 'drift', model, table, options);
  }

  /** The matrix that the trees see, with codes, parts of dates, scores of text and derived features. */
  async features(
    model: Predictor,
    table: Table,
    options: Cancellable = {},
  ): Promise<FeatureMatrix> {
    return score(this.runtime, 'features', model, table, options);
  }

  /** Each column's exact SHAP value in each row. */
  async explain(model: Predictor, table: Table, options: Cancellable = {}): Promise<Explanations> {
    return score(this.runtime, 'explain', model, table, options);
  }

  /** `model.importance()` with each column's mean absolute SHAP value on a table, largest first. */
  async importance(
    model: Predictor,
    table: Table,
    options: Cancellable = {},
  ): Promise<ShapImportance[]> {
    return score(this.runtime, 'importance', model, table, options);
  }

  /** The mean prediction over a table's rows when one column is set to each of some values. */
  async partialDependence(
    model: Predictor,
    table: Table,
    options: DependenceOptions,
  ): Promise<Dependence> {
    return partialDependence(this.runtime, model, table, options);
  }

  /** The leaf that each row reaches in each tree. */
  async leaves(model: Predictor, table: Table, options: Cancellable = {}): Promise<Leaves> {
    return score(this.runtime, 'leaves', model, table, options);
  }

  /** For each node of one tree, how many of a table's rows reach it and what they look like. */
  async nodeStats(model: Predictor, table: Table, options: NodeStatsOptions): Promise<NodeStats[]> {
    return score(this.runtime, 'nodeStats', model, table, options);
  }

  /** Runs a learner over a VW, JSON or DSJSON log, or a `Log`. With no options, the log chooses it. */
  async learn(
    source: Source | Log,
    options: string | (LearnerOptions & LearnSettings) = {},
    settings: LearnSettings = {},
  ): Promise<LearnResult> {
    return learnLog(this.runtime.pool, source, options, settings);
  }

  /** Reads the decisions in a VW, JSON or DSJSON log, to evaluate and find policies on. */
  async readLog(source: Source, options: ReadLogOptions = {}): Promise<Log> {
    return this.#named(options, () => readLog(this.runtime, source, options));
  }

  /** Takes a table's rows as decisions, such as those of an A/B test. */
  async logFromTable(table: Table, options: TableLogOptions): Promise<Log> {
    return this.#named(options, () => logFromTable(this.runtime, table, options));
  }

  /** The mean outcome that a policy would have had on a log, with intervals and diagnostics. */
  async evaluate(
    log: Log,
    policy: AnyPolicy = 'labels',
    options: EvaluateOptions = {},
  ): Promise<Evaluation> {
    return evaluate(this.runtime, log, policy, options);
  }

  /** What an experiment shows: each action's effect, each row's, and whether targeting pays. */
  async uplift(log: Log, options: UpliftOptions = {}): Promise<Uplift> {
    return uplift(this.runtime, log, options);
  }

  /** The action that a policy gives each row of a table. */
  async assign(policy: Policy, table: Table, options: AssignOptions = {}): Promise<ActionName[]> {
    return assign(this.runtime, policy, table, options);
  }

  /** Learns who should get which action, and judges each row by a fit that did not see it. */
  async findPolicy(log: Log, options: FindPolicyOptions = {}): Promise<FoundPolicy> {
    return findPolicy(this.runtime, log, options);
  }

  /** Whether a source is a table or a log, from its start. A stream is used up by this. */
  async detect(source: Source, options: Cancellable = {}): Promise<Detected> {
    checkOptions('detect', options, ['signal'], this.runtime.engine);
    return detect(source, options.signal);
  }

  /**
   * Ends the workers and frees the tables. Pending calls reject. Models stay usable.
   * Closing a fork only lets go of its names.
   */
  async close(): Promise<void> {
    const stopped = this.#ownPool?.stop(closed());
    this.forgetNames();
    await stopped;
  }

  /** Awaits `close`, so that `await using` ends the workers before the block is left. */
  declare [Symbol.asyncDispose]: () => Promise<void>;

  static {
    // Where the symbol is missing, compilers that lower `await using` look for the registered one.
    const key = Symbol.asyncDispose ?? Symbol.for('Symbol.asyncDispose');
    Object.defineProperty(Workspace.prototype, key, { value: Workspace.prototype.close });
  }

  /** Starts `close()` and does not wait for it. Await `close()` to know that it is over. */
  dispose(): void {
    void this.close();
  }

  async #named<Made extends Table | Log>(
    options: { name?: string | undefined } | undefined,
    make: () => Promise<Made>,
  ): Promise<Made> {
    if (options?.name === undefined) return make();
    const [name, made] = [checkName(options.name), await make()];
    await this.set(name, made).catch((refusal: unknown) => {
      made.dispose();
      throw refusal;
    });
    return made;
  }
}
