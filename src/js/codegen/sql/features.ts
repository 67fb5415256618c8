/** From a table's cells to a model's features, as `features/encoder.rs` reads them. */

import type { MissingWords } from '#glue/plain';
import { SherwoodError } from '../../errors.js';
import { type Column, type Feature, foldFormula } from '../spec.js';
import { isPlainNumber, TRUTHS } from '../spellings.js';
import { dateParts, isIso } from './dates.js';
import type { Dialect } from './dialects.js';
import { choose, double, lookUp, rounded } from './expressions.js';
import { stepWriter } from './formulas.js';
import { labelCode } from './labels.js';
import type { Bind } from './steps.js';

/** Anything as large rounds to a float's infinity. */
const OVERFLOW = '3.4028235677973366e38';

const NUMBER = '[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[+-]?[0-9]+)?';

/** Markers such as `007` match by their text, and other numbers by value. */
const isByValue = (marker: string): boolean => isPlainNumber(marker) && !/^0\d+$/.test(marker);

/** A number, or NULL if it stands for missing. A column of floats holds the nearest to a marker. */
export function withoutMarkers(number: string, markers: readonly string[] = []): string {
  const codes = markers.filter(isByValue).map(Number);
  const floats = codes.filter((it) => it % 1).map(Math.fround);
  return [...new Set([...codes, ...floats])].reduce(
    (inner, code) => `NULLIF(${inner}, ${double(code)})`,
    number,
  );
}

/**
 * @returns the expression of a feature by its index. It is a double that is yet to be rounded to 32
 * bits, or NULL for a gap.
 */
export function featureReader(
  features: readonly Feature[],
  words: MissingWords,
  dialect: Dialect,
  bind: Bind,
): (feature: number) => string {
  const cellOf = ({ name }: Column): string => `source.${dialect.name(name)}`;
  const textOf = (cell: string): string => `CAST(${cell} AS ${dialect.textType})`;
  const refusal = ({ name }: Column, needed: string, found: string): string =>
    dialect.fail(dialect.concat(dialect.text(`Column "${name}" needs ${needed}, not `), found));

  /** A search, because DuckDB makes a join of each long `IN`. */
  function isGap(text: string, { missing = [] }: Column): string {
    const all = [
      ...words.anywhere,
      ...words.amongNumbers,
      ...missing.filter((it) => !isByValue(it)),
    ];
    const list = dialect.exact(dialect.text(`|${all.join('|').toLowerCase()}|`));
    return `${dialect.position(dialect.concat("'|'", `COALESCE(${text}, '')`, "'|'"), list)} > 0`;
  }

  function number(column: Column): string {
    const cell = cellOf(column);
    const text = `LOWER(TRIM(${textOf(cell)}))`;
    // Some databases cast no boolean to a double, and SQLite's text of a double has lost digits.
    const cast = `CAST(${column.yesNo && dialect.id !== 'sqlite' ? text : cell} AS ${dialect.doubleType})`;
    let isNumber =
      dialect.id === 'sqlite'
        ? `CAST(${text} AS NUMERIC) = ${text}`
        : dialect.matches(text, NUMBER);
    // Beside decimal commas, the text `1.234` is over a thousand.
    if (column.decimal === ',')
      isNumber += ` AND NOT (${dialect.isText(cell)} AND ${text} LIKE '%.___')`;
    const truths = TRUTHS.flatMap((spellings, truth) =>
      spellings.map((it): [string, number] => [`'${it}'`, truth]),
    );
    const other = lookUp(text, column.yesNo ? truths : [], refusal(column, 'a plain number', text));
    const read = bind(choose(isGap(text, column), 'NULL', choose(isNumber, cast, other)));
    const value = withoutMarkers(read, column.missing);
    return choose(
      `ABS(${value}) >= ${OVERFLOW}`,
      refusal(column, 'a finite number', textOf(read)),
      column.offset ? `${value} - ${double(column.offset)}` : value,
    );
  }

  function date(column: Column): ReturnType<typeof dateParts> {
    const cell = cellOf(column);
    const instant = dialect.instant?.(cell);
    const text = bind(`LOWER(TRIM(${instant ? choose(...instant, textOf(cell)) : textOf(cell)}))`);
    const fail = refusal(column, 'a date such as 2024-01-31', text);
    const markers = (column.missing ?? []).map((it) => [dialect.text(it), 'NULL'] as const);
    const other = choose(isGap(text, column), 'NULL', lookUp(text, markers, textOf(fail)));
    return dateParts(bind(choose(isIso(text, dialect), text, other)), fail, dialect, bind);
  }

  const asDouble = (value: string): string => bind(`CAST(${value} AS ${dialect.doubleType})`);
  const read = (at: number): string => expressionOf(features[at] as Feature);

  function expressionOf(feature: Feature): string {
    if (feature.kind === 'derived') {
      const { operands, centres, operation } = feature;
      const [left, right] = operands.map((operand, side) => {
        const value = rounded(bind(read(operand)));
        return centres[side] ? rounded(bind(`${value} - ${double(centres[side])}`)) : value;
      });
      const value = bind(
        `${left} ${operation} ${operation === '/' ? `NULLIF(${right}, 0)` : right}`,
      );
      return choose(`ABS(${value}) < ${OVERFLOW}`, value, 'NULL');
    }
    const { column } = feature;
    if (feature.kind === 'words') {
      const message =
        `SQL cannot read the words of column "${column.name}". Train with text: false, or use ` +
        'toJavaScript.';
      throw new SherwoodError('unsupported-model', message, { column: column.name });
    }
    if (column.operands) {
      const operand = (it: Feature): string => asDouble(expressionOf(it));
      const value = foldFormula(
        column,
        operand,
        (it) => asDouble(double(it)),
        stepWriter(asDouble),
      );
      return `${value} - (${double(column.offset ?? 0)})`;
    }
    if (feature.kind === 'date') return date(column)[feature.part];
    if (column.categories) return labelCode(cellOf(column), column, words, dialect, bind);
    return feature.kind === 'number'
      ? number(column)
      : `FLOOR(${rounded(bind(number(column)))}) + 0`;
  }
  return read;
}
