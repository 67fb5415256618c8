import type { TableFacts } from '#glue/plain';
import type { ColumnInfo, Warning } from '../generated/results.js';
import { type Held, Remote } from '../runtime/remote.js';
import type { WorkerPool } from '../runtime/worker-pool.js';

/** A handle to typed columns that live in a workspace's worker. */
export class Table extends Remote {
  /** Tells it from a `Log`, as in what `ws.get` gives. */
  readonly kind = 'table';
  /** How many rows it has. `ws.rows` gives their cells. */
  readonly rows: number;
  /** Each column's name, type and number of missing cells, in the table's order. */
  readonly columns: readonly ColumnInfo[];
  /** What was left out, renamed or doubtful in reading it. */
  readonly warnings: readonly Warning[];

  /** @internal */
  constructor(held: Held<TableFacts>) {
    super(held);
    this.rows = held.facts.rows;
    this.columns = held.facts.columns;
    this.warnings = held.facts.warnings;
  }

  /** @internal */
  static idIn(pool: WorkerPool, table: unknown): number {
    return Remote.heldIn(pool, table, 'table').id;
  }
}
