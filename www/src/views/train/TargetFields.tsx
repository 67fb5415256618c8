import type { Table } from 'sherwood-ml';
import { Choice, type Fields, NumberField } from '../../components/Fields';
import { useAsync } from '../../hooks/useAsync';
import { listClasses } from './classes';
import { INTERVAL_FIELD } from './settings';

/** The class that matters, or the range for a number. */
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
  if (!hasClasses) return <NumberField {...INTERVAL_FIELD} fields={fields} />;
  return (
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
  );
}
