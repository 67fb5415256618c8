/** Values as names hold them: tables and logs in the worker, small things as bytes, and blobs as they are. */

import type { LogFacts, TableFacts } from '#glue/plain';
import { Bandit } from '../bandit/bandit.js';
import { LinearModel } from '../bandit/linear-model.js';
import { badParameter } from '../errors.js';
import { Model, type Notes } from '../model/model.js';
import { Predictor } from '../model/predictor.js';
import { Log } from '../policy/log.js';
import { Policy } from '../policy/policy.js';
import { isA } from '../realms.js';
import type { Engine } from '../runtime/builds.js';
import { Held, Remote } from '../runtime/remote.js';
import type { WorkerPool } from '../runtime/worker-pool.js';
import { QuantileSketch } from '../sketch.js';
import { Table } from '../table/table.js';
import type { ValueKind } from './types.js';

/** What a workspace can hold under a name. */
export type Value =
  Table | Log | Model | Bandit | LinearModel | Policy | QuantileSketch | Blob | readonly Value[];

export const SMALL_KINDS = {
  model: Model,
  bandit: Bandit,
  linear: LinearModel,
  policy: Policy,
  sketch: QuantileSketch,
};

export const MAX_NESTING = 16;

export interface Small {
  readonly kind: keyof typeof SMALL_KINDS;
  /** A model is packed, which takes its caller's thread far less time than its JSON. */
  readonly file: Uint8Array;
  /** A model's file lacks its assessment's sample, and what loading it warned of. */
  readonly notes?: Notes | undefined;
}

/** A blob cannot change, so it is never copied. The host keeps its bytes, often on disk. */
export interface StoredFile {
  readonly kind: 'file';
  readonly blob: Blob;
}

const storedFiles = new WeakMap<Blob, StoredFile>();

/** One blob is one item, however many names it has. */
export function storedFile(blob: Blob): StoredFile {
  const file = storedFiles.get(blob) ?? { kind: 'file', blob };
  storedFiles.set(blob, file);
  return file;
}

export type Item = Held | Small | StoredFile;
export type Stored = Item | readonly Stored[];

export function isList(stored: Stored): stored is readonly Stored[] {
  return Array.isArray(stored);
}

export function kindOf(stored: Stored): ValueKind {
  return isList(stored) ? 'list' : stored.kind;
}

/** Everything that these refer to, once each. A log's table comes before the log. */
export function itemsOf(all: Iterable<Stored>, found = new Set<Item>()): Set<Item> {
  for (const stored of all) {
    if (isList(stored)) itemsOf(stored, found);
    else {
      if (stored instanceof Held && stored.base) found.add(stored.base);
      found.add(stored);
    }
  }
  return found;
}

export function isLost(item: Item): boolean {
  return item instanceof Held && item.isLost;
}

export function sizeOf(item: Item): number {
  if (item.kind === 'file') return item.blob.size;
  return item instanceof Held ? item.facts.bytes : item.file.length;
}

export function bytesOf(items: Iterable<Item>): number {
  return [...items].reduce((total, item) => total + (isLost(item) ? 0 : sizeOf(item)), 0);
}

/** Whether it holds a model of `sherwood-ml/predict`, which `withWholeModels` must replace. */
export function holdsPredictor(value: unknown, depth = 0): boolean {
  if (!Array.isArray(value)) return value instanceof Predictor && !(value instanceof Model);
  return depth < MAX_NESTING && value.some((item) => holdsPredictor(item, depth + 1));
}

export async function withWholeModels(value: unknown, depth = 0): Promise<unknown> {
  if (!holdsPredictor(value, depth)) return value;
  if (!Array.isArray(value)) return Model.from(value);
  return Promise.all(value.map((item) => withWholeModels(item, depth + 1)));
}

/** A small thing is copied, and `share` gives an equal copy in its place if there is one. */
export function capture(
  pool: WorkerPool,
  value: unknown,
  share: (small: Small) => Small,
  depth = 0,
): Stored {
  if (value instanceof Remote) return Remote.heldIn(pool, value, value.kind);
  if (isA(value, 'Blob', 'File')) return storedFile(value);
  if (Array.isArray(value)) {
    if (depth < MAX_NESTING) return Array.from(value, (it) => capture(pool, it, share, depth + 1));
    throw badParameter(`Lists may lie ${MAX_NESTING} deep at most, and never inside themselves.`);
  }
  const kind = (Object.keys(SMALL_KINDS) as Small['kind'][]).find(
    (kind) => value instanceof SMALL_KINDS[kind],
  );
  if (!kind) {
    throw badParameter(
      'A workspace holds tables, logs, models, bandits, policies, sketches, Blobs and arrays of these, ' +
        `not ${value instanceof Promise ? 'a promise. Await it first' : `this ${typeof value}`}.`,
    );
  }
  const small: Small =
    value instanceof Model
      ? {
          kind,
          file: value.packed(),
          notes: { warnings: value.warnings, assessment: value.assessment },
        }
      : { kind, file: (value as Policy).save() };
  return share(small);
}

/** New handles and copies, which the caller owns. Handles are taken before the first await. */
export async function revive(engine: Engine, stored: Stored): Promise<Value> {
  if (isList(stored)) return Promise.all(stored.map((item) => revive(engine, item)));
  if (stored.kind === 'file') return stored.blob;
  if (stored.kind === 'model') return Model.unpack(engine, stored.file, stored.notes);
  if (!(stored instanceof Held)) return SMALL_KINDS[stored.kind].load(stored.file);
  stored.checkNotLost();
  return stored.kind === 'log'
    ? new Log(stored as Held<LogFacts>)
    : new Table(stored as Held<TableFacts>);
}
