import type { ClassLabel, Drift, Model, Table, Warning } from 'sherwood-ml';
import { advises } from '../../shared/plainly';
import { cellOf, MAX_FETCHED_COLUMNS } from '../../shared/rows';
import { engine } from '../../workspace/engine';
import type { ReadSettings } from '../../workspace/items';
import { describeMissingColumns } from '../model/missingColumns';
import { toDelimited } from './delimited';
import { dialectOf } from './dialect';
import { type AddedColumn, predictionColumns, withNewNames } from './predictionColumns';
import { orderQueries, queryColumnOf } from './queryOrder';
import type { Sheet } from './sheet';

/** Few enough that writing them never holds the page up. */
const BATCH_CELLS = 20_000;
const REASONS = 3;
const REASON_ROWS = 2000;

export interface ScoringRequest {
  readonly model: Model;
  readonly file: File;
  readonly read: ReadSettings;
  /** Whether the highest predictions come first. */
  readonly isSorted: boolean;
  readonly hasReasons: boolean;
  /** The class or target to sort by, where the model does not say. */
  readonly label: ClassLabel | undefined;
}

export interface Scored {
  readonly rows: number;
  readonly text: Blob;
  readonly ending: 'csv' | 'tsv';
  /** How many cells of `text` got an apostrophe. */
  readonly escapedCells: number;
  /** Whether the cells are the table's values, for want of the file's own spellings. */
  readonly isRespelled: boolean;
  /** Absent for a model that does not know its training rows. */
  readonly drift: Drift | undefined;
  /** In ranking, the column of queries if the file lacks it. */
  readonly absentQuery: string | undefined;
  readonly warnings: readonly Warning[];
  toWorkbook(): Promise<Blob>;
  toParquet(): Promise<Blob>;
  dispose(): void;
}

/** It has the file's columns, so that they can be matched to the model's. */
export class ColumnsError extends Error {
  constructor(
    message: string,
    readonly table: Pick<Table, 'columns' | 'rows'>,
  ) {
    super(message);
  }
}

/** `onReasons` hears the share of the rows that have theirs. */
export async function score(
  request: ScoringRequest,
  signal: AbortSignal,
  onReasons: (share: number) => void,
): Promise<Scored> {
  const { model, file, read, label } = request;
  const ws = await engine;
  const table = await ws.readTable(file, { ...read, model, signal });
  let copy = table;
  try {
    const problem = describeMissingColumns(model, table);
    if (problem) throw new ColumnsError(problem, table);
    const predictions = await ws.predict(model, table, { signal });
    const drift = await ws.drift(model, table, { signal }).catch((error: Warning) => {
      if (!advises(error, 'reference')) throw error;
      return undefined;
    });
    const queries = model.task === 'ranking' ? await orderQueries(model, table, signal) : undefined;
    const order = request.isSorted
      ? (queries?.order ?? (await ws.rank(model, table, { label, signal })))
      : undefined;
    const added = predictionColumns(model, predictions);
    if (queries) added.push(['rank', (row) => queries.ranks[row] ?? null]);
    if (request.hasReasons) added.push(...(await reasonColumns(request, table, signal, onReasons)));
    const isWide = table.columns.length > MAX_FETCHED_COLUMNS;
    copy = isWide ? await numberRows(table) : await readSpellings(table, file, read, signal);
    const sheet = toSheet(copy, isWide ? copy : table, added, order, signal);
    const dialect = await dialectOf({ file, read, model }, table, await someNumbers(sheet));
    return {
      ...(await toDelimited(sheet, dialect)),
      rows: table.rows,
      ending: dialect.delimiter === '\t' ? 'tsv' : 'csv',
      isRespelled: copy === table,
      drift,
      absentQuery: queries && queries.column === undefined ? queryColumnOf(model) : undefined,
      // Drift says the same, and more.
      warnings: [
        ...table.warnings,
        ...predictions.warnings.filter(({ code }) => code !== 'broken-column'),
      ],
      toWorkbook: async () => (await import('./workbook')).toWorkbook(sheet, dialect.decimal),
      toParquet: async () => (await import('./parquet')).toParquet(sheet, dialect.decimal),
      dispose: () => copy.dispose(),
    };
  } catch (error) {
    copy.dispose();
    throw error;
  } finally {
    if (copy !== table) table.dispose();
  }
}

async function reasonColumns(
  { model, label }: ScoringRequest,
  table: Table,
  signal: AbortSignal,
  onShare: (share: number) => void,
): Promise<AddedColumn[]> {
  const texts: string[][] = [];
  for (let start = 0; start < table.rows; start += REASON_ROWS) {
    onShare(start / table.rows);
    const rows = Array.from(
      { length: Math.min(REASON_ROWS, table.rows - start) },
      (_, at) => start + at,
    );
    const found = await (await engine).reasons(model, table, {
      count: REASONS,
      rows,
      label,
      signal,
    });
    texts.push(...found.map((reasons) => reasons.map(({ text }) => text)));
  }
  onShare(1);
  return Array.from({ length: REASONS }, (_, at) => [
    `reason_${at + 1}`,
    (row) => texts[row]?.[at] ?? null,
  ]);
}

async function numberRows({ rows: length }: Table): Promise<Table> {
  return (await engine).table({
    columns: { row: Float64Array.from({ length }, (_, at) => at + 1) },
  });
}

/** Read as text, each cell keeps its spelling, such as `$1.50` or `NA`. Failing that, it gives the table. */
async function readSpellings(table: Table, file: File, read: ReadSettings, signal: AbortSignal) {
  const types = Object.fromEntries(table.columns.map(({ name }) => [name, 'text' as const]));
  const copy = await (await engine)
    .readTable(file, { ...read, types, missing: [], signal })
    .catch(() => undefined);
  if (copy?.rows === table.rows) return copy;
  copy?.dispose();
  return table;
}

function toSheet(
  cells: Table,
  { columns, rows }: Table,
  added: readonly AddedColumn[],
  order: Uint32Array | undefined,
  signal: AbortSignal,
): Sheet {
  const names = columns.map(({ name }) => name);
  const count = Math.ceil(BATCH_CELLS / (names.length + added.length));
  return {
    rows,
    names: withNewNames(
      names,
      added.map(([name]) => name),
    ),
    types: columns.map(({ type }) => type),
    async *batches() {
      for (let start = 0; start < rows; start += count) {
        const indices = Array.from(
          { length: Math.min(count, rows - start) },
          (_, at) => order?.[start + at] ?? start + at,
        );
        const some = await (await engine).rows(cells, { rows: indices, signal });
        yield indices.map((row, at) => [
          ...names.map((name) => cellOf(some[at] ?? {}, name)),
          ...added.map(([, cellOfRow]) => cellOfRow(row)),
        ]);
      }
    },
  };
}

async function someNumbers({ batches, types }: Sheet): Promise<string[]> {
  for await (const rows of batches()) {
    return rows.flatMap((cells) =>
      cells.filter(
        (cell, at): cell is string => types[at] === 'number' && typeof cell === 'string',
      ),
    );
  }
  return [];
}
