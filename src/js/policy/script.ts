/** A policy tree as a JavaScript function, which reads its cells by the engine's rules. */

import type { MissingWords } from '#glue/plain';
import { cellSource } from '../codegen/javascript/runtime/cells.js';
import { NUMBERS } from '../codegen/javascript/runtime/numbers.js';
import { declarationsFor, literal } from '../codegen/javascript/source.js';
import { FOLD, FOR_EVENTS, FOR_ROWS } from './readers.js';
import type { PolicyNode, PolicySplit } from './types.js';

function labelLiteral(category: string): string {
  const label = category.trim();
  return literal(/^(true|false|yes|no)$/i.test(label) ? label.toLowerCase() : label);
}

function testOfRow(node: PolicySplit): string {
  const { column: name, missing, decimal, isYesNo: yesNo } = node;
  const [cell, column] = [`cellAt(${literal(name)})`, literal({ name, missing, decimal, yesNo })];
  if (node.kind === 'is') {
    const label = literal(node.category);
    if (yesNo) return `truthOf(textOf(${cell})) === truthOf(${label})`;
    return node.ignoresCase
      ? `isLike(${cell}, ${label})`
      : `isLabel(${cell}, ${labelLiteral(node.category)})`;
  }
  const number = `numberAt(${column})`;
  if (node.kind === 'missing') {
    return node.among === 'labels' ? `isGap(${column})` : `Number.isNaN(${number})`;
  }
  // A missing number is NaN, which fails every comparison.
  const threshold = `fround(${node.threshold})`;
  return node.missingPasses ? `!(${number} >= ${threshold})` : `${number} < ${threshold}`;
}

function testOfEvent(node: PolicySplit): string {
  const name = literal(node.column);
  if (node.kind === 'is') return `hasLabel(${name}, ${labelLiteral(node.category)})`;
  if (node.kind === 'missing' && node.among === 'labels') {
    return `named(${name}).every(({ value }) => value === 0)`;
  }
  const parts = /^([^=^]+)[=^](.*)$/s.exec(node.column)?.slice(1) ?? [node.column];
  const amount = `amount(${parts.map(literal).join(', ')})`;
  return node.kind === 'missing' ? `${amount} === 0` : `${amount} < fround(${node.threshold})`;
}

export function toJavaScript(
  nodes: readonly PolicyNode[],
  readsEvents: boolean,
  missing: MissingWords,
): string {
  const [test, readers] = readsEvents ? [testOfEvent, FOR_EVENTS] : [testOfRow, NUMBERS + FOR_ROWS];
  const write = (id: number, indent: string): string => {
    const node = nodes[id] as PolicyNode;
    if (node.kind === 'leaf') return `\n${indent}return ${literal(node.action)};`;
    return `\n${indent}if (${test(node)}) {${write(node.yes, `${indent}  `)}\n${indent}}${write(node.no, indent)}`;
  };
  const code = write(0, '').trimStart();
  const body = declarationsFor(code, cellSource(missing) + FOLD + readers) + code;
  return `function choose(row) {\n${body.replace(/^(?=.)/gm, '  ')}\n}\n`;
}
