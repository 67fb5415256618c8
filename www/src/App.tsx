import { useState } from 'preact/hooks';
import type { Model, Table, Workspace } from 'sherwood-ml';
import { DataPanel } from './data/DataPanel';
import type { Sample } from './data/samples';
import { TableSummary } from './data/TableSummary';
import { Log } from './log/Log';
import { LogPanels } from './log/LogPanels';
import { LogSummary } from './log/LogSummary';
import { useJob } from './shared/useJob';
import { SimulatorPanel } from './simulator/SimulatorPanel';
import { defaultTarget } from './train/defaultTarget';
import { Outcome } from './train/Outcome';
import { ProgressLog } from './train/ProgressLog';
import type { Settings } from './train/settings';
import { ThreadNote } from './train/ThreadNote';
import { TrainForm } from './train/TrainForm';
import { TreePanel } from './tree/TreePanel';

/** Holds what the panels share: one log, or one table with its choices and its model. */
export function App({ workspace }: { workspace: Promise<Workspace> }) {
  const reading = useJob<Table | Log>();
  const training = useJob<Model>();
  const [sourceName, setSourceName] = useState('');
  const [chosenTarget, setChosenTarget] = useState<string>();
  const [leftOut, setLeftOut] = useState<ReadonlySet<string>>(new Set());
  const [progress, setProgress] = useState(() => new ProgressLog());

  const opened = reading.state.status === 'done' ? reading.state.result : undefined;
  const log = opened instanceof Log ? opened : undefined;
  const table = opened instanceof Log ? undefined : opened;
  const model = training.state.status === 'done' ? training.state.result : undefined;
  const target = chosenTarget ?? (table ? defaultTarget(table) : '');

  function read(source: File | URL, name: string, presetTarget?: string) {
    // Training stops first, since the table it reads is about to go.
    training.clear();
    setSourceName(name);
    setChosenTarget(presetTarget);
    setLeftOut(new Set());
    reading.start(async (signal) => {
      const ws = await workspace;
      if (source instanceof File) {
        const found = await ws.detect(source, { signal });
        if (found.kind === 'log') return new Log(source, found.format);
      }
      return ws.readTable(source, { name, signal });
    });
  }

  function train(data: Table, settings: Settings) {
    const scores = new ProgressLog();
    const ignore = [...leftOut].filter((name) => name !== target);
    setProgress(scores);
    training.start(async (signal) =>
      (await workspace).train(data, {
        ...settings,
        target,
        ignore,
        signal,
        onProgress: scores.add,
      }),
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
        {log && <LogSummary log={log} />}
      </DataPanel>

      {log ? (
        <LogPanels workspace={workspace} log={log} />
      ) : (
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
              Start with a file or a sample. From a table, see how well the other columns predict
              one, tree by tree. From a log, learn which action to take, and see why.
            </p>
          )}
          <ThreadNote workspace={workspace} />
        </section>
      )}

      {model && <TreePanel model={model} />}
      <SimulatorPanel />
    </>
  );
}
