/** The plain data of logs, evaluations and policies. Values are in the log's own measure. */

import type { Cancellable, ReadProgress, Warning } from '../types.js';

/** An action as its log names it. */
export type ActionName = string | number;

/** Whether more is better, or less. */
export type Measure = 'reward' | 'cost';

/** `'better'` and `'worse'` need a 95% interval that excludes 0, from a log that supports it. */
export type Verdict = 'better' | 'worse' | 'cannot-tell';

/** What both ways of making a log take. */
interface LogOptions extends Cancellable {
  /**
   * What an empty outcome stands for: a number such as 0, or `'unknown'` to leave the row out.
   * Where many are empty it must be given.
   */
  missingOutcome?: number | 'unknown' | undefined;
  /** Columns that a policy may use, though they look like ids or like results of the action. */
  keep?: readonly string[] | undefined;
}

/** For `ws.readLog`, which detects the format and reads the outcomes as costs. */
export interface ReadLogOptions extends LogOptions {
  /** A label for the log. The default is the file's name. */
  name?: string | undefined;
  /** Leaves bad events out, and counts them in a warning. The default is false. */
  skipBad?: boolean | undefined;
  /** Where an event is one line, how many actions there are. The default is the highest named. */
  actions?: number | undefined;
  /**
   * What names each event's user: a feature or a namespace of the context, a field of the JSON, or
   * `'_tag'`. By default it is looked for among the features. With `false`, events count singly.
   */
  group?: string | false | undefined;
  /** Called as the source's bytes are read. If it throws, the call rejects with that. */
  onProgress?: ((progress: ReadProgress) => void) | undefined;
}

/** Which columns make a table's rows decisions. Give either `reward` or `cost`. */
export interface TableLogOptions extends LogOptions {
  /** A label for the log, and its name in the workspace. By default it has the table's label. */
  name?: string | undefined;
  /** The column of the action that each row got. */
  action: string;
  /** The column of the outcome, where more is better. Yes and true count as 1. */
  reward?: string | undefined;
  /** The column of the outcome, where less is better. Give it in place of `reward`. */
  cost?: string | undefined;
  /**
   * The chance that the row had of getting its action: a column's name, `'uniform'`, a share for
   * each action, or `'estimate'`.
   */
  probability: string | Readonly<Record<string, number>>;
  /** Columns to leave out, such as any that were measured after the action. */
  ignore?: readonly string[] | undefined;
  /**
   * The column that names each row's user. Intervals, folds and verdicts then count users, and no
   * policy uses the column. By default it is found from the data. With `false`, rows count singly.
   */
  group?: string | false | undefined;
}

