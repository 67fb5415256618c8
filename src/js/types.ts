/** The plain data that the API takes and gives. */

export type * from './model/assess-types.js';
export type * from './model/explain-types.js';
export type * from './model/train-types.js';
export type * from './model/types.js';
export type * from './policy/types.js';
export type * from './table/types.js';
export type * from './workspace/types.js';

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

/** For `openWorkspace`. They are fixed for the life of the workspace and its forks. */
export interface WorkspaceOptions {
  /** How many threads train. The default is one for each core, up to 16. */
  threads?: number | undefined;
  /**
   * `'threads'` insists on shared memory, `'columns'` shares a table's columns among ordinary
   * workers, and `'off'` uses one worker. The default, `'auto'`, tries threads and then columns.
   */
  parallel?: 'auto' | 'threads' | 'columns' | 'off' | undefined;
  /** The most bytes for tables, logs and the work on them. The default and the most is 3.5 GB. */
  memoryBudget?: number | undefined;
}

/** What a workspace got, which may be less than was asked for. */
export interface WorkspaceInfo {
  /** Threads that share memory, workers that share out the columns, or one worker. */
  readonly parallel: 'threads' | 'columns' | 'off';
  /** How many threads train, or under `'columns'` the most workers that do. */
  readonly threads: number;
  /** Why no more threads are in use, or why they share no memory. */
  readonly reason?: string;
}

/** Something to know of, though the work went on. */
export interface Warning {
  /** The kind, such as `'unseen-category'`. Test this, and show the message. */
  readonly code: string;
  readonly message: string;
  /** The 1-based line of the file. */
  readonly line?: number;
  /** The 0-based row, for data that came from no file. */
  readonly row?: number;
  /** The name of the column that it concerns. */
  readonly column?: string;
  /** How many rows or cells it concerns. */
  readonly count?: number;
}

/** The option that every long call takes. */
export interface Cancellable {
  /** Aborting rejects the call with the signal's reason, and keeps the workspace. */
  signal?: AbortSignal | undefined;
}
