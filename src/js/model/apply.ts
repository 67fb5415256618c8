/** The calls that work a model over a table. */

import { badParameter, withoutUndefined } from '../errors.js';
import { checkIndex, checkOptions } from '../options.js';
import type { Applications } from '../runtime/protocol.js';
import type { Runtime } from '../runtime/runtime.js';
import { isList, plainCell } from '../table/cells.js';
import type { Table } from '../table/table.js';
import type {
  Assessment,
  Cancellable,
  Dependence,
  DependenceOptions,
  Explanations,
  Leaves,
  NodeStats,
  Predictions,
  PredictOptions,
  ShapImportance,
  Warning,
} from '../types.js';
import { Model } from './model.js';
import { tablePredictions } from './outputs.js';
import { separate } from './train.js';
import type { AssessOptions, NodeStatsOptions } from './train-options.js';

function apply<Kind extends keyof Applications>(
  runtime: Runtime,
  kind: Kind,
  model: Model,
  table: Table,
  options: Cancellable,
): Promise<Applications[Kind]> {
  const [packed, { input, json }] = [Model.pack(model), separate(runtime, table, options)];
  const widths = { leaves: model.treeCount, explain: (model.columns.length + 1) * model.outputs };
  const bytes = 4 * table.rows * (widths[kind as keyof typeof widths] ?? model.outputs);
  const { signal } = options;
  const result = runtime.pool.call('apply', [kind, packed, input, json, bytes], { signal });
  return result as Promise<Applications[Kind]>;
}

export async function predict(
  runtime: Runtime,
  model: Model,
  table: Table,
  options: PredictOptions,
): Promise<Predictions> {
  checkOptions(runtime.engine, 'predict', options, ['margin', 'signal']);
  const [values, warnings, low, high] = await apply(runtime, 'predict', model, table, options);
  const classes = options.margin ? undefined : model.classes;
  const found = tablePredictions(values, table.rows, warnings.map(withoutUndefined), classes);
  return low && high ? { ...found, low, high } : found;
}

export async function assess(
  runtime: Runtime,
  model: Model,
  table: Table,
  options: AssessOptions,
): Promise<Assessment & { warnings: Warning[] }> {
  checkOptions(runtime.engine, 'assess', options, ['target', 'weight', 'group', 'time', 'signal']);
  const [assessment, warnings] = await apply(runtime, 'assess', model, table, options);
  return { ...assessment, warnings: warnings.map(withoutUndefined) };
}

export async function explain(
  runtime: Runtime,
  model: Model,
  table: Table,
  options: Cancellable,
): Promise<Explanations> {
  checkOptions(runtime.engine, 'explain', options, ['signal']);
  const [values, , warnings] = await apply(runtime, 'explain', model, table, options);
  const columns = model.columns.map(({ name }) => name);
  return {
    values,
    rows: table.rows,
    outputs: model.outputs,
    columns,
    warnings: warnings.map(withoutUndefined),
  };
}

export async function importance(
  runtime: Runtime,
  model: Model,
  table: Table,
  options: Cancellable,
): Promise<ShapImportance[]> {
  checkOptions(runtime.engine, 'importance', options, ['signal']);
  // Taken first, as the model may be disposed while the call runs.
  const [measured, entries] = [
    apply(runtime, 'importance', model, table, options),
    model.importance(),
  ];
  const [, sizes] = await measured;
  const byName = new Map(model.columns.map(({ name }, index) => [name, sizes[index] as number]));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const withShap = entries.map((entry) => {
    const shap = byName.get(entry.column) as number;
    return { ...entry, shap, share: shap / (total || 1) };
  });
  return withShap.sort((a, b) => b.shap - a.shap);
}

export async function dependence(
  runtime: Runtime,
  model: Model,
  table: Table,
  options: DependenceOptions,
): Promise<Dependence> {
  checkOptions(runtime.engine, 'partialDependence', options, [
    'column',
    'grid',
    'points',
    'maxRows',
    'margin',
    'signal',
  ]);
  const { column, grid } = options;
  if (typeof column !== 'string' || (grid !== undefined && !isList(grid))) {
    throw badParameter(
      "partialDependence takes a column's name, and optionally an array as its grid.",
    );
  }
  const cells = grid && Array.from(grid, (cell) => plainCell(cell, column));
  const plain = { ...options, grid: cells };
  const [found] = await apply(runtime, 'dependence', model, table, plain);
  return { ...found, column, grid: found.grid.map((cell) => cell ?? null), outputs: model.outputs };
}

export async function leaves(
  runtime: Runtime,
  model: Model,
  table: Table,
  options: Cancellable,
): Promise<Leaves> {
  checkOptions(runtime.engine, 'leaves', options, ['signal']);
  const [values, warnings] = await apply(runtime, 'leaves', model, table, options);
  return {
    values,
    rows: table.rows,
    trees: model.treeCount,
    warnings: warnings.map(withoutUndefined),
  };
}

export async function nodeStats(
  runtime: Runtime,
  model: Model,
  table: Table,
  options: NodeStatsOptions,
): Promise<NodeStats[]> {
  checkOptions(runtime.engine, 'nodeStats', options, ['tree', 'bins', 'target', 'signal']);
  if (model instanceof Model) checkIndex('tree', options.tree, model.treeCount);
  return (await apply(runtime, 'nodes', model, table, options))[0];
}
