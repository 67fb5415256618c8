/** The messages between a workspace and its workers. */

import type {
  CallbackInput,
  CrossValidated,
  Found,
  LearnResults,
  LogFacts,
  PackedInterim,
  PackedTuning,
  PackedUplift,
  Scoring,
  TableFacts,
} from '#glue/plain';
import type { Failure } from '../errors.js';
import type { Batch, ConvertOptions, Piece } from '../formats/batch.js';
import type {
  ColumnSummary,
  Evaluation,
  LearnProgress,
  PolicyProgress,
  ScoredFile,
  TrainProgress,
  Warning,
} from '../generated/results.js';
import type { ClassThreshold } from '../model/class-threshold.js';
import type { PlainCell, Slab, SparseSlab } from '../table/cells.js';
import type { Heap } from '../workspace/types.js';
import type { Build } from './builds.js';

/** How a workspace works. In the plain build, `threads` is the most workers that share columns. */
export interface Plan {
  build: Build;
  threads: number;
  /** Whether they share even a small table's. */
  alwaysSplits: boolean;
  budget: number;
}

/** What a chunk added to the worker's memory, and what the budget still leaves. */
export interface Growth {
  grown: number;
  room: number;
}

/** A packed model, or the saved file of another small thing. */
export interface SmallFile {
  kind: 'model' | 'file';
  file: Uint8Array;
}

export type Restored = { kind: 'table' | 'log'; facts: TableFacts } | SmallFile;

/** The arguments of the engine's class of that name. */
export type Candidate = [
  kind: string,
  action?: string | undefined,
  saved?: Uint8Array | undefined,
  probabilities?: Float64Array,
];

export interface LabelledTable {
  table: number;
  target?: Slab | undefined;
  weight?: Slab | undefined;
}

/** What the user's functions gave: every gradient and then every hessian, and the scores. */
export interface Answer {
  values: Float32Array;
  scores: Float64Array;
  /** Those of the question, to be filled again. */
  margins: Float32Array;
}

/** The ways to work a model over a table. */
export type ScoringCall = Exclude<keyof Scoring, 'free' | symbol>;
export type ScoringResult<Call extends ScoringCall> = ReturnType<
  ReturnType<Scoring[Call]>['finish']
>;

/** What the coordinating worker does. The caller picks the ids, and options travel as JSON. */
export interface Calls {
  start(plan: Plan): undefined;
  openTable(
    id: number,
    options: string,
    typed: boolean,
    inParts: boolean,
    expectedBytes?: number,
  ): undefined;
  /** Gives the next bytes to a reader of a table, of decisions or of a snapshot. */
  push(id: number, bytes: Uint8Array): Growth;
  openCells(id: number, options: string, typed: boolean, scorer: number | undefined): undefined;
  pushCells(id: number, batch: Batch): Growth;
  /** `warnings` are those of a file's converter. */
  finishTable(id: number, warnings: Warning[]): TableFacts;
  buildTable(id: number, options: string, names: string[], slabs: Slab[]): TableFacts;
  buildSparse(id: number, slab: SparseSlab): TableFacts;
  rows(table: number, rows: Uint32Array, asMoments: boolean): PlainCell[][];
  summarize(table: number, columns: string[], bins: number): ColumnSummary[];
  toCsv(
    table: number,
    rows: Uint32Array,
    names: string[],
    slabs: Slab[],
  ): Uint8Array<ArrayBuffer>[];
  transform(id: number, table: number, options: string): TableFacts;
  /** The packed model, and what it and its loading warn of. */
  loadModel(file: Uint8Array, options: string): [Uint8Array, readonly Warning[]];
  release(id: number): undefined;
  heap(): Heap;
  openSave(id: number, values: (number | SmallFile)[], names: string): undefined;
  /** Empty at the end. */
  pullSave(id: number): [bytes?: Uint8Array<ArrayBuffer>];
  openRestore(id: number): undefined;
  finishRestore(id: number): { names: string; values: Restored[] };
  /** Gives each restored value its id. */
  claim(id: number, ids: number[]): undefined;
  openDecisions(id: number, options: string): undefined;
  finishDecisions(id: number): LogFacts;
  logFromTable(id: number, table: number, options: string): LogFacts;
  evaluate(
    log: number,
    policy: Candidate,
    baseline: Candidate | undefined,
    options: string,
  ): Evaluation;
  findPolicy(log: number, baseline: Candidate, options: string): Found;
  uplift(log: number, baseline: Candidate, options: string): PackedUplift;
  assign(table: number, policy: Uint8Array, options: string): Uint32Array;
  train(
    input: LabelledTable,
    validation: LabelledTable | undefined,
    options: string,
    from: Uint8Array | undefined,
  ): Uint8Array;
  tune(...args: Parameters<Calls['train']>): PackedTuning;
  crossValidate(
    input: LabelledTable,
    folds: number | string | Slab,
    options: string,
    from: Uint8Array | undefined,
  ): CrossValidated;
  /** Keeps a model for later calls to `score`, outside the budget. */
  keepModel(id: number, packed: Uint8Array, threshold: ClassThreshold | undefined): undefined;
  score(
    call: ScoringCall,
    model: number,
    input: LabelledTable,
    options: string,
    reference?: number,
  ): unknown;
  /** The added columns' names, and what each holds. */
  openScorer(id: number, model: number, names: string[], holds: string[]): undefined;
  /** Takes the rows that a reader of text or of cells holds, if they are enough, and gives their lines. */
  scorePart(
    id: number,
    reader: number,
    options: string,
    isLast: boolean,
    lineEnd: string,
  ): [lines?: Uint8Array<ArrayBuffer>];
  finishScorer(id: number): ScoredFile;
  openLog(id: number, options: string, controls: string, from: Uint8Array | undefined): undefined;
  pushLog(id: number, bytes: Uint8Array): undefined;
  finishLog(id: number): LearnResults;
  learnDecisions(
    id: number,
    options: string,
    controls: string,
    from: Uint8Array | undefined,
  ): LearnResults;
}

