/** LightGBM's text file and its JSON dump, in one form. The engine checks the trees later. */

import { describe, SherwoodError } from '../../errors.js';

/** A node by the dump's names. A split's children are indices, and a category's `threshold` lists codes. */
export interface Node {
  leaf_value?: number | undefined;
  leaf_count?: number | undefined;
  internal_count?: number | undefined;
  split_feature?: number | undefined;
  split_gain?: number | undefined;
  threshold?: number | number[] | undefined;
  default_left?: boolean;
  missing_type?: string | undefined;
  children?: number[];
}

/** What training saw: a category's codes, or the ends of a range. A constant feature has neither. */
export interface FeatureInfo {
  values?: number[];
  min_value?: number;
  max_value?: number;
}

export interface Booster {
  objective: string;
  outputs: number;
  averages: boolean;
  isLinear: boolean;
  names: string[];
  infos: FeatureInfo[];
  /** The labels of each of the training frame's category columns. */
  labels: (string | number | boolean)[][];
  trees: Node[][];
}

interface DumpedNode extends Omit<Node, 'threshold'> {
  threshold?: number | string;
  decision_type?: string;
  leaf_coeff?: number[];
  left_child?: DumpedNode;
  right_child?: DumpedNode;
}

interface Dump {
  objective?: string;
  num_tree_per_iteration: number;
  average_output: boolean;
  feature_names: string[];
  feature_infos: Record<string, FeatureInfo>;
  pandas_categorical?: Booster['labels'] | null;
  tree_info: { tree_structure: DumpedNode }[];
}

export function fromDump(dump: object): Booster {
  const { feature_names: names, feature_infos: infos, ...rest } = dump as Dump;
  let isLinear = false;
  const trees = rest.tree_info.map(({ tree_structure: root }) => {
    const [queue, nodes] = [new Set([root]), [] as Node[]];
    for (const { left_child: left, right_child: right, threshold, ...node } of queue) {
      isLinear ||= 'leaf_coeff' in node;
      const children = left && right && [left, right].map((child) => queue.add(child).size - 1);
      const listed = node.decision_type === '==' && String(threshold).split('||').map(Number);
      nodes.push({
        ...node,
        ...(children && { children, threshold: listed || Number(threshold) }),
      });
    }
    return nodes;
  });
  return {
    objective: rest.objective ?? '',
    outputs: rest.num_tree_per_iteration,
    averages: rest.average_output,
    isLinear,
    names,
    infos: names.map((name) => infos[name] ?? {}),
    labels: rest.pandas_categorical ?? [],
    trees,
  };
}

const toNumber = (text: string): number => Number(text.replace('inf', 'Infinity'));

function valueIn(block: string, key: string): string {
  return new RegExp(`^${key}[=:](.*)`, 'm').exec(block)?.[1] ?? '';
}

function readTree(block: string): Node[] {
  const numbers = (key: string): number[] => valueIn(block, key).match(/\S+/g)?.map(toNumber) ?? [];
  const [kinds, thresholds, starts, words, features, gains, counts, sizes, ...sides] = [
    ...['decision_type', 'threshold', 'cat_boundaries', 'cat_threshold', 'split_feature'],
    ...['split_gain', 'internal_count', 'leaf_count', 'left_child', 'right_child'],
  ].map(numbers) as [number[], ...number[][]];
  const codesOf = (set: number): number[] =>
    (words as number[])
      .slice(starts?.[set], starts?.[set + 1] ?? 0)
      .flatMap((word, at) =>
        [...Array(32).keys()].flatMap((bit) => ((word >>> bit) & 1 ? 32 * at + bit : [])),
      );
  const splits = kinds.map((kind, at): Node => {
    const threshold = thresholds?.[at] as number;
    return {
      split_feature: features?.[at],
      split_gain: gains?.[at],
      internal_count: counts?.[at],
      threshold: kind & 1 ? codesOf(threshold) : threshold,
      default_left: (kind & 2) > 0,
      missing_type: ['None', 'Zero', 'NaN'][kind >> 2],
      // Leaves are numbered from -1 down.
      children: sides.map(({ [at]: child = Number.NaN }) =>
        child < 0 ? kinds.length + ~child : child,
      ),
    };
  });
  const leaves = numbers('leaf_value').map((value, at) => ({
    leaf_value: value,
    leaf_count: sizes?.[at],
  }));
  return [...splits, ...leaves];
}

export function fromText(text: string): Booster {
  const [body = '', tail] = text.split(/^end of trees/m);
  // Python adds the labels last.
  if (tail === undefined || /^parameters:/m.test(tail) !== /^end of parameters/m.test(tail)) {
    throw new Error('it is cut off');
  }
  const [head = '', ...blocks] = body.split(/^Tree=/m);
  const infoOf = (info: string): FeatureInfo => {
    const values = info.replace(/[[\]]/g, '').split(':').map(toNumber);
    const [low = 0, high = 0] = values;
    return info === 'none'
      ? {}
      : info[0] === '['
        ? { min_value: low, max_value: high }
        : { values };
  };
  return {
    objective: valueIn(head, 'objective'),
    outputs: Number(valueIn(head, 'num_tree_per_iteration')),
    averages: /^average_output/m.test(head),
    isLinear: /^is_linear=1/m.test(body),
    names: valueIn(head, 'feature_names').split(' '),
    infos: valueIn(head, 'feature_infos').split(' ').map(infoOf),
    labels: JSON.parse(valueIn(tail, 'pandas_categorical') || 'null') ?? [],
    trees: blocks.map(readTree),
  };
}

/** Any fault in the file's shape shows as some exception. */
export function damaged(cause: unknown): SherwoodError {
  if (cause instanceof SherwoodError) return cause;
  const message = `This is not a valid LightGBM model: ${describe(cause)}.`;
  return new SherwoodError('bad-model', message, { cause });
}
