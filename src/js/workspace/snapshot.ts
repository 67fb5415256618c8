/** Saving and restoring names. The engine writes the values, and carries this file's JSON with them. */

import type { ReadOptions } from '../generated/options.js';
import { isRecord } from '../options.js';
import { isA } from '../realms.js';
import { feed } from '../runtime/feed.js';
import type { Restored, SmallFile } from '../runtime/protocol.js';
import { Held } from '../runtime/remote.js';
import type { WorkerPool } from '../runtime/worker-pool.js';
import type { Source } from '../types.js';
import type { Entry } from './names.js';
import { badSnapshot, FileExtractor, withFiles } from './snapshot-files.js';
import {
  type Item,
  isList,
  itemsOf,
  MAX_NESTING,
  SMALL_KINDS,
  type Small,
  type Stored,
  storedFile,
} from './stored.js';
import type { ValueKind } from './types.js';

/** A position in `values`, or a list. */
type Reference = number | Reference[];

/** What the engine's frames do not say of a value. */
interface Description {
  kind: ValueKind;
  /** Of a table, a log or a `File`. */
  name?: string;
  /** The position of the table that a log was made from. */
  base?: number | undefined;
  notes?: Small['notes'];
  /** A blob's media type. */
  type?: string;
  lastModified?: number;
}

interface Manifest {
  values: Description[];
  names: { name: string; value: Reference; output: boolean }[];
}

/** JSON has no NaN or infinity, and an assessment may. */
function wrapOddNumbers(_: string, value: unknown): unknown {
  return typeof value === 'number' && !Number.isFinite(value) ? { number: String(value) } : value;
}

function unwrapOddNumbers(_: string, value: unknown): unknown {
  return isRecord(value) && typeof value.number === 'string' ? Number(value.number) : value;
}

const abandoned = new FinalizationRegistry<() => void>((release) => release());

export function save(
  pool: WorkerPool,
  entries: [string, Entry][],
): ReadableStream<Uint8Array<ArrayBuffer>> {
  const items = [...itemsOf(entries.map(([, { stored }]) => stored))];
  const positions = new Map(items.map((item, position) => [item, position]));
  const refer = (stored: Stored): Reference =>
    isList(stored) ? stored.map(refer) : (positions.get(stored) as number);
  const manifest: Manifest = {
    values: items.map((item) => {
      if (item.kind === 'file') return describeBlob(item.blob);
      if (!(item instanceof Held)) return { kind: item.kind, notes: item.notes };
      item.checkNotLost();
      return { kind: item.kind, name: item.name, base: item.base && positions.get(item.base) };
    }),
    names: entries.map(([name, { stored, output }]) => ({ name, value: refer(stored), output })),
  };
  const id = pool.newId();
  const values = items.map((item): number | SmallFile => {
    if (item instanceof Held) return item.id;
    // An empty value keeps a blob's position among the engine's values.
    if (item.kind === 'file') return { kind: 'file', file: new Uint8Array() };
    return { kind: item.kind === 'model' ? 'model' : 'file', file: item.file };
  });
  const opened = pool.call('openSave', [id, values, JSON.stringify(manifest, wrapOddNumbers)]);
  const release = (): void => pool.release(id);
  const blobs = items.flatMap((item) => (item.kind === 'file' ? [item.blob] : []));
  const chunks = withFiles(blobs, async () => (await pool.call('pullSave', [id]))[0]);
  const source: UnderlyingDefaultSource<Uint8Array<ArrayBuffer>> = {
    start: () => opened,
    async pull(controller) {
      const { done, value } = await chunks.next().catch((error) => {
        release();
        throw error;
      });
      if (!done) return controller.enqueue(value);
      release();
      controller.close();
    },
    cancel: release,
  };
  // The source lives as long as anything can still pull from it.
  abandoned.register(source, releaser(pool, id));
  return new ReadableStream(source);
}

function describeBlob(blob: Blob): Description {
  const file = isA(blob, 'File') && { name: blob.name, lastModified: blob.lastModified };
  return { kind: 'file', type: blob.type, ...file };
}

function restoreBlob(bytes: Blob, { name, type = '', lastModified = 0 }: Description): Blob {
  if (name === undefined) return new Blob([bytes], { type });
  return new File([bytes], name, { type, lastModified });
}

/** Made apart from the stream's closures, which would keep the stream alive. */
function releaser(pool: WorkerPool, id: number): () => void {
  return () => pool.release(id);
}

/** Calls `adopt` with a snapshot's names, unless anything is wrong with it. */
export async function restore(
  pool: WorkerPool,
  source: Source,
  options: Pick<ReadOptions, 'signal' | 'onProgress'>,
  adopt: (entries: [string, Entry][]) => void,
): Promise<void> {
  const [id, { signal }] = [pool.newId(), options];
  const holds: (() => void)[] = [];
  const extractor = new FileExtractor();
  try {
    await pool.call('openRestore', [id], { signal });
    await feed(pool, source, options, async (chunk, signal) => {
      const bytes = extractor.push(chunk);
      return pool.call('push', [id, bytes], { signal, transfer: [bytes.buffer] });
    });
    const { names, values } = await pool.call('finishRestore', [id], { signal });
    const { items, entries } = readManifest(pool, names, values, extractor.files);
    for (const item of items) if (item instanceof Held) holds.push(item.hold());
    await pool.call('claim', [id, items.map((it) => (it instanceof Held ? it.id : 0))], { signal });
    adopt(entries);
  } finally {
    for (const release of holds) release();
    pool.release(id);
  }
}

function readManifest(
  pool: WorkerPool,
  json: string,
  values: Restored[],
  blobs: Blob[],
): { items: Item[]; entries: [string, Entry][] } {
  const sure = <T>(value: T | undefined | false): T => {
    if (value === undefined || value === false) throw new RangeError();
    return value;
  };
  try {
    const manifest: Manifest = JSON.parse(json, unwrapOddNumbers);
    const items: Item[] = [];
    for (const [position, value] of values.entries()) {
      const description = sure(manifest.values[position]);
      const { kind, name, base, notes } = description;
      if (kind === 'file') {
        sure(value.kind === 'file');
        items.push(storedFile(restoreBlob(sure(blobs.shift()), description)));
      } else if ('file' in value) {
        sure(Object.hasOwn(SMALL_KINDS, kind) && (kind === 'model') === (value.kind === 'model'));
        items.push({ kind: kind as Small['kind'], file: value.file, notes });
      } else {
        const table = base === undefined ? undefined : items[base];
        sure(table === undefined || table.kind === 'table');
        items.push(
          new Held(pool, pool.newId(), value.kind, String(name), value.facts, table as Held),
        );
      }
    }
    sure(blobs.length === 0);
    const follow = (reference: Reference, depth = 0): Stored =>
      Array.isArray(reference)
        ? sure(depth < MAX_NESTING && reference).map((it) => follow(it, depth + 1))
        : sure(Number.isInteger(reference) && items[reference]);
    const entries = manifest.names.map(({ name, value, output }): [string, Entry] => [
      sure(typeof name === 'string' && name),
      { stored: follow(value), output: output === true },
    ]);
    return { items, entries };
  } catch (cause) {
    throw badSnapshot('its names do not fit its values', cause);
  }
}
