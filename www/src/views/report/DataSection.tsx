import type { ColumnInfo, ColumnSummary } from 'sherwood-ml';
import { Scroller } from '../../components/Scroller';
import { Section } from '../../components/Section';
import { columnRoles } from '../../shared/aim';
import { formatCount, formatShare, plural } from '../../shared/format';
import { unfilteredRows } from '../../workspace/readings';
import { describeValues } from '../data/ColumnRow';
import { MAX_COLUMNS, type ReportData } from './reportData';

/** The table's columns where it is at hand, and otherwise the model's. */
export function DataSection({ model, item: { run }, table, summaries }: ReportData) {
  const used = new Set([...model.columns, ...model.inputs].map(({ name }) => name));
  const roles = columnRoles(model);
  const describeUse = (name: string) => {
    const role = name === model.offset ? 'offset' : roles.get(name);
    return (
      role?.replace(/./, (first) => first.toUpperCase()) ?? (used.has(name) ? 'Used' : 'Left out')
    );
  };
  const columns: readonly Omit<ColumnInfo, 'missing'>[] = table?.columns ?? [
    ...new Set([...model.columns, ...model.inputs]),
  ];
  const filter = run?.read.shape?.filter;
  const whole = table && unfilteredRows.get(table);
  const note = [
    run &&
      `From ${run.fileName}${table ? `, with ${plural(table.rows, 'row')} and ${plural(columns.length, 'column')}` : ''}.`,
    filter &&
      `Only rows where ${filter} were kept${whole ? `, out of ${formatCount(whole)}` : ''}.`,
    columns.length > MAX_COLUMNS && `The first ${MAX_COLUMNS} columns are listed.`,
  ];
  const headings = ['Column', 'Use', 'Type', ...(table ? ['Missing', 'Values'] : [])];
  return (
    <Section title="The data" note={note.filter(Boolean).join(' ')}>
      <Scroller label="Columns">
        <table>
          <thead>
            <tr>
              {headings.map((name) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {columns.slice(0, MAX_COLUMNS).map(({ name, type, formula }, at) => {
              const own = table?.columns[at];
              return (
                <tr key={name}>
                  <th scope="row">
                    {name} {formula && <small>= {formula}</small>}
                  </th>
                  <td>{describeUse(name)}</td>
                  <td>{type}</td>
                  {own && <td>{own.missing ? formatShare(own.missing / table.rows) : 'None'}</td>}
                  {own && <td>{describe(own, summaries)}</td>}
                </tr>
              );
            })}
          </tbody>
        </table>
      </Scroller>
    </Section>
  );
}

function describe(column: ColumnInfo, summaries: readonly ColumnSummary[]): string {
  const summary = summaries.find(({ name }) => name === column.name);
  return summary ? describeValues(column, summary) : `${formatCount(column.levels ?? 0)} different`;
}
