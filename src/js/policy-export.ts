/** A policy tree as rules and SQL. Names and categories are always escaped. */

import { badParameter } from './errors.js';
import type { PolicyNode, PolicySplit } from './types.js';

/** How `policy.toSql` quotes names and text. */
export interface SqlOptions {
  /** The default is `'standard'`. MySQL, BigQuery and Spark need backticks and backslashes. */
  dialect?: 'standard' | 'mysql' | 'bigquery' | undefined;
}

type Nodes = readonly PolicyNode[];

function inWords(node: PolicySplit, passes: boolean): string {
  const column = /^[\p{L}_][\p{L}\d_.-]*$/u.test(node.column)
    ? node.column
    : JSON.stringify(node.column);
  const is = passes ? 'is' : 'is not';
  if (node.kind === 'missing') return `${column} ${is} missing`;
  if (node.kind === 'is') return `${column} ${is} ${JSON.stringify(node.category)}`;
  return `${column} ${passes ? '<' : '≥'} ${node.threshold}${node.missingPasses === passes ? ' (or missing)' : ''}`;
}

export function toRules(nodes: Nodes): string {
  const write = (id: number, conditions: string[]): string => {
    const node = nodes[id] as PolicyNode;
    if (node.kind !== 'leaf') {
      return (
        write(node.yes, [...conditions, inWords(node, true)]) +
        write(node.no, [...conditions, inWords(node, false)])
      );
    }
    const when = conditions.length > 0 ? `If ${conditions.join(' and ')},` : 'Always';
    return `${when} choose ${JSON.stringify(node.action)}.\n`;
  };
  return write(0, []);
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

const DIALECTS: Record<string, Record<'name' | 'text', (text: string) => string>> = {
  standard: { name: (name) => doubled(name, '"'), text: (text) => doubled(text, "'") },
  mysql: {
    name: (name) => doubled(name, '`'),
    text: (text) => doubled(text.replaceAll('\\', '\\\\'), "'"),
  },
  bigquery: { name: (name) => backslashed(name, '`'), text: (text) => backslashed(text, "'") },
};

export function toSql(nodes: Nodes, { dialect = 'standard' }: SqlOptions): string {
  const quote = Object.hasOwn(DIALECTS, dialect) && DIALECTS[dialect];
  if (!quote)
    throw badParameter(
      `dialect must be one of ${Object.keys(DIALECTS).join(', ')}, not "${dialect}".`,
    );
  const test = (node: PolicySplit): string => {
    const name = quote.name(node.column);
    if (node.kind === 'missing') {
      return `${name} IS NULL${node.among === 'flags' ? ` OR ${name} = 0` : ''}`;
    }
    if (node.kind === 'is') return `${name} = ${quote.text(node.category)}`;
    return `${name} < ${node.threshold}${node.missingPasses ? ` OR ${name} IS NULL` : ''}`;
  };
  const write = (id: number, indent: string): string => {
    const [node, inner] = [nodes[id] as PolicyNode, `${indent}  `];
    if (node.kind === 'leaf')
      return typeof node.action === 'number' ? String(node.action) : quote.text(node.action);
    return `CASE\n${inner}WHEN ${test(node)} THEN ${write(node.yes, inner)}\n${inner}ELSE ${write(node.no, inner)}\n${indent}END`;
  };
  return `${write(0, '')}\n`;
}
