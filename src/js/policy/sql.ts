/** A policy tree as SQL that chooses as `choose` does. Names and categories are always escaped. */

import type { MissingWords } from '#glue/plain';
import { TRUTHS } from '../codegen/spellings.js';
import { type Dialect, dialectOf, type SqlDialect } from '../codegen/sql/dialects.js';
import { below } from '../codegen/sql/expressions.js';
import { withoutMarkers } from '../codegen/sql/features.js';
import { keyOf, keysOf } from '../codegen/sql/labels.js';
import type { PolicyNode, PolicySplit } from './types.js';

/** How `policy.toSql` writes names, text and casts. */
export interface SqlOptions {
  /** The default is `'standard'`, which also runs in DuckDB, PostgreSQL and SQLite. */
  dialect?: SqlDialect | undefined;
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
  const number = withoutMarkers(name, node.missing);
  if (node.kind === 'below' && node.isYesNo) {
    const passing = TRUTHS.filter((_, truth) => truth < node.threshold).flat();
    const isKnown = isAmong(lower, TRUTHS.flat());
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
  const small = label.toLowerCase();
  const truths = TRUTHS.map((it) => it.slice(0, node.isYesNo ? 6 : 4)).find((spellings) =>
    spellings.includes(small),
  );
  if (truths && node.ignoresCase) return isAmong(lower, truths);
  if (truths?.[0] === small) return isAmong(lower, [small, ...truths.slice(2)]);
  if (truths?.[1] === small) return isAmong(lower, [small]);
  if (node.ignoresCase) {
    return isAmong(/\s|ss|ß/.test(small) ? keyOf(text, false, dialect) : lower, keysOf(label));
  }
  return isAmong(text, /^[+-]?\d+$/.test(label) ? keysOf(label) : [label]);
}

export function toSql(
  nodes: readonly PolicyNode[],
  readsEvents: boolean,
  missing: MissingWords,
  options: SqlOptions,
): string {
  const dialect = dialectOf(options.dialect);
  const write = (id: number, indent: string): string => {
    const [node, inner] = [nodes[id] as PolicyNode, `${indent}  `];
    if (node.kind === 'leaf')
      return typeof node.action === 'number' ? String(node.action) : dialect.text(node.action);
    const test = testOf(node, readsEvents, missing, dialect);
    return `CASE\n${inner}WHEN ${test} THEN ${write(node.yes, inner)}\n${inner}ELSE ${write(node.no, inner)}\n${indent}END`;
  };
  return `${write(0, '')}\n`;
}
