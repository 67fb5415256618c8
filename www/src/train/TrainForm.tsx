import { useMemo } from 'preact/hooks';
import type { Table } from 'sherwood-ml';
import { Choice, Folded, NumberField } from '../shared/Fields';
import { RunButtons } from '../shared/RunButtons';
import { SplitFields } from './SplitFields';
import { NUMBER_FIELDS, readSettings, type Settings, type SplitSettings } from './settings';
import { TargetFields } from './TargetFields';
import { ThreadNote } from './ThreadNote';

interface Props {
  table: Table;
  target: string;
  split: SplitSettings;
  running: boolean;
  onTarget: (name: string) => void;
  onSplit: (split: SplitSettings) => void;
  onTrain: (settings: Settings) => void;
  onCancel: () => void;
}

export function TrainForm(props: Props) {
  const { table, target, split, running, onTarget, onSplit, onTrain, onCancel } = props;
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
        <RunButtons start="Train" running={running} onStop={onCancel} />
        <ThreadNote />
      </div>
      <Folded title="Settings">
        <SplitFields {...{ columns, target, split }} onChange={onSplit} />
        <TargetFields table={table} target={target} />
        {NUMBER_FIELDS.map((field) => (
          <NumberField key={field.name} {...field} />
        ))}
      </Folded>
    </form>
  );
}
