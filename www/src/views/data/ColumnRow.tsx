import type { ColumnInfo, ColumnSummary, ColumnType, Warning } from 'sherwood-ml';
import { Histogram } from '../../charts/Histogram';
import {
  formatCount,
  formatDay,
  formatExact,
  formatShare,
  formatterFor,
  plural,
  shortenApart,
} from '../../shared/format';
import { plainly } from '../../shared/plainly';

const TYPES: readonly ColumnType[] = ['number', 'category', 'date', 'text'];
const SIZE = { width: 120, height: 26 };

interface Props {
  column: ColumnInfo;
  rows: number;
  /** The type that was asked for, which may be still to come. */
  chosenType: ColumnType | undefined;
  summary: ColumnSummary | undefined;
  /** Such as `target`. */
  columnRole: string | undefined;
  used: boolean;
  readsText: boolean;
  warnings: readonly Warning[];
  onUse: (used: boolean) => void;
  /** Absent where there is no file to read again. */
  onType: ((type: ColumnType) => void) | undefined;
}

export function ColumnRow(props: Props) {
  const { column, rows, chosenType, summary, columnRole, used, warnings, onUse, onType } = props;
  const { name, type, missing } = column;
  const usable = columnRole === undefined && (type !== 'text' || props.readsText);
  return (
    <tr>
      <th scope="row">
        <label class="check">
          <input
            type="checkbox"
            checked={usable && used}
            disabled={!usable}
            onChange={(event) => onUse(event.currentTarget.checked)}
          />
          <span>{name}</span>
          {column.formula && <span class="tag">formula</span>}
          {columnRole && <span class="tag">{columnRole}</span>}
        </label>
        {warnings.map((warning) => (
          <p key={warning.message} class="notice">
            {plainly(warning)}
          </p>
        ))}
      </th>
      <td>
        <select
          aria-label={`Type of ${name}`}
          value={chosenType ?? type}
          disabled={!onType}
          onChange={(event) => onType?.(event.currentTarget.value as ColumnType)}
        >
          {TYPES.map((option) => (
            <option key={option}>{option}</option>
          ))}
        </select>
      </td>
      <td class={missing ? 'missing' : 'missing none'}>
        {missing ? `${formatCount(missing)} (${formatShare(missing / rows)})` : 'None'}
      </td>
      <td>
        <div class="values">
          <svg {...SIZE} aria-hidden="true">
            {summary && <Histogram distribution={summary} {...SIZE} />}
          </svg>
          <span>{summary && describeValues(column, summary)}</span>
        </div>
      </td>
    </tr>
  );
}

export function describeValues({ type, levels = 0 }: ColumnInfo, summary: ColumnSummary): string {
  const { min, median, max, categories = [] } = summary;
  if (type === 'text') return 'Free text, which rarely repeats';
  if (type === 'category') {
    const commonest = shortenApart(categories.slice(0, 3), 16);
    return `${plural(levels, 'category', 'categories')}: ${commonest.join(', ')}${levels > 3 ? '…' : ''}`;
  }
  if (min === undefined || median === undefined || max === undefined) return 'Empty';
  // A year takes no comma, and a code such as 20240305 is not rounded.
  const mayBeCodes = Number.isInteger(median) && min >= 1000 && (max < 10_000 || min >= 1e7);
  const format = type === 'date' ? formatDay : mayBeCodes ? formatExact : formatterFor(max - min);
  return `${format(min)} to ${format(max)}, median ${format(median)}`;
}
