/** Evaluating and finding policies on a log. */

import type { LogFacts } from '#glue/plain';
import { Bandit } from '../bandit/bandit.js';
import { badParameter, guarded } from '../errors.js';
import type { PolicyControls, PolicySearchOptions } from '../generated/options.js';
import type { ActionName, Evaluation, PolicyReport, SimplePolicy } from '../generated/results.js';
import { checkControls, isRecord, toJson } from '../options.js';
import { completeEngine } from '../runtime/local-engine.js';
import type { Candidate } from '../runtime/protocol.js';
import { type Held, Remote } from '../runtime/remote.js';
import type { Runtime } from '../runtime/worker-pool.js';
import { isKeyed, isList } from '../table/cells.js';
import type { Log } from './log.js';
import { Policy } from './policy.js';

/**
 * `'labels'` is the actions that a log's evaluation labels name. `probabilities` are one for each
 * action, by name or in the order of `log.actions`, or those of each row, nested or flat.
 */
export type AnyPolicy =
  | SimplePolicy
  | 'labels'
  | Bandit
  | Policy
  | {
      probabilities:
        | ArrayLike<number>
        | readonly ArrayLike<number>[]
        | Readonly<Record<string, number>>;
    };

/** For `ws.evaluate`. With a `baseline`, the result has a `difference` and its verdict. */
export interface EvaluateOptions extends PolicyControls {
  /** Another policy, whose value is taken from this one's on the same rows. */
  baseline?: AnyPolicy | undefined;
}

/** How `ws.findPolicy` grows its tree, and what it compares the result with. */
export interface FindPolicyOptions extends PolicySearchOptions {
  /** What is done today. The default is `'logged'`, or under a budget the action with a name like `control`. */
  baseline?: SimplePolicy | ActionName | undefined;
}

/** The policies that `ws.findPolicy` fitted, and what they would have earned. */
export interface FoundPolicy extends PolicyReport {
  /** The recommended one: the tree, unless the boosted policy is clearly better. */
  readonly policy: Policy;
  /** The one that can be written as rules, JavaScript or SQL. Absent where action sets vary. */
  readonly tree?: Policy;
  /** Takes the action that boosted trees predict to be best, within any budget. */
  readonly boosted: Policy;
}

export function toCandidate(policy: unknown, log: Log, role: 'A policy' | 'A baseline'): Candidate {
  if (policy === 'logged' || policy === 'uniform' || policy === 'labels') return [policy];
  if (policy instanceof Bandit) return ['bandit', undefined, policy.save()];
  if (policy instanceof Policy) return ['learned', undefined, policy.save()];
  if (isRecord(policy) && Object.keys(policy).length === 1) {
    if (['string', 'number', 'boolean'].includes(typeof policy.action))
      return ['action', String(policy.action)];
    if (policy.probabilities)
      return ['probabilities', undefined, undefined, flatten(policy.probabilities, log)];
  }
  throw badParameter(
    `${role} is 'logged', 'uniform', 'labels', { action }, { probabilities }, a Bandit or a Policy. Of what ` +
      'findPolicy gives, pass its policy.',
  );
}

function flatten(given: unknown, { actions }: Log): Float64Array {
  const number = (value: unknown): number => (typeof value === 'number' ? value : Number.NaN);
  if (!isList(given)) {
    if (!isKeyed(given)) {
      throw badParameter('probabilities must be an array, or a plain object of shares by action.');
    }
    // The action 0 may be named '0.0', as its file had it.
    const nameOf = (key: string): string =>
      key.trim() && actions?.includes(Number(key)) ? String(Number(key)) : key;
    const shares = new Map(Object.entries(given).map(([key, share]) => [nameOf(key), share]));
    const labels = actions?.map(String);
    const stray = [...shares.keys()].find((name) => !labels?.includes(name));
    if (stray !== undefined)
      throw badParameter(`probabilities names "${stray}", which is not among log.actions.`);
    return Float64Array.from(labels ?? [], (label) => number(shares.get(label) ?? 0));
  }
  const rows = Array.from(given, (row, index) => {
    if (!isList(row) || !actions || row.length === actions.length)
      return isList(row) ? Array.from(row) : row;
    throw badParameter(
      `Row index ${index} of probabilities has ${row.length}, and not ${actions.length}.`,
    );
  });
  return Float64Array.from(rows.flat(), number);
}

/** The engine gives actions as text. */
export function actionOf(label: ActionName, { hasNumberedActions }: LogFacts): ActionName {
  return hasNumberedActions ? Number(label) : label;
}

function withActions(evaluation: Evaluation, facts: LogFacts): Evaluation {
  const rareActions = evaluation.rareActions.map((it) => ({
    ...it,
    action: actionOf(it.action, facts),
  }));
  return { ...evaluation, rareActions };
}

export async function evaluate(
  { pool }: Runtime,
  log: Log,
  policy: AnyPolicy,
  options: EvaluateOptions,
): Promise<Evaluation> {
  checkControls('evaluate', options);
  const { id, facts } = Remote.heldIn(pool, log, 'log');
  const { baseline, signal, onProgress, ...settings } = options;
  const other = baseline === undefined ? undefined : toCandidate(baseline, log, 'A baseline');
  const evaluation = await pool.call(
    'evaluate',
    [id, toCandidate(policy, log, 'A policy'), other, toJson(settings)],
    { signal, onProgress },
  );
  return withActions(evaluation, facts as LogFacts);
}

export async function findPolicy(
  { pool }: Runtime,
  log: Log,
  options: FindPolicyOptions,
): Promise<FoundPolicy> {
  checkControls('findPolicy', options);
  const { id, facts } = Remote.heldIn(pool, log, 'log') as Held<LogFacts>;
  const { baseline, signal, onProgress, ...settings } = options;
  const isName =
    baseline !== 'logged' &&
    baseline !== 'uniform' &&
    log.actions?.includes(baseline as ActionName);
  const named = isName ? { action: baseline } : baseline;
  const usual: Candidate = [options.budget === undefined ? 'logged' : 'control'];
  const { report, ...found } = await pool.call(
    'findPolicy',
    [id, baseline === undefined ? usual : toCandidate(named, log, 'A baseline'), toJson(settings)],
    { signal, onProgress },
  );
  const engine = await completeEngine();
  const load = (file: Uint8Array): Policy =>
    guarded(() => new Policy(engine, engine.Policy.load(file)));
  const [boosted, tree] = [load(found.boosted), found.tree && load(found.tree)];
  const values = Object.entries(report.values).map(([name, it]) => [name, withActions(it, facts)]);
  return {
    ...report,
    ...(report.bestAction !== undefined && { bestAction: actionOf(report.bestAction, facts) }),
    ...(report.budget && {
      budget: { ...report.budget, baseline: actionOf(report.budget.baseline, facts) },
    }),
    ...(tree && { tree }),
    boosted,
    policy: (found.prefersTree && tree) || boosted,
    values: Object.fromEntries(values),
  };
}
