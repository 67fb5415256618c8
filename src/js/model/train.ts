/** Training calls, from the user's options to the worker's arguments. */

import { badParameter } from '../errors.js';
import type { Labels, Metrics } from '../generated/results.js';
import type { TrainOptions, TrialResults, TuneOptions } from '../generated/train-options.js';
import { checkControls, checkOptions, isRecord, toJson } from '../options.js';
import type { Calls, LabelledTable, ProgressOf } from '../runtime/protocol.js';
import type { Runtime, WorkerPool } from '../runtime/worker-pool.js';
import { columnSlab, isList } from '../table/cells.js';
import { Table } from '../table/table.js';
import { answerer, withoutCallbacks } from './callbacks.js';
import { Model } from './model.js';
import { classList } from './outputs.js';
import type { CrossValidation, Spread } from './types.js';
import { withWholeModel } from './whole-model.js';

/** What `ws.tune` gives. The model's `assessment` is the score to expect, and no trial's is. */
export interface Tuning extends TrialResults {
  readonly model: Model;
}

/** Training's options, which apply to each fold's model, and the number of folds. */
export interface CrossValidateOptions extends TrainOptions {
  /** From 2 to 1,000 and 5 by default, or your own: a column's name, or a label for each row. */
  folds?: number | Labels | undefined;
  /** The share of each fold's training rows that early stopping watches. */
  validation?: number | undefined;
}

export async function train(runtime: Runtime, table: Table, options: TrainOptions): Promise<Model> {
  return Model.unpack(runtime.engine, await fit(runtime, 'train', table, options));
}

export async function tune(runtime: Runtime, table: Table, options: TuneOptions): Promise<Tuning> {
  const { packed, results } = await fit(runtime, 'tune', table, options);
  return { model: Model.unpack(runtime.engine, packed), ...JSON.parse(results) };
}

function fit<Call extends 'train' | 'tune'>(
  runtime: Runtime,
  call: Call,
  table: Table,
  options: TrainOptions,
): Promise<ReturnType<Calls[Call]>> {
  checkControls(call, options);
  const { validation, signal, onProgress, onModel } = options;
  const { input, json } = separate(
    runtime,
    table,
    isRecord(validation) ? { ...options, validation: undefined } : options,
  );
  const held = isRecord(validation) ? heldOut(runtime, validation, input) : undefined;
  const report = (it: ProgressOf<'train'>): unknown =>
    'packed' in it
      ? onModel?.(Model.unpack(runtime.engine, it.packed), it.effort)
      : onProgress?.(it);
  return withEarlierModel(runtime, table, options, (from) =>
    runtime.pool.call(call as 'train', [input, held, json, from], {
      signal,
      onProgress: report,
      onQuestion: answerer(options),
    }),
  ) as Promise<ReturnType<Calls[Call]>>;
}

export async function crossValidate(
  runtime: Runtime,
  table: Table,
  options: CrossValidateOptions,
): Promise<CrossValidation> {
  checkControls('crossValidate', options);
  const { folds = 5, ...training } = options;
  if (typeof folds !== 'string' && !isList(folds) && (folds as number) >>> 0 !== folds) {
    throw badParameter(
      `folds must be a whole number from 2 to 1000, a column's name or an array, not ${folds}.`,
    );
  }
  const choice = isList(folds) ? columnSlab('folds', folds) : (folds as number | string);
  if (isRecord(training.validation)) {
    throw badParameter('crossValidate holds out its own rows. validation can only be a share.');
  }
  const { input, json } = separate(runtime, table, training);
  const { signal, onProgress } = options;
  const { results, classes, values } = await withEarlierModel(runtime, table, options, (from) =>
    runtime.pool.call('crossValidate', [input, choice, json, from], {
      signal,
      onProgress,
      onQuestion: answerer(options),
    }),
  );
  return {
    ...results,
    ...(classes && { classes: classList(classes) }),
    metrics: spreads(
      results.folds.map(({ metrics }) => metrics),
      results.assessment.metrics,
    ),
    predictions: { values, rows: table.rows, outputs: values.length / table.rows },
  };
}

