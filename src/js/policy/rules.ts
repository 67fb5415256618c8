/** A policy tree as sentences. */

import type { PolicyNode, PolicySplit } from './types.js';

type Nodes = readonly PolicyNode[];

function inWords(node: PolicySplit, passes: boolean): string {
  const column = /^[\p{L}_][\p{L}\d_.-]*$/u.test(node.column)
    ? node.column
    : JSON.stringify(node.column);
  const is = passes ? 'is' : 'is not';
  if (node.kind === 'missing') return `${column} ${is} missing`;
  if (node.kind === 'is') return `${column} ${is} ${JSON.stringify(node.category)}`;
  return `${column} ${passes ? '<' : '≥'} ${node.threshold}${node.missingPasses === passes ? ' (or missing)' : ''}`;
}

export function toRules(nodes: Nodes): string {
  const write = (id: number, conditions: string[]): string => {
    const node = nodes[id] as PolicyNode;
    if (node.kind !== 'leaf') {
      return (
        write(node.yes, [...conditions, inWords(node, true)]) +
        write(node.no, [...conditions, inWords(node, false)])
      );
    }
    const when = conditions.length > 0 ? `If ${conditions.join(' and ')},` : 'Always';
    return `${when} choose ${JSON.stringify(node.action)}.\n`;
  };
  return write(0, []);
}
