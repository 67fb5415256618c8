/** Adding up trees in order and in 32 bits, as the model does, within each database's limits. */

import type { Dialect } from './dialects.js';
import { chunks, combine, lookUp, rounded, uncompiled } from './expressions.js';
import type { Bind } from './steps.js';

/** A longer chain of additions is too deep an expression. */
const MAX_CHAIN = 250;

/** It has no floats, so a recursive query rounds the total after each tree. */
function inSqlite(terms: readonly string[]): string {
  const size = Math.ceil(Math.sqrt(terms.length));
  const among = (subject: string, items: string[]): string =>
    lookUp(subject, [...items.entries()], '0');
  const groups = chunks(terms, size).map((group) => among(`tree % ${size}`, group));
  const next = `tree + 1, ${rounded('total')} + ${rounded('leaf')}, ${among(`tree / ${size}`, groups)}`;
  return `(WITH sums(tree, total, leaf) AS (SELECT 0, 0, 0 UNION ALL SELECT ${next} FROM sums WHERE tree <= ${terms.length}) SELECT total FROM sums WHERE tree > ${terms.length})`;
}

/** The sum, as a double that may need rounding. BigQuery has neither floats nor loops. */
export function sumOf(
  leaves: readonly string[],
  inDoubles: boolean,
  { id, floatType, doubleType }: Dialect,
  bind: Bind,
): string {
  const type = inDoubles ? doubleType : floatType;
  const terms = leaves.map((leaf) => (type ? `\n    CAST(${leaf} AS ${type})` : `\n    ${leaf}`));
  const widen = (sum: string): string => bind(`CAST(${sum} AS ${doubleType})`);
  // Its JIT compiler would take minutes over the trees, but leaves a row of VALUES alone. It
  // prepares such a row only once if the row has a subquery.
  if (id === 'postgresql') {
    const rows = `VALUES (ARRAY[${terms}], 0 IN (SELECT 0)), (NULL, NULL)`;
    return widen(`(SELECT SUM(leaf) FROM (${rows}) AS trees(leaves), UNNEST(leaves) AS leaf)`);
  }
  if (id === 'spark') return widen(`AGGREGATE(${uncompiled(terms)}, ${type}(0), (a, b) -> a + b)`);
  if (inDoubles || id === 'bigquery') return bind(combine('', ' +', terms));
  if (id === 'sqlite') return bind(inSqlite(terms));
  // MySQL adds floats as doubles.
  const add = (sum: string, term: string): string =>
    id === 'mysql' ? `CAST(${sum} +${term} AS FLOAT)` : `${sum} +${term}`;
  // DuckDB plans a long sum of columns far sooner than one of whole trees.
  const [first = '', ...rest] = id === 'mysql' ? terms : terms.map((it) => bind(it.trim()));
  return widen(chunks(rest, MAX_CHAIN).reduce((sum, group) => bind(group.reduce(add, sum)), first));
}
