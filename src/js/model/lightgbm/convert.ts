/** A LightGBM model as a file of ours, which is XGBoost's JSON. */

import { SherwoodError } from '../../errors.js';
import type { Booster, Node } from './read.js';

/** LightGBM takes a number no larger than this for 0. */
const MAX_ZERO = Math.fround(1e-35);
const MAX_BOUND = 3.4e38;

/** By LightGBM's names: XGBoost's nearest objective, the score whose margin is 0, and its settings' key. */
const OBJECTIVES: [RegExp, string, number, string?][] = [
  [/^(regression|custom|)$/, 'reg:squarederror', 0, 'reg_loss'],
  [/^(regression_l1|mape|quantile)$/, 'reg:absoluteerror', 0],
  [/^(huber|fair)$/, 'reg:pseudohubererror', 0, 'pseudo_huber'],
  [/^(binary|multiclassova)$/, 'binary:logistic', 0.5, 'reg_loss'],
  [/^cross_entropy$/, 'reg:logistic', 0.5, 'reg_loss'],
  [/^multiclass$/, 'multi:softprob', 0, 'softmax_multiclass'],
  [/^poisson$/, 'count:poisson', 1, 'poisson_regression'],
  [/^gamma$/, 'reg:gamma', 1, 'reg_loss'],
  [/^tweedie$/, 'reg:tweedie', 1, 'tweedie_regression'],
  [/^(lambdarank|rank_xendcg)$/, 'rank:ndcg', 0, 'lambdarank'],
];

function unsupported(what: string): SherwoodError {
  return new SherwoodError(
    'unsupported-model',
    `Sherwood cannot score a LightGBM model with ${what}.`,
  );
}

/** The least 32-bit float above a number. */
function floatAbove(number: number): number {
  const float = Float32Array.of(number + 0);
  const [[value = 0], bits] = [float, new Int32Array(float.buffer)];
  if (value <= number) bits[0] = (bits[0] as number) + (value < 0 ? -1 : 1);
  return float[0] as number;
}

/** What counts as 0 must stay together. */
function boundOf(threshold: number): number {
  if (threshold >= 0) return Math.min(Math.max(threshold, MAX_ZERO), MAX_BOUND);
  return Math.max(Math.min(threshold, -MAX_ZERO * (1 + 2 ** -52)), -MAX_BOUND);
}

/** For each feature, its bounds in rising order, each with a threshold of its own. */
function cutsOf({ names, trees }: Booster): Map<number, number>[] {
  const bounds = names.map(() => new Set<number>());
  for (const { split_feature: feature = -1, threshold } of trees.flat()) {
    if (typeof threshold === 'number') bounds[feature]?.add(boundOf(threshold));
  }
  return bounds.map((own) => {
    let last = -MAX_BOUND;
    const cutAt = (bound: number): [number, number] => {
      last = floatAbove(Math.max(bound, last));
      return [bound, last];
    };
    return new Map([...Float64Array.from(own).sort()].map(cutAt));
  });
}

const rowsOf = (node: Node): number => node.internal_count ?? node.leaf_count ?? 0;

