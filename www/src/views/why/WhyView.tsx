import { useMemo, useState } from 'preact/hooks';
import type { Model, Table } from 'sherwood-ml';
import { Choice } from '../../components/Fields';
import { Waiting } from '../../components/Notices';
import { Section } from '../../components/Section';
import { useAsync } from '../../hooks/useAsync';
import { plural } from '../../shared/format';
import { describeDirection, describeMargin, nameOutput } from '../../shared/outputs';
import { MAX_FETCHED_COLUMNS, type PickedRow } from '../../shared/rows';
import { Beeswarm } from './Beeswarm';
import { Dependence } from './Dependence';
import { OneRow } from './OneRow';
import { explainRows } from './rows';
import { Words } from './Words';

interface Props {
  model: Model;
  table: Table | undefined;
  picked: PickedRow | undefined;
  onPick: (row: PickedRow | undefined) => void;
  onFollow: () => void;
}

export function WhyView({ model, table: anyTable, ...picking }: Props) {
  const table = anyTable && anyTable.columns.length <= MAX_FETCHED_COLUMNS ? anyTable : undefined;
  const importance = useMemo(() => model.importance().filter(({ count }) => count > 0), [model]);
  const names = importance.map(({ column }) => column);
  const [output, setOutput] = useState(
    picking.picked?.output ??
      (model.outputs > 1
        ? Math.max(0, model.classes?.indexOf(model.positive ?? Number.NaN) ?? 0)
        : 0),
  );

  if (names.length === 0)
    return <p class="placeholder">No tree found a split, so no column matters.</p>;
  return (
    <>
      {model.outputs > 1 && (
        <div class="controls">
          <Choice
            label={
              model.classes ? 'Class to plot' : `${model.targets ? 'Target' : 'Output'} to plot`
            }
            value={String(output)}
            options={Array.from({ length: model.outputs }, (_, at) => [
              String(at),
              nameOutput(model, at),
            ])}
            onChoose={(at) => setOutput(Number(at))}
          />
        </div>
      )}
      <div class="pair">
        <Section
          title="What matters most"
          note={`The trees use ${plural(names.length, 'column')}. This shows what they lean on, and not what causes what.`}
        >
          <sherwood-importance model={model} />
          {importance.map(({ column, words = [] }) => (
            <Words
              key={column}
              title={`The most telling words in ${column}`}
              words={words.filter(
                (it) => it.output === output || !(model.classes ?? model.targets),
              )}
            />
          ))}
        </Section>
        {table ? (
          <Effects model={model} table={table} names={names} output={output} />
        ) : (
          <p class="placeholder">
            {anyTable
              ? 'This table is too wide for plots of its rows.'
              : 'With a table of rows, this would show how each column moves the predictions.'}
          </p>
        )}
      </div>
      <OneRow model={model} table={table} names={names} output={output} {...picking} />
    </>
  );
}

function Effects(props: { model: Model; table: Table; names: readonly string[]; output: number }) {
  const { model, table, names, output } = props;
  const sample = useAsync((signal) => explainRows(model, table, signal), [model, table]);
  if (!sample.value) return <Waiting answer={sample} doing="Explaining a sample of rows" />;
  return (
    <>
      <Section
        title="How each column moves predictions"
        note={`Each dot is one of ${plural(sample.value.rows.length, 'row')}. To the right, the column raises ${describeMargin(model, output)}.${describeDirection(model)}`}
      >
        <Beeswarm model={model} sample={sample.value} names={names} output={output} />
      </Section>
      <Dependence {...props} sample={sample.value} />
    </>
  );
}
