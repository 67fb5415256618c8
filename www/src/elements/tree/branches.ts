import type { ModelColumn, Tree, TreeNode } from 'sherwood-ml';
import { formatFeature, formatValue } from '../../shared/features';

/** What a row must meet to take a branch. */
export type Condition = { readonly column: string; readonly takesMissing: boolean } & (
  | { readonly kind: 'number'; readonly comparison: string }
  | {
      readonly kind: 'category';
      readonly these: readonly string[];
      readonly others: readonly string[];
    }
);

/** A node as the page draws it: labelled by the way in, so that a path reads as a sentence. */
export interface Branch {
  readonly node: TreeNode;
  readonly parent: Branch | undefined;
  readonly children: Branch[];
  readonly condition: Condition | undefined;
  /** Its share of the root's rows, or of its cover in a tree that XGBoost grew. */
  readonly share: number;
  /** Its value, from -1 to 1, against the largest in the tree. */
  readonly effect: number;
}

/** No number lies below a split that is lower still, so it only parts gaps from the rest. */
export const LOWEST_THRESHOLD = -3.4e38;

/** Links a tree's nodes, and gives the root. */
export function toBranches({ nodes }: Tree, columns: readonly ModelColumn[]): Branch {
  const categories = new Map(columns.map((column) => [column.name, column.categories ?? []]));
  const largest = nodes.reduce((max, node) => Math.max(max, Math.abs(node.value)), 0);
  // Trees that XGBoost grew have no row counts, and cover is the nearest thing.
  const size = (node: TreeNode | undefined) => node?.rows ?? node?.cover ?? 0;

  function link(id: number, parent?: Branch, condition?: Condition): Branch {
    const node = nodes[id];
    if (!node) throw new Error(`The tree has no node ${id}.`);
    const share = size(node) / (size(nodes[0]) || 1);
    const effect = node.value / (largest || 1);
    const branch: Branch = { node, parent, children: [], condition, share, effect };
    if (node.kind === 'leaf') return branch;
    for (const side of ['left', 'right'] as const) {
      const way = conditionFor(node, side, categories.get(node.column) ?? []);
      branch.children.push(link(node[side], branch, way));
    }
    return branch;
  }
  return link(0);
}

function conditionFor(
  split: Exclude<TreeNode, { kind: 'leaf' }>,
  side: 'left' | 'right',
  allCategories: readonly string[],
): Condition {
  const shared = { column: formatFeature(split), takesMissing: split.missing === side };
  if (split.kind === 'number') {
    if (split.threshold < LOWEST_THRESHOLD) {
      return {
        ...shared,
        takesMissing: false,
        kind: 'number',
        comparison: side === 'left' ? 'is missing' : 'is present',
      };
    }
    const comparison = `${side === 'left' ? '<' : '≥'} ${formatValue(split.threshold, split.part)}`;
    return { ...shared, kind: 'number', comparison };
  }
  const right = split.categories;
  const listed = new Set(right);
  const left = allCategories.filter((category) => !listed.has(category));
  const [these, others] = side === 'left' ? [left, right] : [right, left];
  return { ...shared, kind: 'category', these, others };
}

/** From the root down to a branch. */
export function pathTo(branch: Branch): Branch[] {
  return branch.parent ? [...pathTo(branch.parent), branch] : [branch];
}

/** The branch at the end of a path of node ids. */
export function follow(root: Branch, ids: readonly number[]): Branch {
  return ids.reduce((at, id) => at.children.find(({ node }) => node.id === id) ?? at, root);
}

/** The splits that must be open to show a number of levels below a branch. */
export function splitsWithin(branch: Branch, levels: number): Branch[] {
  if (levels === 0 || branch.children.length === 0) return [];
  return [branch, ...branch.children.flatMap((child) => splitsWithin(child, levels - 1))];
}
