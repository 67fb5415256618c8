/** `train` and `assess`, which both end in a score. */

import type { Assessment, Effort } from '../index.js';
import { type Arguments, type Flags, UsageError } from './arguments.js';
import type { Command } from './command.js';
import { LOAD_FLAGS, loadModel, loadWarnings, READ_FLAGS, readTable, sourceOf } from './inputs.js';
import { writing } from './output.js';
import { aligned, counted, percent, printable, showProgress } from './terminal.js';

const SPLIT_FLAGS: Flags = {
  weight: ['COLUMN', 'How much each row counts'],
  group: ['COLUMN', 'Whose rows belong together. It is found by default'],
  'no-group': ['', 'Take the rows for independent'],
  time: ['COLUMN', 'What puts the rows in order. It is found by default'],
  'no-time': ['', 'Take the rows for unordered'],
};

const VERDICTS = {
  better: 'The model is better than its baseline',
  'cannot-tell': 'The model cannot be told from its baseline',
  worse: 'The model is worse than its baseline',
};

function roles(given: Arguments) {
  return {
    target: given.text('target'),
    weight: given.text('weight'),
    group: given.has('no-group') ? (false as const) : given.text('group'),
    time: given.has('no-time') ? (false as const) : given.text('time'),
  };
}

function describe({ verdict, description, rows, metrics, split }: Assessment): string {
  const scores = Object.entries(metrics).map(([name, it]) => [
    name,
    it.value,
    it.low,
    it.high,
    it.baseline,
  ]);
  return [
    printable(`${VERDICTS[verdict]} ${description} (${counted(rows, 'row')}). ${split.reason}`),
    aligned([['Metric', 'Value', 'From', 'To', 'Baseline'], ...scores]),
  ].join('\n\n');
}

/** The curves and the sample would swamp a log. */
function brief({ curves: _curves, sample: _sample, ...assessment }: Assessment): object {
  return assessment;
}

export const train: Command = {
  operands: '[FILE]',
  summary: 'Trains a model on a table, saves it, and says how well it will do on new rows.',
  example: 'customers.csv --target churned --out model.json',
  flags: {
    target: ['COLUMN', 'What to predict'],
    out: ['MODEL', 'Where to save the model: a .json or .ubj file, gzipped if it ends in .gz'],
    effort: ['LEVEL', 'fast, good or best. The default is good'],
    ignore: ['COLUMNS...', 'Columns not to learn from'],
    keep: ['COLUMNS...', 'Columns to learn from, though they look like ids'],
    positive: ['LABEL', 'The class that matters'],
    interval: ['SHARE', 'Give predictions a range that holds this share, such as 0.9'],
    rounds: ['N', 'How many rounds to boost. By default it is found'],
    seed: ['N', 'For the random choices'],
    ...SPLIT_FLAGS,
    options: ['JSON', 'Any other options of ws.train'],
    ...READ_FLAGS,
  },
  async run(given, workspace) {
    const [out, [file = '-']] = [given.required('out'), given.operands];
    if (/\.(onnx|sql|m?js|py)$/i.test(out))
      throw new UsageError('Save the model as .json, and then export it.');
    const named = {
      ...roles(given),
      effort: given.text('effort') as Effort | undefined,
      positive: given.text('positive'),
      interval: given.number('interval'),
      rounds: given.number('rounds'),
      seed: given.number('seed'),
    };
    const others = given.object('options');
    return writing(out, [file], async (write) => {
      const ws = await workspace();
      const table = await readTable(ws, await sourceOf(file), given);
      const lists = {
        ignore: given.columns('ignore', table.columns),
        keep: given.columns('keep', table.columns),
      };
      const set = Object.entries({ ...named, ...lists }).filter(([, value]) => value !== undefined);
      const model = await ws.train(table, {
        ...others,
        ...Object.fromEntries(set),
        onProgress: ({ share }) => showProgress('Training', percent(share)),
      });
      await write(model.save(/\.ubj(\.gz)?$/i.test(out) ? 'ubj' : 'json'));
      const { assessment, target, task, objective, classes, treeCount } = model;
      const warnings = [...table.warnings, ...model.warnings];
      const columns = model.columns.map(({ name }) => name);
      const facts = { out, rows: table.rows, target, task, objective, classes, columns, treeCount };
      const data = { ...facts, assessment: assessment && brief(assessment), warnings };
      const note = `Saved a model of ${counted(treeCount, 'tree')} as "${out}".`;
      return out === '-'
        ? { warnings }
        : { data, text: assessment && describe(assessment), note, warnings };
    });
  },
};

export const assess: Command = {
  operands: 'MODEL [FILE]',
  summary: 'Scores a model on a table that has the target.',
  example: 'model.json last-month.csv',
  flags: {
    target: ['COLUMN', "The true values. The default is the model's target"],
    ...SPLIT_FLAGS,
    ...LOAD_FLAGS,
    ...READ_FLAGS,
  },
  async run(given, workspace) {
    const [model, ws] = await Promise.all([loadModel(given), workspace()]);
    const table = await readTable(ws, await sourceOf(given.operands[1]), given, model);
    const assessment = await ws.assess(model, table, roles(given));
    const broken = (await ws.predict(model, table)).warnings.filter(
      (it) => it.code === 'broken-column',
    );
    const warnings = [...broken, ...loadWarnings(model), ...table.warnings, ...assessment.warnings];
    const data = { ...brief(assessment), warnings };
    return { data, text: describe(assessment), warnings, isBroken: broken.length > 0 };
  },
};
