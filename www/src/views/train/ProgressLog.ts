import type { Metric, TrainProgress } from 'sherwood-ml';

/** The scores of a run's first fit so far, and its pace. Later fits report nothing. */
export class ProgressLog {
  metric: Metric | undefined;
  readonly train: number[] = [];
  readonly validation: number[] = [];
  #maxRounds = 0;
  #firstAt = 0;
  #lastAt = 0;
  readonly #startedAt = performance.now();

  constructor(readonly stopsEarly = false) {}

  readonly add = ({ metric, train, validation, rounds }: TrainProgress): void => {
    this.metric = metric;
    this.train.push(train);
    if (validation !== undefined) this.validation.push(validation);
    this.#maxRounds = rounds;
    this.#lastAt = performance.now();
    this.#firstAt ||= this.#lastAt;
  };

  get seconds(): number {
    return (performance.now() - this.#startedAt) / 1000;
  }

  /** If every round runs. Unknown until there is a pace to go by. */
  get secondsLeft(): number | undefined {
    if (this.#lastAt - this.#firstAt < 200) return undefined;
    return ((this.#maxRounds - this.train.length) * this.#pace) / 1000;
  }

  /** Nothing says that a fit has stopped early, except that its rounds no longer come. */
  get isPastFirstFit(): boolean {
    const rounds = this.train.length;
    if (rounds > 0 && rounds === this.#maxRounds) return true;
    return this.stopsEarly && rounds > 1 && performance.now() - this.#lastAt > 400 + 5 * this.#pace;
  }

  get #pace(): number {
    return (this.#lastAt - this.#firstAt) / (this.train.length - 1);
  }
}
