import * as apply from './apply.js';
import type { Detected, LearnerOptions } from './bandit-types.js';
import {
  type AnyPolicy,
  type EvaluateOptions,
  evaluate,
  type FoundPolicy,
  findPolicy,
} from './evaluate.js';
import { detect, type LearnResult, type LearnSettings, learnLog } from './learn-log.js';
import { localEngine } from './local-engine.js';
import { type Log, logFromTable, readLog } from './log.js';
import { rowsOf, summarize, toCsv } from './look.js';
import type { Model } from './model.js';
import { checkOptions } from './options.js';
import { startCrew } from './parallel.js';
import { buildTable, readTable } from './read-table.js';
import type { Site } from './site.js';
import { checkName, closed, Store } from './store/store.js';
import type { Table } from './table.js';
import { crossValidate, train } from './train.js';
import type {
  AssessOptions,
  CrossValidateOptions,
  NodeStatsOptions,
  TrainOptions,
} from './train-options.js';
import type {
  Assessment,
  Cancellable,
  ColumnSummary,
  CrossValidation,
  CsvOptions,
  Dependence,
  DependenceOptions,
  Evaluation,
  Explanations,
  FindPolicyOptions,
  Leaves,
  NodeStats,
  Predictions,
  PredictOptions,
  ReadLogOptions,
  ReadOptions,
  RowsOptions,
  ShapImportance,
  Source,
  SummarizeOptions,
  TableData,
  TableLogOptions,
  TableOptions,
  Warning,
  WorkspaceInfo,
  WorkspaceOptions,
} from './types.js';

/** Starts the workers that hold tables and train on them. */
export async function openWorkspace(options: WorkspaceOptions = {}): Promise<Workspace> {
  const { crew, info } = await startCrew({ ...options });
  try {
    const engine = await localEngine();
    checkOptions(engine, 'openWorkspace', options, ['threads', 'parallel', 'memoryBudget']);
    return new Workspace({ crew, engine }, info);
  } catch (error) {
    await crew.stop(closed());
    throw error;
  }
}

/** Big values and the work on them, in workers; and a set of names for values of every kind. */
export class Workspace extends Store {
  /** How work runs here, and why not on more threads. */
  readonly info: WorkspaceInfo;
  /** A fork has none: it borrows the workers. */
  readonly #ownCrew: Site['crew'] | undefined;

  /** @internal */
  constructor(site: Site, info: WorkspaceInfo, parent?: Workspace) {
    super(site, parent);
    this.info = info;
    this.#ownCrew = parent ? undefined : site.crew;
  }

  /** The same values under an independent set of names, with nothing copied. See `merge`. */
  fork(): Workspace {
    return new Workspace(this.site, this.info, this);
  }

  /** Reads CSV, TSV, LIBSVM, JSON, JSON Lines, Parquet, Arrow or xlsx, gzipped or not. */
  async readTable(source: Source, options: ReadOptions = {}): Promise<Table> {
    return this.#named(options, () => readTable(this.site, source, options));
  }

  /** Copies row objects, columns, a matrix, sparse rows or an Arrow table into typed columns. */
  async table(data: TableData, options: TableOptions = {}): Promise<Table> {
    return this.#named(options, () => buildTable(this.site, data, options));
  }

  /** Some of a table's rows, as objects. Dates are as they were written. */
  async rows(
    table: Table,
    options: RowsOptions = {},
  ): Promise<Record<string, number | string | null>[]> {
    return rowsOf(this.site, table, options);
  }

  /** Each column's range and histogram, or its commonest labels. */
  async summarize(table: Table, options: SummarizeOptions = {}): Promise<ColumnSummary[]> {
    return summarize(this.site, table, options);
  }

  /** The table as CSV, in which no text can run as a spreadsheet's formula. */
  async toCsv(table: Table, options: CsvOptions = {}): Promise<Blob> {
    return toCsv(this.site, table, options);
  }

