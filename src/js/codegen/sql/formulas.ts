/** The steps of a column's formula. What is not a number is NULL, and never an error. */

import type { Operator } from '../spec.js';
import { choose } from './expressions.js';
import type { Bind } from './steps.js';

export const stepWriter =
  (bind: Bind) =>
  (operator: Operator, a: string, b: string, c: string): string => {
    const either = (test: string, yes: string, no: string): string =>
      `CASE WHEN ${test} THEN ${yes} WHEN NOT (${test}) THEN ${no} END`;
    const others: Partial<Record<Operator, string>> = {
      '<': either(`${a} < ${b}`, '1e0', '0e0'),
      '=': either(`${a} = ${b}`, '1e0', '0e0'),
      if: either(`${a} = 0`, c, b),
      fill: `COALESCE(${a}, ${b})`,
      floor: `FLOOR(${a})`,
      sqrt: choose(`${a} >= 0`, `SQRT(${a})`, 'NULL'),
      log: choose(`${a} > 0`, `LN(${a})`, 'NULL'),
    };
    const value = `${a} ${operator} ${operator === '/' ? `NULLIF(${b}, 0)` : b}`;
    return bind(others[operator] ?? choose(`ABS(${value}) < 3.4e38`, value, 'NULL'));
  };
