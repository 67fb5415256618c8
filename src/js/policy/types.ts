/** A policy as plain data. Values are in the log's own measure. */

import type { ActionName, Among, Estimate } from '../generated/results.js';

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
  /** Its action's gain over the baseline, on its rows whose folds chose that too. Above 0 is better, for costs too. */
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
        readonly among: Among;
      }
  );

/** A leaf or a split of a policy tree. Its `kind` tells which. */
export type PolicyNode = PolicyLeaf | PolicySplit;

/** What `policy.choose` gives. Unlike a bandit's choice, it has no probability. */
export interface PolicyChoice<Action = ActionName> {
  /** Its position in `policy.actions`, or among the actions that were offered. */
  readonly index: number;
  readonly action: Action;
}
