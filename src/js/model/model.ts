import type { Model as Handle } from '#glue/plain';
import { toJavaScript } from '../codegen/javascript/model.js';
import { toOnnx } from '../codegen/onnx/model.js';
import { toPython } from '../codegen/python/model.js';
import { type ModelSpec, specOf } from '../codegen/spec.js';
import { type ModelSqlOptions, toSql } from '../codegen/sql/model.js';
import { badParameter, guarded } from '../errors.js';
import type { LoadOptions } from '../generated/options.js';
import type {
  Assessment,
  ClassLabel,
  Importance,
  ImportanceMeasure,
  Params,
  TrainingReport,
  Tree,
  TreePath,
} from '../generated/results.js';
import { checkIndex, checkOptions, isRecord, refuseOptions } from '../options.js';
import type { Engine } from '../runtime/builds.js';
import type { WorkerPool } from '../runtime/worker-pool.js';
import type { ClassThreshold } from './class-threshold.js';
import type { ModelSource } from './model-file.js';
import { openModelFile, Predictor } from './predictor.js';
import { checkTimes } from './survival.js';
import {
  chooseThreshold,
  classIndexOf,
  THRESHOLD_OPTIONS,
  type ThresholdChoice,
  type ThresholdOptions,
} from './threshold.js';
import type { Threshold } from './types.js';
import { type XgboostParams, xgboostParamsOf } from './xgboost-params.js';

/** What stands in for a model's own, where its source knows more than its file. */
export type Notes = Partial<Pick<Model, 'warnings' | 'assessment'>>;

const wholeModels = new WeakMap<object, Model>();

/** Boosted trees. A model lives with its caller, answers at once, and outlives its workspace. */
export class Model extends Predictor {
  /** The round, from 0, that XGBoost's early stopping found best. */
  readonly bestIteration: number | undefined;
  /** What training used. Absent for a model that XGBoost trained, like `training`. */
  readonly params: Readonly<Params> | undefined;
  /** Those of `params` that XGBoost has, in its spelling. Absent where `params` is. */
  readonly xgboostParams: XgboostParams | undefined;
  /** The metric after each round of training. Absent for a model that XGBoost trained. */
  readonly training: TrainingReport | undefined;
  /** How it did on rows that it did not learn from, if any were held out. */
  readonly assessment: Assessment | undefined;
  /** In ranking, the column that said which query each row is of. */
  readonly query: string | undefined;
  /** In survival, the column that said whether each row's event had come. */
  readonly event: string | undefined;
  /** In survival from bounds, the column of the upper ones. `target` is that of the lower. */
  readonly upperBound: string | undefined;
  /** Packing a large model takes tens of milliseconds, and each call on a table needs it. */
  #packed: Uint8Array | undefined;
  /** Where set, it replaces that of the handle and of `#packed`, which are another model's too. */
  readonly #threshold: ClassThreshold | undefined;
  readonly #engine: Engine;

  /** @internal */
  constructor(engine: Engine, handle: Handle, notes: Notes = {}, threshold?: ClassThreshold) {
    super(engine, handle, undefined, { warnings: notes.warnings, threshold });
    this.#threshold = threshold;
    const facts = handle.trainingFacts();
    this.#engine = engine;
    this.bestIteration = facts.bestIteration;
    [this.query, this.event, this.upperBound] = facts.roles;
    this.params = facts.params;
    this.xgboostParams = facts.params && xgboostParamsOf(facts.params, handle.facts());
    this.training = facts.training;
    this.assessment = notes.assessment ?? facts.assessment;
  }

  /** Reads our files, XGBoost's and LightGBM's. It needs no workspace and starts no workers. */
  static override async load(source: ModelSource, options: LoadOptions = {}): Promise<Model> {
    const [engine, handle] = await openModelFile(source, options);
    return new Model(engine, handle);
  }

  /** @internal The whole model of one from `sherwood-ml/predict`. */
  static async from(predictor: unknown): Promise<Model> {
    const file = predictor instanceof Predictor && predictor.file();
    if (!file) throw badParameter('Expected a model. Await ws.train or Model.load to get one.');
    const whole = wholeModels.get(file) ?? (await Model.load(file[0], JSON.parse(file[1])));
    wholeModels.set(file, whole);
    return whole;
  }

  /** @internal */
  packed(): Uint8Array {
    return this.#threshold ? this.#withOwnHandle((it) => it.pack()) : this.#packedHandle();
  }

