import { useLayoutEffect, useState } from 'preact/hooks';
import { useJob } from '../../hooks/useJob';
import { type Order, type Scored, score } from './score';

export type ScoringJob = ReturnType<typeof useScoring>;

/** The file that a model last scored. It is held above the tabs, so that it outlasts a look at another. */
export function useScoring(modelId: string | undefined) {
  const { state, start, clear } = useJob<Scored>();
  const [order, setOrder] = useState<Order>();
  function begin(next: Order) {
    setOrder(next);
    start((signal) => score(next, signal));
  }
  function dismiss() {
    setOrder(undefined);
    clear();
  }
  useLayoutEffect(() => dismiss, [modelId]);
  return { state, order, begin, dismiss };
}
