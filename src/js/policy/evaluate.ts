/** Evaluating and finding policies on a log. */

import { Bandit } from '../bandit/bandit.js';
import { badParameter, guarded, withoutUndefined } from '../errors.js';
import { checkOptions, isRecord, toJson } from '../options.js';
import type { Candidate, LogFacts } from '../runtime/protocol.js';
import { Remote } from '../runtime/remote.js';
import type { Runtime } from '../runtime/runtime.js';
import { isKeyed, isList } from '../table/cells.js';
import type {
  Evaluation,
  FindPolicyOptions,
  PolicyControls,
  PolicyReport,
  SimplePolicy,
} from '../types.js';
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

/** The policies that `ws.findPolicy` fitted, and how they did on the held-out rows. */
export interface FoundPolicy extends PolicyReport {
  /** The recommended one: the tree, unless the boosted policy is clearly better. */
  readonly policy: Policy;
  /** The one that can be written as rules, JavaScript or SQL. Absent where action sets vary. */
  readonly tree?: Policy;
  /** Takes the action whose outcome boosted trees predict to be best. */
  readonly boosted: Policy;
}

const CONTROLS = ['baseline', 'actionCosts', 'signal', 'onProgress'];

/** The options that are whole numbers, and which ones. */
const COUNTS: Readonly<Record<string, string>> = {
  maxDepth: 'from 0 to 6',
  depth: 'from 0 to 6',
  minLeafSize: 'of rows, such as 100',
  maxBin: 'from 2 to 254',
};

/** The engine checks ranges, but would speak of Rust's types for a value of the wrong kind. */
function settingsJson(settings: Readonly<Record<string, unknown>>): string {
  const given = Object.entries(settings).filter(([, value]) => value != null);
  for (const [name, value] of given) {
    const isCount = Number.isInteger(value) && Number(value) >= 0 && Number(value) < 2 ** 32;
    if (name in COUNTS && !isCount) {
      throw badParameter(`${name} must be a whole number ${COUNTS[name]}.`);
    }
    if (name === 'seed' && !Number.isSafeInteger(value)) {
      throw badParameter('seed must be a whole number.');
    }
    if (name === 'holdout' && !Number.isFinite(value)) {
      throw badParameter('holdout must be a share from 0.1 to 0.9.');
    }
    if (
      name === 'actionCosts' &&
      !(isKeyed(value) && Object.values(value).every(Number.isFinite))
    ) {
      throw badParameter(
        'actionCosts must be a plain object of finite numbers by action, such as { coupon: 2 }. ' +
          'Pass a Map through Object.fromEntries.',
      );
    }
  }
  return toJson(Object.fromEntries(given));
}

function toCandidate(policy: unknown, log: Log, role: 'A policy' | 'A baseline'): Candidate {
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

/** The engine gives actions as labels, and leaves `undefined` where there is nothing. */
function tidy(evaluation: Evaluation, facts: LogFacts): Evaluation {
  const rareActions = evaluation.rareActions.map((it) =>
    facts.hasNumberedActions ? { ...it, action: Number(it.action) } : it,
  );
  return { ...evaluation, rareActions, warnings: evaluation.warnings.map(withoutUndefined) };
}

export async function evaluate(
  { pool, engine }: Runtime,
  log: Log,
  policy: AnyPolicy,
  options: EvaluateOptions,
): Promise<Evaluation> {
  checkOptions(engine, 'evaluate', options, CONTROLS);
  const { id, facts } = Remote.heldIn(pool, log, 'log');
  const { baseline, signal, onProgress, ...settings } = options;
  const other = baseline === undefined ? undefined : toCandidate(baseline, log, 'A baseline');
  const [evaluation] = await pool.call(
    'evaluate',
    [id, toCandidate(policy, log, 'A policy'), other, settingsJson(settings)],
    { signal, onProgress },
  );
  return tidy(evaluation, facts as LogFacts);
}

export async function findPolicy(
  { pool, engine }: Runtime,
  log: Log,
  options: FindPolicyOptions,
): Promise<FoundPolicy> {
  checkOptions(engine, 'findPolicy', options, [
    ...CONTROLS,
    ...Object.keys(COUNTS),
    'holdout',
    'seed',
  ]);
  const { id, facts } = Remote.heldIn(pool, log, 'log');
  const { baseline = 'logged', signal, onProgress, ...settings } = options;
  const [found, ...files] = await pool.call(
    'findPolicy',
    [id, toCandidate(baseline, log, 'A baseline'), settingsJson(settings)],
    { signal, onProgress },
  );
  const [boosted, tree] = files.map((file) =>
    guarded(() => new Policy(engine, engine.Policy.load(file))),
  );
  const { prefersTree, rivalValues, treeValue, boostedValue, bestAction, ...report } = found;
  const values = Object.entries(
    withoutUndefined({ tree: treeValue, boosted: boostedValue, ...rivalValues }),
  );
  return withoutUndefined({
    ...report,
    policy: prefersTree ? tree : boosted,
    tree,
    boosted,
    verdict: report.comparisons.baseline.verdict,
    comparisons: withoutUndefined(report.comparisons),
    values: Object.fromEntries(
      values.map(([name, value]) => [name, tidy(value as Evaluation, facts as LogFacts)]),
    ) as PolicyReport['values'],
    bestAction: bestAction === undefined ? undefined : log.actions?.[bestAction],
    assumptions: boostedValue.assumptions,
    warnings: report.warnings.map(withoutUndefined),
  }) as FoundPolicy;
}