/** A value with its 95% interval. */
export interface Estimate {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

/** A policy's value less another's, on the same rows. The verdict follows `dr`. */
export interface Comparison {
  readonly verdict: Verdict;
  /** The difference by inverse propensity scoring. */
  readonly ips: Estimate;
  /** The difference by self-normalised inverse propensity scoring. */
  readonly snips: Estimate;
  /** The doubly robust difference, and the one to go by. */
  readonly dr: Estimate;
}

/** The mean outcome that a policy would have had. */
export interface Evaluation {
  readonly measure: Measure;
  readonly rows: number;
  /** How many users those rows have, if the log has a `group`. */
  readonly groups?: number;
  /** Inverse propensity scoring: outcomes weighted by the policy's probability over the log's. */
  readonly ips: Estimate;
  /** `ips` over the mean weight. For a policy that never matches the log, the log's mean. */
  readonly snips: Estimate;
  /** The direct method. Its note says that the interval ignores the model's bias. */
  readonly dm: Estimate & { readonly note: string };
  /** Doubly robust, and the one to go by. */
  readonly dr: Estimate;
  /** If not, a `weak-log` warning says why, and the intervals span every outcome seen. */
  readonly supported: boolean;
  /** About how many rows, or with a `group` users, logged by this policy would say as much. */
  readonly effectiveSampleSize: number;
  /** Of the importance weights, whose mean should be near 1. `topShare` is the heaviest 1%'s. */
  readonly weights: { mean: number; p99: number; max: number; topShare: number };
  /** The actions that the policy takes, and the log tried under 30 times or on under 30 users. */
  readonly rareActions: readonly { action: ActionName; tried: number; share: number }[];
  /** Against the `baseline`, if one was given. */
  readonly difference?: Comparison;
  /** What must hold for the estimates to be right, in sentences. */
  readonly assumptions: readonly string[];
  readonly warnings: readonly Warning[];
}

/** How far `ws.evaluate` or `ws.findPolicy` has got. */
export interface PolicyProgress {
  readonly stage: 'modelling' | 'searching' | 'comparing';
  /** From 0 to 1, for the whole call. */
  readonly share: number;
}

/** A policy that needs no learning. */
export type SimplePolicy = 'logged' | 'uniform' | { action: ActionName };

/** The options that `ws.evaluate` and `ws.findPolicy` share. */
export interface PolicyControls extends Cancellable {
  /** What taking each action costs, in the log's measure. Values are then net of it. */
  actionCosts?: Readonly<Record<string, number>> | undefined;
  /** Called with the stage and the share done. If it throws, the call rejects with that. */
  onProgress?: ((progress: PolicyProgress) => void) | undefined;
}

/** How `ws.findPolicy` grows its tree, and what it compares the result with. */
export interface FindPolicyOptions extends PolicyControls {
  /** What is done today. The default is `'logged'`. */
  baseline?: SimplePolicy | undefined;
  /** The deepest tree to try, from 0 to 6. The default is 3. */
  maxDepth?: number | undefined;
  /** The depth to use, with no split pruned. By default cross-validation chooses one. */
  depth?: number | undefined;
  /** The fewest fitting rows in a leaf. The default is 1% of them, and at least 20 users' worth. */
  minLeafSize?: number | undefined;
  /** The most bins or categories of a column that a split may use. The default is 64. */
  maxBin?: number | undefined;
  /** The share of rows, or of users, that is kept for comparing. The default is 0.4. */
  holdout?: number | undefined;
  /** Decides which rows are held out, and the folds. The default is 0. */
  seed?: number | undefined;
}

interface PolicyNodeBase {
  /** The node's index in `policy.nodes`. */
  readonly id: number;
  /** Its share of the rows that the tree was fitted on. */
  readonly share: number;
}

/** A group of rows that a policy tree gives the same action. */
export interface PolicyLeaf extends PolicyNodeBase {
  readonly kind: 'leaf';
  readonly action: ActionName;
  /** How much better than the baseline its held-out rows do: above 0 is better, for costs too. */
  readonly gain?: Estimate;
}

interface PolicySplitBase extends PolicyNodeBase {
  readonly column: string;
  /** The index in `policy.nodes` of the node for rows that pass the test. */
  readonly yes: number;
  /** The index of the node for the other rows. */
  readonly no: number;
  /** Cells that the log's table took for missing, besides the usual words. */
  readonly missing?: readonly string[];
  /** Present if the table's numbers had a decimal comma. */
  readonly decimal?: ',';
  /** Present if the column held only yes and no, or 1 and 0, in any spelling. */
  readonly isYesNo?: true;
}

/** A test of one column: below a threshold, equal to a category, or missing. */
export type PolicySplit = PolicySplitBase &
  (
    | { readonly kind: 'below'; readonly threshold: number; readonly missingPasses: boolean }
    | {
        readonly kind: 'is';
        readonly category: string;
        /** Whether other cases and spacings pass too, and for a truth its other spellings. */
        readonly ignoresCase?: true;
      }
    | {
        readonly kind: 'missing';
        /** Among numbers, `None` and `-` are missing too. Among flags, so are 0 and false. */
        readonly among: 'labels' | 'numbers' | 'flags';
      }
  );

/** A leaf or a split of a policy tree. Its `kind` tells which. */
export type PolicyNode = PolicyLeaf | PolicySplit;

/** What `policy.choose` gives. Unlike a bandit's choice, it is no draw and has no probability. */
export interface PolicyChoice<Action = ActionName> {
  /** Its position in `policy.actions`, or among the actions that were offered. */
  readonly index: number;
  readonly action: Action;
}

/** The parts of what `findPolicy` gives that are plain data. */
export interface PolicyReport {
  readonly measure: Measure;
  /** Whether the recommended policy beats the baseline. */
  readonly verdict: Verdict;
  /** The recommended policy against each of these. `bestAction` tells if personalising pays. */
  readonly comparisons: {
    readonly baseline: Comparison;
    readonly logged: Comparison;
    readonly uniform: Comparison;
    readonly bestAction?: Comparison;
  };
  /** Each policy on the held-out rows. */
  readonly values: {
    readonly tree?: Evaluation;
    readonly boosted: Evaluation;
    readonly baseline: Evaluation;
    readonly logged: Evaluation;
    readonly uniform: Evaluation;
    readonly bestAction?: Evaluation;
  };
  /** The best single action on the fitting rows. Absent, like the tree, where action sets vary. */
  readonly bestAction?: ActionName;
  /** The cross-validated value of a tree of each depth, from 0. */
  readonly depthValues: readonly number[];
  /** How many rows the policies were fitted on. */
  readonly fitRows: number;
  /** How many other rows they were compared on. */
  readonly heldOutRows: number;
  /** What names the users, if the log has a `group`. No user has rows on both sides. */
  readonly group?: string;
  /** How many users the fitting rows have, if the log has a `group`. */
  readonly fitGroups?: number;
  /** How many other users the held-out rows have. */
  readonly heldOutGroups?: number;
  /** What must hold for the estimates to be right, in sentences. */
  readonly assumptions: readonly string[];
  readonly warnings: readonly Warning[];
}
