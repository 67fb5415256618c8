import type { Learner as Handle } from '#glue/plain';
import { shareAcrossEntries } from '../entries.js';
import { badParameter, guarded, SherwoodError } from '../errors.js';
import type { BanditOptions } from '../generated/options.js';
import { checkOptions, refuseOptions, toJson } from '../options.js';
import { completeEngine } from '../runtime/local-engine.js';
import { readModelFile } from '../runtime/sources.js';
import type { Source } from '../types.js';
import { checkEvent, costOf, eventJson, normalised } from './events.js';
import { Example } from './example.js';
import { flatten } from './flat-event.js';
import { Learner, ofKind } from './learner.js';
import type { Action, BanditEvent, CheckedEvent, Choice, Outcome } from './types.js';

/** A contextual bandit. It lives with its caller and answers at once, with no workers. */
export class Bandit extends Learner<BanditEvent> {
  /** Tells it from a `LinearModel`, as in what `ws.learn` gives. */
  readonly kind = 'bandit';
  readonly #fixedActions: number | undefined;

  /** @internal */
  constructor(handle: Handle) {
    super(ofKind(handle, true));
    this.#fixedActions = handle.fixedActions();
  }

  /** With no options, it crosses the context with the actions, bins numbers and follows change. */
  static async create(options: BanditOptions | string = {}, ...none: []): Promise<Bandit> {
    refuseOptions('Bandit.create', none);
    const engine = await completeEngine();
    return guarded(() => new Bandit(new engine.Learner(toJson(options))));
  }

  /** Reads our own file or VW's. Each copy draws for itself, unless a `seed` makes it repeatable. */
  static async load(source: Source, options: { seed?: number | undefined } = {}): Promise<Bandit> {
    const [engine, bytes] = await Promise.all([completeEngine(), readModelFile(source)]);
    checkOptions('Bandit.load', options, ['seed'], engine);
    const { seed } = options;
    if (seed != null && !(Number.isSafeInteger(seed) && seed >= 0)) {
      throw badParameter('seed must be a whole number from 0 up.');
    }
    return guarded(() => {
      const handle = engine.Learner.load(bytes);
      if (seed != null) handle.seedDraws(seed);
      return new Bandit(handle);
    });
  }

  /**
   * Combines what copies of one bandit learned apart. `base` is the bandit that they started from,
   * if that had learned anything. All of them stay as they are.
   */
  static async merge(
    bandits: readonly Bandit[],
    options: { base?: Bandit | undefined } = {},
  ): Promise<Bandit> {
    const engine = await completeEngine();
    checkOptions('Bandit.merge', options, ['base'], engine);
    const [first] = Array.isArray(bandits) ? bandits : [];
    if (!first || ![...bandits, options.base ?? first].every((it) => it instanceof Bandit)) {
      throw badParameter(
        'Bandit.merge takes an array of bandits, and then { base }, which is one too.',
      );
    }
    return guarded(() => {
      const merger = new engine.Merger(options.base?.save(), first.save());
      try {
        for (const bandit of bandits) merger.add(bandit.save());
      } catch (error) {
        merger.free();
        throw error;
      }
      return new Bandit(merger.finish());
    });
  }

  /** Draws an action. Keep the result, for `learn`. */
  choose<A extends Action, Context extends object = object>(
    event: BanditEvent<A, Context> & CheckedEvent<A, Context>,
    ...none: []
  ): Choice<A> {
    refuseOptions('choose', none);
    checkEvent(event);
    const input = (this.#fixedActions === undefined && flatten(event)) || this.toJson(event);
    return this.use((handle) => {
      if (typeof input === 'string') handle.read(input, true, false);
      else handle.readFlat(input[0], input[1]);
      const weights = handle.process(false);
      const index = handle.draw(weights);
      const probabilities = normalised(weights);
      const [action, probability] = [event.actions[index] as A, probabilities[index] as number];
      return { index, action, probability, probabilities };
    });
  }

  /** Each action's probability, in the order of the actions. */
  predict<A extends Action, Context extends object = object>(
    event: (BanditEvent<A, Context> & CheckedEvent<A, Context>) | string | Example,
  ): number[] {
    return normalised(this.withEvent(event, 'predict', (handle) => handle.process(false)));
  }

  /** Learns from `{ ...event, ...choice, reward }`, or a labelled event in one of VW's formats. */
  learn<A extends Action, Context extends object = object>(
    outcome: (Outcome<A, Context> & CheckedEvent<A, Context>) | string | Example,
    ...none: []
  ): void {
    refuseOptions('learn', none);
    this.withEvent(outcome, 'learn', (handle) => {
      if (typeof outcome !== 'string' && !(outcome instanceof Example)) {
        const cost = costOf(outcome);
        if (cost === undefined)
          throw new SherwoodError('bad-label', 'learn needs a reward or a cost.');
        handle.credit(outcome.index, cost, outcome.probability);
      }
      handle.process(true);
    });
  }

  /** @internal */
  protected toJson(event: BanditEvent): string {
    return eventJson(event, this.#fixedActions);
  }
}
shareAcrossEntries(Bandit, 'Bandit');
