import { useEffect, useState } from 'preact/hooks';
import type { Metric, TrainProgress } from 'sherwood-ml';

const REDRAW_MILLISECONDS = 80;

/** The scores of one run so far. They are kept out of component state, as they come too fast. */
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

/** Redraws the caller as the log grows, at a pace that leaves the cores to training. */
export function useLiveProgress(log: ProgressLog, running: boolean): void {
  const [, setRounds] = useState(0);
  useEffect(() => {
    if (!running) return;
    const timer = setInterval(() => setRounds(log.train.length), REDRAW_MILLISECONDS);
    return () => clearInterval(timer);
  }, [log, running]);
}
