/** A tree as a `CASE` expression. */

import { shortest } from '../floats.js';
import type { Feature, ModelSpec, Node, Split } from '../spec.js';
import type { Dialect } from './dialects.js';
import { below, double } from './expressions.js';
import type { Bind } from './steps.js';

/** Up to this many features, each may have a column for either way that its gaps go. */
const MAX_TWICE = 300;

/** SQLite's parser has a stack of 100 entries, and each level takes six. */
const MAX_SQLITE_NESTING = 4;

const sizeOf = (node: Node): number =>
  typeof node === 'number' ? 1 : sizeOf(node.left) + sizeOf(node.right);

/** @param read gives a feature's expression, and is called once for each that trees use */
export function treeWriter(
  { features, sumsInDoubles }: ModelSpec,
  read: (feature: number) => string,
  dialect: Dialect,
  bind: Bind,
): (tree: Node) => string {
  const names: string[] = [];

  /** Codes are sought in text, because a long `IN` is a join in DuckDB and a table in SQLite. */
  function nameOf(node: Split): string {
    if ('threshold' in node) return bind(read(node.feature));
    const code = `CAST(${bind(read(node.feature))} AS ${dialect.textType})`;
    const token = dialect.concat("','", `COALESCE(REPLACE(${code}, '.0', ''), '?')`, "','");
    return bind(dialect.exact(token));
  }

  function testOf(node: Split, isLeft: boolean): string {
    names[node.feature] ??= nameOf(node);
    const name = names[node.feature] as string;
    if ('rightCodes' in node) {
      const codes = `',${node.rightCodes},${node.missingLeft ? '' : '?,'}'`;
      return `${dialect.position(name, codes)} ${isLeft ? '=' : '>'} 0`;
    }
    const { column } = (features[node.feature] ?? {}) as Partial<Feature & { kind: 'number' }>;
    const bound = column?.cuts?.find((cut) => Math.fround(cut[1]) === node.threshold)?.[0];
    const test = bound === undefined ? below(node.threshold) : `<= ${double(bound)}`;
    const filled = `COALESCE(${name}, ${node.missingLeft ? '-' : ''}1e308)`;
    const opposite = test.replace(/<=?/, (it) => (it === '<' ? '>=' : '>'));
    return `${features.length > MAX_TWICE ? filled : bind(filled)} ${isLeft ? test : opposite}`;
  }

  /**
   * Only a split's smaller side is nested, so a deep tree is a long `CASE` and no deep one. Where
   * there is no `room` to nest, each branch repeats the tests in `path`.
   */
  function branches(node: Node, room: number, path: string[] = []): string {
    const when = (tests: string[]): string => ` WHEN ${tests.join(' AND ')} THEN `;
    if (typeof node === 'number') return (path[0] ? when(path) : ' ELSE ') + write(node, 0);
    const isLeft = sizeOf(node.left) <= sizeOf(node.right);
    const [small, large] = isLeft ? [node.left, node.right] : [node.right, node.left];
    const tests = [...path, testOf(node, isLeft)];
    const first = room > 0 ? when(tests) + write(small, room - 1) : branches(small, 0, tests);
    return first + branches(large, room, path);
  }

  function write(node: Node, room: number): string {
    if (typeof node !== 'number') return `CASE${branches(node, room)} END`;
    return double(sumsInDoubles ? node : shortest(node));
  }

  return (tree) => write(tree, dialect.id === 'sqlite' ? MAX_SQLITE_NESTING : 32);
}
