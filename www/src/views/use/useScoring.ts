import { useLayoutEffect, useState } from 'preact/hooks';
import { useLongJob } from '../../hooks/useLongJob';
import type { ModelItem } from '../../workspace/items';
import { store } from '../../workspace/store';
import { type Scored, type ScoringRequest, score } from './score';

export type ScoringJob = ReturnType<typeof useScoring>;

/** The file that a model last scored. It is held above the tabs, to survive a change of tab. */
export function useScoring(item: ModelItem | undefined) {
  const { state, start, clear } = useLongJob<Scored>(
    (store.find(item?.sourceId) ?? item)?.id ?? '',
  );
  const [request, setRequest] = useState<ScoringRequest>();
  const [reasonShare, setReasonShare] = useState(1);

  function begin(next: ScoringRequest) {
    setRequest(next);
    setReasonShare(1);
    start((signal) => score(next, signal, setReasonShare));
  }

  function dismiss() {
    setRequest(undefined);
    clear();
  }

  useLayoutEffect(() => dismiss, [item?.id]);
  return { state, request, reasonShare, begin, dismiss };
}
