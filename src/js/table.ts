import type { Crew } from './crew.js';
import { Resource } from './disposable.js';
import { badParameter, SherwoodError, withoutUndefined } from './errors.js';
import type { TableFacts } from './protocol.js';
import type { ColumnInfo, Warning } from './types.js';

const forgotten = new FinalizationRegistry<() => void>((release) => release());

/** Built apart from the table, which the registry could otherwise never see collected. */
function releaser(crew: Crew, id: number): () => void {
  return () => crew.release(id);
}

/** A handle to typed columns that live in a workspace's worker. */
export class Table extends Resource {
  readonly name: string;
  readonly rows: number;
  readonly columns: readonly ColumnInfo[];
  readonly warnings: readonly Warning[];
  readonly #crew: Crew;
  #id: number | undefined;

  /** @internal */
  constructor(crew: Crew, id: number, name: string, facts: TableFacts) {
    super();
    this.name = name;
    this.rows = facts.rows;
    this.columns = facts.columns.map(withoutUndefined);
    this.warnings = facts.warnings.map(withoutUndefined);
    this.#crew = crew;
    this.#id = id;
    forgotten.register(this, releaser(crew, id), this);
  }

  /** @internal */
  static idIn(crew: Crew, table: unknown): number {
    if (!(table instanceof Table)) {
      throw badParameter('Expected a table. Await ws.readTable or ws.table to get one.');
    }
    if (table.#crew !== crew)
      throw badParameter(`The table "${table.name}" is in another workspace.`);
    if (table.#id === undefined) {
      throw new SherwoodError(
        'disposed',
        `The table "${table.name}" has been disposed. Read it again.`,
      );
    }
    return table.#id;
  }

  /** Frees the columns, once the calls already made on them are over. */
  dispose(): void {
    if (this.#id !== undefined) this.#crew.release(this.#id);
    this.#id = undefined;
    forgotten.unregister(this);
  }
}
