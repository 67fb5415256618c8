/** A model as an ES module. Its trees are data, which loads far sooner than code would. */

import type { MissingWords } from '#glue/plain';
import { exponential, floatBelow, shortest } from '../floats.js';
import {
  type Column,
  foldFormula,
  inputsOf,
  type ModelSpec,
  NEEDS_OFFSET,
  type Node,
  type Operator,
  offsetName,
} from '../spec.js';
import { truthCodes } from '../spellings.js';
import { cellSource } from './runtime/cells.js';
import { DATES } from './runtime/dates.js';
import { LABELS } from './runtime/labels.js';
import { NUMBERS } from './runtime/numbers.js';
import { ROWS } from './runtime/rows.js';
import { TREES } from './runtime/trees.js';
import { WORDS } from './runtime/words.js';
import { declarationsFor, literal } from './source.js';

/** A call that makes a function from a cell to the column's features, other than scores of words. */
function readerOf({ features: _, ...column }: Column & { exact?: true }): string {
  const { categories, cuts } = column;
  const call = (kind: string, more?: object): string =>
    `${kind}Reader(${literal({ ...column, ...more })})`;
  if (categories) return call('label', { truths: truthCodes(categories) });
  if (!cuts) return call(column.type === 'date' ? 'date' : 'number');
  return call('cut', { cuts: cuts.map((cut) => [...cut, floatBelow(cut[1])]) });
}

const OPERATORS: Partial<Record<Operator, string>> = {
  '<': 'b * 0 + (a < b) + a * 0',
  '=': 'b * 0 + (a === b) + a * 0',
  if: 'a * 0 + (a ? b : c)',
  fill: 'Number.isNaN(a) ? b : a',
};

/** A function from a row's cells to the column's feature. NaN times 0 keeps a gap a gap. */
function formulaOf(column: Column, placeOf: (column: Column) => number): string {
  const readers: string[] = [];
  const lines: string[] = [];
  const bind = (expression: string): string =>
    `v${lines.push(`const v${lines.length + 1} = ${expression};`)}`;
  const value = foldFormula(
    column,
    (feature) => {
      const own = (feature as { column: Column }).column;
      return bind(
        `+read[${readers.push(readerOf({ ...own, exact: true })) - 1}](cells[${placeOf(own)}])`,
      );
    },
    (number) => `(${number})`,
    (operator, ...slots) => {
      const plain = operator[1] ? `Math.${operator}(a)` : `a ${operator} b`;
      const named = (OPERATORS[operator] ?? plain).replace(
        /\b[abc]\b/g,
        (it) => `${slots['abc'.indexOf(it)]}`,
      );
      return bind(`bounded(${named})`);
    },
  );
  return `((read) => (cells) => { ${lines.join(' ')} return fround(${value} - (${column.offset ?? 0})); })([${readers}])`;
}

/**
 * A leaf is -1 and its value. A split is its feature and two flags, its threshold or the index of
 * its codes in `rightCodes`, and where its right child is. Its left child follows it.
 */
function layOut(node: Node, rightCodes: Map<string, number>, tree: number[] = []): number[] {
  if (typeof node === 'number') {
    tree.push(-1, shortest(node));
    return tree;
  }
  const flags = node.feature * 4 + Number(node.missingLeft);
  if ('threshold' in node) tree.push(flags, shortest(node.threshold));
  else {
    const codes = `[${node.rightCodes}]`;
    if (!rightCodes.has(codes)) rightCodes.set(codes, rightCodes.size);
    tree.push(flags + 2, rightCodes.get(codes) as number);
  }
  const link = tree.push(0) - 1;
  tree[link] = layOut(node.left, rightCodes, tree).length;
  return layOut(node.right, rightCodes, tree);
}

