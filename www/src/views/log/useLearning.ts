import { useLayoutEffect, useState } from 'preact/hooks';
import type { LearnProgress, LearnResult } from 'sherwood-ml';
import { useLongJob } from '../../hooks/useLongJob';
import { engine } from '../../workspace/engine';
import { type Item, type LogItem, newId } from '../../workspace/items';
import { store } from '../../workspace/store';
import { useResults } from '../../workspace/useResults';

export type Learner = LearnResult['learner'];

export interface LearnRequest {
  /** VW's option string. If it is empty, the package chooses from the log. */
  readonly options: string;
  readonly skipBad: boolean;
}

/** A log's learners. The first is learned at once, and others on request. */
export function useLearning(item: LogItem, picked: Item) {
  const { file, missingOutcome } = item;
  const { state, start, cancel, clear } = useLongJob(item.id);
  const { all, current, choose } = useResults(item, 'learner', picked);
  const requestOf = ({ options = '', skipBad = false }: Pick<LogItem, 'options' | 'skipBad'>) => ({
    options,
    skipBad,
  });
  const [request, setRequest] = useState<LearnRequest>(() => requestOf(current?.run ?? item));
  const [progress, setProgress] = useState<LearnProgress[]>([]);

  function learn(asked: LearnRequest) {
    const rows: LearnProgress[] = [];
    setRequest(asked);
    setProgress(rows);
    start(async (signal) => {
      const { learner, ...summary } = await (await engine).learn(file, asked.options || {}, {
        names: true,
        skipBad: asked.skipBad,
        missingOutcome,
        signal,
        progressEvery: reportInterval(file),
        onProgress: (row) => rows.push(row),
      });
      if (!store.find(item.id)) return learner;
      const id = newId();
      const saved = new File([learner.save()], 'learner.sherwood');
      const run = { ...summary, ...asked, missingOutcome };
      store.add({ kind: 'learner', id, name: 'Learner 1', file: saved, sourceId: item.id, run });
      store.hold(id, learner);
      store.change(item, asked);
      choose(id);
      return {};
    });
  }

  useLayoutEffect(() => {
    if (!current || current.run?.missingOutcome !== missingOutcome) learn(request);
  }, [missingOutcome]);
  useLayoutEffect(() => {
    if (current?.run && state.status !== 'running') setRequest(requestOf(current.run));
  }, [current?.id]);
  return { state, request, progress, all, current, choose, learn, cancel, clear };
}

/**
 * The number of events is unknown until the end, but grows with the file. So this gives some
 * hundreds of reports whatever its size, where doubling intervals would leave the curve still.
 */
function reportInterval({ name, size }: File): number {
  const likelyBytes = name.endsWith('.gz') ? size * 10 : size;
  return Math.max(1, Math.round(likelyBytes / 100_000));
}
