/** Making a table in the workspace, from a file or from memory. */

import type { TableFacts } from '#glue/plain';
import { badParameter, describe, guarded, SherwoodError } from '../errors.js';
import { arrowBatches, isArrowTable } from '../formats/arrow-table.js';
import { converterFor, HEAD_BYTES } from '../formats/detect.js';
import {
  convertingIntake,
  decodingIntake,
  type Intake,
  pieceIntake,
  type TableRequest,
} from '../formats/intake.js';
import type { ReadOptions, TableOptions, TransformOptions } from '../generated/options.js';
import type { Warning } from '../generated/results.js';
import type { Predictor } from '../model/predictor.js';
import { checkControls, checkOptions, optionsJson, toJson } from '../options.js';
import { feed } from '../runtime/feed.js';
import { Held } from '../runtime/remote.js';
import { canReadTwice, isText, nameOf } from '../runtime/sources.js';
import { joinChunks } from '../runtime/streams.js';
import type { Runtime, WorkerPool } from '../runtime/worker-pool.js';
import type { Source } from '../types.js';
import { isKeyed, isSparse, toSlabs, toSparseSlab } from './cells.js';
import { settle, withLabelsAsText } from './settle.js';
import { Table } from './table.js';
import type { ArrowTable, TableData } from './types.js';

/** The worker that converts each format, unless the engine reads it. */
const FORMATS = {
  csv: undefined,
  tsv: undefined,
  libsvm: undefined,
  json: 'json',
  jsonl: 'json',
  parquet: 'parquet',
  arrow: 'arrow',
  xlsx: 'xlsx',
} as const;

/** For `ws.readTable`. */
export interface ReadTableOptions extends ReadOptions {
  /**
   * The model that will score the table. What the file leaves in doubt is then read as in its
   * training rows, and a fault in a column that it ignores is no error.
   */
  model?: Predictor | undefined;
}

export function readTable(
  { pool, engine }: Runtime,
  source: Source,
  given: ReadTableOptions,
): Promise<Table> {
  checkControls('readTable', given);
  const { model, ...options } = given;
  guarded(() => engine.checkReadOptions(toJson(options)));
  if (model != null && !Array.isArray(model.columns)) throw badParameter('model must be a model.');
  return makeTable(pool, options.name ?? nameOf(source), (id) =>
    readFile(pool, id, source, options, model),
  );
}

export function buildTable(
  { pool, engine }: Runtime,
  data: TableData,
  options: TableOptions,
): Promise<Table> {
  const json = optionsJson('table', options);
  guarded(() => engine.checkTableOptions(json));
  const { name, signal, ...typing } = options;
  if (isSparse(data)) {
    checkOptions('a sparse table', options, ['name', 'signal']);
    const slab = toSparseSlab(data);
    return makeTable(pool, name, (id) => pool.call('buildSparse', [id, slab], { signal }));
  }
  if (isArrowTable(data)) {
    return makeTable(pool, name, (id) =>
      copyArrow({ pool, id, options: typing, signal, ...wholeTable(pool, id)(signal) }, data),
    );
  }
  const { names, slabs } = toSlabs(data);
  return makeTable(pool, name, (id) =>
    pool.call('buildTable', [id, json, names, slabs], { signal }),
  );
}

export function transform(
  { pool }: Runtime,
  table: Table,
  options: TransformOptions,
): Promise<Table> {
  checkControls('transform', options);
  const [from, { add, name, signal }] = [Table.idIn(pool, table), options];
  // The engine would sort an object's keys, and a formula may use those before it.
  const json = toJson({ ...options, add: isKeyed(add) ? Object.entries(add) : add });
  return makeTable(pool, name ?? table.name, (id) =>
    pool.call('transform', [id, from, json], { signal }),
  );
}

async function makeTable(
  pool: WorkerPool,
  name: string | undefined,
  fill: (id: number) => Promise<TableFacts>,
): Promise<Table> {
  return new Table(await Held.make(pool, name ?? 'table', fill));
}

function wholeTable(pool: WorkerPool, id: number): Destination<TableFacts> {
  return (signal) => ({
    finish: (warnings) => pool.call('finishTable', [id, warnings], { signal }),
  });
}

async function readFile(
  pool: WorkerPool,
  id: number,
  source: Source,
  options: ReadOptions,
  model: Predictor | undefined,
): Promise<TableFacts> {
  let next: ReadOptions | undefined;
  try {
    const facts = await readOnce(pool, id, source, options, wholeTable(pool, id));
    next = canReadTwice(source) ? withLabelsAsText(options, facts.columns, model) : undefined;
    if (!next) return facts;
    pool.release(id);
  } catch (error) {
    next = canReadTwice(source) ? settle(options, error, model) : undefined;
    if (!next) throw error;
  }
  return readFile(pool, id, source, next, model);
}

/** What becomes of a file's rows, given the signal that ends the reading and a text file's first bytes. */
export type Destination<Result> = (
  signal: AbortSignal | undefined,
  head?: Uint8Array,
) => Pick<TableRequest<Result>, 'takePart' | 'scorer' | 'finish'>;

export async function readOnce<Result>(
  pool: WorkerPool,
  id: number,
  source: Source,
  { name: _, signal: cancelled, onProgress, ...options }: ReadOptions,
  destination: Destination<Result>,
): Promise<Result> {
  if (isText(source)) options.encoding = 'utf-8';
  const stop = new AbortController();
  const { signal } = stop;
  for (const outer of cancelled ? [cancelled, pool.ended] : [pool.ended]) {
    outer.throwIfAborted();
    outer.addEventListener('abort', () => stop.abort(outer.reason), { signal });
  }
  let totalBytes: number | undefined;
  const report: typeof onProgress = (progress) => {
    totalBytes = progress.totalBytes;
    return onProgress?.(progress);
  };
  let head = new Uint8Array();
  let intake: Intake<Uint8Array<ArrayBuffer>, Result> | undefined;
  const open = (): Intake<Uint8Array<ArrayBuffer>, Result> => {
    const { format, encoding } = options;
    const name = format ? FORMATS[format] : converterFor(head, encoding);
    const order = { pool, id, options, signal, ...destination(signal, name ? undefined : head) };
    return name ? convertingIntake(name, order, stop) : decodingIntake(order, head, totalBytes);
  };
  try {
    await feed(pool, source, { signal, onProgress: report }, async (bytes) => {
      if (intake) return intake.push(bytes);
      head = joinChunks([head, bytes]);
      if (head.length < HEAD_BYTES) return;
      intake = open();
      return intake.push(head);
    });
    if (!intake) {
      intake = open();
      await intake.push(head);
    }
    return await intake.finish();
  } finally {
    stop.abort();
  }
}

async function copyArrow(order: TableRequest<TableFacts>, table: ArrowTable): Promise<TableFacts> {
  const [intake, warnings] = [pieceIntake(order, true), [] as Warning[]];
  try {
    for (const batch of arrowBatches(table, warnings)) await intake.push(batch);
  } catch (cause) {
    order.signal?.throwIfAborted();
    if (cause instanceof SherwoodError) throw cause;
    const message = `The Arrow table cannot be read: ${describe(cause)}.`;
    throw new SherwoodError('bad-value', message, { cause });
  }
  return intake.finish(warnings);
}