  /** Boosts trees to predict the target from the other columns. */
  async train(table: Table, options: TrainOptions = {}): Promise<Model> {
    return train(this.site, table, options);
  }

  /** Trains once for each fold, and scores each model on the rows that it did not see. */
  async crossValidate(table: Table, options: CrossValidateOptions = {}): Promise<CrossValidation> {
    return crossValidate(this.site, table, options);
  }

  /** Scores a model on a table that has the target, beside a constant prediction. */
  async assess(
    model: Model,
    table: Table,
    options: AssessOptions = {},
  ): Promise<Assessment & { readonly warnings: readonly Warning[] }> {
    return apply.assess(this.site, model, table, options);
  }

  /** Columns match by name. Their order and any extra ones do not matter. */
  async predict(model: Model, table: Table, options: PredictOptions = {}): Promise<Predictions> {
    return apply.predict(this.site, model, table, options);
  }

  /** Each column's exact SHAP value in each row. */
  async explain(model: Model, table: Table, options: Cancellable = {}): Promise<Explanations> {
    return apply.explain(this.site, model, table, options);
  }

  /** `model.importance()` with each column's mean absolute SHAP value on a table, largest first. */
  async importance(
    model: Model,
    table: Table,
    options: Cancellable = {},
  ): Promise<ShapImportance[]> {
    return apply.importance(this.site, model, table, options);
  }

  /** The mean prediction over a table's rows when one column is set to each of some values. */
  async partialDependence(
    model: Model,
    table: Table,
    options: DependenceOptions,
  ): Promise<Dependence> {
    return apply.dependence(this.site, model, table, options);
  }

  /** The leaf that each row reaches in each tree. */
  async leaves(model: Model, table: Table, options: Cancellable = {}): Promise<Leaves> {
    return apply.leaves(this.site, model, table, options);
  }

  /** For each node of one tree, how many of a table's rows reach it and what they look like. */
  async nodeStats(model: Model, table: Table, options: NodeStatsOptions): Promise<NodeStats[]> {
    return apply.nodeStats(this.site, model, table, options);
  }

  /** Streams a VW, JSON or DSJSON log through a learner. With no options, the log chooses it. */
  async learn(
    source: Source,
    options: string | (LearnerOptions & LearnSettings) = {},
    settings: LearnSettings = {},
  ): Promise<LearnResult> {
    return learnLog(this.site.crew, this.site.engine, source, options, settings);
  }

  /** Reads the decisions in a VW, JSON or DSJSON log, to evaluate and find policies on. */
  async readLog(source: Source, options: ReadLogOptions = {}): Promise<Log> {
    return this.#named(options, () => readLog(this.site, source, options));
  }

  /** Takes a table's rows as decisions, such as those of an A/B test. */
  async logFromTable(table: Table, options: TableLogOptions): Promise<Log> {
    return this.#named(options, () => logFromTable(this.site, table, options));
  }

  /** The mean outcome that a policy would have had on a log, with intervals and diagnostics. */
  async evaluate(
    log: Log,
    policy: AnyPolicy = 'labels',
    options: EvaluateOptions = {},
  ): Promise<Evaluation> {
    return evaluate(this.site, log, policy, options);
  }

  /** Learns who should get which action, and judges that on rows that played no part in it. */
  async findPolicy(log: Log, options: FindPolicyOptions = {}): Promise<FoundPolicy> {
    return findPolicy(this.site, log, options);
  }

  /** Whether a source is a table or a log, from its start. A stream is used up by this. */
  async detect(source: Source, options: Cancellable = {}): Promise<Detected> {
    checkOptions(this.site.engine, 'detect', options, ['signal']);
    return detect(this.site.engine, source, options.signal);
  }

  /**
   * Ends the workers and frees the tables. Pending calls reject. Models stay usable.
   * Closing a fork only lets go of its names.
   */
  async close(): Promise<void> {
    const stopped = this.#ownCrew?.stop(closed());
    this.forgetNames();
    await stopped;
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
