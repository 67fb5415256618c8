import { useState } from 'preact/hooks';
import type { Model, Table, Workspace } from 'sherwood-ml';
import { DataPanel } from './data/DataPanel';
import type { Sample } from './data/samples';
import { TableSummary } from './data/TableSummary';
import { useJob } from './shared/useJob';
import { defaultTarget } from './train/defaultTarget';
import { Outcome } from './train/Outcome';
import { ProgressLog } from './train/ProgressLog';
import type { Settings } from './train/settings';
import { ThreadNote } from './train/ThreadNote';
import { TrainForm } from './train/TrainForm';
import { TreePanel } from './tree/TreePanel';

/** Holds what the panels share: one table, the choices made about it, and one model. */
export function App({ workspace }: { workspace: Promise<Workspace> }) {
  const reading = useJob<Table>();
  const training = useJob<Model>();
  const [sourceName, setSourceName] = useState('');
  const [chosenTarget, setChosenTarget] = useState<string>();
  const [leftOut, setLeftOut] = useState<ReadonlySet<string>>(new Set());
  const [progress, setProgress] = useState(() => new ProgressLog());

  const table = reading.state.status === 'done' ? reading.state.result : undefined;
  const model = training.state.status === 'done' ? training.state.result : undefined;
  const target = chosenTarget ?? (table ? defaultTarget(table) : '');

  function read(source: File | URL, name: string, presetTarget?: string) {
    // Training stops first, since the table it reads is about to go.
    training.clear();
    setSourceName(name);
    setChosenTarget(presetTarget);
    setLeftOut(new Set());
    reading.start(async (signal) => (await workspace).readTable(source, { name, signal }));
  }

  function train(data: Table, settings: Settings) {
    const log = new ProgressLog();
    const ignore = [...leftOut].filter((name) => name !== target);
    setProgress(log);
    training.start(async (signal) =>
      (await workspace).train(data, { ...settings, target, ignore, signal, onProgress: log.add }),
    );
  }

  return (
    <>
      <DataPanel
        state={reading.state}
        sourceName={sourceName}
        onFile={(file) => read(file, file.name)}
        onSample={(sample: Sample) => read(sample.url, sample.fileName, sample.target)}
      >
        {table && (
          <TableSummary table={table} target={target} leftOut={leftOut} onLeftOut={setLeftOut} />
        )}
      </DataPanel>

      <section class="panel" aria-labelledby="train-heading">
        <h2 id="train-heading">Model</h2>
        {table ? (
          <>
            <TrainForm
              columns={table.columns}
              target={target}
              running={training.state.status === 'running'}
              onTarget={setChosenTarget}
              onTrain={(settings) => train(table, settings)}
              onCancel={training.cancel}
            />
            <Outcome state={training.state} progress={progress} />
          </>
        ) : (
          <p class="placeholder">
            Start with a file or a sample. Then pick a column to predict, and see how well the
            others predict it, tree by tree.
          </p>
        )}
        <ThreadNote workspace={workspace} />
      </section>

      {model && <TreePanel model={model} />}
    </>
  );
}
