import { useMemo } from 'preact/hooks';
import type { ColumnInfo } from 'sherwood-ml';
import { Choice, Field, Folded, NumberField } from '../shared/Fields';
import { RunButtons } from '../shared/RunButtons';
import { NUMBER_FIELDS, readSettings, type Settings } from './settings';
import { ThreadNote } from './ThreadNote';

interface Props {
  columns: readonly ColumnInfo[];
  target: string;
  running: boolean;
  onTarget: (name: string) => void;
  onTrain: (settings: Settings) => void;
  onCancel: () => void;
}

export function TrainForm({ columns, target, running, onTarget, onTrain, onCancel }: Props) {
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
        {NUMBER_FIELDS.map((field) => (
          <NumberField key={field.name} {...field} />
        ))}
        <Field label="Task" help="Automatic takes text, or two values, as classes.">
          {(ties) => (
            <select {...ties} name="task">
              <option value="">Automatic</option>
              <option value="regression">Predict a number</option>
              <option value="classification">Predict a class</option>
            </select>
          )}
        </Field>
      </Folded>
    </form>
  );
}
