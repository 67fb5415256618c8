import type { ErrorAnalysis, Model, Table } from 'sherwood-ml';
import { Choice, type Fields } from '../../components/Fields';
import { Waiting, Warnings } from '../../components/Notices';
import { Section } from '../../components/Section';
import { useAsync } from '../../hooks/useAsync';
import { plural } from '../../shared/format';
import type { ModelItem } from '../../workspace/items';
import { storedFields } from '../../workspace/storedFields';
import { SCORES, type ScoreName } from '../quality/scores';
import { analyse, hasTarget } from './analysis';
import { Slices } from './Slices';
import { fetchWorst, WorstRows } from './WorstRows';

interface Props {
  model: Model;
  item: ModelItem;
  table: Table;
  onExplain: (row: number, output?: number) => void;
}

/** Where a model fails. */
export function ErrorsView({ model, item, table, onExplain }: Props) {
  const fields = storedFields(item);
  const names = table.columns.map(({ name }) => name);
  const known = (name: string) => names.find((it) => it === fields.text(name));
  const own = model.targets?.map(({ name }) => name).filter((name) => names.includes(name));
  const chosen = own ? (own.find((it) => it === known('truth')) ?? own[0]) : known('truth');
  const target = hasTarget(model, table) ? model.target : chosen;
  const output = model.targets?.findIndex(({ name }) => name === target);
  const positive = model.targets?.[output ?? 0]?.positive ?? model.positive;
  const found = useAsync(
    async (signal) => {
      const analysis =
        target === undefined ? undefined : await analyse(model, item, table, { target, signal });
      return { analysis, shown: analysis && (await fetchWorst(model, table, analysis.worst)) };
    },
    [model, table, target],
  );
  const { analysis, shown } = found.value ?? {};
  if (own?.length === 0)
    return <p class="placeholder">This table has none of the model’s targets.</p>;
  const chooser = !hasTarget(model, table) && !item.run && (
    <div class="controls">
      <Choice
        label="Column with the true values"
        prompt="Choose a column"
        value={target ?? ''}
        options={own ?? names}
        onChoose={(name) => fields.set('truth', name)}
      />
    </div>
  );
  if (chooser && target === undefined) return chooser;
  if (!analysis || !shown) {
    return (
      <>
        {chooser}
        {found.value ? (
          <p class="placeholder">
            {item.name} has no held-out predictions for these rows. Train again to see where it
            fails.
          </p>
        ) : (
          <Waiting answer={found} doing="Looking for errors" />
        )}
      </>
    );
  }
  const by = known('by') ?? shown.names[0] ?? names[0] ?? '';
  return (
    <>
      {chooser}
      <Warnings warnings={analysis.warnings} />
      <Segments positive={positive} analysis={analysis} />
      <ByColumn {...{ model, item, table, analysis, fields, names, target, by, positive }} />
      <Section
        title="The worst rows"
        note="Look for wrong cells, or for something that the columns do not tell. A row’s number opens it under Why, where the final model has seen it."
      >
        <WorstRows worst={analysis.worst} {...shown} onExplain={(row) => onExplain(row, output)} />
      </Section>
    </>
  );
}

export function Segments({ positive, analysis }: Pick<ByProps, 'positive' | 'analysis'>) {
  const { heldOut, overall, segments, metric } = analysis;
  const rows = heldOut
    ? `${plural(overall.rows, 'row')}, each predicted while it was held out of training`
    : `the table’s ${plural(overall.rows, 'row')}`;
  return (
    <Section
      title="Where it fails"
      note={`Among ${rows}. Where the actual and the predicted differ, the model leans one way. Otherwise those rows are just harder.`}
    >
      {segments.length > 0 ? (
        <Slices label="Worst segments" slices={segments} {...{ positive, overall, metric }} />
      ) : (
        <p class="placeholder">No segment’s errors are larger than chance would make them.</p>
      )}
    </Section>
  );
}

interface ByProps extends Omit<Props, 'onExplain'> {
  analysis: ErrorAnalysis;
  fields: Fields;
  names: readonly string[];
  target: string | undefined;
  by: string;
  positive: Model['positive'];
}

function ByColumn({
  model,
  item,
  table,
  analysis: { overall, metric: usual },
  fields,
  names,
  target,
  by,
  positive,
}: ByProps) {
  const found = useAsync(
    (signal) => analyse(model, item, table, { target, by, signal }),
    [model, table, target, by],
  );
  const metrics = (Object.keys(SCORES) as ScoreName[]).filter((name) => overall.metrics[name]);
  const metric = metrics.find((name) => name === fields.text('metric')) ?? usual;
  return (
    <Section title="Scores by a column">
      <div class="controls">
        <Choice
          label="Column to score by"
          value={by}
          options={names}
          onChoose={(name) => fields.set('by', name)}
        />
        <Choice
          label="Score to show"
          value={metric}
          options={metrics.map((name) => [name, SCORES[name].title])}
          onChoose={(name) => fields.set('metric', name)}
        />
      </div>
      {found.value ? (
        <Slices
          label={`Scores by ${by}`}
          slices={found.value.by}
          {...{ positive, overall, metric }}
        />
      ) : (
        <div class="plot-room">
          <Waiting answer={found} doing="Scoring" />
        </div>
      )}
    </Section>
  );
}
