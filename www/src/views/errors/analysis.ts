import type { ErrorAnalysis, Model, Table } from 'sherwood-ml';
import { engine } from '../../workspace/engine';
import type { ModelItem } from '../../workspace/items';
import { store } from '../../workspace/store';

export function hasTarget({ target }: Model, table: Table): boolean {
  return table.columns.some(({ name }) => name === target);
}

/** Nothing where a run's own table is not what it learned from, as it would then be flattered. */
export async function analyse(
  model: Model,
  item: ModelItem,
  table: Table,
  options: { target?: string | undefined; by?: string | undefined; signal?: AbortSignal },
): Promise<ErrorAnalysis | undefined> {
  const found = await (await engine).errors(model, table, options);
  return found.heldOut || !store.find(item.sourceId) ? found : undefined;
}
