import { useLayoutEffect, useState } from 'preact/hooks';
import type { LearnProgress, LearnResult } from 'sherwood-ml';
import { engine } from '../engine';
import type { MissingOutcome } from '../policy/MissingOutcomeField';
import { useJob } from '../shared/useJob';

export type Learner = LearnResult['learner'];

export interface Request {
  /** VW's option string. If it is empty, the package chooses from the log. */
  readonly options: string;
  readonly skipBad: boolean;
  readonly missingOutcome?: MissingOutcome;
}

const AUTOMATIC: Request = { options: '', skipBad: false };

/** Learns from a log at once, and again on request. */
export function useLearning(file: File) {
  const { state, start, cancel } = useJob<LearnResult & { dispose(): void }>();
  const [latest, setLatest] = useState({ request: AUTOMATIC, progress: [] as LearnProgress[] });

  function learn(request: Request) {
    const progress: LearnProgress[] = [];
    setLatest({ request, progress });
    start(async (signal) => {
      const run = await (await engine).learn(file, request.options || {}, {
        names: true,
        skipBad: request.skipBad,
        missingOutcome: request.missingOutcome,
        signal,
        progressEvery: reportInterval(file),
        onProgress: (row) => progress.push(row),
      });
      return { ...run, dispose: () => run.learner.dispose() };
    });
  }

  useLayoutEffect(() => learn(AUTOMATIC), []);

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
