/** The plain data that bandits and linear models take and give. */

import type { Cancellable, Warning } from './types.js';

/** A number is a quantity, and text is a category. An object or an array is a namespace. */
export type FeatureValue =
  number | string | boolean | null | undefined | readonly unknown[] | object;

/** Features by name. `id` is a category even when it is a number. */
export type Features = Readonly<Record<string, FeatureValue>>;

/** A bare string or number stands for `{ id }`. */
export type Action = string | number | object;

export interface BanditEvent<A extends Action = Action> {
  context?: object | undefined;
  actions: readonly A[];
}

export interface Choice<A extends Action = Action> {
  readonly index: number;
  readonly action: A;
  readonly probability: number;
  /** In the order of the actions. They sum to 1. */
  readonly probabilities: number[];
}

/** An event, the choice that was made, and what came of it. */
export type Outcome = BanditEvent & {
  index: number;
  probability: number;
  probabilities?: readonly number[] | undefined;
} & ({ reward: number; cost?: undefined } | { cost: number; reward?: undefined });

export type Explorer = 'squarecb' | 'epsilon' | 'first' | 'softmax' | 'bag' | 'cover' | 'regcb';

/** Settings of the linear learner under every model. Each names its option in Vowpal Wabbit. */
export interface LinearOptions {
  /** `-b`: the table has 2^bits weights. */
  bits?: number;
  /** `-l` */
  learningRate?: number;
  /** `--power_t` */
  powerT?: number;
  /** `--initial_t` */
  initialT?: number;
  l1?: number;
  l2?: number;
  /** `--loss_function` */
  loss?: 'squared' | 'logistic';
  /** `--link` */
  link?: 'identity' | 'logistic';
  /** `--adaptive` and so on: the parts of the update to use. The default is all three. */
  update?: readonly ('adaptive' | 'normalized' | 'invariant')[];
  /** `--interactions`, such as `['UA']`. A bandit's default crosses context with actions. */
  interactions?: readonly string[];
  /** `--ignore`: the first letters of namespaces to leave out. */
  ignore?: readonly string[];
  /** False is `--noconstant`. */
  constant?: boolean;
  /** `--ngram` */
  ngram?: number;
  /** `--skips` */
  skips?: number;
  /** `--hash_seed` */
  hashSeed?: number;
  /** `--random_seed` */
  seed?: number;
}

export interface BanditOptions extends LinearOptions {
  explorer?: Explorer;
  /** `--cb_type`: how a cost is turned into updates. */
  costType?: 'mtr' | 'ips' | 'dm' | 'dr';
  /** The share of choices that are uniform. With other explorers, a floor under each probability. */
  epsilon?: number;
  /** `--first`: how many events are explored uniformly. */
  first?: number;
  /** `--lambda`: how sharply softmax prefers the best. */
  lambda?: number;
  /** `--bag` and `--cover`: how many policies vote. */
  policies?: number;
  /** `--psi`, for cover. */
  psi?: number;
  /** `--gamma_scale` and `--gamma_exponent`: how fast SquareCB stops exploring. */
  gammaScale?: number;
  gammaExponent?: number;
  /** `--mellowness`, `--cb_min_cost` and `--cb_max_cost`, for RegCB. */
  mellowness?: number;
  minCost?: number;
  maxCost?: number;
  /** `--clip_p`: a floor under logged probabilities. */
  clipProbability?: number;
}

/** What to learn from a log. Whatever is left out follows from the log's first lines. */
export interface LearnerOptions extends BanditOptions {
  kind?: 'bandit' | 'linear';
  /** How many actions a single-line bandit log has (`--cb_explore`), or classes (`--csoaa`). */
  actions?: number;
  classes?: number;
  /** `--passes`. With more than one, every tenth event is held out unless `holdout` is false. */
  passes?: number;
  holdout?: boolean;
  /** `-t`: predict and score, but do not learn. */
  testOnly?: boolean;
  format?: 'text' | 'json' | 'dsjson';
}

export interface LearnControls extends Cancellable {
  /** Skips events that cannot be read, and counts them in a warning. */
  skipBad?: boolean | undefined;
  /** Keeps the features' names, for `learner.weights()`. It is slower. */
  names?: boolean | undefined;
  /** Returns the predictions as text, in the layout of VW's `-p`. */
  predictions?: boolean | undefined;
  /** Returns the parsed examples as a cache, which is a source that needs no parsing. */
  cache?: boolean | undefined;
  /** Report after every so many events, in place of VW's doubling intervals. */
  progressEvery?: number | undefined;
  onProgress?: ((progress: LearnProgress) => void) | undefined;
}

/** One row of VW's progress table. A loss is absent where there was no label to score. */
export interface LearnProgress {
  readonly averageLoss?: number;
  readonly sinceLast?: number;
  readonly examples: number;
  readonly weight: number;
  /** The latest event's label and prediction, as VW prints them. */
  readonly label: string;
  readonly prediction: string;
  readonly features: number;
  /** From 1. */
  readonly pass: number;
  /** Whether the losses are those of held-out events. */
  readonly heldOut: boolean;
}

export interface LearnSummary {
  readonly format: 'text' | 'json' | 'dsjson' | 'cache';
  /** Events learned from or predicted, in one pass. */
  readonly examples: number;
  /** For a bandit, an estimate of its mean cost. Null if no event had a label. */
  readonly averageLoss: number | null;
  readonly passes: number;
  readonly progress: readonly LearnProgress[];
  /** One for each kind, with its count and its first line. */
  readonly warnings: readonly Warning[];
  /** The text of the log's first labelled event, to pass to `audit`. */
  readonly sample?: string;
  readonly predictions?: string;
  readonly cache?: Uint8Array<ArrayBuffer>;
}

export interface Weight {
  /** As in VW's audit: `U^hour`, `U^device^phone*A^id^news`. Absent unless names were kept. */
  readonly name?: string;
  readonly slot: number;
  /** As stored. */
  readonly weight: number;
  /** After L1 and L2: what a prediction uses. */
  readonly effectiveWeight: number;
}

export interface AuditTerm extends Weight {
  readonly name: string;
  readonly hash: number;
  readonly value: number;
  /** `value` times `effectiveWeight`. */
  readonly contribution: number;
}

/** Why one action, class or prediction scored as it did. */
export interface Audit {
  /** The action's position in the event, or the class less 1. */
  readonly index: number;
  /** The sum of the contributions. For a bandit it is a cost, so lower is better. */
  readonly score: number;
  /** A bandit's chance of choosing it. */
  readonly probability?: number;
  /** The largest contribution first. */
  readonly terms: readonly AuditTerm[];
}

/** One of an example's own features, with what a learner has learned of it. */
export interface WeightedFeature extends Weight {
  /** Which line of the event it is on, from 0. */
  readonly line: number;
  readonly namespace: string;
  readonly name: string;
  readonly value: number;
  readonly hash: number;
}

export interface LinearPrediction {
  /** The regression's prediction, or the cheapest class, from 1. */
  readonly value: number;
  /** Each class's predicted cost. One that the example does not list costs `Infinity`. */
  readonly costs?: number[];
}

export type Detected = { kind: 'table' } | { kind: 'log'; format: LearnSummary['format'] };
