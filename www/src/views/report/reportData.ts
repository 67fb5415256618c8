import type { ColumnSummary, ErrorAnalysis, Model, Slice, Table } from 'sherwood-ml';
import { engine } from '../../workspace/engine';
import type { ModelItem } from '../../workspace/items';
import { readingKey, readingOf } from '../../workspace/readings';
import { store } from '../../workspace/store';
import { analyse, hasRowErrors, hasTarget } from '../errors/analysis';
import { fetchWorst, type WorstCells } from '../errors/WorstRows';

export const MAX_COLUMNS = 60;
/** A column of more labels may name people, so they show only along with rows. */
export const MAX_NAMED_LABELS = 30;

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
  const found =
    offered && hasRowErrors(model) && hasTarget(model, offered)
      ? await analyse(model, item, offered, {})
      : undefined;
  const errors =
    found && !hasRows
      ? { ...found, segments: found.segments.map((it) => withoutNames(it, model)) }
      : found;
  const worst =
    hasRows && offered && errors ? await fetchWorst(model, offered, errors.worst) : undefined;
  return { model, item, table, summaries, errors, worst };
}

function withoutNames(segment: Slice, { columns }: Model): Slice {
  const naming = columns.find(
    ({ name, categories = [] }) =>
      categories.length > MAX_NAMED_LABELS &&
      segment.filter.includes(`[${name.replaceAll(']', ']]')}] = `),
  );
  return naming ? { ...segment, description: `Rows with one label of ${naming.name}` } : segment;
}
