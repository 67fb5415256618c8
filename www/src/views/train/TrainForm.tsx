import { useMemo } from 'preact/hooks';
import type { Effort, Table } from 'sherwood-ml';
import { Choice, Collapsible, type Fields, NumberField } from '../../components/Fields';
import { RunButtons } from '../../components/RunButtons';
import { formatSeconds } from '../../shared/format';
import type { Run } from '../../workspace/items';
import type { Question, Settings, SplitSettings } from '../../workspace/notes';
import { EFFORT_NAMES, estimateSeconds, usualEffort } from './effort';
import { QuestionFields } from './QuestionFields';
import { QuestionSwitch, useOffers } from './QuestionSwitch';
import { aimOf, optionsOf } from './question';
import { SplitFields } from './SplitFields';
import { FIELD_NAMES, NUMBER_FIELDS, readSettings } from './settings';
import { TargetFields } from './TargetFields';
import { TaskField } from './TaskField';
import { ThreadNote } from './ThreadNote';

interface Props {
  table: Table;
  target: string;
  question: Question | undefined;
  split: SplitSettings;
  fields: Fields;
  running: boolean;
  onTarget: (name: string) => void;
  onQuestion: (question: Question | undefined) => void;
  onSplit: (split: SplitSettings) => void;
  onTrain: (settings: Settings) => void;
  lastRun: Run | undefined;
  onCancel: () => void;
  /** Absent until a run has a model to keep. */
  onStop: (() => void) | undefined;
}

export function TrainForm(props: Props) {
  const { table, target, split, fields, running, onTarget, onSplit, onTrain, onCancel } = props;
  const { question, onQuestion } = props;
  const { columns } = table;
  const offers = useOffers(table, target);
  const aim = question ? aimOf(optionsOf(question)) : { target };
  const names = useMemo(() => columns.map(({ name }) => name), [columns]);
  const efforts = Object.keys(EFFORT_NAMES) as Effort[];
  // A number of rounds leaves an effort nothing to choose.
  const hasRounds = fields.text('rounds') !== '';
  const chosen = hasRounds ? undefined : efforts.find((it) => it === fields.text('effort'));
  const describe = (effort: Effort) =>
    `${EFFORT_NAMES[effort]}: about ${formatSeconds(estimateSeconds(effort, table, question?.target ?? target, props.lastRun))}`;
  return (
    <form
      class="run-form"
      onSubmit={(event) => {
        event.preventDefault();
        onTrain({
          ...readSettings(new FormData(event.currentTarget)),
          ...(chosen && { effort: chosen }),
        });
      }}
    >
      <div class={question ? 'controls asking' : 'controls'}>
        {question ? (
          <QuestionFields {...{ table, question, onQuestion }} />
        ) : (
          <Choice
            label="Target: the column to predict"
            value={target}
            options={names}
            onChoose={onTarget}
          />
        )}
        {!hasRounds && (
          <Choice
            label="Effort"
            value={chosen ?? usualEffort((name) => fields.text(name) !== '')}
            options={efforts.map((effort) => [effort, describe(effort)])}
            onChoose={(effort) => fields.set('effort', effort)}
          />
        )}
        <RunButtons start="Train" workName="run" running={running} onStop={onCancel} />
        {running && props.onStop && (
          <button
            type="button"
            onClick={(event) => {
              // This button is about to go, which would lose the keyboard focus.
              event.currentTarget.form?.querySelector<HTMLElement>('[type="submit"]')?.focus();
              props.onStop?.();
            }}
          >
            Stop
          </button>
        )}
        <ThreadNote />
      </div>
      <QuestionSwitch {...{ target, question, offers, onQuestion }} />
      <Collapsible title="Settings" isFilled={FIELD_NAMES.some(fields.text)}>
        <SplitFields {...{ columns, aim, split }} onChange={onSplit} />
        <TaskField {...{ table, target, fields, question, offers, onQuestion }} />
        {!question && <TargetFields {...{ table, target, fields }} />}
        {NUMBER_FIELDS.map((field) => (
          <NumberField key={field.name} {...field} fields={fields} />
        ))}
      </Collapsible>
    </form>
  );
}
