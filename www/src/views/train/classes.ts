/** The few values that a column may have. */

import type { ColumnSummary, Table } from 'sherwood-ml';
import { formatExact } from '../../shared/format';
import { engine } from '../../workspace/engine';

export const MAX_CLASSES = 100;

export const meansNo = (label: string) => /^(0|-1|no?|f|false)$/i.test(label);
export const isYesOrNo = (label: string) => meansNo(label) || /^(1|y|yes|t|true)$/i.test(label);

export async function listClasses(table: Table, name: string, signal: AbortSignal) {
  const ws = await engine;
  const [summary] = await ws.summarize(table, { columns: [name], bins: MAX_CLASSES, signal });
  return classesOf(summary);
}

/** A column's labels, or its numbers if they are two, or whole and few. */
export function classesOf(summary: ColumnSummary | undefined): readonly string[] {
  const { categories = [], counts = [], min, median, max } = summary ?? {};
  if (min === undefined || max === undefined) return categories;
  const filled = [...counts.keys()].filter((bin) => counts[bin]);
  if (filled.length === 2 && (median === min || median === max)) return [min, max].map(formatExact);
  const width = (max - min) / counts.length;
  if (!Number.isInteger(min) || !Number.isInteger(max) || width >= 1) return [];
  return filled.map((bin) => String(Math.round(min + (bin + 0.5) * width)));
}
