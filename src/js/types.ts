/** Sources, and how a workspace runs. Most other types are generated from Rust. */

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
  /** The most bytes for tables, logs and the work on them. The default and the most is 3.75 GB. */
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
