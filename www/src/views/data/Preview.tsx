import type { Table } from 'sherwood-ml';
import { Part } from '../../components/Heading';
import { Waiting } from '../../components/Notices';
import { Scroller } from '../../components/Scroller';
import { engine } from '../../engine';
import { useAnswer } from '../../hooks/useAnswer';
import { formatCell } from '../../shared/features';
import { shorten } from '../../shared/format';

const ROWS = 8;
const LONGEST_CELL = 40;
/** Beyond this many columns, whole rows are too big to bring to the page. */
export const WIDEST_ROW = 5000;

export function Preview({ table, names }: { table: Table; names: readonly string[] }) {
  const fits = table.columns.length <= WIDEST_ROW;
  const rows = useAnswer(
    async () => (fits ? (await engine).rows(table, { count: ROWS, dates: 'iso' }) : []),
    [table],
  );
  if (!fits || names.length === 0) return null;
  return (
    <Part title="First rows" note="As Sherwood read them, with dates as year, month and day.">
      {rows.value ? (
        <Scroller label="Preview" look="listing preview">
          <table>
            <thead>
              <tr>
                {names.map((name) => (
                  <th key={name} scope="col">
                    {shorten(name, LONGEST_CELL)}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.value.map((row, index) => (
                <tr key={index}>
                  {names.map((name) => (
                    <td key={name} class={row[name] === null ? 'absent' : undefined}>
                      {shorten(formatCell(row[name]), LONGEST_CELL)}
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
    </Part>
  );
}
