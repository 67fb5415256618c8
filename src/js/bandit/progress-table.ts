import type { LearnProgress } from '../generated/results.js';

const WIDTHS = [8, 8, 12, 14, 14, 14, 8];
const HEADINGS = [
  ['average', 'since', 'example', 'example', 'current', 'current', 'current'],
  ['loss', 'last', 'counter', 'weight', 'label', 'predict', 'features'],
];

function line(cells: readonly string[]): string {
  const padded = WIDTHS.map((width, column) =>
    column < 2 ? cells[column]?.padEnd(width) : cells[column]?.padStart(width),
  );
  return [...padded, ...cells.slice(WIDTHS.length)].join(' ');
}

function loss(value: number | undefined): string {
  return value === undefined ? 'n.a.' : value.toFixed(6).slice(0, 8);
}

/** Progress as the table that VW prints, with two lines of headings unless they are turned off. */
export function formatProgress(rows: readonly LearnProgress[], { headings = true } = {}): string {
  const cells = rows.map((row) => [
    loss(row.averageLoss),
    loss(row.sinceLast),
    String(row.examples),
    row.weight.toFixed(1),
    row.label,
    row.prediction,
    String(row.features),
    ...(row.heldOut ? ['h'] : []),
  ]);
  return [...(headings ? HEADINGS : []), ...cells].map(line).join('\n');
}
