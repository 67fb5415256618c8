/** What an experiment shows, and a policy's choices for a table. */

import type { LogFacts } from '#glue/plain';
import { badParameter } from '../errors.js';
import type { AssignOptions, UpliftSettings } from '../generated/options.js';
import type { ActionName, Effect, UpliftReport } from '../generated/results.js';
import { Model } from '../model/model.js';
import { checkControls, isRecord, optionsJson, toJson } from '../options.js';
import { type Held, Remote } from '../runtime/remote.js';
import type { Runtime } from '../runtime/worker-pool.js';
import type { Table } from '../table/table.js';
import { actionOf, toCandidate } from './evaluate.js';
import type { Log } from './log.js';
import { Policy } from './policy.js';

/** For `ws.uplift`. */
export interface UpliftOptions extends UpliftSettings {
  /** The action to compare the others with. By default it is the one with a name like `control`. */
  baseline?: ActionName | { action: ActionName } | undefined;
}

/** What `ws.uplift` gives. */
export interface Uplift extends UpliftReport {
  /** Predicts a row's gain over the baseline, for each of `actions`. Above 0 is better, for costs too. */
  readonly model: Model;
}

export async function uplift(runtime: Runtime, log: Log, options: UpliftOptions): Promise<Uplift> {
  checkControls('uplift', options);
  const { id, facts } = Remote.heldIn(runtime.pool, log, 'log') as Held<LogFacts>;
  const { baseline, signal, onProgress, ...settings } = options;
  const untreated = isRecord(baseline) ? baseline : { action: baseline };
  const { report, packed } = await runtime.pool.call(
    'uplift',
    [
      id,
      baseline === undefined ? ['control'] : toCandidate(untreated, log, 'A baseline'),
      toJson(settings),
    ],
    { signal, onProgress },
  );
  const named = (effects: readonly Effect[]): Effect[] =>
    effects.map((it) => ({ ...it, action: actionOf(it.action, facts) }));
  return {
    ...report,
    baseline: actionOf(report.baseline, facts),
    actions: report.actions.map((it) => actionOf(it, facts)),
    effects: named(report.effects),
    segments: report.segments.map((column) => ({
      ...column,
      segments: column.segments.map((it) => ({ ...it, effects: named(it.effects) })),
    })),
    model: Model.unpack(runtime.engine, packed),
  };
}

export async function assign(
  { pool }: Runtime,
  policy: Policy,
  table: Table,
  options: AssignOptions,
): Promise<ActionName[]> {
  const [json, { id }] = [optionsJson('assign', options), Remote.heldIn(pool, table, 'table')];
  if (!(policy instanceof Policy))
    throw badParameter('assign takes a Policy. Of what findPolicy gives, pass its policy.');
  const chosen = await pool.call('assign', [id, policy.save(), json], { signal: options.signal });
  return Array.from(chosen, (at) => policy.actions?.[at] as ActionName);
}
