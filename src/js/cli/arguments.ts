/** Declaring a command's arguments, reading them, and its help. */

import { parseArgs } from 'node:util';

/** A fault in how the command was typed. */
export class UsageError extends Error {}

/** What follows the flag in its help, which is nothing for a switch, and what it does. */
export type Flag = readonly [value: string, help: string];

/** One whose value ends in `...` may be given several times. */
export type Flags = Readonly<Record<string, Flag>>;

export interface Syntax {
  /** Such as `MODEL [FILE]`. */
  operands: string;
  summary: string;
  flags: Flags;
  example: string;
}

const COMMON: Flags = {
  json: ['', 'Print the result as JSON'],
  help: ['', 'Show this help'],
};

const HELP_COLUMN = 30;

export class Arguments {
  readonly operands: string[];
  readonly #values: Record<string, string | boolean | (string | boolean)[] | undefined>;

  constructor(
    readonly syntax: Syntax,
    typed: readonly string[],
  ) {
    const flags = { ...syntax.flags, ...COMMON };
    const options = Object.entries(flags).map(([name, [value]]) => [
      name,
      {
        type: value ? 'string' : 'boolean',
        multiple: true,
        ...(['help', 'out'].includes(name) && { short: name[0] }),
      },
    ]);
    // Not strict, so that a value may start with a dash, as -999 and VW's options do.
    const { values, positionals, tokens } = parseArgs({
      args: [...typed],
      options: Object.fromEntries(options),
      strict: false,
      tokens: true,
    });
    for (const token of tokens)
      if (token.kind === 'option') check(flags, token, values[token.name]);
    [this.operands, this.#values] = [positionals, values];
    const wanted = syntax.operands.match(/\S+/g) ?? [];
    const lacking = wanted[positionals.length];
    if (this.has('help')) return;
    if (lacking && !lacking.startsWith('[')) throw new UsageError(`${lacking} is missing.`);
    if (positionals.length > wanted.length)
      throw new UsageError(`"${positionals.at(-1)}" is one argument too many.`);
  }

  has(name: string): boolean {
    return this.#values[name] !== undefined;
  }

  all(name: string): string[] {
    return [this.#values[name] ?? []].flat().map(String);
  }

  text(name: string): string | undefined {
    return this.all(name)[0];
  }

  required(name: string): string {
    const text = this.text(name);
    if (text === undefined) throw new UsageError(`--${name} is missing.`);
    return text;
  }

  number(name: string): number | undefined {
    const text = this.text(name);
    return text === undefined ? undefined : numberOf(name, text);
  }

  /** Numbers between commas. */
  numbers(name: string): number[] | undefined {
    const texts = this.all(name).flatMap((text) => text.split(','));
    return this.has(name) ? texts.map((text) => numberOf(name, text)) : undefined;
  }

  object(name: string): object {
    try {
      const value: unknown = JSON.parse(this.text(name) ?? '{}');
      if (value?.constructor === Object) return value;
    } catch {}
    throw new UsageError(`--${name} must be a JSON object, such as '{"seed": 1}'.`);
  }

  /** Names between commas, unless a column has the commas in its name. */
  columns(name: string, known: readonly { name: string }[]): string[] | undefined {
    return this.groups(name, known)?.flat();
  }

  /** The columns of each time that the flag is given. */
  groups(name: string, known: readonly { name: string }[]): string[][] | undefined {
    const split = (text: string): string[] =>
      known.some((it) => it.name === text) ? [text] : text.split(',').map((it) => it.trim());
    return this.has(name) ? this.all(name).map(split) : undefined;
  }
}

function numberOf(flag: string, text: string): number {
  if (text.trim() && Number.isFinite(Number(text))) return Number(text);
  throw new UsageError(`--${flag} must be a number, not "${text}".`);
}

function check(
  flags: Flags,
  token: { name: string; rawName: string; value: string | undefined },
  given: unknown,
): void {
  const { name, rawName, value } = token;
  const [placeholder] = (Object.hasOwn(flags, name) && flags[name]) || [];
  if (placeholder === undefined) throw new UsageError(`There is no flag ${rawName}.`);
  const isFlag = value?.startsWith('--') && Object.hasOwn(flags, value.slice(2));
  if (placeholder && (value === undefined || isFlag))
    throw new UsageError(`${rawName} needs a value: ${placeholder}.`);
  if (!placeholder && value !== undefined) throw new UsageError(`${rawName} takes no value.`);
  if (placeholder && !placeholder.endsWith('...') && [given].flat().length > 1) {
    throw new UsageError(`${rawName} is given twice.`);
  }
}

export function helpOf(name: string, { operands, summary, flags, example }: Syntax): string {
  const rows = Object.entries({ ...flags, ...COMMON }).map(([flag, [value, help]]) => {
    const typed = `  --${flag} ${value}`;
    return `${typed.length < HELP_COLUMN ? typed.padEnd(HELP_COLUMN) : `${typed}\n${' '.repeat(HELP_COLUMN)}`}${help}`;
  });
  return [
    `Usage: sherwood-ml ${name} ${operands} [flags]`.replace('  ', ' '),
    summary,
    rows.join('\n'),
    `Example: sherwood-ml ${name} ${example}`,
  ].join('\n\n');
}
