/** A model as an ES module. Its trees are data, which loads far sooner than code would. */

import type { MissingWords } from '#glue/plain';
import { exponential, floatBelow, shortest } from '../floats.js';
import type { Column, ModelSpec, Node } from '../spec.js';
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
function readerOf({ features: _, ...column }: Column): string {
  const { categories, cuts } = column;
  const call = (kind: string, more?: object): string =>
    `${kind}Reader(${literal({ ...column, ...more })})`;
  if (categories) return call('label', { truths: truthCodes(categories) });
  if (!cuts) return call(column.type === 'date' ? 'date' : 'number');
  return call('cut', { cuts: cuts.map((cut) => [...cut, floatBelow(cut[1])]) });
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
  const { classes, outputs, quantiles = [], interval } = spec;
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
      'const at = probabilities.indexOf(Math.max(...probabilities));',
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
  const { columns, features, outputs, interval } = spec;
  const readers = columns.flatMap((column, at) => {
    const own = column.features.map((feature) => features[feature]);
    const scores = own.flatMap((it) => (it?.kind === 'words' ? [it.weights] : []));
    return [
      ...(scores.length < own.length ? [readerOf(column)] : []),
      ...(scores.length > 0 ? [`textReader(${literal(scores)})`] : []),
    ].map((reader) => `  [${at}, ${reader}],\n`);
  });
  const derived = features.flatMap((it) => {
    if (it.kind !== 'derived') return [];
    const operands = it.operands.map((at, side) => `fround(features[${at}] - ${it.centres[side]})`);
    return `features.push(finite(${operands.join(` ${it.operation} `)}));`;
  });
  const body = [
    'const cells = cellsOf(row, names, target);',
    'const features = readers.flatMap(([at, read]) => read(cells[at]));',
    ...derived,
    `const margins = ${literal(outputs.map((it) => it.start))}.map((start, at) => sumOf(start, trees[at], features${spec.sumsInDoubles ? ', Number' : ''}));`,
    ...resultOf(spec),
  ];
  const code = `const names = ${literal(columns.map((it) => it.name))}, target = ${literal(spec.target ?? null)};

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
