import { useMemo, useState } from 'preact/hooks';
import type { ColumnType, Table, Warning } from 'sherwood-ml';
import { Field } from '../../components/Fields';
import { ErrorNotice, Warnings } from '../../components/Notices';
import { Scroller } from '../../components/Scroller';
import { Section } from '../../components/Section';
import { useAsync } from '../../hooks/useAsync';
import { formatCount } from '../../shared/format';
import { engine } from '../../workspace/engine';
import type { TableItem } from '../../workspace/items';
import { store } from '../../workspace/store';
import { ColumnRow } from './ColumnRow';
import { Preview } from './Preview';
import { ReadForm } from './ReadForm';
import { ShapeForm } from './ShapeForm';
import type { Rereading } from './useRereading';

const MAX_COLUMNS = 40;

interface Props {
  item: TableItem;
  table: Table;
  rereading: Rereading;
  /** The role, such as target or action, of each column that is not a feature. */
  roles: ReadonlyMap<string, string>;
  /** What learning warned of. Those about a column are shown beside it. */
  runWarnings: readonly Warning[] | undefined;
  /** The columns that learning left out by itself, which a tick puts back. */
  identifiers: readonly string[];
  /** A search for a policy does not. */
  readsText: boolean;
}

export function ColumnsView({
  item,
  table,
  rereading,
  roles,
  runWarnings = [],
  identifiers,
  readsText,
}: Props) {
  const [query, setQuery] = useState('');
  const matches = useMemo(
    () => table.columns.filter(({ name }) => name.toLowerCase().includes(query.toLowerCase())),
    [table, query],
  );
  // A new column comes last, and must not be out of view.
  const shown = matches.filter(({ formula }, at) => at < MAX_COLUMNS || formula);
  const names = shown.map(({ name }) => name);
  const summaries = useAsync(
    async (signal) =>
      names.length > 0 ? (await engine).summarize(table, { columns: names, signal }) : [],
    [matches],
  );

  const { state, read, reread } = rereading;
  const chosenTypes = new Map(Object.entries(read.types ?? {}));
  const canReread = item.savedAs === undefined;
  const retype = (name: string, type: ColumnType) =>
    reread({ ...read, types: { ...read.types, [name]: type } });

  const { leftOut, kept = [] } = item;
  const isSkipped = (name: string) => identifiers.includes(name) && !kept.includes(name);
  function include(name: string, used: boolean) {
    const others = leftOut.filter((other) => other !== name);
    store.change(item, {
      leftOut: used ? others : [...others, name],
      kept: used && isSkipped(name) ? [...kept, name] : kept,
    });
  }

  return (
    <>
      <Warnings warnings={table.warnings.filter(({ column }) => !names.includes(column ?? ''))} />
      <Section
        title="Columns"
        note="Untick any that would not be known at the time of the prediction or decision."
      >
        {table.columns.length > MAX_COLUMNS && (
          <Field
            label="Find a column"
            help={`Showing ${formatCount(shown.length)} of ${formatCount(matches.length)}.`}
          >
            {(attributes) => (
              <input
                {...attributes}
                type="text"
                onInput={(event) => setQuery(event.currentTarget.value)}
              />
            )}
          </Field>
        )}
        {summaries.failed && <ErrorNotice title="Could not summarise" error={summaries.error} />}
        <Scroller label="All columns" className="listing columns">
          <table aria-label="Columns">
            <thead>
              <tr>
                <th scope="col">Learn from</th>
                <th scope="col">Type</th>
                <th scope="col">Missing</th>
                <th scope="col">Values</th>
              </tr>
            </thead>
            <tbody>
              {shown.map((column, index) => (
                <ColumnRow
                  key={column.name}
                  column={column}
                  rows={table.rows}
                  chosenType={chosenTypes.get(column.name)}
                  summary={summaries.value?.[index]}
                  readsText={readsText}
                  columnRole={roles.get(column.name)}
                  used={!leftOut.includes(column.name) && !isSkipped(column.name)}
                  warnings={[...table.warnings, ...runWarnings].filter(
                    (one) => one.column === column.name,
                  )}
                  onUse={(used) => include(column.name, used)}
                  onType={
                    canReread && !column.formula ? (type) => retype(column.name, type) : undefined
                  }
                />
              ))}
            </tbody>
          </table>
        </Scroller>
      </Section>
      <ShapeForm table={table} rereading={rereading} />
      <Preview table={table} names={names} />
      {canReread && (state.status !== 'failed' || rereading.isShaping) && (
        <ReadForm read={read} onRead={reread} />
      )}
    </>
  );
}
