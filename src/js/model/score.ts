/** The calls that work a model over a table. */

import type { Cancellable, DependenceOptions, PredictOptions } from '../generated/options.js';
import type { Dependence } from '../generated/results.js';
import { checkControls, toJson } from '../options.js';
import type { ScoringCall, ScoringResult } from '../runtime/protocol.js';
import type { Runtime } from '../runtime/worker-pool.js';
import { isList, plainCell } from '../table/cells.js';
import { Table } from '../table/table.js';
import { tablePredictions, tableSurvival } from './outputs.js';
import type { Predictor } from './predictor.js';
import { labelled, withoutArrays } from './train.js';
import type { Predictions } from './types.js';
import { withWholeModel } from './whole-model.js';

/** Runs one of the engine's `Scoring` calls, which checks the options. */
export async function score<Call extends ScoringCall>(
  { pool }: Runtime,
  call: Call,
  model: Predictor,
  table: Table,
  options: Cancellable & { reference?: Table | undefined },
): Promise<ScoringResult<Call>> {
  checkControls(call, options);
  const input = labelled(pool, { ...options, table });
  const json = toJson(withoutArrays(options, input));
  const others = call === 'drift' && options.reference != null ? [options.reference] : [];
  const [other] = others.map((it) => Table.idIn(pool, it));
  const result = withWholeModel(pool, model, [table, ...others], (whole) =>
    pool.call('score', [call, whole.idIn(pool), input, json, other], {
      signal: options.signal,
    }),
  );
  return result as Promise<ScoringResult<Call>>;
}

export async function predict(
  runtime: Runtime,
  model: Predictor,
  table: Table,
  options: PredictOptions,
): Promise<Predictions> {
  const { values, warnings, ...range } = await score(runtime, 'predict', model, table, options);
  return {
    ...tablePredictions(values, table.rows, warnings, options.margin ? {} : model),
    ...range,
    ...(model.curve && !options.margin && tableSurvival(model.curve, values)),
  };
}

export async function partialDependence(
  runtime: Runtime,
  model: Predictor,
  table: Table,
  options: DependenceOptions,
): Promise<Dependence> {
  checkControls('partialDependence', options);
  const { column, grid } = options;
  // JSON has no NaN.
  const plain = (cell: unknown): unknown => (Number.isNaN(cell) ? null : plainCell(cell, column));
  const given = { ...options, grid: isList(grid) ? Array.from(grid, plain) : grid };
  const found = await score(runtime, 'partialDependence', model, table, given);
  return { ...found, grid: found.grid.map((cell) => cell ?? null) };
}
