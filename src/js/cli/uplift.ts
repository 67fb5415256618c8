/** `uplift`, which reads an experiment and finds whom to treat. */

import type { Budget, Effect, Estimate, FoundPolicy, Uplift, UpliftOptions } from '../index.js';
import { type Arguments, UsageError } from './arguments.js';
import type { Command } from './command.js';
import { readTable, sourceOf } from './inputs.js';
import { LOG_FLAGS, readLog, withoutRepeats } from './logs.js';
import { requireCsvName, type Write, writing } from './output.js';
import { aligned, counted, percent, printable, short, showProgress } from './terminal.js';

const SHARES_SHOWN = [10, 20, 30, 50, 100];

const VERDICTS = {
  better: 'is better than',
  worse: 'is worse than',
  'cannot-tell': 'cannot be told from',
};

function interval(estimate: Estimate | undefined, format = short): string {
  if (!estimate) return '';
  return `${format(estimate.value)} (${format(estimate.low)} to ${format(estimate.high)})`;
}

function effectRows(effects: readonly Effect[], ...first: string[]): (string | number)[][] {
  const share = (value: number): string => `${(100 * value).toFixed(1)}%`;
  return effects.map(({ action, rows, mean, absolute, relative, detectable, supported }) => [
    ...first,
    String(action),
    String(rows),
    mean.value,
    supported ? interval(absolute) : 'too little data',
    interval(relative, share),
    detectable ?? '',
  ]);
}

function describeExperiment({ baseline, effects, qini, segments }: Uplift): string[] {
  const heads = ['Action', 'Rows', 'Mean', 'Effect', 'Relative', 'Could detect'];
  const sentences = effects.flatMap(({ action, verdict }) =>
    verdict ? printable(`"${action}" ${VERDICTS[verdict]} "${baseline}".`) : [],
  );
  const curve = qini.curve
    .filter((_, step) => SHARES_SHOWN.includes(step))
    .map(({ share, gain, random }) => [percent(share), interval(gain), random]);
  return [
    sentences.join(' '),
    aligned([heads, ...effectRows(effects)]),
    ...segments.map(({ column, segments: all }) =>
      aligned([[column, ...heads], ...all.flatMap((it) => effectRows(it.effects, it.label))]),
    ),
    qini.pays ? 'Targeting pays.' : 'Targeting is not shown to pay.',
    aligned([['Treated', 'Gain for each row', 'At random'], ...curve]),
  ];
}

function describePolicy(
  { policy, verdict, comparisons, values, budget }: FoundPolicy,
  baseline: unknown,
): string[] {
  const use = budget
    ? ` It treats ${percent(budget.share)} of the rows, at a mean cost of ${short(budget.cost)}.`
    : '';
  const isSupported = values.baseline.supported && values[policy.kind]?.supported;
  const change = isSupported
    ? `the change is ${interval(comparisons.baseline.dr)}`
    : 'the log supports no estimate';
  const rules =
    policy.kind === 'tree'
      ? policy.toRules().trim()
      : 'It is a boosted policy, which has no rules to read.';
  return [
    printable(`The policy ${VERDICTS[verdict]} "${baseline}" for all: ${change}.${use}`),
    rules.split('\n').map(printable).join('\n'),
  ];
}

function budgetOf(given: Arguments): Budget | undefined {
  const [share, cost] = [given.number('budget-share'), given.number('budget-cost')];
  if (share !== undefined && cost !== undefined)
    throw new UsageError('Give --budget-share or --budget-cost, and not both.');
  if (given.has('gross') && cost === undefined)
    throw new UsageError('--gross goes with --budget-cost.');
  if (cost !== undefined) return { cost, net: !given.has('gross') };
  return share === undefined ? undefined : { share };
}

function costsOf(given: Arguments): UpliftOptions['actionCosts'] {
  const text = given.text('action-costs');
  return text?.startsWith('{') ? (given.object('action-costs') as Record<string, number>) : text;
}

