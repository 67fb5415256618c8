import type { ColumnInfo, Table } from 'sherwood-ml';
import { formatCount, formatShare, plural } from '../shared/format';
import { Warnings } from '../shared/Notices';

interface Props {
  table: Table;
  target: string;
  leftOut: ReadonlySet<string>;
  onLeftOut: (names: ReadonlySet<string>) => void;
}

export function TableSummary({ table, target, leftOut, onLeftOut }: Props) {
  function toggle(name: string) {
    const names = new Set(leftOut);
    if (!names.delete(name)) names.add(name);
    onLeftOut(names);
  }

  return (
    <div class="file-summary">
      <h3>
        {table.name}{' '}
        <span class="muted">
          {plural(table.rows, 'row')}, {plural(table.columns.length, 'column')}
        </span>
      </h3>
      <Warnings warnings={table.warnings} />
      <div class="listing">
        <table aria-label="Columns">
          <thead>
            <tr>
              <th scope="col">Columns to learn from</th>
              <th scope="col">Type</th>
              <th scope="col">Missing</th>
            </tr>
          </thead>
          <tbody>
            {table.columns.map((column) => {
              const { name, missing } = column;
              const usable = name !== target && column.type !== 'text';
              return (
                <tr key={name}>
                  <th scope="row">
                    <label class="check">
                      <input
                        type="checkbox"
                        checked={usable && !leftOut.has(name)}
                        disabled={!usable}
                        onChange={() => toggle(name)}
                      />
                      <span>{name}</span>
                      {name === target && <span class="tag">target</span>}
                    </label>
                  </th>
                  <td>{describeType(column)}</td>
                  <td>
                    {missing ? `${formatCount(missing)} (${formatShare(missing / table.rows)})` : 0}
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
    </div>
  );
}

function describeType({ type, levels }: ColumnInfo): string {
  if (type === 'text') return 'text, not used';
  return type === 'category' && levels ? plural(levels, 'category', 'categories') : type;
}
