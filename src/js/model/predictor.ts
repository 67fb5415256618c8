import type { Model as Handle, SurvivalCurve } from '#glue/plain';
import { Resource } from '../disposable.js';
import { shareAcrossEntries } from '../entries.js';
import { badParameter, guarded, SherwoodError } from '../errors.js';
import type { LoadOptions } from '../generated/options.js';
import type {
  ClassLabel,
  ModelColumn,
  Objective,
  ScoredObjective,
  Task,
  Warning,
  WordEffect,
} from '../generated/results.js';
import { checkIndex, checkOptions, refuseOptions } from '../options.js';
import type { Engine } from '../runtime/builds.js';
import { completeEngine } from '../runtime/local-engine.js';
import { cellOf, type PlainCell, plainCell } from '../table/cells.js';
import { checkRow, refuseMisspeltKeys } from '../table/rows.js';
import type { ClassThreshold } from './class-threshold.js';
import { type ModelFile, type ModelSource, modelFile } from './model-file.js';
import { classList, rowPrediction } from './outputs.js';
import { checkTimes, lasting } from './survival.js';
import type { ExplainOptions, RowExplanation, RowPrediction, Target, Threshold } from './types.js';

/** @internal What stands in for the handle's own. */
export interface Overrides {
  readonly warnings?: readonly Warning[] | undefined;
  readonly threshold?: ClassThreshold | undefined;
}

/** How many models use each handle, since those that differ only in their threshold share one. */
const owners = new WeakMap<Handle, number>();

/** A model's file has these beside the fields that users see. */
const FILE_FIELDS =
  /^(features|yesNo|complete|empty|unseenCode|open|cuts|operands|constants|steps)$/;

const MAX_WORDS = 10;

const TASKS: Record<string, Task> = {
  rank: 'ranking',
  survival: 'survival',
  'binary:logistic': 'multilabel',
};

function withoutFileFields(column: ModelColumn): ModelColumn {
  const fields = Object.entries(column).filter(([name]) => !FILE_FIELDS.test(name));
  return Object.fromEntries(fields) as unknown as ModelColumn;
}

/** @internal */
export async function openModelFile(
  source: ModelSource,
  options: LoadOptions,
): Promise<[Engine, Handle, ModelFile]> {
  const [engine, file] = await Promise.all([completeEngine(), modelFile(source, options)]);
  return [engine, guarded(() => engine.Model.load(...file)), file];
}

/**
 * The part of a model that predicts and explains rows. `sherwood-ml/predict` exports it as `Model`,
 * and a workspace takes it wherever it takes a `Model`.
 */
export class Predictor extends Resource {
  /** What it predicts. Only under `'classification'` has it `classes`. */
  readonly task: Task;
  /** The loss that it was trained on, by XGBoost's name. */
  readonly objective: Objective | ScoredObjective;
  /** The target column's name, if it had one. */
  readonly target: string | undefined;
  /** Of several targets that Sherwood trained on, each one, in the order of the outputs. */
  readonly targets: readonly Target[] | undefined;
  /** The column that is added to every margin, if there is one. It is among `columns`. */
  readonly offset: string | undefined;
  /** In survival, the times that each prediction gives the chance of lasting to. `withTimes` sets them. */
  readonly times: readonly number[] | undefined;
  /** In survival, the longest time that it can give a chance for. */
  readonly followUp: number | undefined;
  /** @internal */
  readonly curve: SurvivalCurve | undefined;
  /** Sorted: numbers by value, text by code point. Of two, a given `positive` is second. */
  readonly classes: readonly ClassLabel[] | undefined;
  /** The class that matters, which curves and thresholds are of. Of two there always is one. */
  readonly positive: ClassLabel | undefined;
  /** The quantiles that its outputs aim at, if they do. */
  readonly quantiles: readonly number[] | undefined;
  /** The share of rows that the range from `low` to `high` holds, if predictions have one. */
  readonly interval: number | undefined;
  /** The columns that it reads, in the order of the saved model's features. */
  readonly columns: readonly ModelColumn[];
  /** The columns that a row or a table gives it: those with no `formula`, and what formulas read. */
  readonly inputs: readonly ModelColumn[];
  /** Where set, it decides each row's `label`. `withThreshold` sets one. */
  readonly threshold: Threshold | undefined;
  /** The formulas of the features that it works out from two columns, such as `'price / area'`. */
  readonly derived: readonly string[];
  /** Over all rounds and outputs. `tree` takes an index below this. */
  readonly treeCount: number;
  /** How many boosting rounds it holds. After early stopping, fewer than were run. */
  readonly rounds: number;
  /** How many margins a row has: one, or one for each of several classes, quantiles or targets. */
  readonly outputs: number;
  /** What training or loading warned of. */
  readonly warnings: readonly Warning[];
  readonly #engine: Engine;
  readonly #centralOutput: number;
  /** The engine takes a cell for each column, and then for each operand. A formula's own is empty. */
  readonly #cellNames: (string | undefined)[];
  #handle: Handle | undefined;
  #file: ModelFile | undefined;

