import type { ColumnInfo, ColumnSummary, ColumnType, Warning } from 'sherwood-ml';
import {
  formatCount,
  formatDay,
  formatFloat32,
  formatNumber,
  formatShare,
  plural,
  shorten,
} from '../shared/format';
import { Histogram } from '../shared/Histogram';
import { plainly } from '../shared/plainly';

const TYPES: readonly ColumnType[] = ['number', 'category', 'date', 'text'];
const SIZE = { width: 120, height: 26 };

interface Props {
  column: ColumnInfo;
  rows: number;
  summary: ColumnSummary | undefined;
  /** Such as `target`. */
  part: string | undefined;
  used: boolean;
  warnings: readonly Warning[];
  onUse: (used: boolean) => void;
  /** Absent where there is no file to read again. */
  onType: ((type: ColumnType) => void) | undefined;
}

export function ColumnRow({ column, rows, summary, part, used, warnings, onUse, onType }: Props) {
  const { name, type, missing } = column;
  const usable = part === undefined && type !== 'text';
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
          {part && <span class="tag">{part}</span>}
        </label>
        {warnings.map(({ message }) => (
          <p key={message} class="notice">
            {plainly(message)}
          </p>
        ))}
      </th>
      <td>
        <select
          aria-label={`Type of ${name}`}
          value={type}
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

function describeValues({ type, levels = 0 }: ColumnInfo, summary: ColumnSummary): string {
  const { min, median, max, categories = [] } = summary;
  if (type === 'text') return 'Free text, which trees do not use';
  if (type === 'category') {
    const commonest = categories.slice(0, 3).map((name) => shorten(name, 16));
    return `${plural(levels, 'category', 'categories')}: ${commonest.join(', ')}${levels > 3 ? '…' : ''}`;
  }
  if (min === undefined || median === undefined || max === undefined) return 'Empty';
  // A year takes no comma.
  const mayBeYears = min >= 1000 && max < 10_000 && Number.isInteger(median);
  const format = type === 'date' ? formatDay : mayBeYears ? formatFloat32 : formatNumber;
  return `${format(min)} to ${format(max)}, median ${format(median)}`;
}
