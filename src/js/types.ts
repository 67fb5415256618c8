/** The plain data that the API takes and gives. */

export type * from './assess-types.js';
export type * from './explain-types.js';
export type * from './model-types.js';
export type * from './policy-types.js';
export type * from './store-types.js';
export type * from './table-types.js';
export type * from './train-types.js';

/** A string is a URL (in Node, also a path), never content: pass content as `{ text }`. */
export type Source =
  | Blob
  | Response
  | ReadableStream<Uint8Array>
  | Uint8Array
  | ArrayBuffer
  | URL
  | string
  | { text: string };

export interface WorkspaceOptions {
  /** How many threads train. The default is one for each core, up to 16. */
  threads?: number | undefined;
  /**
   * `'threads'` insists on shared memory, `'columns'` shares a table's columns among ordinary workers,
   * and `'off'` uses one worker. `'auto'` takes threads where it can, and otherwise columns.
   */
  parallel?: 'auto' | 'threads' | 'columns' | 'off' | undefined;
  /** The most bytes that tables, logs and the work on them may take. The default and the most is 3.5 GB. */
  memoryBudget?: number | undefined;
}

export interface WorkspaceInfo {
  readonly parallel: 'threads' | 'columns' | 'off';
  readonly threads: number;
  /** Why no more threads are in use, or why they share no memory. */
  readonly reason?: string;
}

/** Something to know of, though the work went on. */
export interface Warning {
  readonly code: string;
  readonly message: string;
  /** The 1-based line of the file. */
  readonly line?: number;
  /** The 0-based row, for data that came from no file. */
  readonly row?: number;
  readonly column?: string;
  /** How many rows or cells it concerns. */
  readonly count?: number;
}

export interface Cancellable {
  /** Aborting rejects the call with the signal's reason, and keeps the workspace. */
  signal?: AbortSignal | undefined;
}
