import type { ErrorAnalysis, Model, Table } from 'sherwood-ml';
import { ordersRows } from '../../shared/aim';
import { engine } from '../../workspace/engine';
import type { ModelItem } from '../../workspace/items';
import { store } from '../../workspace/store';

/** Of several targets in XGBoost's file, nothing says which column is whose. */
export function hasRowErrors(model: Model): boolean {
  const { outputs, classes, quantiles, targets } = model;
  return !ordersRows(model) && (outputs === 1 || (classes ?? quantiles ?? targets) !== undefined);
}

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