/** The statements that turn `margins` into a prediction. */
function resultOf(spec: ModelSpec): string[] {
  const { classes, outputs, quantiles = [], interval, threshold, survival } = spec;
  const each = (value: string): string => `margins.map((it) => ${value})`;
  const values = {
    identity: 'margins',
    logit: each('fround(1 / (1 + Math.exp(-it)))'),
    log: each('exp(it)'),
    step: each('+(it > 0)'),
    softmax: 'softmax(margins)',
  }[spec.link];
  const ranks = quantiles.map((own) => quantiles.filter((it) => it < own).length);
  const lines = [
    spec.sortsQuantiles
      ? `const values = ${literal(ranks)}.map((at) => ${values}.sort((a, b) => a - b)[at]);`
      : `const values = ${values};`,
  ];
  if (classes) {
    return [
      ...lines,
      `const probabilities = ${outputs.length > 1 ? 'values' : '[1 - values[0], values[0]]'};`,
      threshold
        ? `const ranked = probabilities.map((it, at) => (at !== ${threshold[0]} ? it : it >= ${threshold[1]} ? 2 : -1));`
        : 'const ranked = probabilities;',
      'const at = ranked.indexOf(Math.max(...ranked));',
      `return { value: probabilities[${classes.length > 2 ? 'at' : 1}], label: ${literal(classes)}[at], probabilities };`,
    ];
  }
  lines.push(`const value = values[${spec.centralOutput}];`);
  if (interval) {
    const low = `fround(value - fround(${interval.below} * spread))`;
    lines.push(
      'const spread = exp(sumOf(0, trees.at(-1), [...features, value]));',
      `const low = ${interval.isUnsigned ? `Math.max(${low}, Math.min(value, 0))` : low};`,
      `const high = fround(value + fround(${interval.above} * spread));`,
    );
  }
  if (survival) {
    return [
      ...lines,
      `const risk = value ** ${survival.power}, survival = ${literal(survival.hazards)}.map((it) => fround(Math.exp(-it * risk)));`,
      `const step = ${literal(survival.steps)}.find((it) => it[1] * risk >= Math.LN2);`,
      'return { value, survival, ...(step && { median: step[0] }) };',
    ];
  }
  const fields = `${outputs.length > 1 ? ', values' : ''}${interval ? ', low, high' : ''}`;
  return [...lines, `return { value${fields} };`];
}

function exponentialSource(): string {
  let [lines, count] = ['', 0];
  const round = (expression: string): string => {
    lines += `\n  const v${++count} = fround(${expression});`;
    return `v${count}`;
  };
  const result = exponential('it', round, (name) => `Math.${name}`);
  return `\nconst exp = (it) => {${lines}\n  return fround(${result});\n};\n`;
}

export function toJavaScript(spec: ModelSpec, words: MissingWords): string {
  const { columns, features, outputs, interval, offset } = spec;
  const names = inputsOf(columns).map((it) => it.name);
  const places = new Map(names.map((name, at) => [name, at]));
  const placeOf = ({ name }: Column): number => places.get(name) as number;
  const readers = columns.flatMap((column) => {
    if (column.operands) return `  [-1, ${formulaOf(column, placeOf)}],\n`;
    const own = column.features.map((feature) => features[feature]);
    const scores = own.flatMap((it) => (it?.kind === 'words' ? [it.weights] : []));
    return [
      ...(scores.length < own.length ? [readerOf(column)] : []),
      ...(scores.length > 0 ? [`textReader(${literal(scores)})`] : []),
    ].map((reader) => `  [${placeOf(column)}, ${reader}],\n`);
  });
  const derived = features.flatMap((it) => {
    if (it.kind !== 'derived') return [];
    const operands = it.operands.map((at, side) => `fround(features[${at}] - ${it.centres[side]})`);
    return `features.push(finite(${operands.join(` ${it.operation} `)}));`;
  });
  const sum = `sumOf(start, trees[at], features${spec.sumsInDoubles ? ', Number' : ''})`;
  const body = [
    'const cells = cellsOf(row, names, target);',
    'const features = readers.flatMap(([at, read]) => read(at < 0 ? cells : cells[at]));',
    ...derived,
    ...(offset === undefined
      ? []
      : [
          `if (Number.isNaN(features[${offset}])) refuse('bad-value', ${literal(offsetName(spec))}, '${NEEDS_OFFSET}');`,
        ]),
    `const margins = ${literal(outputs.map((it) => it.start))}.map((start, at) => ${offset === undefined ? sum : `fround(${sum} + features[${offset}])`});`,
    ...resultOf(spec),
  ];
  const code = `const names = ${literal(names)}, target = ${literal(spec.target ?? null)};

const readers = [
${readers.join('')}];

export function predict(row) {
  ${body.join('\n  ')}
}
`;
  const rightCodes = new Map<string, number>();
  const forests = [...outputs, ...(interval ? [interval] : [])].map(
    ({ trees }) => `  '${literal(trees.map((tree) => layOut(tree, rightCodes)))}',\n`,
  );
  const library = cellSource(words) + NUMBERS + LABELS + DATES + WORDS + ROWS + TREES;
  return `${declarationsFor(code, library + exponentialSource())}${code}
const rightCodes = JSON.parse('[${[...rightCodes.keys()]}]').map((it) => new Set(it));

const trees = [
${forests.join('')}].map((trees) => JSON.parse(trees).map((it) => new Float32Array(it)));
`;
}
