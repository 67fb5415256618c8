/** What a split compares, in words. */

import type { DatePart } from 'sherwood-ml';
import { formatExact } from './format';

const PART_NAMES: Record<DatePart, string> = {
  time: '',
  month: ' month',
  day: ' day of month',
  dayOfYear: ' day of year',
  weekday: ' weekday',
  hour: ' hour',
};
const WEEKDAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];
const MINUTES_A_DAY = 1440;

export function formatFeature({
  column,
  part,
  score,
}: {
  column: string;
  part?: DatePart;
  score?: number;
}): string {
  if (score !== undefined) return `${column} word score`;
  return part ? column + PART_NAMES[part] : column;
}

export function formatValue(value: number, part?: DatePart): string {
  const date = new Date(Math.round(value * MINUTES_A_DAY) * 60_000);
  if (part === 'time' && !Number.isNaN(date.getTime())) {
    return date.toISOString().slice(0, -8).replace('T00:00', '').replace('T', ' ');
  }
  return (part === 'weekday' && WEEKDAYS[value - 1]) || formatExact(value);
}

export function formatCell(cell: number | string | null | undefined): string {
  return typeof cell === 'number' ? formatExact(cell) : (cell ?? 'missing');
}
