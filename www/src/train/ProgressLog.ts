import type { Metric, TrainProgress } from 'sherwood-ml';

/** The scores of one run so far. */
export class ProgressLog {
  metric: Metric | undefined;
  readonly train: number[] = [];
  readonly validation: number[] = [];

  readonly add = ({ metric, train, validation }: TrainProgress): void => {
    this.metric = metric;
    this.train.push(train);
    if (validation !== undefined) this.validation.push(validation);
  };
}
