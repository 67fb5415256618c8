/** A policy tree as SQL that chooses as `choose` does. Names and categories are always escaped. */

import type { MissingWords } from '#glue/plain';
import { badParameter } from '../errors.js';
import type { PolicyNode, PolicySplit } from './types.js';

/** How `policy.toSql` writes names, text and casts. */
export interface SqlOptions {
  /** The default is `'standard'`. MySQL, BigQuery and Spark need backticks and backslashes. */
  dialect?: 'standard' | 'mysql' | 'bigquery' | undefined;
}

interface Dialect {
  name(name: string): string;
  text(text: string): string;
  /** The type that any column can be cast to, whether it holds text, numbers or booleans. */
  textType: string;
  /** Makes an expression compare letter for letter. */
  exact(expression: string): string;
}

const backslashed = (text: string, quote: string): string =>
  quote +
  text
    .replaceAll('\\', '\\\\')
    .replaceAll(quote, `\\${quote}`)
    .replaceAll('\n', '\\n')
    .replaceAll('\r', '\\r') +
  quote;
const doubled = (text: string, quote: string): string =>
  quote + text.replaceAll(quote, quote + quote) + quote;

const DIALECTS: Record<string, Dialect> = {
  standard: {
    name: (name) => doubled(name, '"'),
    text: (text) => doubled(text, "'"),
    textType: 'VARCHAR',
    exact: (expression) => expression,
  },
  mysql: {
    name: (name) => doubled(name, '`'),
    text: (text) => doubled(text.replaceAll('\\', '\\\\'), "'"),
    textType: 'CHAR',
    // Its usual collations overlook case and accents.
    exact: (expression) => `CAST(${expression} AS BINARY)`,
  },
  bigquery: {
    name: (name) => backslashed(name, '`'),
    text: (text) => backslashed(text, "'"),
    textType: 'STRING',
    exact: (expression) => expression,
  },
};

const TRUTHS = [
  ['true', 'yes', '1', '1.0'],
  ['false', 'no', '0', '0.0'],
];
const LETTERED_TRUTHS = TRUTHS.map((spellings, at) => [...spellings, ...(at ? 'fn' : 'ty')]);

/**
 * A tree rounds a number to 32 bits and then compares it. So the bound for a database's doubles
 * lies half way from the threshold to the 32-bit float below it.
 */
function below(threshold: number): string {
  const float = Float32Array.of(threshold);
  const [bound = 0] = float;
  const bits = new Uint32Array(float.buffer);
  bits[0] = bound === 0 ? 0x8000_0001 : (bits[0] as number) + (bound > 0 ? -1 : 1);
  const middle = (bound + (float[0] as number)) / 2;
  if (!Number.isFinite(middle)) return `< ${bound.toExponential()}`;
  // With an exponent it is a double in every database, and no decimal that is cast to the column's type.
  return `${Math.fround(middle) < bound ? '<=' : '<'} ${String(middle).includes('e') ? middle : `${middle}e0`}`;
}

/** What `LOWER` and `TRIM` leave undone, for this label: its spacing, and letters beyond ASCII. */
function replacementsFor(label: string): string[][] {
  const letters = [...new Set(label.match(/[^\p{ASCII}\s]/gu))].flatMap((letter) => {
    const cases = [letter, letter.toUpperCase()];
    const forms = new Set([...cases, ...cases.map((it) => it.normalize('NFD').toLowerCase())]);
    return [...forms]
      .filter((it) => it !== letter && /\P{ASCII}/u.test(it))
      .map((it) => [it, letter]);
  });
  const spaces = [...new Set(['\u00a0', ...(label.match(/[^\S ]/g) ?? [])]), '   ', '  ', '  '];
  return [
    ...letters,
    ...(label.includes('ß') ? [['ß', 'ss']] : []),
    ...(/\s/.test(label) ? spaces.map((it) => [it, ' ']) : []),
  ];
}

