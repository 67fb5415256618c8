/** The plain data that bandits and linear models take and give. */

/** A number is a quantity, and text is a category. An object or an array is a namespace. */
export type FeatureValue =
  number | string | boolean | null | undefined | readonly unknown[] | object;

/** Features by name. `id` is a category even when it is a number. */
export type Features = Readonly<Record<string, FeatureValue>>;

/** Objects whose properties are not their content, and which a learner therefore refuses. */
type Opaque =
  | Date
  | RegExp
  | ReadonlyMap<unknown, unknown>
  | ReadonlySet<unknown>
  | PromiseLike<unknown>
  | symbol
  | ((...args: never) => unknown);

/** `T`, with `never` in place of each part that is no feature, such as a `Date`. */
export type AsFeatures<T> = T extends Opaque
  ? never
  : T extends ArrayBufferView
    ? T
    : T extends object
      ? { [Key in keyof T]: AsFeatures<T[Key]> }
      : T;

/** A bare string or number stands for `{ id }`. */
export type Action = string | number | object;

/** One occasion to choose: what is known, and what is on offer. */
export interface BanditEvent<A extends Action = Action, Context extends object = object> {
  /** Features of the user or the moment, in the namespace `U`. The default is none. */
  context?: Context | undefined;
  /** At least one. Their features are in the namespace `A`. */
  actions: readonly A[];
}

/** Holds an event to the features that a learner takes, so that a `Date` in it does not compile. */
export interface CheckedEvent<A, Context> {
  context?: NoInfer<AsFeatures<Context>> | undefined;
  actions: readonly NoInfer<AsFeatures<A>>[];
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
export type Outcome<A extends Action = Action, Context extends object = object> = BanditEvent<
  A,
  Context
> & {
  /** The chosen action's position in `actions`, from 0. */
  index: number;
  /** The chance that it had when it was chosen: above 0, and at most 1. */
  probability: number;
  /** Every action's chance, which `toDsjson` logs. Learning does not need them. */
  probabilities?: readonly number[] | undefined;
} & ({ reward: number; cost?: undefined } | { cost: number; reward?: undefined });

/** What `LinearModel.predict` gives. Only a model with classes has `costs`. */
export interface LinearPrediction {
  /** The regression's prediction, or the cheapest class, from 1. */
  readonly value: number;
  /** Each class's predicted cost. One that the example does not list costs `Infinity`. */
  readonly costs?: number[];
}
