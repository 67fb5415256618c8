import type { LogFacts } from '#glue/plain';
import type { ReadLogOptions, TableLogOptions } from '../generated/options.js';
import type { ActionName, ColumnInfo, Measure, Warning } from '../generated/results.js';
import { classList } from '../model/outputs.js';
import { optionsJson } from '../options.js';
import { feed } from '../runtime/feed.js';
import { Held, Remote } from '../runtime/remote.js';
import { nameOf } from '../runtime/sources.js';
import type { Runtime } from '../runtime/worker-pool.js';
import type { Table } from '../table/table.js';
import type { Source } from '../types.js';

/** A handle to logged decisions that live in a workspace's worker. */
export class Log extends Remote {
  /** Tells it from a `Table`, as in what `ws.get` gives. */
  readonly kind = 'log';
  /** How many decisions have an outcome. */
  readonly rows: number;
  /** Whether outcomes are rewards or costs. Values keep that sign. */
  readonly measure: Measure;
  /** Absent where the decisions do not all offer the same actions. */
  readonly actions: readonly ActionName[] | undefined;
  /** What was known before each decision. */
  readonly columns: readonly ColumnInfo[];
  /** The column, feature or field that names its users. Absent where each row counts by itself. */
  readonly group: string | undefined;
  /** How many users it has. A row that names none is one by itself. Absent with `group`. */
  readonly groups: number | undefined;
  /** What was left out or doubtful in making it. Evaluations repeat these. */
  readonly warnings: readonly Warning[];

  /** @internal */
  constructor(held: Held<LogFacts>) {
    super(held);
    this.rows = held.facts.rows;
    this.measure = held.facts.measure;
    this.actions = held.facts.actions && classList(held.facts.actions);
    this.columns = held.facts.columns;
    this.group = held.facts.group;
    this.groups = held.facts.groups;
    this.warnings = held.facts.warnings;
  }
}

export async function readLog(
  { pool }: Runtime,
  source: Source,
  options: ReadLogOptions,
): Promise<Log> {
  const json = optionsJson('readLog', options);
  const { name, signal, onProgress } = options;
  const read = async (id: number): Promise<LogFacts> => {
    await pool.call('openDecisions', [id, json], { signal });
    await feed(pool, source, { signal, onProgress }, (bytes, signal) =>
      pool.call('push', [id, bytes], { signal, transfer: [bytes.buffer] }),
    );
    return pool.call('finishDecisions', [id], { signal });
  };
  return new Log(await Held.make(pool, name ?? nameOf(source) ?? 'log', read));
}

export async function logFromTable(
  { pool }: Runtime,
  table: Table,
  options: TableLogOptions,
): Promise<Log> {
  const json = optionsJson('logFromTable', options);
  const [{ name, signal }, source] = [options, Remote.heldIn(pool, table, 'table')];
  const build = (id: number): Promise<LogFacts> =>
    pool.call('logFromTable', [id, source.id, json], { signal });
  // The table may be disposed while the call runs.
  const release = source.hold();
  try {
    return new Log(await Held.make(pool, name ?? table.name, build, source));
  } finally {
    release();
  }
}