function testOf(
  node: PolicySplit,
  readsEvents: boolean,
  missing: MissingWords,
  dialect: Dialect,
): string {
  const name = dialect.name(node.column);
  const text = `TRIM(CAST(${name} AS ${dialect.textType}))`;
  const isAmong = (expression: string, labels: readonly string[]): string => {
    const listed = labels.map(dialect.text).join(', ');
    return `${dialect.exact(expression)} ${labels.length > 1 ? `IN (${listed})` : `= ${listed}`}`;
  };
  const lower = `LOWER(${text})`;
  const codes =
    node.missing
      ?.filter((it) => it.trim())
      .map(Number)
      .filter(Number.isFinite) ?? [];
  const number = codes.reduce((inner, code) => `NULLIF(${inner}, ${code})`, name);
  if (node.kind === 'below' && node.isYesNo) {
    const passing = LETTERED_TRUTHS.filter((_, at) => 1 - at < node.threshold).flat();
    const isKnown = isAmong(lower, LETTERED_TRUTHS.flat());
    return `${isAmong(lower, passing)}${node.missingPasses ? ` OR ${name} IS NULL OR NOT (${isKnown})` : ''}`;
  }
  if (node.kind === 'below') {
    return `${number} ${below(node.threshold)}${node.missingPasses ? ` OR ${number} IS NULL` : ''}`;
  }
  if (node.kind === 'missing') {
    if (node.among === 'flags')
      return `${name} IS NULL OR ${isAmong(lower, ['false', '0', '0.0'])}`;
    if (node.among === 'numbers' || readsEvents) return `${number} IS NULL`;
    const listed = node.missing ? ` OR ${isAmong(text, node.missing)}` : '';
    return `${name} IS NULL${listed} OR (${isAmong(lower, missing.anywhere)} AND NOT (${isAmong(text, missing.lookalikes)}))`;
  }
  const label = node.category.trim();
  const small = label.normalize().toLowerCase();
  const folded = small.replace(/\s+/g, ' ').replaceAll('ß', 'ss');
  const truths = (node.isYesNo ? LETTERED_TRUTHS : TRUTHS).find((spellings) =>
    spellings.includes(folded),
  );
  if (truths && node.ignoresCase) return isAmong(lower, truths);
  if (truths?.[0] === folded) return isAmong(lower, [folded, ...truths.slice(2)]);
  if (truths?.[1] === folded) return isAmong(lower, [folded]);
  const whole = (node.ignoresCase ? /^([+-]?\d+)(?:\.0)?$/ : /^([+-]?\d+)$/).exec(label)?.[1];
  if (whole) return isAmong(text, [whole, `${whole}.0`]);
  if (!node.ignoresCase) return isAmong(text, [label]);
  const replace = (inner: string, pair: readonly string[]): string =>
    `REPLACE(${inner}, ${pair.map(dialect.text).join(', ')})`;
  return isAmong(replacementsFor(small).reduce(replace, lower), [folded]);
}

export function toSql(
  nodes: readonly PolicyNode[],
  readsEvents: boolean,
  missing: MissingWords,
  { dialect: name = 'standard' }: SqlOptions,
): string {
  const dialect = Object.hasOwn(DIALECTS, name) && DIALECTS[name];
  if (!dialect) {
    throw badParameter(
      `dialect must be one of ${Object.keys(DIALECTS).join(', ')}, not "${name}".`,
    );
  }
  const write = (id: number, indent: string): string => {
    const [node, inner] = [nodes[id] as PolicyNode, `${indent}  `];
    if (node.kind === 'leaf')
      return typeof node.action === 'number' ? String(node.action) : dialect.text(node.action);
    const test = testOf(node, readsEvents, missing, dialect);
    return `CASE\n${inner}WHEN ${test} THEN ${write(node.yes, inner)}\n${inner}ELSE ${write(node.no, inner)}\n${indent}END`;
  };
  return `${write(0, '')}\n`;
}