/** A metric that a fold lacks, as AUC with one class, is taken over the other folds. */
function spreads(folds: Metrics[], pooled: Metrics): CrossValidation['metrics'] {
  const mean = (numbers: number[]): number =>
    numbers.reduce((sum, number) => sum + number) / numbers.length;
  const names = new Set(folds.flatMap(Object.keys) as (keyof Metrics)[]);
  const spread = (name: keyof Metrics): Spread => {
    const scores = folds.flatMap((fold) => fold[name] ?? []);
    const value = mean(scores.map((score) => score.value));
    const deviation = Math.sqrt(mean(scores.map((score) => (score.value - value) ** 2)));
    const baseline = mean(scores.map((score) => score.baseline));
    const { low = value, high = value } = pooled[name] ?? {};
    return { value, low: Math.min(low, value), high: Math.max(high, value), deviation, baseline };
  };
  return Object.fromEntries([...names].map((name) => [name, spread(name)]));
}

/** Makes `call` with the packed model to continue, if there is one. */
function withEarlierModel<T>(
  { pool }: Runtime,
  table: Table,
  { from, xgb_model, validation }: TrainOptions,
  call: (packed?: Uint8Array) => Promise<T>,
): Promise<T> {
  if ((from ?? xgb_model) == null) return call();
  const held = isRecord(validation) ? ['table' in validation ? validation.table : validation] : [];
  return withWholeModel(pool, from ?? xgb_model, [table, ...held], (it) => call(it.packed()));
}

/** Arrays and the model to continue travel beside the rest of the options, which become JSON. */
function separate(
  { pool }: Runtime,
  table: Table,
  { from: _from, xgb_model: _alias, ...options }: TrainOptions,
): { input: LabelledTable; json: string } {
  const input = labelled(pool, { ...options, table });
  return { input, json: toJson(withoutArrays(withoutCallbacks(options), input)) };
}

/** Their names stay, so that a call which takes no target or weight refuses them. */
export function withoutArrays(options: object, { target, weight }: LabelledTable): object {
  const { rows } = options as Record<string, unknown>;
  return {
    ...options,
    ...(target && { target: null }),
    ...(weight && { weight: null }),
    ...(isList(rows) && { rows: Array.from(rows) }),
  };
}

/** Whether a target is several columns' names. Labels are as many as the rows, and some repeat. */
function namesColumns(target: ArrayLike<unknown>, { rows, columns }: Table): boolean {
  if (!Array.isArray(target) || target.length === 0) return false;
  if (target.some((it) => typeof it !== 'string')) return false;
  const names = new Set(target);
  const known = columns.filter(({ name }) => names.has(name)).length;
  return target.length === rows ? known === rows : names.size === target.length || known > 0;
}

export function labelled(
  pool: WorkerPool,
  { table, target, weight }: Record<string, unknown>,
): LabelledTable {
  return {
    table: Table.idIn(pool, table),
    target:
      isList(target) && !namesColumns(target, table as Table)
        ? columnSlab('target', target)
        : undefined,
    weight: isList(weight) ? columnSlab('weight', weight) : undefined,
  };
}

function heldOut(
  runtime: Runtime,
  given: Record<string, unknown>,
  training: LabelledTable,
): LabelledTable {
  const validation = 'table' in given ? given : { table: given };
  checkOptions('validation', validation, ['table', 'target', 'weight'], runtime.engine);
  const held = labelled(runtime.pool, validation);
  if ((['target', 'weight'] as const).some((name) => validation[name] != null && !held[name])) {
    throw badParameter(
      "A validation's target and weight are arrays. Columns go by training's names.",
    );
  }
  if (training.target && !held.target) {
    throw badParameter('The target is an array, so validation needs its own: { table, target }.');
  }
  return held;
}
