import type { Learner as Handle } from '#glue/plain';
import { openStore } from '#platform';
import { eventJson, normalised } from '../bandit/events.js';
import type { Action, BanditEvent, CheckedEvent } from '../bandit/types.js';
import { badParameter, describe, guarded, isFailure, SherwoodError, toError } from '../errors.js';
import { checkOptions, refuseOptions, toJson } from '../options.js';
import type { Engine } from '../runtime/builds.js';
import { completeEngine } from '../runtime/local-engine.js';
import { textOf } from './decision-log.js';
import { draw } from './draw.js';
import { eventId, newWriter, readEventId, tagOf } from './event-id.js';
import { Journal } from './journal.js';
import { liftOf } from './lift.js';
import type { JournalRecord } from './records.js';
import { readSettings, type Settings } from './settings.js';
import { DeciderState, emptyFacts, type Facts } from './state.js';
import type { DeciderChoice, DeciderEvent, DeciderOptions, DeciderStats, Lift } from './types.js';

/** Decisions are stored a few at a time. A reward goes at once, as a click often ends the page. */
const DECISION_DELAY = 50;
const RETRY_DELAY = 5000;
/** A store that does not answer must not keep the app from choosing. */
const MAX_OPENING = 5000;

/** A bandit with the whole loop around it: it chooses, waits for rewards, learns, and stores itself. */
export class Decider {
  /** Deciders with one name and one store are one learner. */
  readonly name: string;
  readonly #settings: Settings;
  readonly #engine: Engine;
  readonly #tag: string;
  readonly #writer = newWriter();
  /** It has a journal, or with the store `'memory'` only a state. */
  readonly #holder: Journal | { state: DeciderState };
  readonly #unsubscribe: (() => void) | undefined;
  #serial = 0;
  #error: SherwoodError | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** The last sync that was asked for, and the same while it has not started. */
  #last: Promise<void> | undefined;
  #next: Promise<void> | undefined;
  #closing: Promise<void> | undefined;

