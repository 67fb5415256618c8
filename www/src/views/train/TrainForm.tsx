import { useMemo } from 'preact/hooks';
import type { Table } from 'sherwood-ml';
import { Choice, Collapsible, type Fields, NumberField } from '../../components/Fields';
import { RunButtons } from '../../components/RunButtons';
import type { Settings, SplitSettings } from '../../workspace/notes';
import { SplitFields } from './SplitFields';
import { FIELD_NAMES, NUMBER_FIELDS, readSettings } from './settings';
import { TargetFields } from './TargetFields';
import { ThreadNote } from './ThreadNote';

interface Props {
  table: Table;
  target: string;
  split: SplitSettings;
  fields: Fields;
  running: boolean;
  onTarget: (name: string) => void;
  onSplit: (split: SplitSettings) => void;
  onTrain: (settings: Settings) => void;
  onCancel: () => void;
}

export function TrainForm(props: Props) {
  const { table, target, split, fields, running, onTarget, onSplit, onTrain, onCancel } = props;
  const { columns } = table;
  const names = useMemo(() => columns.map(({ name }) => name), [columns]);
  return (
    <form
      class="run-form"
      onSubmit={(event) => {
        event.preventDefault();
        onTrain(readSettings(new FormData(event.currentTarget)));
      }}
    >
      <div class="controls">
        <Choice
          label="Target: the column to predict"
          value={target}
          options={names}
          onChoose={onTarget}
        />
        <RunButtons start="Train" workName="run" running={running} onStop={onCancel} />
        <ThreadNote />
      </div>
      <Collapsible title="Settings" isFilled={FIELD_NAMES.some(fields.text)}>
        <SplitFields {...{ columns, target, split }} onChange={onSplit} />
        <TargetFields {...{ table, target, fields }} />
        {NUMBER_FIELDS.map((field) => (
          <NumberField key={field.name} {...field} fields={fields} />
        ))}
      </Collapsible>
    </form>
  );
}