  /** @internal */
  constructor(
    engine: Engine,
    handle: Handle,
    file?: ModelFile,
    { warnings, threshold }: Overrides = {},
  ) {
    super();
    const facts = handle.facts();
    const [classIndex, probability = 0] = threshold ?? facts.threshold ?? [];
    owners.set(handle, (owners.get(handle) ?? 0) + 1);
    this.classes = facts.classes && classList(facts.classes);
    this.task = this.classes
      ? 'classification'
      : (TASKS[facts.objective.replace(/:(?!logistic).*/, '')] ?? 'regression');
    this.targets =
      facts.targets[0] &&
      facts.targets.map(({ name, categories }) => ({
        name,
        ...(categories && { positive: categories[1] as string }),
      }));
    this.offset = facts.offset;
    this.curve = facts.survival;
    this.times = this.curve?.times;
    this.followUp = this.curve?.knots.at(-1);
    this.objective = facts.objective;
    this.target = facts.target;
    this.columns = Object.freeze(facts.columns.map(withoutFileFields));
    const operands = facts.columns.flatMap((it) => it.operands ?? []).map(withoutFileFields);
    const read = [...this.columns.filter((it) => !it.formula), ...operands];
    const names = new Set<string>();
    this.inputs = Object.freeze(read.filter(({ name }) => names.size < names.add(name).size));
    this.#cellNames = [...this.columns, ...operands].map((it) =>
      it.formula ? undefined : it.name,
    );
    this.threshold =
      classIndex === undefined
        ? undefined
        : { label: this.classes?.[classIndex] as ClassLabel, probability };
    this.derived = Object.freeze(facts.derived);
    this.treeCount = facts.treeCount;
    this.rounds = facts.rounds;
    this.outputs = facts.outputs;
    this.positive = facts.positive === undefined ? undefined : this.classes?.[facts.positive];
    this.quantiles = facts.quantiles;
    this.interval = facts.interval;
    this.warnings = warnings ?? facts.warnings;
    this.#centralOutput = facts.centralOutput;
    this.#engine = engine;
    this.#handle = handle;
    this.#file = file;
  }

  /** Reads our files, XGBoost's and LightGBM's. It needs no workspace and starts no workers. */
  static async load(source: ModelSource, options: LoadOptions = {}): Promise<Predictor> {
    return new Predictor(...(await openModelFile(source, options)));
  }

  /** Predicts one row of cells by column name. A column that the row lacks is missing. */
  predictRow(row: object, ...none: []): RowPrediction {
    refuseOptions('predictRow', none);
    const cells = this.cellsOf('predictRow', row);
    const found = guarded(() => this.live().predictRow(cells));
    const values = found.subarray(0, this.outputs);
    let prediction = rowPrediction(values, this.#centralOutput, this);
    if (this.interval !== undefined) {
      prediction = { ...prediction, low: found.at(-3) as number, high: found.at(-2) as number };
    }
    if (this.curve) prediction = { ...prediction, ...lasting(this.curve)(prediction.value) };
    if (found.at(-1) === 0) return prediction;
    return { ...prediction, warnings: guarded(() => this.live().rowWarnings(cells)) };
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

  /** In survival, the chance that a row lasts beyond a time, which is in the target's unit. */
  survival(row: object, time: number): number {
    return lasting(checkTimes(this.curve, [time]), [time])(this.predictRow(row).value)
      .survival[0] as number;
  }

  /** Each column's exact SHAP value in one row. Of several classes, the row's own by default. */
  explainRow(row: object, options: ExplainOptions = {}): RowExplanation {
    checkOptions('explainRow', options, ['output'], this.#engine);
    const [cells, prediction] = [this.cellsOf('explainRow', row), this.predictRow(row)];
    const likeliest = this.outputs > 1 ? this.classes?.indexOf(prediction.label as ClassLabel) : 0;
    const { output = likeliest ?? this.#centralOutput } = options;
    checkIndex('output', output, this.outputs);
    const width = this.columns.length + 1;
    const found = guarded(() => this.live().explainRow(cells));
    const values = found.subarray(output * width, (output + 1) * width);
    const computed = found.subarray(this.outputs * width).values();
    const nextValue = (value = computed.next().value as number): PlainCell =>
      Number.isNaN(value) ? null : Number(value.toPrecision(7));
    const effects = guarded(() => this.live().wordEffects(cells)).sort(
      (a, b) => Math.abs(b.value) - Math.abs(a.value),
    );
    // Quantiles share one score.
    const wordsOf = (name: string, scores: number): WordEffect[] =>
      effects
        .filter((it) => it.column === name && (scores === 1 || it.output === output))
        .slice(0, MAX_WORDS);
    const contributions = this.columns.map(({ name, scores, formula }, index) => ({
      column: name,
      cell: formula ? nextValue() : (cells[index] as PlainCell),
      contribution: values[index] as number,
      ...(scores && { words: wordsOf(name, scores) }),
    }));
    const margin = values.reduce((sum, value) => sum + value, 0);
    return { prediction, output, bias: values.at(-1) as number, margin, contributions };
  }

  /** Frees its trees now. Its fields stay readable, but calls on it throw. */
  dispose(): void {
    const handle = this.#handle;
    if (handle && owners.set(handle, (owners.get(handle) ?? 1) - 1).get(handle) === 0)
      handle.free();
    [this.#handle, this.#file] = [undefined, undefined];
  }

  /** @internal */
  centralOutput(): number {
    return this.#centralOutput;
  }

  /** @internal What the main entry point makes a whole model of. */
  file(): ModelFile | undefined {
    return this.live() && this.#file;
  }

  /** @internal */
  protected live(): Handle {
    if (this.#handle) return this.#handle;
    throw new SherwoodError('disposed', 'The model has been disposed. Train or load it again.');
  }

  /** @internal */
  protected cellsOf(call: string, row: object): PlainCell[] {
    checkRow(call, row);
    const cells = this.#cellNames.map((name) =>
      name === undefined ? 0 : plainCell(cellOf(row, name), name),
    );
    if (cells.includes(null)) {
      const names = this.inputs.map(({ name }) => name);
      refuseMisspeltKeys(this.#engine, row, names, { target: this.target });
    }
    return cells;
  }
}
shareAcrossEntries(Predictor, 'Predictor');
