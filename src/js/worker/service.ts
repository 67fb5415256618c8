/** What the coordinating worker does for each call. */

import type {
  FileScorer,
  Job,
  JobOf,
  Labelled,
  Learning,
  Log,
  LogReader,
  Model,
  SnapshotReader,
  SnapshotWriter,
  Table,
  TableBuilder,
  TableReader,
} from '#glue/plain';
import { initThreadPool } from '#glue/threads';
import { type Engine, instantiate } from '../runtime/builds.js';
import type { Calls, LabelledTable, Plan } from '../runtime/protocol.js';
import {
  checkBudget,
  heap,
  measureGrowth,
  outsideBudget,
  setBudget,
  stayWithinBudget,
} from './budget.js';
import { buildSparse, buildTable, pushBatch, withWarnings } from './build-table.js';
import { fitAsCoordinator } from './column-split.js';
import { hasExtras, noteEngine } from './extras.js';
import { type Context, mapCancellable, run } from './job.js';
import { startSaving, Unclaimed } from './snapshots.js';
import { find, keep, pushing, release, take } from './values.js';

const CSV_ROWS = 1 << 14;

type Service = {
  [Method in keyof Calls]: (
    context: Context,
    ...args: Parameters<Calls[Method]>
  ) => ReturnType<Calls[Method]> | Promise<ReturnType<Calls[Method]>>;
};

let engine: Engine;
let plan: Plan;

/** With no shared memory, a large fit's columns are shared among workers. */
function train<Result>(context: Context, job: JobOf<Result>): Promise<Result> {
  return run(context, job, async () => {
    const question = hasExtras() && engine.questionOf(job as Job, context.spareMargins());
    if (question) {
      const { values, scores } = await context.ask(question);
      return engine.answerJob(job as Job, values, scores);
    }
    const worthwhile = plan.build.name === 'plain' ? job.worthwhileWorkers() : undefined;
    if (worthwhile === undefined) return;
    const workers = plan.alwaysSplits ? plan.threads : Math.min(worthwhile, plan.threads);
    if (workers > 1 || plan.alwaysSplits) await fitAsCoordinator(engine, context, job, workers);
  });
}

async function label(context: Context, input: LabelledTable): Promise<Labelled> {
  const column = (name: 'target' | 'weight'): Promise<Table> | undefined => {
    const slab = input[name];
    return slab && buildTable(engine, context, '{}', [name], [slab]);
  };
  return new engine.Labelled(find(input.table), await column('target'), await column('weight'));
}

function keptModel(id: number): Model {
  return find<{ value: Model; free(): void }>(id).value;
}

