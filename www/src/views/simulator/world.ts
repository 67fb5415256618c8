/** A made-up news site: each kind of reader likes each topic to a different, hidden degree. */

import { seededRandom } from '../../shared/random';

const READERS = [
  'student',
  'commuter',
  'parent',
  'retiree',
  'tourist',
  'farmer',
  'nurse',
  'trader',
  'artist',
  'teacher',
  'driver',
  'cook',
];
const TOPICS = [
  'sport',
  'politics',
  'music',
  'food',
  'travel',
  'science',
  'film',
  'money',
  'health',
  'books',
  'weather',
  'games',
];
const DEVICES = ['phone', 'tablet', 'laptop'];

export const MAX_READERS = READERS.length;
export const MAX_TOPICS = TOPICS.length;

/** The chance of a click on a reader's favourite topic, and its range on the others. */
const FAVOURITE = 0.6;
const OTHERS = { min: 0.05, max: 0.35 };
const AGES = { min: 18, count: 60 };

export interface WorldSettings {
  readonly readers: number;
  readonly topics: number;
  readonly seed: number;
  /** Whether a reader's kind shows only in their age, which comes as a raw number beside an id. */
  readonly hasRawNumbers: boolean;
  /** After how many visits every favourite moves to the next topic. With 0, none does. */
  readonly changeAt: number;
}

export interface Visit {
  /** The device and the id have no bearing on clicks, which a learner has to find out. */
  readonly context: Readonly<Record<string, string | number>>;
  /** Whether this visitor would click. Every explorer meets the same luck. */
  clicks(topic: number): boolean;
  /** The clicks that this topic is expected to lose against the reader's favourite. */
  regret(topic: number): number;
}

export class World {
  readonly topics: readonly string[];
  readonly #chances: readonly (readonly number[])[];
  readonly #random: () => number;
  #visits = 0;

  constructor(readonly settings: WorldSettings) {
    const { readers, topics, seed } = settings;
    this.#random = seededRandom(seed);
    this.topics = TOPICS.slice(0, topics);
    // Favourites go round the topics, so that no one topic is best for everybody.
    const first = this.pick(topics);
    this.#chances = Array.from({ length: readers }, (_, reader) =>
      this.topics.map((_, topic) =>
        topic === (first + reader) % topics
          ? FAVOURITE
          : OTHERS.min + this.#random() * (OTHERS.max - OTHERS.min),
      ),
    );
  }

  nextVisit(): Visit {
    const { readers, topics, hasRawNumbers, changeAt } = this.settings;
    const age = this.pick(AGES.count);
    const reader = Math.floor((age / AGES.count) * readers);
    const device = DEVICES[this.pick(DEVICES.length)] ?? '';
    const [luck, userId] = [this.#random(), this.pick(1_000_000)];
    const shift = changeAt > 0 && this.#visits++ >= changeAt ? topics - 1 : 0;
    const chance = (topic: number) => this.#chances[reader]?.[(topic + shift) % topics] ?? 0;
    return {
      context: hasRawNumbers
        ? { age: AGES.min + age, userId, device }
        : { reader: READERS[reader] ?? '', device },
      clicks: (topic) => luck < chance(topic),
      regret: (topic) => FAVOURITE - chance(topic),
    };
  }

  /** A whole number below `count`, each as likely as the next. */
  pick(count: number): number {
    return Math.floor(this.#random() * count);
  }
}
