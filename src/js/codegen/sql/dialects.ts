/** What differs between databases. Each dialect lists only where it leaves the standard. */

import { badParameter, SherwoodError } from '../../errors.js';

/** The database that SQL is written for. `'standard'` runs in DuckDB. */
export type SqlDialect =
  'standard' | 'duckdb' | 'postgresql' | 'postgres' | 'sqlite' | 'mysql' | 'bigquery' | 'spark';

export interface Dialect {
  id: SqlDialect;
  name(name: string): string;
  /** What a new column's name cannot have. */
  badInNames?: RegExp;
  text(text: string): string;
  /** The type that any column can be cast to, whether it holds text, numbers or booleans. */
  textType: string;
  doubleType: string;
  /** The type of 32-bit floats, if there is one. */
  floatType: string | undefined;
  /** Makes an expression compare letter for letter. */
  exact(text: string): string;
  concat(...texts: string[]): string;
  /** Where `part` starts in `text`, from 1, or else 0. */
  position(part: string, text: string): string;
  /** @param pattern a regular expression that means the same to `SIMILAR TO` */
  matches(text: string, pattern: string): string;
  /** Whether a column's type is one of text. */
  isText(cell: string): string;
  /** An instant as text with its zone, where a cast would give the session's time without it. */
  instant?(cell: string): [isInstant: string, text: string];
  /** An expression for a number, which stops the query and shows this text. */
  fail(message: string): string;
  /** Ends a subquery, so that its expressions are not copied into each place that uses them. */
  fence: string;
  maxColumns: number;
}

function refuse(text: string): never {
  const message = `This SQL cannot hold ${JSON.stringify(text)}. Rename it, or use toJavaScript.`;
  throw new SherwoodError('unsupported-model', message);
}

/** `steps.ts` marks its own names with a NUL, which few databases take anyway. */
const quoted = (text: string, quote: string, escapeOf: (character: string) => string): string =>
  text.includes('\0') ? refuse(text) : quote + text.replace(/["'`\\\n\r$]/g, escapeOf) + quote;

const doubled =
  (quote: string, special = quote) =>
  (text: string): string =>
    quoted(text, quote, (it) => (special.includes(it) ? it + it : it));

/** Spark would put a variable's value in place of `${name}`, even in quotes. */
const backslashed =
  (quote: string) =>
  (text: string): string =>
    quoted(text, quote, (it) => ({ '\n': '\\n', '\r': '\\r', $: '\\u0024' })[it] ?? `\\${it}`);

const instr = (part: string, text: string): string => `INSTR(${text}, ${part})`;

const STANDARD: Omit<Dialect, 'id'> = {
  name: doubled('"'),
  text: doubled("'"),
  textType: 'VARCHAR',
  doubleType: 'DOUBLE PRECISION',
  floatType: 'REAL',
  exact: (text) => text,
  concat: (...texts) => texts.join(' || '),
  position: (part, text) => `POSITION(${part} IN ${text})`,
  matches: (text, pattern) => `${text} SIMILAR TO '${pattern}'`,
  isText: (cell) => `LOWER(TYPEOF(${cell})) IN ('varchar', 'text', 'string')`,
  fail(message) {
    return `CAST(${message} AS ${this.doubleType})`;
  },
  fence: ' OFFSET 0 ROWS',
  maxColumns: Number.POSITIVE_INFINITY,
};

const POSTGRESQL: Partial<Dialect> = {
  id: 'postgresql',
  isText: (cell) => `PG_TYPEOF(${cell})::TEXT ~ 'text|char'`,
  maxColumns: 1664,
};

const DIALECTS: Record<SqlDialect, Partial<Dialect>> = {
  standard: {},
  duckdb: {},
  postgresql: POSTGRESQL,
  postgres: POSTGRESQL,
  sqlite: {
    floatType: undefined,
    position: instr,
    fail: (message) => `JSON_EXTRACT('0', ${message})`,
    fence: ' LIMIT 1 OFFSET 0',
    maxColumns: 2000,
  },
  mysql: {
    name: doubled('`'),
    text: doubled("'", "'\\"),
    textType: 'CHAR',
    doubleType: 'DOUBLE',
    floatType: 'FLOAT',
    // Its usual collations overlook case and accents.
    exact: (text) => `CAST(${text} AS BINARY)`,
    concat: (...texts) => `CONCAT(${texts.join(', ')})`,
    matches: (text, pattern) => `${text} REGEXP '^(${pattern})$'`,
    isText: (cell) => `CHARSET(${cell}) <> 'binary'`,
    // Only JSON tells a TIMESTAMP from a DATETIME.
    instant: (cell) => [
      `JSON_TYPE(JSON_EXTRACT(JSON_ARRAY(${cell}), '$[0]')) = 'TIMESTAMP'`,
      `CAST(DATE '1970-01-01' + INTERVAL UNIX_TIMESTAMP(${cell}) SECOND AS CHAR)`,
    ],
    fail: (message) => `LENGTH(UUID_TO_BIN(${message}))`,
    fence: ' LIMIT 1',
    maxColumns: 1000,
  },
  bigquery: {
    name: backslashed('`'),
    badInNames: /[!"$()*,./;?@[\\\]^`{}~]/g,
    text: backslashed("'"),
    textType: 'STRING',
    doubleType: 'FLOAT64',
    floatType: undefined,
    position: instr,
    matches: (text, pattern) => `REGEXP_CONTAINS(${text}, '^(${pattern})$')`,
    fence: '',
    maxColumns: 10_000,
  },
  spark: {
    name: (name) => (name.includes('${') ? refuse(name) : doubled('`')(name)),
    badInNames: /\$(?={)/g,
    text: backslashed("'"),
    textType: 'STRING',
    doubleType: 'DOUBLE',
    floatType: 'FLOAT',
    matches: (text, pattern) => `${text} RLIKE '^(${pattern})$'`,
    instant: (cell) => [
      `TYPEOF(${cell}) = 'timestamp'`,
      `DATE_FORMAT(${cell}, 'yyyy-MM-dd HH:mm:ss.SSSSSSxxxxx')`,
    ],
    fail: (message) => `RAISE_ERROR(${message})`,
    // Nothing moves across a test that is not deterministic.
    fence: ' WHERE SPARK_PARTITION_ID() >= 0',
  },
};

export function dialectOf(id: SqlDialect = 'standard'): Dialect {
  if (Object.hasOwn(DIALECTS, id)) return { id, ...STANDARD, ...DIALECTS[id] };
  throw badParameter(`dialect must be one of ${Object.keys(DIALECTS).join(', ')}, not "${id}".`);
}
