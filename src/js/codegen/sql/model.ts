/** A model as one `SELECT`. */

import type { MissingWords } from '#glue/plain';
import { badParameter } from '../../errors.js';
import type { ModelSpec } from '../spec.js';
import { type Dialect, dialectOf, type SqlDialect } from './dialects.js';
import { chunks, GROUP } from './expressions.js';
import { featureReader } from './features.js';
import { outputsOf } from './outputs.js';
import { Steps, tooLarge } from './steps.js';

/** What `model.toSql` reads, and for which database. */
export interface ModelSqlOptions {
  /**
   * A table or a view, such as `'shop.orders'`. If a part of its name has a dot, give the parts as
   * an array. Names are always quoted. A `query` is a subquery, and is written as it is.
   */
  from: string | readonly string[] | { query: string };
  /** The default is `'standard'`. */
  dialect?: SqlDialect | undefined;
  /** The source's columns to keep beside the predictions. The default is all of them. */
  columns?: readonly string[] | undefined;
}

const MAX_BIGQUERY_LENGTH = 1_024_000;

const areNames = (names: unknown): names is string[] =>
  Array.isArray(names) && names.every((it) => it && typeof it === 'string');

function sourceOf(from: ModelSqlOptions['from'], dialect: Dialect): string {
  const query = (from as { query?: unknown })?.query;
  // A comment may end its last line.
  if (typeof query === 'string') return `\nFROM (${query.replace(/;\s*$/, '')}\n) AS source`;
  const parts = typeof from === 'string' ? from.split('.') : from;
  if (areNames(parts) && parts[0]) return `\nFROM ${parts.map(dialect.name).join('.')} AS source`;
  throw badParameter("from must be a table's name, an array of its parts, or { query }.");
}

export function toSql(spec: ModelSpec, words: MissingWords, options: ModelSqlOptions): string {
  const { columns } = options;
  if (columns !== undefined && !areNames(columns)) {
    throw badParameter('columns must be an array of names.');
  }
  const [dialect, steps] = [dialectOf(options.dialect), new Steps()];
  const [{ id, name: quote, badInNames }, { bind }] = [dialect, steps];
  const from = sourceOf(options.from, dialect);
  const outputs = outputsOf(
    spec,
    featureReader(spec.features, words, dialect, bind),
    dialect,
    bind,
  );
  const count = outputs.length + (columns ?? spec.columns).length;
  if (count > dialect.maxColumns) throw tooLarge(`${count} columns`, dialect);
  const alias = (name: string): string => quote(badInNames ? name.replace(badInNames, '_') : name);
  const list = (kept: string[], of: (expression: string, at: number) => string): string =>
    [...kept, ...outputs.map(([name, it], at) => `${of(it, at)} AS ${alias(name)}`)].join(', ');

  // These databases work out each row in a subquery, and the others carry the row through the steps.
  if (['postgresql', 'mysql', 'sqlite'].includes(id)) {
    const kept = columns?.map((name) => `source.${quote(name)}`) ?? ['source.*'];
    const select = (results: string): string => steps.select(results, '', dialect);
    if (id !== 'sqlite') {
      const scores = select(outputs.map(([, it], at) => `${it} AS p${at}`).join(', '));
      return `SELECT ${list(kept, (_, at) => `scores.p${at}`)}${from}, LATERAL (${scores}) AS scores\n`;
    }
    // It has no lateral joins, but for those with a function.
    const groups = chunks(outputs, GROUP).map((group) => `JSON_ARRAY(${group.map((it) => it[1])})`);
    const each = (_: string, at: number): string =>
      `JSON_EXTRACT(scores.value, '$[${Math.floor(at / GROUP)}][${at % GROUP}]')`;
    return `SELECT ${list(kept, each)}${from} CROSS JOIN JSON_EACH((${select(`JSON_ARRAY(JSON_ARRAY(${groups}))`)})) AS scores\n`;
  }
  const row = { spark: 'STRUCT(source.*)', bigquery: '(SELECT AS STRUCT source.*)' }[id as string];
  const kept = columns?.map((name) => `${bind(`source.${quote(name)}`)} AS ${quote(name)}`);
  const whole = (): string[] => [`${bind(row ?? 'STRUCT_PACK(*COLUMNS(source.*))')}.*`];
  const query = `${steps.select(list(kept ?? whole(), String), from, dialect)}\n`;
  if (id !== 'bigquery' || query.length <= MAX_BIGQUERY_LENGTH) return query;
  throw tooLarge(`${query.length} characters`, dialect);
}
