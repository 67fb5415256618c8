/** What bandits and linear models share. */

import type { Learner as Handle } from '#glue/plain';
import { Resource } from '../disposable.js';
import { badParameter, guarded, SherwoodError } from '../errors.js';
import type { Audit, Warning, Weight, WeightedFeature } from '../generated/results.js';
import { checkOptions } from '../options.js';
import { Example } from './example.js';
import { LearnerSlot } from './learner-slot.js';

const forgotten = new FinalizationRegistry<LearnerSlot>((slot) => slot.free());

/** `Event` is the plain object that it takes, besides VW's text, JSON, DSJSON and an `Example`. */
export abstract class Learner<Event> extends Resource {
  /** Tells a `Bandit` from a `LinearModel`. */
  abstract readonly kind: 'bandit' | 'linear';
  #slot: LearnerSlot | undefined;

  /** @internal */
  constructor(handle: Handle) {
    super();
    this.#slot = new LearnerSlot(handle);
    forgotten.register(this, this.#slot, this);
  }

  /** The learner's options, as VW's string. */
  get options(): string {
    return this.use((handle) => handle.options());
  }

  /** What the events passed to it have given cause to say, counted by kind. */
  get warnings(): readonly Warning[] {
    return this.use((handle) => handle.warnings());
  }

  /** Why each action or class scores as it does. It changes nothing. */
  audit(event: Event | string | Example): Audit[] {
    return this.withEvent(event, 'explain', (handle) => handle.audit());
  }

  /** The event's own features with their weights. Interactions are in `audit`. */
  inspect(event: Event | string | Example): WeightedFeature[] {
    return this.withEvent(event, 'explain', (handle) => handle.inspect());
  }

  /** The largest weights, the strongest first. */
  weights(options: { top?: number } = {}): Weight[] {
    checkOptions('weights', options, ['top']);
    const { top = 20 } = options;
    if (!(top >= 0)) throw badParameter(`top must be a count, not ${top}.`);
    return this.use((handle) => handle.strongest(Math.min(top, 2 ** 31)));
  }

  /** Our own file, which keeps all that it has learned, or VW's, which cannot hold binned numbers. */
  save(format: 'sherwood' | 'vw' = 'sherwood'): Uint8Array<ArrayBuffer> {
    if (format !== 'sherwood' && format !== 'vw') {
      throw badParameter(`A learner is saved as 'sherwood' or 'vw', not as "${format}".`);
    }
    return this.use((handle) => handle.save(format === 'vw') as Uint8Array<ArrayBuffer>);
  }

  /** Frees its weights now. Using it then throws. Doing so twice is harmless. */
  dispose(): void {
    forgotten.unregister(this);
    this.#slot?.free();
    this.#slot = undefined;
  }

  /** @internal */
  protected abstract toJson(event: Event): string;

  /** @internal */
  protected use<T>(call: (handle: Handle) => T): T {
    const slot = this.#slot;
    if (slot) return guarded(() => call(slot.open()));
    throw new SherwoodError('disposed', 'The learner has been disposed. Create or load it again.');
  }

  /** @internal */
  protected withEvent<T>(
    event: Event | string | Example,
    purpose: 'explain' | 'learn' | 'predict',
    call: (handle: Handle) => T,
  ): T {
    const text = typeof event === 'string' || event instanceof Example ? event : this.toJson(event);
    return this.use((handle) => {
      if (typeof text !== 'string') handle.readPacked(text.packed());
      else if (purpose === 'learn') handle.read(text, text !== event, false);
      else handle.readToScore(text, text !== event, purpose === 'explain');
      return call(handle);
    });
  }
}

/** Takes over a handle if it is of the kind wanted, and frees it otherwise. */
export function ofKind(handle: Handle, wantsBandit: boolean): Handle {
  if (handle.isBandit() === wantsBandit) return handle;
  handle.free();
  throw badParameter(
    wantsBandit
      ? 'This is a linear model, not a bandit. Use LinearModel, or an option such as --cb_explore_adf.'
      : 'This is a bandit, not a linear model. Use Bandit.',
  );
}
