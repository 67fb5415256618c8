/** What the coordinating worker does for each call. */

import type { CsvReader, Labelled, Learning, Table } from '#glue/plain';
import { initThreadPool } from '#glue/threads';
import { type Engine, instantiate } from '../builds.js';
import { type Failure, isFailure } from '../errors.js';
import type { Calls, LabelledTable, Slab, TableFacts } from '../protocol.js';

/** How long wasm runs before the worker looks for a cancel. */
export const SLICE_MS = 25;

/** About how many cells are copied into wasm at once. */
const CELLS_AT_ONCE = 1 << 16;

export interface Context {
  report(rounds: object[]): void;
  /** Lets messages in if it is time to, and throws if the call has been cancelled. */
  breathe(): Promise<void>;
}

type Service = {
  [Method in keyof Calls]: (
    context: Context,
    ...args: Parameters<Calls[Method]>
  ) => ReturnType<Calls[Method]> | Promise<ReturnType<Calls[Method]>>;
};

let engine: Engine;
const readers = new Map<number, CsvReader>();
const runs = new Map<number, Learning>();
const tables = new Map<number, Table>();

function find<T>(held: Map<number, T>, id: number): T {
  const value = held.get(id);
  if (value) return value;
  throw { code: 'disposed', message: 'The table has been disposed.' } satisfies Failure;
}

/** Runs `work` and finishes the job. If the work is refused or cancelled, the job is freed. */
async function complete<Result>(
  job: { finish(): Result; free(): void },
  work: () => Promise<void>,
): Promise<Result> {
  try {
    await work();
  } catch (thrown) {
    // After a trap the instance is broken, and freeing would only hide the cause.
    if (!(thrown instanceof Error)) job.free();
    throw thrown;
  }
  return job.finish();
}

function buildTable(
  context: Context,
  options: string,
  names: string[],
  slabs: Slab[],
): Promise<Table> {
  const builder = new engine.TableBuilder(options, names);
  return complete(builder, async () => {
    let column = 0;
    for (const slab of slabs) {
      const [width, length] =
        'cells' in slab ? [1, slab.cells.length] : [slab.width, slab.numbers.length];
      const step = Math.ceil(CELLS_AT_ONCE / width) * width;
      for (let start = 0; start < length; start += step) {
        if ('cells' in slab) builder.pushCells(column, slab.cells.slice(start, start + step));
        else
          builder.pushNumbers(
            column,
            width,
            new Float64Array(slab.numbers.subarray(start, start + step)),
          );
        await context.breathe();
      }
      column += width;
    }
  });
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
    return slab && buildTable(context, '{}', [name], [slab]);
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

  openCsv(_, id, options) {
    readers.set(id, new engine.CsvReader(options));
  },

  pushCsv(_, id, bytes) {
    pushing(id, () => find(readers, id).push(bytes));
  },

  finishCsv(_, id) {
    const reader = find(readers, id);
    readers.delete(id);
    return keep(id, reader.finish());
  },

  async buildTable(context, id, options, names, slabs) {
    return keep(id, await buildTable(context, options, names, slabs));
  },

  openLog(_, id, options, controls, from) {
    runs.set(id, new engine.Learning(options, controls, from));
  },

  pushLog(context, id, bytes) {
    pushing(id, () => context.report(find(runs, id).push(bytes, false)));
  },

  async finishLog(context, id) {
    const run = find(runs, id);
    runs.delete(id);
    const result = await complete(run, async () => {
      context.report(run.push(new Uint8Array(), true));
      while (!run.isDone()) {
        await context.breathe();
        context.report(run.advance(SLICE_MS));
      }
    });
    return result as ReturnType<Calls['finishLog']>;
  },

  release: (_, id) => release(id),

  async train(context, input, validation, options) {
    const labelled = await label(context, input);
    const training = new engine.Training(
      labelled,
      validation && (await label(context, validation)),
      options,
    );
    const result = await complete(training, async () => {
      while (!training.isDone()) {
        await context.breathe();
        context.report(training.advance(SLICE_MS));
      }
    });
    return result as ReturnType<Calls['train']>;
  },

  async predict(context, packedModel, table) {
    const prediction = new engine.Prediction(packedModel, find(tables, table));
    const result = await complete(prediction, async () => {
      while (!prediction.isDone()) {
        await context.breathe();
        prediction.advance(SLICE_MS);
      }
    });
    return result as ReturnType<Calls['predict']>;
  },
};

function release(id: number): undefined {
  for (const held of [readers, runs, tables]) {
    held.get(id)?.free();
    held.delete(id);
  }
}