export const service: Service = {
  async start(_, given) {
    plan = given;
    engine = await instantiate(plan.build);
    if (plan.build.name === 'threads') await initThreadPool(plan.threads);
    setBudget(engine, plan.budget);
    noteEngine(plan.build, engine);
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

  openTable: (_, id, ...args) => void keep(id, new engine.TableReader(...args)),

  push: (_, id, bytes) =>
    pushing(id, () =>
      measureGrowth(() => find<TableReader | LogReader | SnapshotReader>(id).push(bytes)),
    ),

  openCells(_, id, options, typed, scorer) {
    const builder = keep(id, engine.TableBuilder.open(options, typed));
    if (scorer !== undefined) find<FileScorer>(scorer).prepare(builder);
  },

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
    mapCancellable(context, rows, (row) => find<Table>(id).row(row, asMoments)),

  summarize: (context, id, columns, bins) =>
    mapCancellable(context, columns, (name) => find<Table>(id).summary(name, bins)),

  async toCsv(context, id, rows, names, slabs) {
    const types = Object.fromEntries(
      names.flatMap((name, at) => (slabs[at] && 'cells' in slabs[at] ? [[name, 'text']] : [])),
    );
    const options = JSON.stringify({ types, missing: [] });
    const beside =
      names.length > 0 ? await buildTable(engine, context, options, names, slabs) : undefined;
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    try {
      // No rows give the header.
      for (let [start, end] = [0, 0]; end === 0 || start < rows.length; end = start + CSV_ROWS) {
        const written = find<Table>(id).csv(beside?.share(), rows.subarray(start, end));
        chunks.push(written.bytes as Uint8Array<ArrayBuffer>);
        start += written.rows;
        await context.yieldIfDue();
      }
    } finally {
      beside?.free();
    }
    return chunks;
  },

  transform: async (context, id, table, options) =>
    keep(id, await run(context, find<Table>(table).transform(options))).facts(),

  loadModel(_, file, options) {
    const model = engine.Model.load(file, options);
    const loaded: ReturnType<Calls['loadModel']> = [model.pack(), model.facts().warnings];
    model.free();
    return loaded;
  },

  async train(context, input, validation, options, from) {
    const labelled = await label(context, input);
    const held = validation && (await label(context, validation));
    return train(context, labelled.train(held, options, from));
  },

  async tune(context, input, validation, options, from) {
    const labelled = await label(context, input);
    const held = validation && (await label(context, validation));
    return train(context, labelled.tune(held, options, from));
  },

  async crossValidate(context, input, folds, options, from) {
    const labelled = await label(context, input);
    const count = typeof folds === 'number' ? folds : 0;
    const column = typeof folds === 'string' ? folds : undefined;
    const labels =
      typeof folds === 'object'
        ? await buildTable(engine, context, '{}', ['folds'], [folds])
        : undefined;
    return train(context, labelled.crossValidate(count, column, labels, options, from));
  },

  keepModel(_, id, packed, threshold) {
    const model = outsideBudget(() => engine.Model.unpack(packed));
    if (threshold) model.value.setThreshold(...threshold);
    keep(id, model);
  },

  async score(context, call, id, input, options, reference) {
    const scoring = new engine.Scoring(keptModel(id), await label(context, input));
    const other = reference === undefined ? undefined : find<Table>(reference).share();
    return run<unknown>(context, scoring[call](options, other));
  },

  openScorer: (_, id, model, ...columns) =>
    void keep(id, new engine.FileScorer(keptModel(model), ...columns)),

  async scorePart(context, id, reader, options, isLast, lineEnd) {
    const [scorer, source] = [find<FileScorer>(id), find<TableReader | TableBuilder>(reader)];
    const job =
      'pushCells' in source
        ? scorer.takeCells(source, isLast)
        : scorer.takeText(source, options, isLast, lineEnd);
    return job ? [(await run(context, job)) as Uint8Array<ArrayBuffer>] : [];
  },

  finishScorer: (context, id) => run(context, take<FileScorer>(id).finish()),

  openLog(_, id, options, controls, from) {
    checkBudget('Learning', keep(id, new engine.Learning(options, controls, from)).need());
  },

  pushLog: (context, id, bytes) =>
    pushing(id, (): undefined => {
      stayWithinBudget();
      context.report(find<Learning>(id).push(bytes));
    }),

  finishLog: (context, id) => run(context, take<Learning>(id).finish()),

  learnDecisions: (context, id, options, controls, from) =>
    run(context, find<Log>(id).learn(options, controls, from)),

  openDecisions: (_, id, options) => void keep(id, new engine.LogReader(options)),

  finishDecisions: async (context, id) =>
    keep(id, await run(context, take<LogReader>(id).finish())).facts(),

  logFromTable: async (context, id, table, options) =>
    keep(id, await run(context, engine.Log.fromTable(find(table), options))).facts(),

  evaluate(context, id, policy, baseline, options) {
    const other = baseline && new engine.Candidate(...baseline);
    return run(context, find<Log>(id).evaluate(new engine.Candidate(...policy), other, options));
  },

  findPolicy: (context, id, baseline, options) =>
    run(context, find<Log>(id).find(new engine.Candidate(...baseline), options)),

  uplift: (context, id, baseline, options) =>
    run(context, find<Log>(id).uplift(new engine.Candidate(...baseline), options)),

  assign: (context, id, policy, options) => run(context, find<Table>(id).assign(policy, options)),
};
