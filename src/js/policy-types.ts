/** The plain data of logs, evaluations and policies. Values are in the log's own measure. */

import type { Cancellable, ReadProgress, Warning } from './types.js';

/** An action as its log names it. */
export type ActionName = string | number;

/** Whether more is better, or less. */
export type Measure = 'reward' | 'cost';

export type Verdict = 'better' | 'worse' | 'cannot-tell';

export interface ReadLogOptions extends Cancellable {
  /** A label for the log. The default is the file's name. */
  name?: string | undefined;
  /** Leaves bad events out, and counts them in a warning. */
  skipBad?: boolean | undefined;
  /** Where an event is one line, how many actions there are. The default is the highest named. */
  actions?: number | undefined;
  onProgress?: ((progress: ReadProgress) => void) | undefined;
}

export interface TableLogOptions extends Cancellable {
  name?: string | undefined;
  /** The column of the action that each row got. */
  action: string;
  /** The column of the outcome, as one of these two. Yes and true count as 1. */
  reward?: string | undefined;
  cost?: string | undefined;
  /**
   * The chance that the row had of getting its action: a column's name, `'uniform'`, a share for
   * each action, or `'estimate'`.
   */
  probability: string | Readonly<Record<string, number>>;
  /** Columns to leave out. All others must have been known before the action was chosen. */
  ignore?: readonly string[] | undefined;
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
  readonly ips: Estimate;
  readonly snips: Estimate;
  readonly dr: Estimate;
}

/** The mean outcome that a policy would have had. */
export interface Evaluation {
  readonly measure: Measure;
  readonly rows: number;
  readonly ips: Estimate;
  /** For a policy that never matches the log, its value is the log's mean. */
  readonly snips: Estimate;
  /** The direct method. Its note says that the interval ignores the model's bias. */
  readonly dm: Estimate & { readonly note: string };
  /** Doubly robust, and the one to go by. */
  readonly dr: Estimate;
  /** If not, a `weak-log` warning says why, and the intervals span every outcome seen. */
  readonly supported: boolean;
  /** About how many rows logged by this policy would say as much. */
  readonly effectiveSampleSize: number;
  /** Of the importance weights, whose mean should be near 1. `topShare` is the heaviest 1%'s. */
  readonly weights: { mean: number; p99: number; max: number; topShare: number };
  /** The actions that the policy takes, and the log tried under 30 times. */
  readonly rareActions: readonly { action: ActionName; tried: number; share: number }[];
  /** Against the `baseline`, if one was given. */
  readonly difference?: Comparison;
  /** What must hold for the estimates to be right, in sentences. */
  readonly assumptions: readonly string[];
  readonly warnings: readonly Warning[];
}

export interface PolicyProgress {
  readonly stage: 'modelling' | 'searching' | 'comparing';
  /** From 0 to 1, for the whole call. */
  readonly share: number;
}

/** A policy that needs no learning. */
export type SimplePolicy = 'logged' | 'uniform' | { action: ActionName };

export interface PolicyControls extends Cancellable {
  /** What taking each action costs, in the log's measure. Values are then net of it. */
  actionCosts?: Readonly<Record<string, number>> | undefined;
  onProgress?: ((progress: PolicyProgress) => void) | undefined;
}

export interface FindPolicyOptions extends PolicyControls {
  /** What is done today. The default is `'logged'`. */
  baseline?: SimplePolicy | undefined;
  /** The deepest tree to try, from 0 to 6. The default is 3. */
  maxDepth?: number | undefined;
  /** The depth to use, in place of the one that cross-validation would choose. No split is pruned. */
  depth?: number | undefined;
  /** The fewest fitting rows in a leaf. The default is 1% of them, and at least 20. */
  minLeafSize?: number | undefined;
  /** The most bins or categories of a column that a split may use. The default is 64. */
  maxBin?: number | undefined;
  /** The share of rows that is kept for comparing. The default is 0.4. */
  holdout?: number | undefined;
  seed?: number | undefined;
}

interface PolicyNodeBase {
  /** The node's index in `policy.nodes`. */
  readonly id: number;
  /** Its share of the rows that the tree was fitted on. */
  readonly share: number;
}

export interface PolicyLeaf extends PolicyNodeBase {
  readonly kind: 'leaf';
  readonly action: ActionName;
  /** How much better than the baseline its held-out rows do: above 0 is better, for costs too. */
  readonly gain?: Estimate;
}

interface PolicySplitBase extends PolicyNodeBase {
  readonly column: string;
  /** The nodes for rows that pass the test, and for the others. */
  readonly yes: number;
  readonly no: number;
}

export type PolicySplit = PolicySplitBase &
  (
    | { readonly kind: 'below'; readonly threshold: number; readonly missingPasses: boolean }
    | { readonly kind: 'is'; readonly category: string }
    | {
        readonly kind: 'missing';
        /** Among numbers, `None` and `-` are missing too. Among an event's flags, so are 0 and false. */
        readonly among: 'labels' | 'numbers' | 'flags';
      }
  );

export type PolicyNode = PolicyLeaf | PolicySplit;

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
  readonly fitRows: number;
  readonly heldOutRows: number;
  readonly assumptions: readonly string[];
  readonly warnings: readonly Warning[];
}
