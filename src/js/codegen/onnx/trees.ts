/** Trees as ONNX's `TreeEnsemble`. */

import type { Column, Feature, ModelSpec, Node } from '../spec.js';
import { addNumber } from './features.js';
import { DOUBLE, FLOAT, type Graph, INT64, tensorAttribute, UINT8, valueInfo } from './graph.js';

const AT_MOST = 0;
const BELOW = 1;
const MEMBER = 6;

/** Every tree's leaf is held for so many rows at once. */
const BATCH_ROWS = 128;

/**
 * Sets hold codes plus this, and `GAP` where missing values go with them. On ARM and in WebAssembly,
 * onnxruntime takes NaN for a member of a large set that has 0.
 */
const CODE_SHIFT = 3;
const GAP = 1;

type Forest = Pick<ModelSpec, 'features' | 'outputs' | 'sumsInDoubles'>;

/**
 * Each tree has a target of its own: `width` for each output, of which the first is its start.
 * @param columns the features' values, to which it adds other forms that splits need
 */
function ensemble(graph: Graph, { features, outputs }: Forest, columns: string[], width: number) {
  const bounds = features.map((it) => {
    const cuts = 'column' in it ? it.column.cuts : [];
    return new Map(cuts?.map(([bound, threshold]) => [Math.fround(threshold), bound]));
  });
  const others: number[] = [];
  const otherForm = (at: number): number => {
    const [{ kind, column }, value] = [
      features[at] as Feature & { column: Column },
      columns[at] as string,
    ];
    const shifted = () =>
      graph.add('Where', [
        graph.add('IsNaN', [value]),
        GAP,
        graph.add('Where', [
          graph.add('Less', [value, 0]),
          0,
          graph.add('Add', [value, CODE_SHIFT]),
        ]),
      ]);
    others[at] ??= columns.push(kind === 'category' ? shifted() : addNumber(graph, column)) - 1;
    return others[at];
  };
  // onnxruntime 1.23 takes a root for a leaf if its children have one index. A spare leaf prevents that.
  const [nodes, leaves]: [number[][], number[][]] = [[], [[0, 0]]];
  const [roots, members]: [number[], number[]] = [[], []];
  const add = (node: Node, target: number): [index: number, isLeaf: number] => {
    if (typeof node === 'number') return [leaves.push([target, node]) - 1, 1];
    const { feature, left, right, missingLeft } = node;
    const index = nodes.push([]) - 1;
    let [test, yes, no] = [[] as number[], left, right];
    if ('threshold' in node) {
      const bound = bounds[feature]?.get(node.threshold);
      test =
        bound === undefined
          ? [feature, BELOW, node.threshold, +missingLeft]
          : [otherForm(feature), AT_MOST, bound, +missingLeft];
    } else {
      [test, yes, no] = [[otherForm(feature), MEMBER, 0, 0], right, left];
      for (const code of node.rightCodes) members.push(code + CODE_SHIFT);
      // No row has the code after the gap's, which keeps the set from being empty. NaN ends it.
      members.push(GAP + +missingLeft, NaN);
    }
    nodes[index] = [...test, ...add(yes, target), ...add(no, target)];
    return [index, 0];
  };
  for (const [output, { start, trees }] of outputs.entries()) {
    for (const [at, tree] of [start, ...trees].entries()) {
      const stump = { feature: 0, threshold: 0, missingLeft: true, left: tree, right: tree };
      roots.push(add(typeof tree === 'number' ? stump : tree, output * width + at)[0]);
    }
  }
  const field = (rows: number[][], at: number) => rows.map((row) => row[at] as number);
  return {
    n_targets: outputs.length * width,
    tree_roots: roots,
    nodes_featureids: field(nodes, 0),
    nodes_modes: tensorAttribute(UINT8, field(nodes, 1)),
    nodes_splits: tensorAttribute(DOUBLE, field(nodes, 2)),
    nodes_missing_value_tracks_true: field(nodes, 3),
    nodes_truenodeids: field(nodes, 4),
    nodes_trueleafs: field(nodes, 5),
    nodes_falsenodeids: field(nodes, 6),
    nodes_falseleafs: field(nodes, 7),
    leaf_targetids: field(leaves, 0),
    leaf_weights: tensorAttribute(DOUBLE, field(leaves, 1)),
    ...(members.length > 0 && { membership_values: tensorAttribute(DOUBLE, members) }),
  };
}

/**
 * The margins of the features' values, with a column for each output.
 *
 * onnxruntime's own sum depends on its threads, and over thousands of trees it strays from ours by
 * more than 1e-5. So the trees only give their leaves, which `CumSum` adds up in order.
 */
export function addMargins(graph: Graph, forest: Forest, values: readonly string[]): string {
  const { outputs, sumsInDoubles } = forest;
  const width = 1 + Math.max(...outputs.map(({ trees }) => trees.length));
  const columns = [...values];
  const attributes = ensemble(graph, forest, columns, width);
  const matrix = graph.stack(columns);
  const batch = graph.name();
  const body = graph.collect([valueInfo(batch, DOUBLE, ['batch', 'features'])], () => {
    const leaves = graph.add('Reshape', [
      graph.add('TreeEnsemble', [batch], attributes),
      graph.constant(INT64, [-1, outputs.length, width]),
    ]);
    const terms = graph.cast(leaves, sumsInDoubles ? DOUBLE : FLOAT);
    const sums = graph.pick(graph.add('CumSum', [terms, graph.constant(INT64, 2)]), -1, 2);
    return [valueInfo(graph.round(sums), DOUBLE, ['batch', 'outputs'])];
  });
  // With an empty batch at the end, there is one to join even if there are no rows.
  const zero = graph.constant(INT64, [0]);
  const batches = graph.add('SequenceInsert', [
    graph.add('SplitToSequence', [matrix, graph.constant(INT64, BATCH_ROWS)]),
    graph.add('Slice', [matrix, zero, zero]),
  ]);
  const margins = graph.add('SequenceMap', [batches], { body: { 6: body, 20: 5 } });
  return graph.add('ConcatFromSequence', [margins], { axis: 0 });
}
