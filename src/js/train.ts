/** Training calls, from the user's options to the worker's arguments. */

import { columnSlab, isList } from './cells.js';
import { badParameter, withoutUndefined } from './errors.js';
import { Model } from './model.js';
import { checkOptions, isRecord, toJson } from './options.js';
import { classList } from './outputs.js';
import type { LabelledTable } from './protocol.js';
import type { Site } from './site.js';
import { Table } from './table.js';
import type { CrossValidateOptions, TrainOptions } from './train-options.js';
import type { CrossValidation, Metrics, Spread } from './types.js';

export async function train(site: Site, table: Table, options: TrainOptions): Promise<Model> {
  const { crew, engine } = site;
  checkOptions(engine, 'train', options);
  const { validation, signal, onProgress } = options;
  const { input, json, from } = separate(
    site,
    table,
    isRecord(validation) ? { ...options, validation: undefined } : options,
  );
  const held = isRecord(validation) ? heldOut(site, validation, input) : undefined;
  const [packed] = await crew.call('train', [input, held, json, from], {
    signal,
    onProgress,
  });
  return Model.unpack(engine, packed);
}

export async function crossValidate(
  site: Site,
  table: Table,
  options: CrossValidateOptions,
): Promise<CrossValidation> {
  checkOptions(site.engine, 'crossValidate', options);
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
  const { input, json, from } = separate(site, table, training);
  const { signal, onProgress } = options;
  const [result, values] = await site.crew.call('crossValidate', [input, choice, json, from], {
    signal,
    onProgress,
  });
  return withoutUndefined({
    ...result,
    classes: classList(result.classes),
    metrics: spreads(
      result.folds.map(({ metrics }) => metrics),
      result.assessment.metrics,
    ),
    predictions: { values, rows: table.rows, outputs: values.length / table.rows },
    warnings: result.warnings.map(withoutUndefined),
  });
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

/** Arrays and the model to continue travel beside the rest of the options, which become JSON. */
export function separate(
  site: Site,
  table: Table,
  { target, weight, from, xgb_model, signal: _, onProgress: __, ...rest }: TrainOptions,
): { input: LabelledTable; json: string; from: Uint8Array | undefined } {
  const names = {
    target: isList(target) ? undefined : target,
    weight: isList(weight) ? undefined : weight,
  };
  const earlier = from ?? xgb_model;
  return {
    input: labelled(site, { table, target, weight }),
    json: toJson({ ...rest, ...names }),
    from: earlier == null ? undefined : Model.pack(earlier),
  };
}

function labelled(
  { crew }: Site,
  { table, target, weight }: Record<string, unknown>,
): LabelledTable {
  return {
    table: Table.idIn(crew, table),
    target: isList(target) ? columnSlab('target', target) : undefined,
    weight: isList(weight) ? columnSlab('weight', weight) : undefined,
  };
}

function heldOut(
  site: Site,
  given: Record<string, unknown>,
  training: LabelledTable,
): LabelledTable {
  const validation = 'table' in given ? given : { table: given };
  checkOptions(site.engine, 'validation', validation, ['table', 'target', 'weight']);
  const held = labelled(site, validation);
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
