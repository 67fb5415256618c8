import type { Model as Handle } from '#glue/plain';
import type { Engine } from './builds.js';
import { cellOf, isKeyed, plainCell } from './cells.js';
import { Resource } from './disposable.js';
import { badParameter, guarded, SherwoodError, withoutUndefined } from './errors.js';
import { localEngine } from './local-engine.js';
import { rowPrediction } from './outputs.js';
import { readModelFile } from './sources.js';
import type {
  ClassLabel,
  ModelColumn,
  Objective,
  Params,
  RowPrediction,
  Source,
  Task,
  TrainingReport,
  Tree,
  Warning,
} from './types.js';

interface Facts {
  objective: Objective;
  target?: string;
  classes?: { numbers?: number[]; texts?: string[] };
  features: { name: string; categories?: string[] }[];
  treeCount: number;
  params?: Params;
  training?: TrainingReport;
}

/** Boosted trees. A model lives with its caller, answers at once, and outlives its workspace. */
export class Model extends Resource {
  readonly task: Task;
  readonly objective: Objective;
  /** The target column's name, if it had one. */
  readonly target: string | undefined;
  /** Sorted: numbers by value, text by code point. */
  readonly classes: readonly ClassLabel[] | undefined;
  /** The columns that it reads, in the order of the saved model's features. */
  readonly columns: readonly ModelColumn[];
  readonly treeCount: number;
  /** What training used. Absent for a model that XGBoost trained, like `training`. */
  readonly params: Readonly<Params> | undefined;
  readonly training: TrainingReport | undefined;
  /** What training warned of. Warnings are not saved. */
  readonly warnings: readonly Warning[];
  readonly #engine: Engine;
  #handle: Handle | undefined;

  /** @internal */
  constructor(engine: Engine, handle: Handle, warnings: Warning[]) {
    super();
    const facts: Facts = handle.facts();
    this.classes = Object.freeze(facts.classes?.numbers ?? facts.classes?.texts);
    this.task = this.classes ? 'classification' : 'regression';
    this.objective = facts.objective;
    this.target = facts.target;
    this.columns = Object.freeze(
      facts.features.map(
        ({ name, categories }): ModelColumn =>
          categories ? { name, type: 'category', categories } : { name, type: 'number' },
      ),
    );
    this.treeCount = facts.treeCount;
    this.params = facts.params && withoutUndefined(facts.params);
    this.training = facts.training;
    this.warnings = warnings.map(withoutUndefined);
    this.#engine = engine;
    this.#handle = handle;
  }

  /** Reads what `save` wrote, gzipped or not. It needs no workspace and starts no workers. */
  static async load(source: Source): Promise<Model> {
    const [engine, bytes] = await Promise.all([localEngine(), readModelFile(source)]);
    return guarded(() => new Model(engine, engine.Model.load(bytes), []));
  }

  /** @internal */
  static pack(model: unknown): Uint8Array {
    if (model instanceof Model) return guarded(() => model.#live().pack());
    throw badParameter('Expected a model. Await ws.train or Model.load to get one.');
  }

  /** The model as XGBoost's JSON, in UTF-8. */
  save(format: 'json' = 'json'): Uint8Array<ArrayBuffer> {
    if (format !== 'json') throw badParameter(`Models are saved as 'json', not as "${format}".`);
    return guarded(() => this.#live().save() as Uint8Array<ArrayBuffer>);
  }

  /** Predicts one row of cells by column name. A column that the row lacks is missing. */
  predictRow(row: object): RowPrediction {
    if (!isKeyed(row)) {
      throw badParameter(
        'predictRow takes an object of cells by column name. Await a promise first, and pass a ' +
          'Map or a FormData through Object.fromEntries.',
      );
    }
    const cells = this.columns.map(({ name }) => plainCell(cellOf(row, name), name));
    if (cells.includes(null)) this.#refuseSlips(row);
    return rowPrediction(
      guarded(() => this.#live().predictRow(cells)),
      this.classes,
    );
  }

  tree(index: number): Tree {
    if (!Number.isInteger(index) || index < 0 || index >= this.treeCount) {
      throw badParameter(`There is no tree ${index}: they run from 0 to ${this.treeCount - 1}.`);
    }
    return guarded(() => this.#live().tree(index));
  }

  dispose(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }

  #live(): Handle {
    if (this.#handle) return this.#handle;
    throw new SherwoodError('disposed', 'The model has been disposed. Train or load it again.');
  }

  /** A misspelt key would otherwise pass for a missing value. */
  #refuseSlips(row: object): void {
    const names = new Set(this.columns.map(({ name }) => name));
    const absent = [...names].filter((name) => !(name in row));
    const strays = Object.keys(row).filter((key) => !names.has(key) && key !== this.target);
    const digits = (name: string): string => name.replace(/\D/g, '');
    for (const key of absent.length > 0 ? strays : []) {
      // Names that are short, or differ in a number, are close without being slips.
      const alike = (name: string): boolean =>
        name.toLowerCase() === key.toLowerCase() ||
        (name.length > 3 && digits(name) === digits(key));
      // A table names a column with no name `f` and its index.
      const renamed = key === '' ? absent.find((name) => /^f\d+(_\d+)?$/.test(name)) : undefined;
      const column =
        renamed ??
        this.#engine.closest(key, absent.filter(alike)) ??
        (absent.length === names.size ? absent[0] : undefined);
      if (column === undefined) continue;
      const message =
        `The row has "${key}" but lacks the model's column "${column}". Rename it, or set ` +
        `"${column}" to null if its value is missing.`;
      throw new SherwoodError('missing-column', message, { column });
    }
  }
}
