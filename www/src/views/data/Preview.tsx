import type { Table } from 'sherwood-ml';
import { Waiting } from '../../components/Notices';
import { Scroller } from '../../components/Scroller';
import { Section } from '../../components/Section';
import { useAsync } from '../../hooks/useAsync';
import { formatCell } from '../../shared/features';
import { shorten } from '../../shared/format';
import { MAX_FETCHED_COLUMNS } from '../../shared/rows';
import { engine } from '../../workspace/engine';

const ROWS = 8;
const MAX_CELL_LENGTH = 40;

export function Preview({ table, names }: { table: Table; names: readonly string[] }) {
  const fits = table.columns.length <= MAX_FETCHED_COLUMNS;
  const rows = useAsync(
    async () => (fits ? (await engine).rows(table, { count: ROWS, dates: 'iso' }) : []),
    [table],
  );
  if (!fits || names.length === 0) return null;
  return (
    <Section title="First rows" note="As Sherwood read them, with dates as year, month and day.">
      {rows.value ? (
        <Scroller label="Preview" className="listing preview">
          <table>
            <thead>
              <tr>
                {names.map((name) => (
                  <th key={name} scope="col">
                    {shorten(name, MAX_CELL_LENGTH)}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.value.map((row, index) => (
                <tr key={index}>
                  {names.map((name) => (
                    <td key={name} class={row[name] === null ? 'absent' : undefined}>
                      {shorten(formatCell(row[name]), MAX_CELL_LENGTH)}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </Scroller>
      ) : (
        <Waiting answer={rows} doing="Fetching rows" />
      )}
    </Section>
  );
}
