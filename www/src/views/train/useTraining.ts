import { useState } from 'preact/hooks';
import type { Table, TrainOptions } from 'sherwood-ml';
import { useLongJob } from '../../hooks/useLongJob';
import { toStored } from '../../shared/threshold';
import { engine } from '../../workspace/engine';
import { type Item, newId, type Run, type TableItem } from '../../workspace/items';
import { readingOf } from '../../workspace/readings';
import { toSnapshot } from '../../workspace/snapshots';
import { store } from '../../workspace/store';
import { useResults } from '../../workspace/useResults';
import { firstDecision } from '../quality/firstDecision';
import { ProgressLog } from './ProgressLog';
import { toTrainOptions, withTask } from './question';

export type Training = ReturnType<typeof useTraining>;

/** A table's runs, the one under way, and the tab that follows it. */
export function useTraining(item: TableItem, picked: Item, settledTable: () => Promise<Table>) {
  const { state, start, cancel } = useLongJob(item.id);
  const { all: runs, current: run, choose } = useResults(item, 'model', picked);
  const [progress, setProgress] = useState(() => new ProgressLog());
  /** Ends the run and keeps its best model so far, once there is one. */
  const [stop, setStop] = useState<() => void>();
  const [tab, setTab] = useState(run ? 'Trees' : 'Data');

  function train(given: Run['options']) {
    const log = new ProgressLog();
    const stopper = new AbortController();
    setProgress(log);
    setStop(undefined);
    setTab('Runs');
    start(async (signal) => {
      const table = await settledTable();
      const asked = await withTask(table, given, signal);
      const controls: TrainOptions = {
        signal: AbortSignal.any([signal, stopper.signal]),
        onProgress: log.add,
        onModel(interim, effort) {
          log.keep(interim, effort);
          setStop(() => () => stopper.abort());
        },
      };
      const [model, options] = await (await engine)
        .train(table, { ...toTrainOptions(asked), ...controls })
        .then(
          (finished) => [finished, asked] as const,
          (error: unknown) => {
            if (!stopper.signal.aborted || !log.interim) throw error;
            return [log.interim.model, { ...asked, effort: log.interim.effort }] as const;
          },
        );
      if (model !== log.interim?.model) log.interim?.model.dispose();
      const { rounds, training, assessment, warnings } = model;
      const how = {
        version: 3 as const,
        fileName: item.file.name,
        savedAs: item.savedAs,
        read: readingOf(table),
        options,
        seconds: log.seconds,
      };
      const refitted = model.params?.refit === true;
      const report = training && { ...how, refitted, rounds, training, assessment, warnings };

      // A finished model is kept even if the job is now cancelled, unless its table was removed.
      const saved = await toSnapshot(model);
      if (!store.find(item.id)) return model;
      const made = { id: newId(), name: 'Run 1', sourceId: item.id, ...saved };
      const { threshold: useful, fields } = firstDecision(model, run);
      const threshold = useful && toStored(model, useful);
      store.add({
        ...made,
        kind: 'model',
        ...(report && { run: report }),
        ...(threshold && { threshold }),
        ...(fields && { fields }),
      });
      store.hold(made.id, model);
      choose(made.id);
      // A first run leads to its trees. After that, people are comparing runs.
      if (runs.length === 0) setTab((shown) => (shown === 'Runs' ? 'Trees' : shown));
      return {};
    });
  }

  return { state, progress, runs, run, choose, tab, setTab, train, cancel, stop };
}
