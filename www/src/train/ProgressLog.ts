import type { Metric, TrainProgress } from 'sherwood-ml';

/** The scores of one run so far, and its pace. */
export class ProgressLog {
  metric: Metric | undefined;
  readonly train: number[] = [];
  readonly validation: number[] = [];
  #mostRounds = 0;
  #firstAt = 0;
  #lastAt = 0;

  constructor(
    readonly stopsEarly = false,
    readonly refits = false,
  ) {}

  readonly add = ({ metric, train, validation, rounds }: TrainProgress): void => {
    this.metric = metric;
    this.train.push(train);
    if (validation !== undefined) this.validation.push(validation);
    this.#mostRounds = rounds;
    this.#lastAt = performance.now();
    this.#firstAt ||= this.#lastAt;
  };

  /** If every round runs. Unknown until there is a pace to go by. */
  get secondsLeft(): number | undefined {
    if (this.#lastAt - this.#firstAt < 200) return undefined;
    return ((this.#mostRounds - this.train.length) * this.#pace) / 1000;
  }

  /** Whether rounds have stopped coming, as they do while the model is fitted again. */
  get isQuiet(): boolean {
    return this.train.length > 1 && performance.now() - this.#lastAt > 400 + 5 * this.#pace;
  }

  get #pace(): number {
    return (this.#lastAt - this.#firstAt) / (this.train.length - 1);
  }
}
