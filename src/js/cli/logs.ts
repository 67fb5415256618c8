/** `learn` and `evaluate`, which work on logs of decisions. */

import {
  type AnyPolicy,
  Bandit,
  type Evaluation,
  LinearModel,
  type Log,
  Policy,
  type Source,
  type Table,
  type Warning,
  type Workspace,
} from '../index.js';
import { type Arguments, type Flags, UsageError } from './arguments.js';
import type { Command } from './command.js';
import { READ_FLAGS, readTable, sourceOf, streamOf, THREAD_FLAGS } from './inputs.js';
import { writing } from './output.js';
import { aligned, bytesRead, counted, percent, short, showProgress } from './terminal.js';

/** A file does not say by its name which of two kinds it is. */
async function loadEither<First, Second>(
  path: string,
  first: { load(source: Source): Promise<First> },
  second: { load(source: Source): Promise<Second> },
): Promise<First | Second> {
  const source = await sourceOf(path);
  return first
    .load(source)
    .catch((error) => second.load(source).catch(() => Promise.reject(error)));
}

export const learn: Command = {
  operands: '[LOG]',
  summary: 'Streams a VW, JSON or DSJSON log through a bandit or a linear model.',
  example: 'events.vw --out bandit.bin --options "--cb_explore_adf -q UA"',
  flags: {
    out: ['FILE', 'Where to save the learner'],
    format: ['NAME', 'sherwood or vw. The default is sherwood'],
    from: ['FILE', 'A learner to go on from'],
    options: ['TEXT', "VW's options, or a JSON object. By default the log chooses"],
    'skip-bad': ['', 'Leave bad events out, and count them'],
    ...THREAD_FLAGS,
  },
  async run(given, workspace) {
    const [out, from, [file = '-']] = [given.text('out'), given.text('from'), given.operands];
    const [typed = '{}', format = 'sherwood'] = [given.text('options'), given.text('format')];
    if (format !== 'sherwood' && format !== 'vw')
      throw new UsageError('--format must be sherwood or vw.');
    const options = /^\s*\{/.test(typed) ? given.object('options') : typed;
    return writing(out, [file, from], async (write) => {
      const {
        learner,
        progress: _,
        ...summary
      } = await (await workspace()).learn(streamOf(file), options, {
        from: from === undefined ? undefined : await loadEither(from, Bandit, LinearModel),
        skipBad: given.has('skip-bad') || undefined,
        onProgress: ({ examples }) => showProgress('Learning', counted(examples, 'event')),
      });
      if (out !== undefined) await write(learner.save(format));
      const { examples, averageLoss, warnings } = summary;
      if (out === '-') return { warnings };
      const loss = averageLoss === null ? '' : ` The mean loss was ${short(averageLoss)}.`;
      return {
        data: { out, kind: learner.kind, options: learner.options, ...summary },
        text: `Learned from ${counted(examples, 'event')} with ${learner.options}.${loss}`,
        note:
          out === undefined
            ? 'Nothing was saved. Give --out to keep the learner.'
            : `Saved the learner as "${out}".`,
        warnings,
      };
    });
  },
};

async function policyOf(text: string): Promise<AnyPolicy> {
  if (text === 'logged' || text === 'uniform' || text === 'labels') return text;
  return text.startsWith('action=')
    ? { action: text.slice('action='.length) }
    : loadEither(text, Bandit, Policy);
}

export const LOG_FLAGS: Flags = {
  action: ['COLUMN', 'For a table: what each row got'],
  reward: ['COLUMN', 'For a table: the outcome, where more is better'],
  cost: ['COLUMN', 'For a table: the outcome, where less is better'],
  probability: [
    'COLUMN',
    'For a table: the chance of that action, or uniform, estimate, or JSON of shares',
  ],
  ignore: ['COLUMNS...', 'For a table: columns to leave out'],
  group: ['COLUMN', "What names each row's user. It is found by default"],
  'no-group': ['', 'Take the rows for independent'],
  'missing-outcome': ['VALUE', 'What an empty outcome stands for: a number, or unknown'],
  'skip-bad': ['', 'Leave bad events out, and count them'],
  ...READ_FLAGS,
};

export function withoutRepeats(warnings: readonly Warning[]): Warning[] {
  return [...new Map(warnings.map((it) => [it.message, it])).values()];
}

/** With the table that it was made of, if any. */
export async function readLog(
  ws: Workspace,
  given: Arguments,
): Promise<{ log: Log; table?: Table }> {
  const source = await sourceOf(given.operands[0]);
  const outcome =
    given.text('missing-outcome') === 'unknown' ? 'unknown' : given.number('missing-outcome');
  const shared = {
    group: given.has('no-group') ? (false as const) : given.text('group'),
    missingOutcome: outcome,
  } as const;
  if (!given.has('action') && (await ws.detect(source)).kind === 'log') {
    const log = await ws.readLog(source, {
      ...shared,
      skipBad: given.has('skip-bad'),
      onProgress: bytesRead('Reading'),
    });
    return { log };
  }
  const [action, probability] = [given.required('action'), given.required('probability')];
  const table = await readTable(ws, source, given);
  const log = await ws.logFromTable(table, {
    ...shared,
    action,
    reward: given.text('reward'),
    cost: given.text('cost'),
    probability: probability.startsWith('{')
      ? (given.object('probability') as Record<string, number>)
      : probability,
    ignore: given.columns('ignore', table.columns),
  });
  return { log, table };
}

function describe({ measure, rows, dr, ips, snips, difference }: Evaluation): string {
  const named = {
    'Doubly robust': dr,
    IPS: ips,
    SNIPS: snips,
    'Over the baseline': difference?.dr,
  };
  const lines = Object.entries(named).flatMap(([name, it]) =>
    it ? [[name, it.value, it.low, it.high]] : [],
  );
  const verdict = {
    better: 'is better than',
    worse: 'is worse than',
    'cannot-tell': 'cannot be told from',
  };
  const opening = `On ${counted(rows, 'decision')}, the policy's mean ${measure} is ${short(dr.value)}.`;
  const closing = difference ? ` It ${verdict[difference.verdict]} the baseline.` : '';
  return `${opening}${closing}\n\n${aligned([['Estimate', 'Value', 'From', 'To'], ...lines])}`;
}

export const evaluate: Command = {
  operands: '[LOG]',
  summary:
    'Estimates the mean outcome that a policy would have had on a log, or on a table of decisions.',
  example: 'test.csv --action offer --reward bought --probability uniform --policy action=coupon',
  flags: {
    policy: [
      'POLICY',
      'A saved bandit or policy, action=NAME, uniform, labels or logged (the default)',
    ],
    baseline: ['POLICY', 'What to compare it with. The default is logged'],
    ...LOG_FLAGS,
  },
  async run(given, workspace) {
    const policy = await policyOf(given.text('policy') ?? 'logged');
    const against = given.text('baseline') ?? (policy === 'logged' ? undefined : 'logged');
    const baseline = against === undefined ? undefined : await policyOf(against);
    const ws = await workspace();
    const { log } = await readLog(ws, given);
    const found = await ws.evaluate(log, policy, {
      baseline,
      onProgress: ({ share }) => showProgress('Evaluating', percent(share)),
    });
    const warnings = withoutRepeats([...log.warnings, ...found.warnings]);
    return { data: { ...found, warnings }, text: describe(found), warnings };
  },
};
