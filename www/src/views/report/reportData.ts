import type { ColumnSummary, ErrorAnalysis, Model, Table } from 'sherwood-ml';
import { engine } from '../../workspace/engine';
import type { ModelItem } from '../../workspace/items';
import { readingKey, readingOf } from '../../workspace/readings';
import { store } from '../../workspace/store';
import { analyse, hasTarget } from '../errors/analysis';
import { fetchWorst, type WorstCells } from '../errors/WorstRows';

export const MAX_COLUMNS = 60;

export interface ReportData {
  readonly model: Model;
  readonly item: ModelItem;
  /** The table that it learned from, if that is at hand. */
  readonly table: Table | undefined;
  readonly summaries: readonly ColumnSummary[];
  readonly errors: ErrorAnalysis | undefined;
  /** Present only if rows were asked for. */
  readonly worst: WorstCells | undefined;
}

export interface ReportRequest {
  model: Model;
  item: ModelItem;
  table: Table | undefined;
  /** Whether it may hold rows of the table. */
  hasRows: boolean;
}

export async function gather({
  model,
  item,
  table: offered,
  hasRows,
}: ReportRequest): Promise<ReportData> {
  const isOwn =
    offered &&
    item.run &&
    store.find(item.sourceId) &&
    readingKey(readingOf(offered)) === readingKey(item.run.read);
  const table = isOwn ? offered : undefined;
  // A label that is an identifier's would be a row's own cell, so only ranges are summarised.
  const columns = table?.columns
    .slice(0, MAX_COLUMNS)
    .flatMap(({ name, type }) => (type === 'number' || type === 'date' ? name : []));
  const summaries =
    table && columns?.length ? await (await engine).summarize(table, { columns }) : [];
  const scored = isOwn || !store.find(item.sourceId) ? offered : undefined;
  const errors =
    scored && hasTarget(model, scored) ? await analyse(model, item, scored, {}) : undefined;
  const worst =
    hasRows && scored && errors ? await fetchWorst(model, scored, errors.worst) : undefined;
  return { model, item, table, summaries, errors, worst };
}