export const uplift: Command = {
  operands: '[LOG]',
  summary: 'Says whether an experiment worked and for whom, and lists whom to treat.',
  example:
    'test.csv --action offer --reward spend --probability uniform --budget-share 0.2 --out treat.csv',
  flags: {
    baseline: ['ACTION', 'What the others are compared with. The default has a name like control'],
    segments: ['COLUMNS...', 'Give the effects in the segments of these too'],
    'action-costs': ['COSTS', 'JSON of a number or a column for each action, or one column'],
    'budget-share': ['SHARE', 'Treat at most this share of the rows, such as 0.2'],
    'budget-cost': ['COST', 'Spend at most this much for each row, on average'],
    gross: ['', "Costs count only against the budget, as they are not in the outcome's units"],
    out: ['FILE', 'Where to write the rows to treat, as CSV'],
    rows: ['FILE', "The table to choose them from. The default is the experiment's"],
    'save-model': ['FILE', "Where to save the model of each row's gain"],
    'save-policy': ['FILE', 'Where to save the policy'],
    seed: ['N', 'Decides the folds. The default is 0'],
    ...LOG_FLAGS,
  },
  async run(given, workspace) {
    const [budget, actionCosts, seed] = [budgetOf(given), costsOf(given), given.number('seed')];
    const [out, rowsFile] = [given.text('out'), given.text('rows')];
    const paths = [out, given.text('save-model'), given.text('save-policy')];
    const named = paths.filter((it) => it !== undefined);
    if (new Set(named).size < named.length)
      throw new UsageError('Give each output a file of its own.');
    if (rowsFile !== undefined && out === undefined)
      throw new UsageError('--rows goes with --out.');
    requireCsvName(out);
    const inputs = [given.operands[0] ?? '-', rowsFile];
    // All are opened first, so that a bad name is refused before the work, and a failure leaves none.
    const open = <Result>(
      writes: (Write | undefined)[],
      work: (writes: (Write | undefined)[]) => Promise<Result>,
    ): Promise<Result> => {
      if (writes.length === paths.length) return work(writes);
      const path = paths[writes.length];
      if (path === undefined) return open([...writes, undefined], work);
      return writing(path, inputs, (write) => open([...writes, write], work));
    };
    return open([], async ([writeRows, writeModel, writePolicy]) => {
      const ws = await workspace();
      const { log, table } = await readLog(ws, given);
      const candidates =
        rowsFile === undefined ? table : await readTable(ws, await sourceOf(rowsFile), given);
      if (writeRows && !candidates)
        throw new UsageError('--out needs a table, and not a log of events.');
      const { model, ...result } = await ws.uplift(log, {
        baseline: given.text('baseline'),
        segments: given.columns('segments', table?.columns ?? log.columns),
        actionCosts: given.has('gross') ? undefined : actionCosts,
        seed,
        onProgress: ({ share }) => showProgress('Estimating', percent(share)),
      });
      const found = await ws.findPolicy(log, {
        ...{ baseline: { action: result.baseline }, budget, actionCosts, seed },
        onProgress: ({ share }) => showProgress('Finding a policy', percent(share)),
      });
      const { policy, tree: _, boosted: __, ...report } = found;
      await writeModel?.(model.save());
      await writePolicy?.(policy.save());
      let treated: number | undefined;
      if (writeRows && candidates) {
        const actions = await ws.assign(policy, candidates, { seed });
        const rows = actions.flatMap((action, row) => (action === result.baseline ? [] : row));
        const csv = await ws.toCsv(candidates, { rows, append: { recommended_action: actions } });
        for await (const chunk of csv.stream()) await writeRows(chunk);
        treated = rows.length;
      }
      const warnings = withoutRepeats([...result.warnings, ...found.warnings]);
      if (named.includes('-')) return { warnings };
      const rules = policy.kind === 'tree' ? policy.toRules() : undefined;
      return {
        data: {
          ...result,
          policy: { ...report, kind: policy.kind, rules },
          out,
          treated,
          warnings,
        },
        text: [
          ...describeExperiment({ ...result, model }),
          ...describePolicy(found, result.baseline),
        ].join('\n\n'),
        note:
          treated === undefined
            ? undefined
            : `Wrote ${counted(treated, 'row')} to treat to "${out}".`,
        warnings,
      };
    });
  },
};
