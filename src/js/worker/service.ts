/** What the coordinating worker does for each call. */

import type {
  Labelled,
  Learning,
  Log,
  LogReader,
  SnapshotReader,
  SnapshotWriter,
  Table,
  TableReader,
  Training,
} from '#glue/plain';
import { initThreadPool } from '#glue/threads';
import { type Engine, instantiate } from '../runtime/builds.js';
import type { Calls, LabelledTable, Plan } from '../runtime/protocol.js';
import { afford, heap, measureGrowth, setBudget, stayWithinBudget } from './budget.js';
import { buildSparse, buildTable, pushBatch, withWarnings } from './build-table.js';
import { type Context, complete, mapPatiently, run, SLICE_MS } from './job.js';
import { startSaving, Unclaimed } from './snapshots.js';
import { lead } from './team.js';
import { find, keep, pushing, release, take } from './values.js';

type Service = {
  [Method in keyof Calls]: (
    context: Context,
    ...args: Parameters<Calls[Method]>
  ) => ReturnType<Calls[Method]> | Promise<ReturnType<Calls[Method]>>;
};

let engine: Engine;
let plan: Plan;

function train<Result>(context: Context, training: Training): Promise<Result> {
  if (plan.build.name === 'plain') training.allowTeam(plan.threads, plan.alwaysSplits);
  return complete(training, async () => {
    while (!training.isDone()) {
      afford('Training', training.need());
      await context.breathe();
      if (training.teamSize() > 0) await lead(engine, context, training);
      else context.report(training.advance(SLICE_MS));
    }
  }) as Promise<Result>;
}

async function label(context: Context, input: LabelledTable): Promise<Labelled> {
  const column = (name: 'target' | 'weight'): Promise<Table> | undefined => {
    const slab = input[name];
    return slab && buildTable(engine, context, '{}', [name], [slab]);
  };
  return new engine.Labelled(find(input.table), await column('target'), await column('weight'));
}

export const service: Service = {
  async start(_, given) {
    plan = given;
    engine = await instantiate(plan.build);
    if (plan.build.name === 'threads') await initThreadPool(plan.threads);
    setBudget(engine, plan.budget);
  },

  release: (_, id) => release(id),

  heap,

  openSave: (_, id, values, names) => void keep(id, startSaving(engine, values, names)),

  pullSave(_, id) {
    const bytes = find<SnapshotWriter>(id).pull();
    return bytes ? [bytes as Uint8Array<ArrayBuffer>] : [];
  },

  openRestore: (_, id) => void keep(id, new engine.SnapshotReader()),

  finishRestore(_, id) {
    const [names, ...values] = take<SnapshotReader>(id).finish();
    return { names, values: keep(id, new Unclaimed(values)).describe(engine) };
  },

  claim: (_, id, ids) => void find<Unclaimed>(id).claim(ids),

  openTable: (_, id, options) => void keep(id, new engine.TableReader(options)),

  push: (_, id, bytes) =>
    pushing(id, () =>
      measureGrowth(() => find<TableReader | LogReader | SnapshotReader>(id).push(bytes)),
    ),

  openCells: (_, id, options) => void keep(id, engine.TableBuilder.open(options)),

  pushCells: (_, id, batch) => pushing(id, () => measureGrowth(() => pushBatch(find(id), batch))),

  finishTable: (_, id, warnings) =>
    keep(id, withWarnings(take<TableReader>(id).finish(), warnings)).facts(),

  async buildTable(context, id, options, names, slabs) {
    return keep(id, await buildTable(engine, context, options, names, slabs)).facts();
  },

  async buildSparse(context, id, slab) {
    return keep(id, await buildSparse(engine, context, slab)).facts();
  },

  rows: (context, id, rows, asMoments) =>
    mapPatiently(context, rows, (row) => find<Table>(id).row(row, asMoments)),

  summarize: (context, id, columns, bins) =>
    mapPatiently(context, columns, (name) => find<Table>(id).summary(name, bins)),

  async toCsv(context, id, names, slabs) {
    const types = Object.fromEntries(
      names.flatMap((name, at) => (slabs[at] && 'cells' in slabs[at] ? [[name, 'text']] : [])),
    );
    const options = JSON.stringify({ types, missing: [] });
    const beside =
      names.length > 0 ? await buildTable(engine, context, options, names, slabs) : undefined;
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    try {
      for (let line = 0; chunks.at(-1)?.length !== 0; await context.breathe()) {
        [chunks[chunks.length], line] = find<Table>(id).csv(beside?.share(), line);
      }
    } finally {
      beside?.free();
    }
    return chunks;
  },

  async train(context, input, validation, options, from) {
    const labelled = await label(context, input);
    const held = validation && (await label(context, validation));
    return train(context, new engine.Training(labelled, held, options, from));
  },

  async crossValidate(context, input, folds, options, from) {
    const labelled = await label(context, input);
    const count = typeof folds === 'number' ? folds : 0;
    const column = typeof folds === 'string' ? folds : undefined;
    const labels =
      typeof folds === 'object'
        ? await buildTable(engine, context, '{}', ['folds'], [folds])
        : undefined;
    const training = engine.Training.crossValidate(labelled, count, column, labels, options, from);
    return train(context, training);
  },

  async apply(context, kind, packedModel, input, options, resultBytes) {
    afford('The result', resultBytes);
    return run(context, engine.apply(kind, packedModel, await label(context, input), options));
  },

  openLog(_, id, options, controls, from) {
    afford('Learning', keep(id, new engine.Learning(options, controls, from)).need());
  },

  pushLog: (context, id, bytes) =>
    pushing(id, (): undefined => {
      stayWithinBudget();
      context.report(find<Learning>(id).push(bytes, false));
    }),

  async finishLog(context, id) {
    const learning = take<Learning>(id);
    const result = await complete(learning, async () => {
      context.report(learning.push(new Uint8Array(), true));
      while (!learning.isDone()) {
        stayWithinBudget();
        await context.breathe();
        context.report(learning.advance(SLICE_MS));
      }
      afford('Handing over the learner', learning.need());
    });
    return result as ReturnType<Calls['finishLog']>;
  },

  openDecisions: (_, id, options) => void keep(id, new engine.LogReader(options)),

  async finishDecisions(context, id) {
    const [log] = await run<[Log]>(context, take<LogReader>(id).finish());
    return keep(id, log).facts();
  },

  async logFromTable(context, id, table, options) {
    const [log] = await run<[Log]>(context, engine.Log.fromTable(find(table), options));
    return keep(id, log).facts();
  },

  evaluate(context, id, policy, baseline, options) {
    const other = baseline && new engine.Candidate(...baseline);
    return run(context, find<Log>(id).evaluate(new engine.Candidate(...policy), other, options));
  },

  findPolicy: (context, id, baseline, options) =>
    run(context, find<Log>(id).find(new engine.Candidate(...baseline), options)),
};