export type ProgressOf<Method extends keyof Calls> = Method extends 'train' | 'tune'
  ? TrainProgress | PackedInterim
  : Method extends 'crossValidate'
    ? TrainProgress
    : Method extends 'evaluate' | 'findPolicy' | 'uplift'
      ? PolicyProgress
      : LearnProgress;

/** What a worker needs to become one of rayon's threads. */
export interface ThreadInit {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  receiver: number;
}

/** To a worker that converts a file. A chunk with no bytes ends the file. */
type ConverterRequest =
  | { kind: 'convert'; options: ConvertOptions }
  | { kind: 'chunk'; bytes?: Uint8Array }
  | { kind: 'unpack'; bytes: Uint8Array | undefined }
  | { kind: 'piece-taken' };

type ConverterReply =
  | { kind: 'chunk-taken' }
  | { kind: 'unpacked'; chunks: Uint8Array[]; fault?: string }
  | { kind: 'piece'; piece: Piece }
  | { kind: 'converted'; warnings: Warning[] };

export type Request =
  | ConverterRequest
  | { kind: 'call'; call: number; method: keyof Calls; args: unknown[] }
  | { kind: 'cancel'; call: number }
  | { kind: 'answer'; answer: Answer }
  | { kind: 'join-pool'; init: ThreadInit }
  | { kind: 'pool-ready' }
  | { kind: 'extras'; bytes?: Uint8Array; failure?: Failure }
  /** Ports to the other workers of a column-split fit, the coordinator first. Only its helpers get the build, and any extras. */
  | { kind: 'peers'; ports: MessagePort[]; build?: Build; extras?: Uint8Array | undefined }
  | { kind: 'peer-lost'; cause: string };

export type Reply =
  | ConverterReply
  | { kind: 'result'; call: number; value: unknown }
  | { kind: 'failure'; call: number; failure: Failure }
  | { kind: 'progress'; call: number; reports: object[] }
  | { kind: 'question'; call: number; question: CallbackInput; spare: Float32Array | undefined }
  | { kind: 'need-pool'; init: ThreadInit }
  | { kind: 'joined' }
  | { kind: 'need-extras' }
  /** A lock that the worker holds for as long as it lives. */
  | { kind: 'alive'; lock: string }
  | { kind: 'need-peers'; size: number }
  | { kind: 'crashed'; cause: string };

/** A worker, as its owner sees it on either platform. */
export interface WorkerHandle {
  post(request: Request, transfer?: (ArrayBuffer | MessagePort)[]): void;
  /** Whether the worker keeps a Node process running. */
  holdProcess(hold: boolean): void;
  terminate(): Promise<unknown>;
}

export interface WorkerListeners {
  onReply(reply: Reply): void;
  onDeath(cause: string): void;
}
