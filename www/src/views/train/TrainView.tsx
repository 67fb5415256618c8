import type { ComponentChildren } from 'preact';
import type { Table } from 'sherwood-ml';
import { ErrorNotice } from '../../components/Notices';
import { columnRoles } from '../../shared/aim';
import type { Run, TableItem } from '../../workspace/items';
import type { Question, Settings, SplitSettings } from '../../workspace/notes';
import { readingKey, readingOf } from '../../workspace/readings';
import { store } from '../../workspace/store';
import { storedFields } from '../../workspace/storedFields';
import { ModelTabs } from '../model/ModelTabs';
import { Verdict } from '../quality/Verdict';
import { aimOf, optionsOf } from './question';
import { RunStatus } from './RunStatus';
import { RunsView } from './RunsView';
import { SplitChanger } from './SplitChanger';
import { splitFor } from './SplitFields';
import { TrainForm } from './TrainForm';
import type { Training } from './useTraining';

interface Props {
  item: TableItem;
  table: Table;
  target: string;
  question: Question | undefined;
  training: Training;
  heading: ComponentChildren;
  data: ComponentChildren;
}

/** Training on a table, and all that follows from it. */
export function TrainView(props: Props) {
  const { item, table, target, question, training, heading, data } = props;
  const { state, run, runs } = training;
  const running = state.status === 'running';
  const report = running ? undefined : run?.run;
  const isStale = report && readingKey(report.read) !== readingKey(readingOf(table));
  const fields = storedFields(item);
  const asked = question ? optionsOf(question) : { target };
  const roles = columnRoles(aimOf(asked));
  const split = splitFor(table.columns, aimOf(asked), item.split ?? {});

  function train(settings: Settings) {
    const isUsed = (name: string) =>
      !roles.has(name) && table.columns.some((one) => one.name === name);
    const ignore = item.leftOut.filter(isUsed);
    const keep = (item.kept ?? []).filter((name) => isUsed(name) && !ignore.includes(name));
    training.train({
      ...asked,
      ignore,
      keep,
      ...(question?.kind === 'ranking' ? { time: split.time } : split),
      ...settings,
    });
  }

  function trainWithSplit({ options }: Run, next: SplitSettings) {
    // A ranking's groups are its queries, which are no choice of split.
    const changed = options.task === 'ranking' ? { time: next.time } : next;
    store.change(item, { split: { ...item.split, ...changed } });
    training.train({ ...options, ...changed });
  }

  function trainWithout({ options }: Run, columns: readonly string[]) {
    store.change(item, { leftOut: [...new Set([...item.leftOut, ...columns])] });
    const keep = (options.keep ?? []).filter((name) => !columns.includes(name));
    training.train({ ...options, ignore: [...options.ignore, ...columns], keep });
  }

  const verdict = run && report && (
    <Verdict
      name={run.name}
      aim={aimOf(report.options)}
      assessment={report.assessment}
      warnings={report.warnings}
      onTrainAgain={(leftOut) => trainWithout(report, leftOut)}
    >
      <SplitChanger
        key={run.id}
        columns={table.columns}
        options={report.options}
        onTrain={(next) => trainWithSplit(report, next)}
      />
    </Verdict>
  );

  return (
    <>
      <div class="panel">
        {heading}
        <TrainForm
          {...{ table, target, question, split, fields, running }}
          onQuestion={(next) => store.change(item, { question: next ?? null })}
          onSplit={(next) => store.change(item, { split: next })}
          onTarget={(name) => {
            store.change(item, { target: name });
            fields.set('positive', '');
          }}
          onTrain={train}
          lastRun={runs.at(-1)?.run}
          onCancel={training.cancel}
          onStop={training.stop}
        />
        {state.status === 'failed' && <ErrorNotice title="Could not train" error={state.error} />}
        <div role="status" class="stack">
          {running && <RunStatus progress={training.progress} />}
          {state.status === 'cancelled' && <p class="muted">Cancelled. No model was kept.</p>}
          {isStale ? (
            <details class="notice stale">
              <summary>
                {run?.name} learned from the file as it was read before, so its verdict is not on
                this table. Train again for one that is.
              </summary>
              {verdict}
            </details>
          ) : (
            verdict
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