  /** @internal The id of the worker's copy. */
  idIn(pool: WorkerPool): number {
    return pool.modelId(this.#packedHandle(), this.#threshold);
  }

  /** @internal */
  static unpack(engine: Engine, packed: Uint8Array, notes?: Notes): Model {
    const model = guarded(() => new Model(engine, engine.Model.unpack(packed), notes));
    model.#packed = packed;
    return model;
  }

  /** The model as XGBoost's JSON, in UTF-8, as its UBJSON, or as ONNX with an input for each column. */
  save(format: 'json' | 'ubj' | 'onnx' = 'json'): Uint8Array<ArrayBuffer> {
    if (format === 'onnx') return toOnnx(this.#spec(), this.#engine.missingWords());
    if (format !== 'json' && format !== 'ubj') {
      throw badParameter(`Models are saved as 'json', 'ubj' or 'onnx', not as "${format}".`);
    }
    return this.#withOwnHandle((it) => it.save(format === 'ubj') as Uint8Array<ArrayBuffer>);
  }

  /** The source of an ES module with no imports, whose `predict(row)` predicts as `predictRow` does. */
  toJavaScript(...none: []): string {
    refuseOptions('toJavaScript', none);
    return toJavaScript(this.#spec(), this.#engine.missingWords());
  }

  /** A `SELECT` that gives the rows of a table with the column `prediction`. */
  toSql(options: ModelSqlOptions): string {
    checkOptions('toSql', options, ['from', 'dialect', 'columns'], this.#engine);
    return toSql(this.#spec(), this.#engine.missingWords(), options);
  }

  /** The source of a Python module, whose `predict(frame)` scores a pandas frame with XGBoost. */
  toPython(...none: []): string {
    refuseOptions('toPython', none);
    const [spec, { objective }] = [this.#spec(), this];
    const params =
      this.xgboostParams ?? xgboostParamsOf({ objective, quantileAlpha: spec.quantiles }, this);
    return toPython(spec, this.#engine.missingWords(), this.save(), params);
  }

  /**
   * The threshold with the least cost on held-out rows, among those that flag no more rows than can
   * be handled. Pass the result to `withThreshold`.
   */
  chooseThreshold(options: ThresholdOptions = {}): ThresholdChoice {
    checkOptions('chooseThreshold', options, THRESHOLD_OPTIONS, this.#engine);
    return chooseThreshold(this, options);
  }

  /**
   * A copy whose labels follow a threshold, in every prediction and export and in its file. A number
   * is for the class that matters, and `null` goes back to the likeliest class.
   */
  withThreshold(threshold: number | Threshold | null): Model {
    const { label, probability } = isRecord(threshold)
      ? threshold
      : { label: undefined, probability: threshold };
    if (
      threshold !== null &&
      !(typeof probability === 'number' && probability >= 0 && probability <= 1)
    ) {
      throw badParameter(`A threshold is a probability from 0 to 1, not ${probability}.`);
    }
    const index =
      threshold === null ? undefined : classIndexOf(this, label as ClassLabel | undefined);
    const copy = new Model(this.#engine, this.live(), this, [index, Number(probability)]);
    // A view of its own, since the pool tells models apart by that.
    copy.#packed = this.#packedHandle().subarray();
    return copy;
  }

  /** In survival, a copy that gives the chances of lasting to these times, in every prediction and export. */
  withTimes(times: readonly number[]): Model {
    checkTimes(this.curve, times);
    const handle = guarded(() => this.#engine.Model.unpack(this.#packedHandle()));
    handle.setTimes(Float64Array.from(new Set(times)));
    return new Model(this.#engine, handle, this);
  }

  /** A row's way through each tree. */
  paths(row: object): TreePath[] {
    const cells = this.cellsOf('paths', row);
    return guarded(() => this.live().paths(cells));
  }

  /** How much the trees use each column, with the largest by one measure first. */
  importance(by: ImportanceMeasure = 'totalGain'): Importance[] {
    if (String(by) === 'shap') throw badParameter('SHAP importance needs rows: use ws.importance.');
    return guarded(() => this.live().importance(String(by)));
  }

  /** One tree's nodes, with the names of columns and categories. */
  tree(index: number): Tree {
    checkIndex('tree', index, this.treeCount);
    return JSON.parse(guarded(() => this.live().tree(index)));
  }

  override dispose(): void {
    super.dispose();
    this.#packed = undefined;
  }

  #packedHandle(): Uint8Array {
    this.#packed ??= guarded(() => this.live().pack());
    return this.#packed;
  }

  /** For the few calls that need the engine to know the threshold. */
  #withOwnHandle<Result>(work: (handle: Handle) => Result): Result {
    const [shared, threshold] = [this.live(), this.#threshold];
    return guarded(() => {
      if (!threshold) return work(shared);
      const own = this.#engine.Model.unpack(this.#packedHandle());
      try {
        own.setThreshold(...threshold);
        return work(own);
      } finally {
        own.free();
      }
    });
  }

  #spec(): ModelSpec {
    return specOf(this.save(), { ...this.live().facts(), classes: this.classes });
  }
}
