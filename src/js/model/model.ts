import type { Model as Handle } from '#glue/plain';
import { Resource } from '../disposable.js';
import { shareAcrossEntries } from '../entries.js';
import { badParameter, guarded, SherwoodError } from '../errors.js';
import { checkIndex, checkOptions, optionsJson, refuseOptions } from '../options.js';
import type { Engine } from '../runtime/builds.js';
import { localEngine } from '../runtime/local-engine.js';
import { readModelFile } from '../runtime/sources.js';
import { cellOf, type PlainCell, plainCell } from '../table/cells.js';
import { checkRow, refuseMisspeltKeys } from '../table/rows.js';
import type {
  Assessment,
  ClassLabel,
  ExplainOptions,
  Importance,
  ImportanceMeasure,
  LoadOptions,
  ModelColumn,
  Objective,
  Params,
  RowExplanation,
  RowPrediction,
  Source,
  Task,
  TrainingReport,
  Tree,
  TreePath,
  Warning,
} from '../types.js';
import { classList, rowPrediction } from './outputs.js';

/** A model's file has these beside the fields that users see. */
const FILE_FIELDS = ['features', 'yesNo', 'complete', 'empty', 'unseenCode'];

function withoutFileFields(column: ModelColumn): ModelColumn {
  const fields = Object.entries(column).filter(([name]) => !FILE_FIELDS.includes(name));
  return Object.fromEntries(fields) as unknown as ModelColumn;
}

/** What stands in for a model's own, where its source knows more than its file. */
export type Notes = Partial<Pick<Model, 'warnings' | 'assessment'>>;

/** Boosted trees. A model lives with its caller, answers at once, and outlives its workspace. */
export class Model extends Resource {
  /** `'classification'` if it has `classes`, and otherwise `'regression'`. */
  readonly task: Task;
  /** The loss that it was trained on, by XGBoost's name. */
  readonly objective: Objective;
  /** The target column's name, if it had one. */
  readonly target: string | undefined;
  /** Sorted: numbers by value, text by code point. Of two, a given `positive` is second. */
  readonly classes: readonly ClassLabel[] | undefined;
  /** The class that matters, which curves and thresholds are of. Of two there always is one. */
  readonly positive: ClassLabel | undefined;
  /** The share of rows that the range from `low` to `high` holds, if predictions have one. */
  readonly interval: number | undefined;
  /** The columns that it reads, in the order of the saved model's features. */
  readonly columns: readonly ModelColumn[];
  /** Over all rounds and outputs. `tree` takes an index below this. */
  readonly treeCount: number;
  /** How many boosting rounds it holds. After early stopping, fewer than were run. */
  readonly rounds: number;
  /** How many margins a row has: one, or one for each of several classes, quantiles or targets. */
  readonly outputs: number;
  /** The round, from 0, that XGBoost's early stopping found best. */
  readonly bestIteration: number | undefined;
  /** What training used. Absent for a model that XGBoost trained, like `training`. */
  readonly params: Readonly<Params> | undefined;
  /** The metric after each round of training. Absent for a model that XGBoost trained. */
  readonly training: TrainingReport | undefined;
  /** How it did on rows that it did not learn from, if any were held out. */
  readonly assessment: Assessment | undefined;
  /** What training or loading warned of. */
  readonly warnings: readonly Warning[];
  readonly #engine: Engine;
  readonly #centralOutput: number;
  #handle: Handle | undefined;
  /** Packing a large model takes tens of milliseconds, and each call on a table needs it. */
  #packed: Uint8Array | undefined;

  /** @internal */
  constructor(engine: Engine, handle: Handle, notes: Notes = {}) {
    super();
    const facts = handle.facts();
    this.classes = facts.classes && classList(facts.classes);
    this.task = this.classes ? 'classification' : 'regression';
    this.objective = facts.objective;
    this.target = facts.target;
    this.columns = Object.freeze(
      facts.columns.map(withoutFileFields),
    );
    this.treeCount = facts.treeCount;
    this.rounds = facts.rounds;
    this.outputs = facts.outputs;
    this.bestIteration = facts.bestIteration;
    this.positive = facts.positive === undefined ? undefined : this.classes?.[facts.positive];
    this.interval = facts.interval;
    this.assessment = notes.assessment ?? facts.assessment;
    this.params = facts.params;
    this.training = facts.training;
    this.warnings = notes.warnings ?? facts.warnings;
    this.#centralOutput = facts.centralOutput;
    this.#engine = engine;
    this.#handle = handle;
  }

  /** Reads our files and XGBoost's, gzipped or not. It needs no workspace and starts no workers. */
  static async load(source: Source, options: LoadOptions = {}): Promise<Model> {
    const json = optionsJson('Model.load', options);
    const [engine, bytes] = await Promise.all([localEngine(), readModelFile(source)]);
    return guarded(() => new Model(engine, engine.Model.load(bytes, json)));
  }

