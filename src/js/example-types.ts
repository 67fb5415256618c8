/** The plain data of labels and examples. */

import type { Warning } from './types.js';

/** `value [weight [initial]]` */
export interface SimpleLabel {
  readonly kind: 'simple';
  readonly value?: number;
  readonly weight: number;
  /** Added to the raw score. */
  readonly initial: number;
}

/** `class [weight]` */
export interface MulticlassLabel {
  readonly kind: 'multiclass';
  readonly class?: number;
  readonly weight: number;
}

/** `class[:cost] ...` */
export interface CostSensitiveLabel {
  readonly kind: 'cost-sensitive';
  readonly costs: readonly { readonly class: number; readonly cost?: number }[];
}

export interface ActionCost {
  readonly action: number;
  readonly cost?: number;
  /** Absent where it is 0 or was not given. */
  readonly probability?: number;
}

/** `action[:cost[:probability]] ...`, or `shared` */
export interface BanditLabel {
  readonly kind: 'bandit';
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

export type LabelKind = LabelFields['kind'];

export type Label<K extends LabelKind = LabelKind> = Extract<LabelFields, { kind: K }> & {
  /** Whether it teaches nothing: it has no outcome, or no probability above 0. */
  readonly isTest: boolean;
  /** As VW's text format writes it. */
  readonly text: string;
};

export type ParsedLabel<K extends LabelKind = LabelKind> = Label<K> & {
  readonly warnings: readonly Warning[];
};

/** A label's text, or its fields. Those left out take their defaults. */
export type LabelInput = string | Partial<LabelFields>;

export interface ExampleOptions {
  /** By default it follows from the label. A class looks like a value, so name 'multiclass'. */
  kind?: LabelKind | undefined;
  format?: 'text' | 'json' | 'dsjson' | undefined;
  /** Whether it is an event with a line for each action. By default, as the text shows. */
  multiline?: boolean | undefined;
  /** `-b`: slots are hashes modulo 2^bits. The default is 18. */
  bits?: number | undefined;
  /** `--chain_hash`, for JSON strings. */
  chainHash?: boolean | undefined;
  /** `--hash_seed` */
  hashSeed?: number | undefined;
  /** `--hash all`: names of only digits are hashed like any other. */
  hashAll?: boolean | undefined;
  /** Reads numbers as a learner made from an options object does, without VW's quirks. */
  corrected?: boolean | undefined;
}

export interface ExampleFeature {
  /** Empty for the default namespace. */
  readonly namespace: string;
  /** `x`, `color^red` for a chain-hashed string, or `[0]` for one that has only a position. */
  readonly name: string;
  readonly value: number;
  /** All 32 bits. */
  readonly hash: number;
  readonly slot: number;
}

export interface ExampleLine {
  get label(): Label;
  set label(label: LabelInput);
  readonly tag: string;
  /** Without the constant, n-grams and interactions, which learners add. */
  readonly featureCount: number;
  /** Those that have features. */
  readonly namespaces: readonly string[];
  readonly features: readonly ExampleFeature[];
}

export interface Difference {
  readonly kind: 'lines' | 'label' | 'missing-feature' | 'extra-feature' | 'feature-value';
  readonly message: string;
  /** The position in the first example's `lines`, or in the second's if only that has the line. */
  readonly index?: number;
  /** The weight slot, if it is about a feature. */
  readonly slot?: number;
}
