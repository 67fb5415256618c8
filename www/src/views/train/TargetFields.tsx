import type { Table } from 'sherwood-ml';
import { Choice, type Fields, NumberField } from '../../components/Fields';
import { useAsync } from '../../hooks/useAsync';
import { formatExact } from '../../shared/format';
import { engine } from '../../workspace/engine';
import { INTERVAL_FIELD } from './settings';

const MAX_CLASSES = 100;

/** The task, and then the class that matters or the range for a number. */
export function TargetFields(props: { table: Table; target: string; fields: Fields }) {
  const { table, target, fields } = props;
  const [task, positive] = [fields.text('task'), fields.text('positive')];
  const { value: classes } = useAsync(
    (signal) => listClasses(table, target, signal),
    [table, target],
  );
  const isNumber = table.columns.find(({ name }) => name === target)?.type === 'number';
  // A class that was chosen holds while the list is still being read.
  const isPair = classes ? classes.length === 2 : positive !== '';
  const hasClasses = task ? task === 'classification' : !isNumber || isPair;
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
        onChoose={(chosen) => fields.set('task', chosen)}
      />
      {hasClasses ? (
        <>
          <input type="hidden" name="positive" value={positive} />
          <Choice
            label="Class that matters"
            help="Of two, automatic takes yes, 1 or true, or else the rarer."
            value={positive}
            options={[
              ['', 'Automatic'],
              ...new Set([...(classes ?? []), ...(positive ? [positive] : [])]),
            ]}
            onChoose={(name) => fields.set('positive', name)}
          />
        </>
      ) : (
        <NumberField {...INTERVAL_FIELD} fields={fields} />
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
  if (filled.length === 2 && (median === min || median === max)) return [min, max].map(formatExact);
  const width = (max - min) / counts.length;
  if (!Number.isInteger(min) || !Number.isInteger(max) || width >= 1) return [];
  return filled.map((bin) => String(Math.round(min + (bin + 0.5) * width)));
}
