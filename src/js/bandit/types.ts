/** The plain data that bandits and linear models take and give. */

import type { Cancellable, Warning } from '../types.js';

/** A number is a quantity, and text is a category. An object or an array is a namespace. */
export type FeatureValue =
  number | string | boolean | null | undefined | readonly unknown[] | object;

/** Features by name. `id` is a category even when it is a number. */
export type Features = Readonly<Record<string, FeatureValue>>;

/** A bare string or number stands for `{ id }`. */
export type Action = string | number | object;

/** One occasion to choose: what is known, and what is on offer. */
export interface BanditEvent<A extends Action = Action> {
  /** Features of the user or the moment, in the namespace `U`. The default is none. */
  context?: object | undefined;
  /** At least one. Their features are in the namespace `A`. */
  actions: readonly A[];
}

/** A draw among an event's actions. Pass it to `learn` with the event and the reward. */
export interface Choice<A extends Action = Action> {
  /** The action's position in the event's `actions`, from 0. */
  readonly index: number;
  readonly action: A;
  /** The chance that this action had of being drawn. Learning and evaluation need it. */
  readonly probability: number;
  /** In the order of the actions. They sum to 1. */
  readonly probabilities: number[];
}

/** An event, the choice that was made, and what came of it. */
export type Outcome = BanditEvent & {
  /** The chosen action's position in `actions`, from 0. */
  index: number;
  /** The chance that it had when it was chosen: above 0, and at most 1. */
  probability: number;
  /** Every action's chance, which `toDsjson` logs. Learning does not need them. */
  probabilities?: readonly number[] | undefined;
} & ({ reward: number; cost?: undefined } | { cost: number; reward?: undefined });

/** How a bandit shares its choices between the action that looks best and the others. */
export type Explorer = 'squarecb' | 'epsilon' | 'first' | 'softmax' | 'bag' | 'cover' | 'regcb';

/** Settings of the linear learner under every model. Each names its option in Vowpal Wabbit. */
export interface LinearOptions {
  /** `-b`: the table has 2^bits weights. The default is 18, and the most is 26. */
  bits?: number;
  /** `-l`. The default is 0.5, or 10 unless the update is both adaptive and normalized. */
  learningRate?: number;
  /** `--power_t`: how fast the learning rate decays. The default is 0.5. */
  powerT?: number;
  /** `--initial_t`. The default is 0, or 1 if the update is neither adaptive nor normalized. */
  initialT?: number;
  /** `--l1`: a penalty that drives small weights to 0. The default is 0. */
  l1?: number;
  /** `--l2`: a penalty that shrinks all weights. The default is 0. */
  l2?: number;
  /** `--loss_function`. The default is `'squared'`. `'logistic'` takes labels of -1 and 1. */
  loss?: 'squared' | 'logistic';
  /** `--link`: `'logistic'` turns a score into a probability. The default is `'identity'`. */
  link?: 'identity' | 'logistic';
  /** `--adaptive` and so on: the parts of the update to use. The default is all three. */
  update?: readonly ('adaptive' | 'normalized' | 'invariant')[];
  /** `--interactions`, such as `['UA']`. A bandit's default crosses context with actions. */
  interactions?: readonly string[];
  /** `--ignore`: the first letters of namespaces to leave out. The default is none. */
  ignore?: readonly string[];
  /** Whether there is an intercept. The default is true, and false is `--noconstant`. */
  constant?: boolean;
  /** `--ngram`: adds runs of up to this many features. The default is 1, which adds none. */
  ngram?: number;
  /** `--skips`: how many features an n-gram may pass over. The default is 0. */
  skips?: number;
  /** `--hash_seed`: changes the slots that features hash to. The default is 0. */
  hashSeed?: number;
  /** `--random_seed`: makes `choose` repeatable. By default `Math.random` seeds its draws. */
  seed?: number;
}

/** How a bandit explores and learns. The defaults are an object's; a string has VW's. */
export interface BanditOptions extends LinearOptions {
  /** The default is `'squarecb'`, unless another option, such as `epsilon`, implies another. */
  explorer?: Explorer;
  /** `--cb_type`: how a cost is turned into updates. The default is `'mtr'`. */
  costType?: 'mtr' | 'ips' | 'dm' | 'dr';
  /** The share of uniform choices, 0.05 by default. For other explorers, an optional floor. */
  epsilon?: number;
  /** `--first`: how many events are explored uniformly. The default is 500. */
  first?: number;
  /** `--lambda`: how sharply softmax prefers the best. The default is 20. */
  lambda?: number;
  /** `--bag` and `--cover`: how many policies vote. The default is 5 for bag and 3 for cover. */
  policies?: number;
  /** `--psi`: how strongly cover's policies are pushed to disagree. The default is 0.1. */
  psi?: number;
  /** `--gamma_scale`: the larger, the less SquareCB explores. The default is 10. */
  gammaScale?: number;
  /** `--gamma_exponent`: how fast SquareCB stops exploring. The default is 0.5. */
  gammaExponent?: number;
  /** `--mellowness`: the larger, the more RegCB explores. The default is 0.001. */
  mellowness?: number;
  /** `--cb_min_cost`: the lowest cost that RegCB expects. The default is -1. */
  minCost?: number;
  /** `--cb_max_cost`: the highest cost that RegCB expects. The default is 1. */
  maxCost?: number;
  /** `--clip_p`: a floor under logged probabilities. The default is 0. */
  clipProbability?: number;
}

