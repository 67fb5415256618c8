/** `train` and `assess`, which both end in a score. */

import type { Assessment, Model, Table } from '../index.js';
import { type Arguments, type Flags, UsageError } from './arguments.js';
import type { Command } from './command.js';
import {
  LOAD_FLAGS,
  loadModel,
  loadWarnings,
  READ_FLAGS,
  readTable,
  sourceOf,
  TIMES_FLAGS,
} from './inputs.js';
import { writing } from './output.js';
import { aligned, counted, percent, printable, showProgress } from './terminal.js';

const ROLE_FLAGS: Flags = {
  event: ['COLUMN', 'In survival: whether the event came. The target is how long the row lasted'],
  'lower-bound': ['COLUMN', 'In survival, in place of --target: the event came from this time on'],
  'upper-bound': ['COLUMN', 'The time that it came by, or a gap if it has not come'],
  'eval-at': ['N', "In ranking: how many of a query's first rows are scored, or 0 for all"],
  weight: ['COLUMN', 'How much each row counts'],
  group: [
    'COLUMN',
    'Whose rows belong together. It is found by default. In ranking, name the query',
  ],
  'no-group': ['', 'Take the rows for independent'],
  time: ['COLUMN', 'What puts the rows in order. It is found by default'],
  'no-time': ['', 'Take the rows for unordered'],
};

const VERDICTS = {
  better: 'is better than its baseline',
  'cannot-tell': 'cannot be told from its baseline',
  worse: 'is worse than its baseline',
};

/** One name, or several. */
function targetsOf(given: Arguments, { columns }: Table): string | string[] | undefined {
  const names = given.columns('target', columns);
  // The API would take a list of unknown names for labels. Of one name it says what was meant.
  const unknown = names?.find((name) => !columns.some((it) => it.name === name));
  return unknown ?? (names?.length === 1 ? names[0] : names);
}

function roles(given: Arguments) {
  if (given.has('lower-bound') && given.has('target'))
    throw new UsageError('--lower-bound takes the place of --target. Leave one of the two out.');
  return {
    event: given.text('event'),
    upperBound: given.text('upper-bound'),
    positive: given.text('positive'),
    evalAt: given.number('eval-at'),
    weight: given.text('weight'),
    group: given.has('no-group') ? (false as const) : given.text('group'),
    time: given.has('no-time') ? (false as const) : given.text('time'),
  };
}

/** What the scores mean, where their names do not say. */
function legend({ metrics, at, baseline }: Assessment): string | undefined {
  if (metrics.concordance)
    return 'Concordance is the share of pairs of rows whose events it puts in the right order, among pairs whose order is known.';
  if (at === undefined)
    return baseline === 'offset' ? 'The baseline knows the offset and nothing else.' : undefined;
  return `Each score is a mean over queries, of ${at ? `the first ${counted(at, 'row')}` : 'all the rows'} of each. The baseline is a random order.`;
}

function describeOne(assessment: Assessment, subject: string): string {
  const { verdict, description, rows, metrics, split, at } = assessment;
  const scores = Object.entries(metrics).map(([name, it]) => [
    at ? `${name}@${at}` : name,
    it.value,
    it.low,
    it.high,
    it.baseline,
  ]);
  return [
    printable(
      `${subject} ${VERDICTS[verdict]} ${description} (${counted(rows, 'row')}). ${split.reason}`,
    ),
    aligned([['Metric', 'Value', 'From', 'To', 'Baseline'], ...scores]),
    ...[legend(assessment) ?? []].flat(),
  ].join('\n\n');
}

/** @param names those of the targets, if they are several */
function describe(assessment: Assessment, names: readonly string[] = []): string {
  const subject = (at: number): string =>
    names[at] === undefined ? 'The model' : `For "${names[at]}", the model`;
  const each = assessment.targets ?? [assessment];
  return each.map((it, at) => describeOne(it, subject(at))).join('\n\n');
}

/** The curves and the sample would swamp a log. */
function brief(
  { curves: _curves, sample: _sample, targets, ...assessment }: Assessment,
  names: readonly string[] = [],
): object {
  return { ...assessment, targets: targets?.map((it, at) => ({ name: names[at], ...brief(it) })) };
}

const targetNames = (model: Model): string[] | undefined => model.targets?.map((it) => it.name);

