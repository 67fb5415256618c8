/** What a workspace says of its named values. */

/** What a name holds. `'linear'` is a `LinearModel`, `'file'` a `Blob` or a `File`, and `'list'` an array. */
export type ValueKind =
  'table' | 'log' | 'model' | 'bandit' | 'linear' | 'policy' | 'sketch' | 'file' | 'list';

/** One entry of `ws.list()`. It describes a value, which `ws.get(name)` gives. */
export interface NamedValue {
  readonly name: string;
  readonly kind: ValueKind;
  /** With all that it refers to: a list's items, and the table that a log was made from. */
  readonly bytes: number;
  /** Whether it survives `removeAll()` and `keepOnly`. */
  readonly output: boolean;
  /** Whether its data went with a worker that failed. */
  readonly lost: boolean;
}

/** The sizes of a workspace's named values. `ws.heap()` also counts unnamed tables and logs. */
export interface Memory {
  /** In bytes. A value that several names, lists or logs share counts once. */
  readonly total: number;
  /** How many different values there are, lists aside. */
  readonly count: number;
  readonly values: readonly NamedValue[];
}

/** The memory of a workspace's worker, in bytes. Forks share it. */
export interface Heap {
  /** By every table and log, named or not. */
  readonly used: number;
  /** The most that it has taken from the system, which it keeps until the workspace closes. */
  readonly reserved: number;
  /** The workspace's `memoryBudget`. Work that would pass it fails with `too-large`. */
  readonly budget: number;
}

/** For `ws.set`. An output is a name that survives `removeAll()` and `keepOnly`. */
export interface SetOptions {
  /** Registers the name as an output. The default keeps what the name was. */
  output?: boolean | undefined;
}

/** Which named values `ws.save` puts in its snapshot. */
export interface SaveOptions {
  /** The default is all of them. */
  names?: readonly string[] | undefined;
}
