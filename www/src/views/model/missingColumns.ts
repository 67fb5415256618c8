import type { Model, Table } from 'sherwood-ml';
import { plural, quoted } from '../../shared/format';

const MAX_NAMED = 5;

/** Why a table's rows cannot go through a model, if they cannot. */
export function describeMissingColumns(
  model: Model,
  table: Pick<Table, 'columns'>,
): string | undefined {
  const names = new Set(table.columns.map(({ name }) => name));
  const absent = model.inputs.map(({ name }) => name).filter((name) => !names.has(name));
  const isNameless = absent.every((name) => /^f\d+$/.test(name));
  // A LIBSVM file ends at the last index that it uses.
  if (absent.length === 0 || (isNameless && names.has('label') && names.has('f0')))
    return undefined;
  const more =
    absent.length > MAX_NAMED ? ` and ${plural(absent.length - MAX_NAMED, 'other')}` : '';
  const hint = isNameless ? ' The model’s columns have no names, and so go by their order.' : '';
  return `The table lacks the model’s ${absent.length > 1 ? 'columns' : 'column'} ${quoted(absent.slice(0, MAX_NAMED))}${more}.${hint}`;
}