  /** @internal */
  constructor(name: string, settings: Settings, engine: Engine) {
    this.name = name;
    this.#settings = settings;
    this.#engine = engine;
    this.#tag = tagOf(name);
    const { store: given } = settings;
    if (given === 'memory') {
      this.#holder = { state: this.#makeState(emptyFacts()) };
      return;
    }
    const store = typeof given === 'object' ? given : openStore(name, given);
    this.#holder = new Journal(store, {
      tag: this.#tag,
      writer: this.#writer,
      makeState: (facts, saved) => this.#makeState(facts, saved),
      onLoss: (error) => this.#report(error),
    });
    this.#unsubscribe = store.subscribe?.(() => this.#syncSoon(0));
  }

  /** Opens the decider of this name, or starts it. If the store fails, it still opens and chooses. */
  static async open(name: string, options: DeciderOptions = {}): Promise<Decider> {
    const engine = await completeEngine();
    const decider = guarded(() => new Decider(name, readSettings(name, options, engine), engine));
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, MAX_OPENING);
      void decider.#sync().then(() => resolve(clearTimeout(timer)));
    });
    return decider;
  }

  /** Draws an action, or `count` of them, at once. Show it, and keep the `eventId` for `reward`. */
  choose<A extends Action, Context extends object = object>(
    event: DeciderEvent<A, Context> & CheckedEvent<A, Context>,
    ...none: []
  ): DeciderChoice<A> {
    refuseOptions('choose', none);
    const { control, rewardWindow, defaultReward, now } = this.#settings;
    const state = this.#state();
    const time = now();
    state.learnUntil(time);
    const { choices, share, isControl, slots } = guarded(() =>
      draw<A>(state.learner, event, control),
    );
    const deadline = Math.ceil(time + rewardWindow);
    const id = eventId(
      this.#tag,
      deadline,
      slots.length,
      this.#writer + (this.#serial++).toString(36),
    );
    this.#record({ id, time, deadline, defaultReward, share, isControl, slots }, DECISION_DELAY);
    const { index, action, probability, probabilities } = choices[0] as DeciderChoice<A>;
    const actions = choices.map((it) => it.action);
    return {
      eventId: id,
      index,
      action,
      probability,
      probabilities,
      actions,
      slots: choices,
      isControl,
    };
  }

  /**
   * Adds to what a decision earned. One of several slots needs its `slot`, from 0. A reward that is
   * too late, or is for no decision, is only counted in `stats`.
   */
  reward(eventId: string, value: number, options: { slot?: number | undefined } = {}): void {
    checkOptions('reward', options, ['slot']);
    if (typeof eventId !== 'string') throw badParameter('reward takes the eventId of a choice.');
    if (typeof value !== 'number' || !Number.isFinite(Math.fround(value))) {
      throw new SherwoodError('bad-label', `The reward must be a finite number, not ${value}.`);
    }
    const { deadline, slots } = readEventId(this.#tag, eventId) ?? {};
    const { slot = slots === 1 ? 0 : -1 } = options;
    if (slots && !(Number.isInteger(slot) && slot >= 0 && slot < slots)) {
      throw badParameter(`Say which slot earned the reward: { slot } is from 0 to ${slots - 1}.`);
    }
    this.#record(
      { id: slots ? eventId : '', time: this.#settings.now(), deadline, slot, value },
      0,
    );
  }

  /** Each action's probability outside the control share. It makes no decision. */
  predict<A extends Action, Context extends object = object>(
    event: BanditEvent<A, Context> & CheckedEvent<A, Context>,
  ): number[] {
    const [{ learner }, json] = [this.#upToDate(), eventJson(event, undefined)];
    return guarded(() => {
      learner.read(json, true, false);
      return normalised(learner.process(false));
    });
  }

  /** What it has done so far, and whether all of that is stored. */
  stats(): DeciderStats {
    const [{ counts }, journal] = [this.#upToDate(), this.#journal()];
    return {
      ...counts,
      waiting: counts.decisions - counts.learned,
      unsaved: journal?.unsaved ?? 0,
      lost: journal?.lost ?? 0,
      ...(this.#error && { error: this.#error }),
    };
  }

  /** How its own choices compare with the control share. Nothing until each has been learned from. */
  lift(): Lift | undefined {
    return liftOf(this.#upToDate().facts().lift);
  }

  /** What it has learned, as a file for `Bandit.load`. */
  save(): Uint8Array<ArrayBuffer> {
    return guarded(() => this.#upToDate().learner.save(false) as Uint8Array<ArrayBuffer>);
  }

  /** The latest decisions that it learned from, as DSJSON, for `ws.readLog`, `ws.learn` or VW. */
  async log(): Promise<Blob> {
    this.#state();
    await this.#sync();
    const { segments, tail } = this.#upToDate().facts().log;
    const parts = (await this.#journal()?.readLog()) ?? [...segments, tail].map(textOf);
    return new Blob(parts, { type: 'application/x-ndjson' });
  }

  /**
   * Stores all that it has been told, and reads what other tabs have stored. It does both by itself,
   * so await this only to be sure. If the store fails, it rejects with the error `not-stored`.
   */
  async flush(): Promise<void> {
    this.#state();
    await this.#flush();
    if (!this.#closing) this.#upToDate();
  }

  /** Flushes, and frees it even if that fails. Decisions that still wait are learned when it reopens. */
  close(): Promise<void> {
    this.#closing ??= this.#flush().finally(() => {
      clearTimeout(this.#timer);
      this.#unsubscribe?.();
      this.#holder.state.learner.free();
    });
    return this.#closing;
  }

  async #flush(): Promise<void> {
    const lost = this.#journal()?.lost;
    await this.#sync();
    if (this.#error) throw this.#error;
    if (this.#journal()?.lost === lost) return;
    throw new SherwoodError('not-stored', 'Some decisions were lost. stats() counts them.');
  }

  #journal(): Journal | undefined {
    return this.#holder instanceof Journal ? this.#holder : undefined;
  }

  #state(): DeciderState {
    if (!this.#closing) return this.#holder.state;
    throw new SherwoodError('disposed', 'The decider has been closed. Open it again.');
  }

  /** Unlike `choose`, this ends a window on its last millisecond. */
  #upToDate(): DeciderState {
    const state = this.#state();
    state.learnUntil(Math.floor(this.#settings.now()) + 1);
    return state;
  }

  #makeState(facts: Facts, saved = this.#settings.from): DeciderState {
    const { halfLife, seed, maxLogBytes } = this.#settings;
    const learner: Handle = saved
      ? this.#engine.Learner.load(saved)
      : new this.#engine.Learner('{}');
    learner.setHalfLife(toJson({ halfLife }));
    // The same draws after every reload would make the logged probabilities untrue.
    const { decisions } = facts.counts;
    learner.seedDraws(seed === undefined ? seed : (seed % 2 ** 24) * 2 ** 28 + decisions);
    const onFault = (thrown: unknown): void => this.#report(toError(thrown));
    return new DeciderState(learner, facts, { maxLogBytes, onFault });
  }

  #report(error: SherwoodError): void {
    // What the app's handler throws must not stop a sync halfway.
    queueMicrotask(() => this.#settings.onError(error));
  }

  #record(record: JournalRecord, delay: number): void {
    this.#state().apply(record);
    this.#journal()?.append(record);
    this.#syncSoon(delay);
  }

  #syncSoon(delay: number): void {
    if (this.#closing || !this.#journal()) return;
    if (delay === 0 && !this.#error) void this.#sync();
    else this.#timer ??= setTimeout(() => void this.#sync(), delay);
  }

  /** Ends once a sync that starts from now on has. It never rejects, but sets `#error`. */
  #sync(): Promise<void> {
    const journal = this.#journal();
    if (!journal) return Promise.resolve();
    this.#next ??= (async () => {
      await this.#last;
      clearTimeout(this.#timer);
      this.#timer = this.#next = undefined;
      const learnDue = (): void => journal.state.learnUntil(this.#settings.now());
      await journal.sync(learnDue, this.#closing !== undefined).then(
        () => {
          this.#error = undefined;
        },
        (cause: unknown) => this.#fail(cause, journal.unsaved),
      );
    })();
    this.#last = this.#next;
    return this.#last;
  }

  #fail(cause: unknown, count: number): void {
    const reason = describe(isFailure(cause) ? toError(cause) : cause);
    const message = `The decider "${this.name}" cannot use its store: ${reason}. It goes on choosing and learning, but that is only in memory, where ${count} decisions and rewards wait.`;
    const error = new SherwoodError('not-stored', message, { cause, count });
    if (!this.#error) this.#report(error);
    this.#error = error;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#sync(), RETRY_DELAY);
    // Trying again is no reason for Node to stay.
    this.#timer.unref?.();
  }
}
