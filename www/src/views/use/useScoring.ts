import { useLayoutEffect, useState } from 'preact/hooks';
import { useJob } from '../../hooks/useJob';
import { type Scored, type ScoringRequest, score } from './score';

export type ScoringJob = ReturnType<typeof useScoring>;

/** The file that a model last scored. It is held above the tabs, to survive a change of tab. */
export function useScoring(modelId: string | undefined) {
  const { state, start, clear } = useJob<Scored>();
  const [request, setRequest] = useState<ScoringRequest>();
  function begin(next: ScoringRequest) {
    setRequest(next);
    start((signal) => score(next, signal));
  }
  function dismiss() {
    setRequest(undefined);
    clear();
  }
  useLayoutEffect(() => dismiss, [modelId]);
  return { state, request, begin, dismiss };
}
