import { useState } from 'preact/hooks';
import type { Table } from 'sherwood-ml';
import { engine } from '../engine';
import { Choice, Field, NumberField } from '../shared/Fields';
import { formatFloat32 } from '../shared/format';
import { useAnswer } from '../shared/useAnswer';
import { INTERVAL_FIELD } from './settings';

const MAX_CLASSES = 100;

/** The task, and then the class that matters or the range for a number. */
export function TargetFields({ table, target }: { table: Table; target: string }) {
  const [task, setTask] = useState('');
  const { value: classes } = useAnswer(
    (signal) => listClasses(table, target, signal),
    [table, target],
  );
  const isNumber = table.columns.find(({ name }) => name === target)?.type === 'number';
  const hasClasses = task ? task === 'classification' : !isNumber || classes?.length === 2;
  return (
    <>
      <input type="hidden" name="task" value={task} />
      <Choice
        label="Task"
        help="Automatic takes text, or two values, as classes."
        value={task}
        options={[
          ['', 'Automatic'],
          ['regression', 'Predict a number'],
          ['classification', 'Predict a class'],
        ]}
        onChoose={setTask}
      />
      {hasClasses ? (
        <Field
          key={target}
          label="Class that matters"
          help="Of two, automatic takes yes, 1 or true, or else the rarer."
        >
          {(ties) => (
            <select {...ties} name="positive">
              <option value="">Automatic</option>
              {classes?.map((name) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </select>
          )}
        </Field>
      ) : (
        <NumberField {...INTERVAL_FIELD} />
      )}
    </>
  );
}

/** A column's labels, or its numbers if they are two, or whole and few. */
async function listClasses(table: Table, name: string, signal: AbortSignal) {
  const ws = await engine;
  const [summary] = await ws.summarize(table, { columns: [name], bins: MAX_CLASSES, signal });
  const { categories = [], counts = [], min, median, max } = summary ?? {};
  if (min === undefined || max === undefined) return categories;
  const filled = [...counts.keys()].filter((bin) => counts[bin]);
  if (filled.length === 2 && (median === min || median === max))
    return [min, max].map(formatFloat32);
  const width = (max - min) / counts.length;
  if (!Number.isInteger(min) || !Number.isInteger(max) || width >= 1) return [];
  return filled.map((bin) => String(Math.round(min + (bin + 0.5) * width)));
}
