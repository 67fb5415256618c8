import type { Effort, Metric, Model, TrainProgress } from 'sherwood-ml';

/** How far a run has come: the curves of its first forest, its pace, and its best model so far. */
export class ProgressLog {
  metric: Metric | undefined;
  readonly train: number[] = [];
  readonly validation: number[] = [];
  latest: TrainProgress | undefined;
  interim: { readonly model: Model; readonly effort: Effort } | undefined;
  #firstForest: number | undefined;
  readonly #startedAt = performance.now();

  readonly add = (progress: TrainProgress): void => {
    this.latest = progress;
    const { kind, fit, metric, train, validation } = progress;
    if (kind === 'trees') this.#firstForest ??= fit;
    if (fit !== this.#firstForest) return;
    this.metric = metric;
    this.train.push(train);
    if (validation !== undefined) this.validation.push(validation);
  };

  readonly keep = (model: Model, effort: Effort): void => {
    this.interim?.model.dispose();
    this.interim = { model, effort };
  };

  get seconds(): number {
    return (performance.now() - this.#startedAt) / 1000;
  }

  /** Unknown until there is a pace to go by. */
  get secondsLeft(): number | undefined {
    const share = this.latest?.share ?? 0;
    if (this.seconds < 0.5 || share < 0.03 || share === 1) return undefined;
    return (this.seconds * (1 - share)) / share;
  }
}
