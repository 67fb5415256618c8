import type { Table } from 'sherwood-ml';
import { Waiting } from '../../components/Notices';
import { Part } from '../../components/Part';
import { Scroller } from '../../components/Scroller';
import { useAnswer } from '../../hooks/useAnswer';
import { formatCell } from '../../shared/features';
import { shorten } from '../../shared/format';
import { WIDEST_ROW } from '../../shared/rows';
import { engine } from '../../workspace/engine';

const ROWS = 8;
const LONGEST_CELL = 40;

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
