import type { Model, Table, WorstRow } from 'sherwood-ml';
import { Scroller } from '../../components/Scroller';
import { formatCell } from '../../shared/features';
import { formatCount, formatNumber, formatShare, shorten } from '../../shared/format';
import { type Cells, cellOf, MAX_FETCHED_COLUMNS } from '../../shared/rows';
import { engine } from '../../workspace/engine';

const MAX_COLUMNS = 12;

/** The cells of the worst rows, in the columns that matter most. */
export interface WorstCells {
  readonly names: readonly string[];
  readonly cells: readonly Cells[];
}

export async function fetchWorst(
  model: Model,
  table: Table,
  worst: readonly WorstRow[],
): Promise<WorstCells> {
  if (table.columns.length > MAX_FETCHED_COLUMNS) return { names: [], cells: [] };
  const has = new Set(table.columns.map(({ name }) => name));
  const names = model.importance().flatMap(({ column }) => (has.has(column) ? column : []));
  const cells = await (await engine).rows(table, { rows: worst.map(({ row }) => row) });
  return { names: names.slice(0, MAX_COLUMNS), cells };
}

interface Props extends WorstCells {
  worst: readonly WorstRow[];
  onExplain?: (row: number) => void;
}

export function WorstRows({ worst, names, cells, onExplain }: Props) {
  const hasClasses = worst[0]?.probability !== undefined;
  const headings = [
    'Row',
    'Actual',
    'Predicted',
    hasClasses ? 'Chance it gave the actual' : 'Miss',
  ];
  return (
    <Scroller label="Worst rows" className="listing worst">
      <table>
        <thead>
          <tr>
            {[...headings, ...names].map((name, at) => (
              <th key={at} scope="col">
                {shorten(name, 30)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {worst.map(({ row, actual, predicted, probability, error }, at) => (
            <tr key={row}>
              <th scope="row">
                {onExplain ? (
                  <button
                    type="button"
                    aria-label={`Explain row ${formatCount(row + 1)}`}
                    onClick={() => onExplain(row)}
                  >
                    {formatCount(row + 1)}
                  </button>
                ) : (
                  formatCount(row + 1)
                )}
              </th>
              <td>{formatCell(actual)}</td>
              <td>{hasClasses ? predicted : formatNumber(Number(predicted))}</td>
              <td>{probability === undefined ? formatNumber(error) : formatShare(probability)}</td>
              {names.map((name) => (
                <td key={name}>{shorten(formatCell(cellOf(cells[at] ?? {}, name)), 30)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