export const train: Command = {
  operands: '[FILE]',
  summary: 'Trains a model on a table, saves it, and says how well it will do on new rows.',
  example: 'customers.csv --target churned --out model.json',
  flags: {
    target: ['COLUMNS...', 'What to predict: one column, or several'],
    out: ['MODEL', 'Where to save the model: a .json or .ubj file, gzipped if it ends in .gz'],
    task: ['NAME', 'regression, classification, ranking, survival or multilabel'],
    objective: ['NAME', "The loss, by XGBoost's name. The default suits the task"],
    effort: ['LEVEL', 'fast, good or best. The default is good'],
    ignore: ['COLUMNS...', 'Columns not to learn from'],
    keep: ['COLUMNS...', 'Columns to learn from, though they look like ids'],
    positive: ['LABEL', 'The class that matters, or the value of --event that means it came'],
    interval: ['SHARE', 'Give predictions a range that holds this share, such as 0.9'],
    rounds: ['N', 'How many rounds to boost. By default it is found'],
    seed: ['N', 'For the random choices'],
    offset: ['COLUMN', "What to add to each row's margin, such as an exposure's logarithm"],
    'interaction-constraints': [
      'COLUMNS...',
      "A group that may meet in a tree's path. Give it once for each",
    ],
    ...ROLE_FLAGS,
    ...TIMES_FLAGS,
    options: ['JSON', 'Any other options of ws.train'],
    ...READ_FLAGS,
  },
  async run(given, workspace) {
    const [out, [file = '-']] = [given.required('out'), given.operands];
    if (/\.(onnx|sql|m?js|py)$/i.test(out))
      throw new UsageError('Save the model as .json, and then export it.');
    const named = {
      ...roles(given),
      lowerBound: given.text('lower-bound'),
      offset: given.text('offset'),
      task: given.text('task'),
      objective: given.text('objective'),
      effort: given.text('effort'),
      interval: given.number('interval'),
      rounds: given.number('rounds'),
      seed: given.number('seed'),
    };
    const [others, times] = [given.object('options'), given.numbers('times')];
    return writing(out, [file], async (write) => {
      const ws = await workspace();
      const table = await readTable(ws, await sourceOf(file), given);
      const lists = {
        target: targetsOf(given, table),
        interactionConstraints: given.groups('interaction-constraints', table.columns),
        ignore: given.columns('ignore', table.columns),
        keep: given.columns('keep', table.columns),
      };
      const set = Object.entries({ ...named, ...lists }).filter(([, value]) => value !== undefined);
      const trained = await ws.train(table, {
        ...others,
        ...Object.fromEntries(set),
        onProgress: ({ share }) => showProgress('Training', percent(share)),
      });
      const model = times ? trained.withTimes(times) : trained;
      await write(model.save(/\.ubj(\.gz)?$/i.test(out) ? 'ubj' : 'json'));
      const { assessment, target, targets, task, objective, classes, treeCount } = model;
      const { query, event, upperBound, offset, followUp } = model;
      const warnings = [...table.warnings, ...model.warnings];
      const columns = model.columns.map(({ name }) => name);
      const facts = { out, rows: table.rows, target, task, objective, classes, columns, treeCount };
      const parts = { targets, query, event, upperBound, offset, times: model.times, followUp };
      const names = targetNames(model);
      const data = {
        ...facts,
        ...parts,
        assessment: assessment && brief(assessment, names),
        warnings,
      };
      const note = `Saved a model of ${counted(treeCount, 'tree')} as "${out}".`;
      return out === '-'
        ? { warnings }
        : { data, text: assessment && describe(assessment, names), note, warnings };
    });
  },
};

export const assess: Command = {
  operands: 'MODEL [FILE]',
  summary: 'Scores a model on a table that has the target.',
  example: 'model.json last-month.csv',
  flags: {
    target: ['COLUMNS...', "The true values. The default is the model's targets"],
    positive: ['LABEL', 'In survival: the value of --event that means it came'],
    ...ROLE_FLAGS,
    ...LOAD_FLAGS,
    ...READ_FLAGS,
  },
  async run(given, workspace) {
    const options = roles(given);
    const [model, ws] = await Promise.all([loadModel(given), workspace()]);
    const table = await readTable(ws, await sourceOf(given.operands[1]), given, model);
    const target = given.text('lower-bound') ?? targetsOf(given, table);
    const assessment = await ws.assess(model, table, { ...options, target });
    const names =
      model.outputs > 1 && !model.classes && target ? [target].flat() : targetNames(model);
    const broken = (await ws.predict(model, table)).warnings.filter(
      (it) => it.code === 'broken-column',
    );
    const warnings = [...broken, ...loadWarnings(model), ...table.warnings, ...assessment.warnings];
    const data = { ...brief(assessment, names), warnings };
    return { data, text: describe(assessment, names), warnings, isBroken: broken.length > 0 };
  },
};