/** What to learn from a log. Whatever is left out follows from the log's first lines. */
export interface LearnerOptions extends BanditOptions {
  /** Whether to train a `Bandit` or a `LinearModel`. By default it follows from the log. */
  kind?: 'bandit' | 'linear';
  /** `--cb_explore`: how many actions a single-line bandit log has. By default, as it shows. */
  actions?: number;
  /** `--csoaa`: how many classes a linear model has. By default, as the log shows. */
  classes?: number;
  /** `--passes`: the most times to go through the log. The default is 1. */
  passes?: number;
  /** Whether several passes hold out every tenth event, and stop early. The default is true. */
  holdout?: boolean;
  /** `-t`: predict and score, but do not learn. The default is false. */
  testOnly?: boolean;
  /** `--json` and `--dsjson`. The default is detected from the log. */
  format?: 'text' | 'json' | 'dsjson';
}

/** How `ws.learn` runs and what it gives back, as opposed to how the learner learns. */
export interface LearnControls extends Cancellable {
  /** Skips events that cannot be read, and counts them in a warning. The default is false. */
  skipBad?: boolean | undefined;
  /** The cost of a bandit's event that has none, or `'unknown'` to learn nothing from it. */
  missingOutcome?: number | 'unknown' | undefined;
  /** Keeps the features' names, for `learner.weights()`. It is slower. The default is false. */
  names?: boolean | undefined;
  /** Returns the predictions as text, in the layout of VW's `-p`. The default is false. */
  predictions?: boolean | undefined;
  /** Returns the parsed examples as a source that needs no parsing. The default is false. */
  cache?: boolean | undefined;
  /** Reports after every so many events. By default the interval doubles, as in VW. */
  progressEvery?: number | undefined;
  /** Called with each row of progress. If it throws, the call rejects with that. */
  onProgress?: ((progress: LearnProgress) => void) | undefined;
}

/** One row of VW's progress table. A loss is absent where there was no label to score. */
export interface LearnProgress {
  /** The mean loss so far, of predictions made before learning. */
  readonly averageLoss?: number;
  /** The mean loss since the row before. */
  readonly sinceLast?: number;
  /** How many events so far, less those held out. */
  readonly examples: number;
  /** The sum of those events' importance weights. */
  readonly weight: number;
  /** The latest event's label, as VW prints it. */
  readonly label: string;
  /** The latest event's prediction, as VW prints it. */
  readonly prediction: string;
  /** How many features the latest event has. */
  readonly features: number;
  /** From 1. */
  readonly pass: number;
  /** Whether the losses are those of held-out events. */
  readonly heldOut: boolean;
}

/** The parts of what `ws.learn` gives that are plain data. */
export interface LearnSummary {
  readonly format: 'text' | 'json' | 'dsjson' | 'cache';
  /** Events learned from or predicted, in one pass. */
  readonly examples: number;
  /** For a bandit, an estimate of its mean cost. Null if no event had a label. */
  readonly averageLoss: number | null;
  /** How many were made, which early stopping can leave short of those asked for. */
  readonly passes: number;
  /** Every row that was reported. `formatProgress` writes them as a table. */
  readonly progress: readonly LearnProgress[];
  /** One for each kind, with its count and its first line. */
  readonly warnings: readonly Warning[];
  /** The text of the log's first labelled event, to pass to `audit`. */
  readonly sample?: string;
  /** In the layout of VW's `-p`. Absent unless `predictions` was set. */
  readonly predictions?: string;
  /** A source for `ws.learn` that needs no parsing. Absent unless `cache` was set. */
  readonly cache?: Uint8Array<ArrayBuffer>;
}

/** One entry in a learner's table. Features that hash to the same slot share it. */
export interface Weight {
  /** As in VW's audit: `U^hour`, `U^device^phone*A^id^news`. Absent unless names were kept. */
  readonly name?: string;
  /** Its position in the table of weights. */
  readonly slot: number;
  /** As stored. */
  readonly weight: number;
  /** After L1 and L2: what a prediction uses. */
  readonly effectiveWeight: number;
}

/** What one feature or interaction adds to a score. */
export interface AuditTerm extends Weight {
  /** As in VW's audit: `U^hour`, `U^device^phone*A^id^news`. */
  readonly name: string;
  readonly hash: number;
  /** The feature's value in this event, or for an interaction the product of its parts'. */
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
  /** Without its namespace. */
  readonly name: string;
  readonly value: number;
  readonly hash: number;
}

/** What `LinearModel.predict` gives. Only a model with classes has `costs`. */
export interface LinearPrediction {
  /** The regression's prediction, or the cheapest class, from 1. */
  readonly value: number;
  /** Each class's predicted cost. One that the example does not list costs `Infinity`. */
  readonly costs?: number[];
}

/** What `ws.detect` takes a source for. Whatever is no log counts as a table. */
export type Detected = { kind: 'table' } | { kind: 'log'; format: LearnSummary['format'] };