function toArrays(nodes: Node[], cuts: Map<number, number>[], leafOf: (value: number) => number) {
  const each = (of: (node: Node) => number | undefined): unknown[] => nodes.map(of);
  const listOf = ({ threshold }: Node): number[] | undefined =>
    Array.isArray(threshold) ? threshold : undefined;
  const listing = nodes.flatMap((node, at) => (listOf(node) ? at : []));
  const lists = listing.map((at) => listOf(nodes[at] as Node) as number[]);
  // LightGBM lists the categories that go left, and XGBoost those that go right.
  const child = (side: number) =>
    each((node) => (node.children ? node.children[listOf(node) ? 1 - side : side] : -1));
  const values = each(({ children, leaf_value: value, split_feature: feature = 0, threshold }) => {
    if (!children) return leafOf(value as number);
    return typeof threshold === 'number' ? cuts[feature]?.get(boundOf(threshold)) : 0;
  });
  let listed = 0;
  return {
    left_children: child(0),
    right_children: child(1),
    split_indices: each((node) => (node.children ? node.split_feature : 0)),
    split_conditions: values,
    split_type: each((node) => Number(!!listOf(node))),
    // With no missing type, a gap counts as 0.
    default_left: each((node) =>
      Number(
        listOf(node)
          ? 1
          : node.missing_type === 'None'
            ? Number(node.threshold) >= 0
            : !!node.default_left,
      ),
    ),
    base_weights: nodes.map((node, at) => (node.children ? 0 : values[at])),
    loss_changes: each((node) => node.split_gain ?? 0),
    // Its SHAP values weigh by rows.
    sum_hessian: each(rowsOf),
    categories: lists.flat(),
    categories_nodes: listing,
    categories_sizes: lists.map(({ length }) => length),
    categories_segments: lists.map(({ length }) => {
      listed += length;
      return listed - length;
    }),
  };
}

/** Which features take 0 for a gap. */
function zerosAsMissing({ trees }: Booster): Map<unknown, boolean> {
  const found = new Map<unknown, boolean>();
  for (const { split_feature: feature, missing_type: type, threshold } of trees.flat()) {
    if (typeof threshold !== 'number') continue;
    if (found.get(feature) === (type !== 'Zero'))
      throw unsupported('zero_as_missing in only some trees');
    found.set(feature, type === 'Zero');
  }
  return found;
}

/** `names` are the columns'. */
export function toDocument(booster: Booster, names: string[]): object {
  const { objective, outputs, trees, infos } = booster;
  const [, name, nullScore, key] =
    OBJECTIVES.find(([names]) => names.test(objective.split(' ')[0] as string)) ?? [];
  if (!name || objective.includes('sqrt')) throw unsupported(`the objective "${objective}"`);
  if (booster.isLinear) throw unsupported('linear trees');
  const scale =
    Number(/sigmoid:(\S+)/.exec(objective)?.[1] ?? 1) *
    (booster.averages ? outputs / trees.length : 1);
  // The first tree's leaves hold the mean, and would lose digits to it.
  const mean = (trees[0] ?? []).findLast(Boolean)?.leaf_value ?? 0;
  const start = nullScore === 0 && outputs === 1 ? Math.fround(scale * mean) : 0;
  const [cuts, zeros] = [cutsOf(booster), zerosAsMissing(booster)];
  const columns = names.map((name, at) => ({
    name,
    type: infos[at]?.values?.length ? 'category' : 'number',
    features: [at],
    cuts: [...(cuts[at] ?? [])],
    missing: zeros.get(at) ? ['0'] : [],
    yesNo: infos[at]?.min_value === 0 && infos[at].max_value === 1,
  }));
  const rows = trees.map((nodes) => nodes.map(rowsOf));
  const classes = { num_class: name === 'multi:softprob' ? `${outputs}` : '0' };
  return {
    version: [3, 2, 0],
    learner: {
      attributes: { sherwood: JSON.stringify({ version: 3, columns, rows, sumsInDoubles: true }) },
      objective: {
        name,
        ...(key && { [`${key}_param`]: outputs > 1 && nullScore === 0 ? classes : {} }),
      },
      learner_model_param: {
        ...classes,
        base_score: `${nullScore || start}`,
        num_feature: `${names.length}`,
        num_target: `${outputs}`,
      },
      gradient_booster: {
        name: 'gbtree',
        model: {
          gbtree_model_param: { num_trees: `${trees.length}`, num_parallel_tree: '1' },
          tree_info: trees.map((_, tree) => tree % outputs),
          trees: trees.map((nodes, tree) =>
            toArrays(nodes, cuts, (value) => scale * value - (tree === 0 ? start : 0)),
          ),
        },
      },
    },
  };
}
