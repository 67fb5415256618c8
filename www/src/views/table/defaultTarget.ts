import type { ColumnInfo, Table } from 'sherwood-ml';

/** Surest first. `y` is left out: it is a coordinate as often as a target. */
const TARGET_NAMES = [
  'target',
  'label',
  'class',
  'outcome',
  'survived',
  'churn',
  'species',
  'price',
];

/** Beyond this, a category is more likely a name or an identifier than a set of classes. */
const MAX_CLASSES = 100;

/** The column that a person most likely wants to predict. */
export function defaultTarget({ columns, rows }: Pick<Table, 'columns' | 'rows'>): string {
  const usable = columns.filter((column) => !column.formula && canBePredicted(column, rows));
  const named = usable.filter(({ name }) => TARGET_NAMES.includes(name.toLowerCase()));
  for (const likely of TARGET_NAMES) {
    const found = named.find(({ name }) => name.toLowerCase() === likely);
    if (found) return found.name;
  }
  const endsLikeTarget = usable.findLast(({ name }) => TARGET_NAMES.includes(lastWord(name)));
  return (endsLikeTarget ?? usable.at(-1) ?? columns.at(-1))?.name ?? '';
}

function canBePredicted({ type, missing, levels = 0 }: ColumnInfo, rows: number): boolean {
  if (type === 'text' || missing === rows) return false;
  return type === 'number' || (levels >= 2 && levels <= MAX_CLASSES);
}

/** `price`, for `sale_price` and `SalePrice` alike. */
function lastWord(name: string): string {
  return /[A-Z]?[a-z]+$|[A-Z]+$/.exec(name)?.[0].toLowerCase() ?? '';
}
