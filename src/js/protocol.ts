/** The messages between a workspace and its workers. */

import type { LearnProgress, LearnSummary } from './bandit-types.js';
import type { Build } from './builds.js';
import type { Failure } from './errors.js';
import type { ColumnInfo, TrainProgress, Warning } from './types.js';

export type PlainCell = number | string | null;

/** Numbers row by row for `width` neighbouring columns, or one column of any cells. */
export type Slab = { width: number; numbers: Float32Array | Float64Array } | { cells: PlainCell[] };

export interface TableFacts {
  rows: number;
  columns: ColumnInfo[];
  warnings: Warning[];
}

export interface LabelledTable {
  table: number;
  target?: Slab | undefined;
  weight?: Slab | undefined;
}

/** What the coordinating worker does. The caller picks the ids, and options travel as JSON. */
export interface Calls {
  start(build: Build, threads: number): undefined;
  openCsv(id: number, options: string): undefined;
  pushCsv(id: number, bytes: Uint8Array): undefined;
  finishCsv(id: number): TableFacts;
  buildTable(id: number, options: string, names: string[], slabs: Slab[]): TableFacts;
  release(id: number): undefined;
  train(
    input: LabelledTable,
    validation: LabelledTable | undefined,
    options: string,
  ): [packedModel: Uint8Array, warnings: Warning[]];
  predict(packedModel: Uint8Array, table: number): [values: Float32Array, warnings: Warning[]];
  openLog(id: number, options: string, controls: string, from: Uint8Array | undefined): undefined;
  pushLog(id: number, bytes: Uint8Array): undefined;
  finishLog(
    id: number,
  ): [learner: Uint8Array, summary: LearnSummary, cache?: Uint8Array<ArrayBuffer>];
}

export type ProgressOf<Method extends keyof Calls> = Method extends 'train'
  ? TrainProgress
  : LearnProgress;

/** What a worker needs to become one of rayon's threads. */
export interface PoolSeat {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  receiver: number;
}

export type Request =
  | { kind: 'call'; call: number; method: keyof Calls; args: unknown[] }
  | { kind: 'cancel'; call: number }
  | { kind: 'join-pool'; seat: PoolSeat }
  | { kind: 'pool-ready' };

export type Reply =
  | { kind: 'result'; call: number; value: unknown }
  | { kind: 'failure'; call: number; failure: Failure }
  | { kind: 'progress'; call: number; rounds: object[] }
  | { kind: 'need-pool'; seat: PoolSeat; threads: number }
  | { kind: 'joined' }
  | { kind: 'crashed'; cause: string };

/** A worker, as its owner sees it on either platform. */
export interface WorkerHandle {
  post(request: Request, transfer?: ArrayBuffer[]): void;
  /** Whether the worker keeps a Node process running. */
  holdProcess(hold: boolean): void;
  terminate(): Promise<unknown>;
}

export interface WorkerListeners {
  onReply(reply: Reply): void;
  onDeath(cause: string): void;
}
