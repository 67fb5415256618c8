import type { ComponentChildren } from 'preact';
import type { Table } from 'sherwood-ml';
import { ModelTabs } from '../model/ModelTabs';
import { Verdict } from '../quality/Verdict';
import { ErrorNotice } from '../shared/Notices';
import type { Run, TableItem } from '../workspace/items';
import { shelf } from '../workspace/Shelf';
import { RunStatus } from './RunStatus';
import { RunsView } from './RunsView';
import type { Settings } from './settings';
import { TrainForm } from './TrainForm';
import type { Training } from './useTraining';

interface Props {
  item: TableItem;
  table: Table;
  target: string;
  training: Training;
  heading: ComponentChildren;
  data: ComponentChildren;
}

/** Training on a table, and all that follows from it. */
export function Predicting({ item, table, target, training, heading, data }: Props) {
  const { state, run, runs } = training;
  const running = state.status === 'running';
  const report = running ? undefined : run?.run;

  function train(settings: Settings) {
    const isUsed = (name: string) =>
      name !== target && table.columns.some((one) => one.name === name);
    training.train({ target, ignore: item.leftOut.filter(isUsed), ...settings });
  }

  function trainWithout({ options }: Run, columns: readonly string[]) {
    shelf.change(item, { leftOut: [...new Set([...item.leftOut, ...columns])] });
    training.train({ ...options, ignore: [...options.ignore, ...columns] });
  }

  return (
    <>
      <div class="panel">
        {heading}
        <TrainForm
          columns={table.columns}
          target={target}
          running={running}
          onTarget={(name) => shelf.change(item, { target: name })}
          onTrain={train}
          onCancel={training.cancel}
        />
        {state.status === 'failed' && <ErrorNotice title="Could not train" error={state.error} />}
        <div role="status" class="stack">
          {running && <RunStatus progress={training.progress} />}
          {state.status === 'cancelled' && <p class="muted">Cancelled. No model was kept.</p>}
          {run && report && (
            <Verdict
              name={run.name}
              run={report}
              onLeaveOut={(names) => trainWithout(report, names)}
            />
          )}
        </div>
      </div>
      <ModelTabs
        item={run}
        table={table}
        first={{
          Data: data,
          Runs: (running || runs.length > 0) && <RunsView training={training} />,
        }}
        tab={training.tab}
        onTab={training.setTab}
      />
    </>
  );
}
