/** The plain data of labels and examples. */

import type { ExampleFeature, LabelKind, Warning } from '../generated/results.js';

/** `value [weight [initial]]` */
export interface SimpleLabel {
  readonly kind: 'simple';
  /** The number to predict. Absent in a line with no label. */
  readonly value?: number;
  /** The example's importance. The default is 1. */
  readonly weight: number;
  /** Added to the raw score. */
  readonly initial: number;
}

/** `class [weight]` */
export interface MulticlassLabel {
  readonly kind: 'multiclass';
  readonly class?: number;
  /** The example's importance. The default is 1. */
  readonly weight: number;
}

/** `class[:cost] ...` */
export interface CostSensitiveLabel {
  readonly kind: 'cost-sensitive';
  readonly costs: readonly { readonly class: number; readonly cost?: number }[];
}

/** One `action:cost:probability` of a label. Lower costs are better. */
export interface ActionCost {
  readonly action: number;
  readonly cost?: number;
  /** Absent where it is 0 or was not given. */
  readonly probability?: number;
}

/** `action[:cost[:probability]] ...`, or `shared` */
export interface BanditLabel {
  readonly kind: 'bandit';
  /** Whether the line holds the context that an event's actions share. */
  readonly shared: boolean;
  readonly costs: readonly ActionCost[];
}

/** `chosen action:cost:probability` */
export interface EvaluationLabel {
  readonly kind: 'evaluation';
  /** What the policy under evaluation chose. */
  readonly chosen?: number;
  readonly costs: readonly ActionCost[];
}

type LabelFields =
  SimpleLabel | MulticlassLabel | CostSensitiveLabel | BanditLabel | EvaluationLabel;

/** A label's fields, which depend on its `kind`. To change an example's, assign a new one. */
export type Label<K extends LabelKind = LabelKind> = Extract<LabelFields, { kind: K }> & {
  /** Whether it teaches nothing: it has no outcome, or no probability above 0. */
  readonly isTest: boolean;
  /** As VW's text format writes it. */
  readonly text: string;
};

/** What `parseLabel` gives: a label, with the warnings that its text raised. */
export type ParsedLabel<K extends LabelKind = LabelKind> = Label<K> & {
  readonly warnings: readonly Warning[];
};

/** A label's text, or its fields. Those left out take their defaults. */
export type LabelInput = string | Partial<LabelFields>;

/** One line of an example: an event's shared line, one of its actions, or the only line. */
export interface ExampleLine {
  /** Assign text or fields to replace it, or `''` to remove it. */
  get label(): Label;
  set label(label: LabelInput);
  /** The line's identifier, which plays no part in learning. Empty if it has none. */
  readonly tag: string;
  /** Without the constant, n-grams and interactions, which learners add. */
  readonly featureCount: number;
  /** Those that have features. */
  readonly namespaces: readonly string[];
  /** In the order in which a learner adds them up. */
  readonly features: readonly ExampleFeature[];
}
