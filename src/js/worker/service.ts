/** What the coordinating worker does for each call. */

import type { Labelled, Learning, Table, TableReader } from '#glue/plain';
import { initThreadPool } from '#glue/threads';
import { type Engine, instantiate } from '../builds.js';
import { type Failure, isFailure } from '../errors.js';
import type { Calls, LabelledTable, TableFacts } from '../protocol.js';
import { buildSparse, buildTable } from './build-table.js';
import { type Context, complete, run, SLICE_MS } from './job.js';

type Service = {
  [Method in keyof Calls]: (
    context: Context,
    ...args: Parameters<Calls[Method]>
  ) => ReturnType<Calls[Method]> | Promise<ReturnType<Calls[Method]>>;
};

let engine: Engine;
const readers = new Map<number, TableReader>();
const runs = new Map<number, Learning>();
const tables = new Map<number, Table>();

function find<T>(held: Map<number, T>, id: number): T {
  const value = held.get(id);
  if (value) return value;
  throw { code: 'disposed', message: 'The table has been disposed.' } satisfies Failure;
}

/** More chunks may be on their way, and must not reach a reader that has failed. */
function pushing(id: number, push: () => void): void {
  try {
    push();
  } catch (thrown) {
    if (isFailure(thrown)) release(id);
    throw thrown;
  }
}

function keep(id: number, table: Table): TableFacts {
  tables.set(id, table);
  return { rows: table.rows(), columns: table.columns(), warnings: table.warnings() };
}

async function label(context: Context, input: LabelledTable): Promise<Labelled> {
  const column = (name: 'target' | 'weight'): Promise<Table> | undefined => {
    const slab = input[name];
    return slab && buildTable(engine, context, '{}', [name], [slab]);
  };
  return new engine.Labelled(
    find(tables, input.table),
    await column('target'),
    await column('weight'),
  );
}

export const service: Service = {
  async start(_, build, threads) {
    engine = await instantiate(build);
    if (build.name === 'threads') await initThreadPool(threads);
  },

  openTable(_, id, options) {
    readers.set(id, new engine.TableReader(options));
  },

  pushTable(_, id, bytes) {
    pushing(id, () => find(readers, id).push(bytes));
  },

  finishTable(_, id) {
    const reader = find(readers, id);
    readers.delete(id);
    return keep(id, reader.finish());
  },

  async buildTable(context, id, options, names, slabs) {
    return keep(id, await buildTable(engine, context, options, names, slabs));
  },

  async buildSparse(context, id, slab) {
    return keep(id, await buildSparse(engine, context, slab));
  },

  openLog(_, id, options, controls, from) {
    runs.set(id, new engine.Learning(options, controls, from));
  },

  pushLog(context, id, bytes) {
    pushing(id, () => context.report(find(runs, id).push(bytes, false)));
  },

  async finishLog(context, id) {
    const learning = find(runs, id);
    runs.delete(id);
    const result = await complete(learning, async () => {
      context.report(learning.push(new Uint8Array(), true));
      while (!learning.isDone()) {
        await context.breathe();
        context.report(learning.advance(SLICE_MS));
      }
    });
    return result as ReturnType<Calls['finishLog']>;
  },

  release: (_, id) => release(id),

  async train(context, input, validation, options, from) {
    const labelled = await label(context, input);
    const held = validation && (await label(context, validation));
    return run(context, new engine.Training(labelled, held, options, from));
  },

  async crossValidate(context, input, folds, options, from) {
    return run(
      context,
      new engine.CrossValidating(await label(context, input), folds, options, from),
    );
  },

  async apply(context, kind, packedModel, input, options) {
    return run(
      context,
      new engine.Applying(kind, packedModel, await label(context, input), options),
    );
  },
};

function release(id: number): undefined {
  for (const held of [readers, runs, tables]) {
    held.get(id)?.free();
    held.delete(id);
  }
}
