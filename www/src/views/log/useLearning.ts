import { useLayoutEffect, useState } from 'preact/hooks';
import type { LearnProgress, LearnResult } from 'sherwood-ml';
import { useJob } from '../../hooks/useJob';
import { engine } from '../../workspace/engine';
import type { LogItem } from '../../workspace/items';
import { store } from '../../workspace/store';

export type Learner = LearnResult['learner'];

export interface LearnRequest {
  /** VW's option string. If it is empty, the package chooses from the log. */
  readonly options: string;
  readonly skipBad: boolean;
}

/** Learns from a log at once, as it last did, and again on request. */
export function useLearning(item: LogItem) {
  const { file, options = '', skipBad = false, missingOutcome } = item;
  const { state, start, cancel } = useJob<LearnResult & { dispose(): void }>();
  const [latest, setLatest] = useState({
    request: { options, skipBad },
    progress: [] as LearnProgress[],
  });

  function learn(request: LearnRequest) {
    const progress: LearnProgress[] = [];
    setLatest({ request, progress });
    start(async (signal) => {
      const run = await (await engine).learn(file, request.options || {}, {
        names: true,
        skipBad: request.skipBad,
        missingOutcome,
        signal,
        progressEvery: reportInterval(file),
        onProgress: (row) => progress.push(row),
      });
      if (request.options !== options || request.skipBad !== skipBad) store.change(item, request);
      return { ...run, dispose: () => run.learner.dispose() };
    });
  }

  useLayoutEffect(() => learn(latest.request), [missingOutcome]);

  return { state, ...latest, learn, cancel };
}

/**
 * The number of events is unknown until the end, but grows with the file. So this gives some
 * hundreds of reports whatever its size, where doubling intervals would leave the curve still.
 */
function reportInterval({ name, size }: File): number {
  const likelyBytes = name.endsWith('.gz') ? size * 10 : size;
  return Math.max(1, Math.round(likelyBytes / 100_000));
}
