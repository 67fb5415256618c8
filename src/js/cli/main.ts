/** The command `sherwood-ml`. It uses only the package's public API. */

import { constants } from 'node:os';
import { type Advice, openWorkspace, SherwoodError, type Workspace } from '../index.js';
import { Arguments, type Flags, helpOf, UsageError } from './arguments.js';
import type { Command, Outcome } from './command.js';
import { explain } from './explain.js';
import { exportModel } from './export.js';
import { evaluate, learn } from './logs.js';
import { print, removeUnfinished } from './output.js';
import { drift, predict } from './predict.js';
import { clearProgress, tell } from './terminal.js';
import { assess, train } from './train.js';
import { uplift } from './uplift.js';

declare const PACKAGE_VERSION: string;

const EXIT = { failed: 1, usage: 2, broken: 3 };

type ServePage = (port: string | undefined) => Promise<void>;

function commandsWith(servePage: ServePage): Map<string, Command> {
  const serve: Command = {
    operands: '',
    summary: "Serves Sherwood's page to this computer only, and prints its address.",
    example: '--port 8080',
    flags: { port: ['N', 'The default is PORT, or else 7437'] },
    run: (given) => servePage(given.text('port')).then(() => ({})),
  };
  return new Map(
    Object.entries({
      train,
      predict,
      assess,
      explain,
      drift,
      export: exportModel,
      learn,
      evaluate,
      uplift,
      serve,
    }),
  );
}

function overview(commands: Map<string, Command>): string {
  const lines = [...commands].map(([name, { summary }]) => `  ${name.padEnd(10)}${summary}`);
  return `Usage: sherwood-ml COMMAND [arguments]

${lines.join('\n')}

With no command it serves the page. A file that is not named, or is named -, is standard input.
It exits with ${EXIT.failed} after an error, ${EXIT.usage} after a fault in its arguments, and ${EXIT.broken} if a column is broken.
sherwood-ml COMMAND --help lists a command's flags, and sherwood-ml --version shows the version.`;
}

const flagOf = (option: string): string =>
  option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** For advice that asks for a flag which is needed, and not for a change. */
const REQUESTS: Record<string, string> = {
  '--group COLUMN': 'Name the column of queries with',
  '--positive LABEL': 'Name it with',
};

/** Names flags in place of the API's options, where there are such flags. */
function withFlags(
  {
    code,
    message,
    advice,
    column,
  }: { code: string; message: string; advice?: Advice; column?: string },
  flags: Flags,
): string {
  const spelt = advice?.options.flatMap(({ name, value }) => {
    const flag = flagOf(name);
    const [placeholder] = flags[flag] ?? [];
    // A model's columns have their types already.
    if (
      placeholder === undefined ||
      (flag === 'types' && value === 'category' && 'load-options' in flags)
    )
      return [];
    const shown =
      flag === 'types'
        ? `"${column}=${value ?? 'TYPE'}"`
        : flag === 'ignore' || flag === 'keep'
          ? `"${value ?? column}"`
          : (value ?? placeholder.replace('...', ''));
    return placeholder ? `--${flag} ${shown}` : `--${value === 'false' ? 'no-' : ''}${flag}`;
  });
  const choices = spelt?.join(' or ');
  if (choices)
    return `${advice?.finding} ${REQUESTS[choices] ?? 'To change that, use'} ${choices}.`;
  if (code !== 'bad-parameter') return message;
  // What is in quotes is the user's own text.
  return message.replace(/"(?:\\.|[^"])*"|\b[a-z]+[A-Z]\w*/g, (word) =>
    Object.hasOwn(flags, flagOf(word)) ? `--${flagOf(word)}` : word,
  );
}

/** A 32-bit float has up to nine digits that matter, and mostly fewer. */
function shortest(float: number): number {
  const candidates = [6, 7, 8].map((digits) => Number(float.toPrecision(digits)));
  return candidates.find((it) => Math.fround(it) === float) ?? Number(float.toPrecision(9));
}

function printJson(data: object): Promise<void> {
  const plain = (_: string, value: unknown): unknown =>
    value instanceof Float32Array ? Array.from(value, shortest) : value;
  return print(`${JSON.stringify(data, plain)}\n`);
}

async function report(
  { data, text, note, warnings = [], isBroken }: Outcome,
  given: Arguments,
): Promise<void> {
  clearProgress();
  if (given.has('json') && data) await printJson(data);
  else if (text) await print(`${text}\n`);
  for (const warning of warnings) {
    tell(
      `${warning.code === 'broken-column' ? 'Broken' : 'Warning'}: ${withFlags(warning, given.syntax.flags)}`,
    );
  }
  if (note) tell(note);
  if (isBroken) process.exitCode = EXIT.broken;
}

async function run(command: Command, given: Arguments): Promise<void> {
  let opening: Promise<Workspace> | undefined;
  const workspace = (): Promise<Workspace> => {
    opening ??= openWorkspace({ threads: given.number('threads') });
    return opening;
  };
  try {
    await report(await command.run(given, workspace), given);
  } finally {
    await opening?.then(
      (ws) => ws.close(),
      () => {},
    );
  }
}

export async function main(
  [first = 'serve', ...rest]: string[],
  servePage: ServePage,
): Promise<void> {
  const commands = commandsWith(servePage);
  const [name = '', typed] = first === 'help' && rest[0] ? [rest[0], ['--help']] : [first, rest];
  const command = commands.get(name);
  // A failed write is reported to the one who made it.
  process.stdout.on('error', () => {});
  for (const signal of name === 'serve' ? [] : (['SIGINT', 'SIGTERM', 'SIGHUP'] as const)) {
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  }
  process.once('exit', removeUnfinished);
  try {
    if (['--version', '-v'].includes(name)) return await print(`${PACKAGE_VERSION}\n`);
    if (['--help', '-h', 'help'].includes(name)) return await print(`${overview(commands)}\n`);
    if (!command) throw new UsageError(`"${name}" is none of ${[...commands.keys()].join(', ')}.`);
    const given = new Arguments(command, typed);
    await (given.has('help') ? print(`${helpOf(name, command)}\n`) : run(command, given));
  } catch (thrown) {
    const error = thrown as Error & { code?: string; cause?: { code?: string } };
    // Whoever read the output, such as `head`, has seen enough.
    if (error.code === 'EPIPE') process.exit();
    const isUsage = error instanceof UsageError;
    const message =
      error instanceof SherwoodError ? withFlags(error, command?.flags ?? {}) : error.message;
    tell(
      `Error: ${message}${isUsage ? ` See sherwood-ml ${command ? `${name} ` : ''}--help.` : ''}`,
    );
    const {
      code = isUsage ? 'usage' : 'failed',
      line,
      row,
      column,
    } = error as Partial<SherwoodError>;
    if (typed.includes('--json')) await printJson({ error: { code, message, line, row, column } });
    // Standard input may still be open.
    process.stderr.write('', () => process.exit(isUsage ? EXIT.usage : EXIT.failed));
  }
}
