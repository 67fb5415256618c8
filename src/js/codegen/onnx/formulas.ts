/** The steps of a column's formula. NaN is missing. */

import type { Operator } from '../spec.js';
import { DOUBLE, type Graph, type Operand } from './graph.js';

export const OPERATORS = { '+': 'Add', '-': 'Sub', '*': 'Mul', '/': 'Div' };

export const stepAdder =
  (graph: Graph) =>
  (operator: Operator, a: Operand, b: Operand, c: Operand): string => {
    const isGap = (it: Operand): string => graph.add('IsNaN', [it]);
    const unlessGap = (it: Operand, value: string): string =>
      graph.add('Where', [isGap(it), NaN, value]);
    if (operator === 'fill') return graph.add('Where', [isGap(a), b, a]);
    if (operator === 'if')
      return unlessGap(a, graph.add('Where', [graph.add('Equal', [a, 0]), c, b]));
    if (operator === '<' || operator === '=') {
      const holds = graph.add(operator === '<' ? 'Less' : 'Equal', [a, b]);
      return unlessGap(a, unlessGap(b, graph.cast(holds, DOUBLE)));
    }
    const name = { ...OPERATORS, floor: 'Floor', sqrt: 'Sqrt', log: 'Log' }[operator];
    const value = graph.add(name, operator[1] ? [a] : [a, b]);
    return graph.add('Where', [graph.add('Less', [graph.add('Abs', [value]), 3.4e38]), value, NaN]);
  };