  /** @internal */
  static pack(model: unknown): Uint8Array {
    if (model instanceof Model) return model.packed();
    throw badParameter('Expected a model. Await ws.train or Model.load to get one.');
  }

  /** @internal Public, since another entry point's class cannot read private fields. */
  packed(): Uint8Array {
    this.#packed ??= guarded(() => this.#live().pack());
    return this.#packed;
  }

  /** @internal */
  static unpack(engine: Engine, packed: Uint8Array, notes?: Notes): Model {
    const model = guarded(() => new Model(engine, engine.Model.unpack(packed), notes));
    model.#packed = packed;
    return model;
  }

  /** The model as XGBoost's JSON, in UTF-8, or as its UBJSON. */
  save(format: 'json' | 'ubj' = 'json'): Uint8Array<ArrayBuffer> {
    if (format !== 'json' && format !== 'ubj') {
      throw badParameter(`Models are saved as 'json' or 'ubj', not as "${format}".`);
    }
    return guarded(() => this.#live().save(format === 'ubj') as Uint8Array<ArrayBuffer>);
  }

  /** Predicts one row of cells by column name. A column that the row lacks is missing. */
  predictRow(row: object, ...none: []): RowPrediction {
    refuseOptions('predictRow', none);
    const cells = this.#cells('predictRow', row);
    const found = guarded(() => this.#live().predictRow(cells));
    const values = found.subarray(0, this.outputs);
    let prediction = rowPrediction(values, this.#centralOutput, this.classes);
    if (this.interval !== undefined) {
      prediction = { ...prediction, low: found.at(-3) as number, high: found.at(-2) as number };
    }
    if (found.at(-1) === 0) return prediction;
    return { ...prediction, warnings: guarded(() => this.#live().rowWarnings(cells)) };
  }

  /** `predictRow` for each row, on the caller's thread. For a large table, `ws.predict` is faster. */
  predictRows(rows: Iterable<object>, ...none: []): RowPrediction[] {
    refuseOptions('predictRows', none);
    if (typeof rows !== 'object' || !rows?.[Symbol.iterator]) {
      throw badParameter('predictRows takes an array of rows. For one row, use predictRow.');
    }
    return Array.from(rows, (row, index) => {
      try {
        return this.predictRow(row);
      } catch (cause) {
        if (!(cause instanceof SherwoodError)) throw cause;
        const { code, message, column } = cause;
        throw new SherwoodError(code, `Row index ${index}: ${message}`, { column, row: index });
      }
    });
  }

  /** Each column's exact SHAP value in one row. Of several classes, the likeliest by default. */
  explainRow(row: object, options: ExplainOptions = {}): RowExplanation {
    checkOptions('explainRow', options, ['output'], this.#engine);
    const [cells, prediction] = [this.#cells('explainRow', row), this.predictRow(row)];
    const likeliest = this.outputs > 1 ? this.classes?.indexOf(prediction.label as ClassLabel) : 0;
    const { output = likeliest ?? this.#centralOutput } = options;
    checkIndex('output', output, this.outputs);
    const width = this.columns.length + 1;
    const values = guarded(() => this.#live().explainRow(cells)).subarray(
      output * width,
      (output + 1) * width,
    );
    const contributions = this.columns.map(({ name }, index) => ({
      column: name,
      cell: cells[index] as PlainCell,
      contribution: values[index] as number,
    }));
    const margin = values.reduce((sum, value) => sum + value, 0);
    return { prediction, output, bias: values.at(-1) as number, margin, contributions };
  }

  /** A row's way through each tree. */
  paths(row: object): TreePath[] {
    const cells = this.#cells('paths', row);
    return guarded(() => this.#live().paths(cells));
  }

  /** How much the trees use each column, with the largest by one measure first. */
  importance(by: ImportanceMeasure = 'totalGain'): Importance[] {
    return guarded(() => this.#live().importance(String(by)));
  }

  /** One tree's nodes, with the names of columns and categories. */
  tree(index: number): Tree {
    checkIndex('tree', index, this.treeCount);
    return JSON.parse(guarded(() => this.#live().tree(index)));
  }

  /** Frees its trees now. Its fields stay readable, but calls on it throw. */
  dispose(): void {
    this.#handle?.free();
    [this.#handle, this.#packed] = [undefined, undefined];
  }

  #live(): Handle {
    if (this.#handle) return this.#handle;
    throw new SherwoodError('disposed', 'The model has been disposed. Train or load it again.');
  }

  #cells(call: string, row: object): PlainCell[] {
    checkRow(call, row);
    const names = this.columns.map(({ name }) => name);
    const cells = names.map((name) => plainCell(cellOf(row, name), name));
    if (cells.includes(null)) refuseMisspeltKeys(this.#engine, row, names, { target: this.target });
    return cells;
  }
}
shareAcrossEntries(Model, 'Model');
