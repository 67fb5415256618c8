import { useRef } from 'preact/hooks';
import type { ColumnInfo } from 'sherwood-ml';
import { RunButtons } from '../shared/RunButtons';
import { NUMBER_FIELDS, readSettings, type Settings } from './settings';

interface Props {
  columns: readonly ColumnInfo[];
  target: string;
  running: boolean;
  onTarget: (name: string) => void;
  onTrain: (settings: Settings) => void;
  onCancel: () => void;
}

export function TrainForm({ columns, target, running, onTarget, onTrain, onCancel }: Props) {
  return (
    <form
      class="run-form"
      onSubmit={(event) => {
        event.preventDefault();
        onTrain(readSettings(new FormData(event.currentTarget)));
      }}
    >
      <div class="controls">
        <div class="field grow">
          <label for="target">Target: the column to predict</label>
          <select
            id="target"
            value={target}
            onChange={(event) => onTarget(event.currentTarget.value)}
          >
            {columns.map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        </div>
        <RunButtons start="Train" running={running} onStop={onCancel} />
      </div>
      <SettingsFields />
    </form>
  );
}

function SettingsFields() {
  const fold = useRef<HTMLDetailsElement>(null);
  // The browser can only point at a wrong value that is in view.
  const unfold = () => fold.current?.setAttribute('open', '');
  return (
    <details ref={fold}>
      <summary>Settings</summary>
      <div class="settings">
        {NUMBER_FIELDS.map(({ name, label, help, limits }) => (
          <div key={name} class="field">
            <label for={name}>{label}</label>
            <input
              id={name}
              name={name}
              type="number"
              placeholder="Automatic"
              aria-describedby={`${name}-help`}
              onInvalid={unfold}
              {...limits}
            />
            <small id={`${name}-help`}>{help}</small>
          </div>
        ))}
        <div class="field">
          <label for="task">Task</label>
          <select id="task" name="task" aria-describedby="task-help">
            <option value="">Automatic</option>
            <option value="regression">Predict a number</option>
            <option value="classification">Predict a class</option>
          </select>
          <small id="task-help">Automatic takes text, or two values, as classes.</small>
        </div>
      </div>
    </details>
  );
}
