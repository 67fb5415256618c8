/** From a column's input to its features. Each is a double that holds a 32-bit float's value. */

import type { MissingWords } from '#glue/plain';
import type { DatePart } from '../../generated/results.js';
import { type Column, type Feature, foldFormula, type ModelSpec } from '../spec.js';
import { OPERATORS, stepAdder } from './formulas.js';
import { DOUBLE, FLOAT, type Graph, type Operand, STRING, tensorAttribute } from './graph.js';
import { codesOf } from './labels.js';

const DAY_MS = 86_400_000;
/** From 1 March of the year 0 to 1970. */
const EPOCH_DAYS = 719_468;
/** From 1 March to the end of the year. */
const DAYS_TO_JANUARY = 306;

/** The input, with NaN for the numbers that meant missing. Codes such as `007` match only as text. */
export function addNumber(graph: Graph, { name, missing = [] }: Column): string {
  const markers = missing.filter((it) => !/^(0\d+|\d{16,}|)$/.test(it));
  return markers
    .map((it) => Number(it.replace(/,(?!\d{3}$)/, '.')))
    .filter(Number.isFinite)
    .flatMap((it) => (it % 1 ? [it, Math.fround(it)] : it))
    .reduce((value, it) => graph.add('Where', [graph.add('Equal', [name, it]), NaN, value]), name);
}

function addDatePart(graph: Graph, moment: string, part: DatePart): string {
  const line = (value: Operand, slope: number, shift: Operand) =>
    graph.add('Add', [graph.add('Mul', [value, slope]), shift]);
  const quotient = (value: string, by: number) =>
    graph.add('Floor', [graph.add('Div', [value, by])]);
  const rest = (value: string, by: number) => line(quotient(value, by), -by, value);
  if (part === 'time') return graph.add('Div', [moment, DAY_MS]);
  if (part === 'hour') return graph.add('Div', [rest(moment, DAY_MS), DAY_MS / 24]);
  const days = quotient(moment, DAY_MS);
  if (part === 'weekday') return line(rest(line(days, 1, 3), 7), 1, 1);
  // Counted in quarters, a century has 146,097 and a year 1,461. A year ends with its leap day.
  const sinceMarch = (days: string) =>
    [1461 * 100 - 3, 1461].reduce(
      (day, quarters) => quotient(rest(line(day, 4, 3), quarters), 4),
      line(days, 1, EPOCH_DAYS),
    );
  const day = sinceMarch(days);
  // From March on, every five months have 153 days.
  const fifths = line(day, 5, 2);
  if (part === 'month') return line(rest(line(quotient(fifths, 153), 1, 2), 12), 1, 1);
  if (part === 'day') return line(quotient(rest(fifths, 153), 5), 1, 1);
  const lastOfFebruary = sinceMarch(line(day, -1, line(days, 1, -1)));
  const early = graph.add('Less', [day, DAYS_TO_JANUARY]);
  const before = graph.add('Where', [early, line(lastOfFebruary, 1, 1), 0]);
  return line(line(day, 1, before), 1, 1 - DAYS_TO_JANUARY);
}

function addCategory(graph: Graph, column: Column, words: MissingWords): string {
  if (!column.categories) return graph.add('Floor', [graph.round(addNumber(graph, column))]);
  const codes = codesOf(column, words);
  const found = graph.add('LabelEncoder', [column.name], {
    keys_tensor: tensorAttribute(STRING, [...codes.keys()]),
    values_tensor: tensorAttribute(FLOAT, [...codes.values()]),
    default_tensor: tensorAttribute(FLOAT, [column.open ? NaN : (column.unseenCode ?? NaN)]),
  });
  return graph.cast(found, DOUBLE);
}

export function addFeatures(graph: Graph, spec: ModelSpec, words: MissingWords): string[] {
  const values: string[] = [];
  const minus = (value: Operand, amount = 0) => graph.round(graph.add('Sub', [value, amount]));
  const unrounded = (feature: Feature): Operand => {
    const { column } = feature as { column: Column };
    if (feature.kind === 'date') return addDatePart(graph, column.name, feature.part);
    if (feature.kind === 'category') return addCategory(graph, column, words);
    return column.operands
      ? foldFormula<Operand>(column, unrounded, Number, stepAdder(graph))
      : addNumber(graph, column);
  };
  for (const feature of spec.features) {
    if (feature.kind === 'derived') {
      const { operation, operands, centres } = feature;
      const inputs = operands.map((at, side) => minus(values[at] as string, centres[side]));
      const value = graph.round(graph.add(OPERATORS[operation], inputs));
      values.push(graph.add('Where', [graph.add('IsInf', [value]), NaN, value]));
    } else values.push(minus(unrounded(feature), feature.column.offset));
  }
  return values;
}
