/** A model as plain data, which every export is written from. */

import type { SurvivalCurve } from '#glue/plain';
import type { ClassLabel, DatePart, ModelColumn, Operation } from '../generated/results.js';
import { hazardAt } from '../model/survival.js';

/** A column with the fields that only the model's file has. */
export interface Column extends ModelColumn {
  readonly yesNo?: boolean;
  readonly empty?: boolean;
  readonly open?: boolean;
  readonly unseenCode?: number;
  readonly features: readonly number[];
  /** A formula's slots are these, the constants and each step's result. The last is its value. */
  readonly operands?: readonly Column[];
  readonly constants?: readonly number[];
  readonly steps?: readonly Step[];
  /**
   * LightGBM's 64-bit bounds in rising order, each with the threshold that stands for it. A number
   * goes left if it is at most the bound.
   */
  readonly cuts?: readonly (readonly [bound: number, threshold: number])[];
}

export type Operator = '+' | '-' | '*' | '/' | '<' | '=' | 'if' | 'fill' | 'floor' | 'sqrt' | 'log';
type Step = readonly [Operator, number, number, number];

/** Gives a formula's value from one of each slot, in any language. */
export function foldFormula<Slot>(
  { operands = [], constants = [], steps = [] }: Column,
  operand: (feature: Feature) => Slot,
  constant: (number: number) => Slot,
  step: (operator: Operator, a: Slot, b: Slot, c: Slot) => Slot,
): Slot {
  const slots = [
    ...featuresOf({ columns: operands, words: [], derived: [] }).map(operand),
    ...constants.map(constant),
  ];
  for (const [operator, ...places] of steps) {
    slots.push(step(operator, ...(places.map((at) => slots[at]) as [Slot, Slot, Slot])));
  }
  return slots.at(-1) as Slot;
}

/** The first entry of each column that a row must give. */
export function inputsOf(columns: readonly Column[]): Column[] {
  const all = [
    ...columns.filter((it) => !it.operands),
    ...columns.flatMap((it) => it.operands ?? []),
  ];
  const names = new Set<string>();
  return all.filter(({ name }) => names.size < names.add(name).size);
}

export type TermWeights = readonly [terms: string, weights: readonly number[], unit: number];

type Derived = readonly [Operation, number, number, number, number];

/** A category with no `categories` takes its codes as numbers. */
export type Feature =
  | { kind: 'number' | 'category'; column: Column }
  | { kind: 'date'; column: Column; part: DatePart }
  | { kind: 'words'; column: Column; weights: TermWeights }
  | { kind: 'derived'; operation: Operation; operands: number[]; centres: number[] };

/** A 32-bit value below `threshold` goes left, and so does a category not in `rightCodes`. */
export type Split = { feature: number; missingLeft: boolean; left: Node; right: Node } & (
  | { threshold: number }
  | { rightCodes: readonly number[] }
);

/** A leaf is its value. */
export type Node = number | Split;

export type Link = 'identity' | 'logit' | 'log' | 'softmax' | 'step';

/** A range reaches `below` and `above` times the exponential of its trees' sum. */
export interface Interval {
  below: number;
  above: number;
  /** Whether the low end stops at 0, or at the prediction if that is lower. */
  isUnsigned: boolean;
  /** They read the feature after the model's last as the central prediction. */
  trees: Node[];
}

/** A row's risk is its prediction to the `power`. Its chance of lasting is e to the -risk times a hazard. */
export interface Survival {
  power: number;
  /** At each of the model's times. */
  hazards: number[];
  /** Rising times, each with the hazard there. The median is the first where the chance is at most a half. */
  steps: (readonly [time: number, hazard: number])[];
}

/** Every number in it is the exact value of a 32-bit float, except offsets, bounds and those of survival. */
export interface ModelSpec {
  target: string | undefined;
  columns: readonly Column[];
  features: Feature[];
  /** For each output, its starting margin and its trees, in the order in which they are added. */
  outputs: { start: number; trees: Node[] }[];
  /** Set for LightGBM's models. Otherwise each sum is rounded to 32 bits, as in XGBoost. */
  sumsInDoubles: boolean;
  link: Link;
  classes: readonly ClassLabel[] | undefined;
  /** A class's index, and the least probability at which a row gets it. */
  threshold: readonly [number, number] | undefined;
  /** In the outputs' order. */
  quantiles: readonly number[] | undefined;
  /** Whether each row's quantiles are put in rising order. */
  sortsQuantiles: boolean;
  /** The output that stands for the prediction, of several quantiles or targets. */
  centralOutput: number;
  interval: Interval | undefined;
  targets: readonly Column[] | undefined;
  /** The feature that is added to each margin, after the trees. A row must have it. */
  offset: number | undefined;
  times: readonly number[] | undefined;
  survival: Survival | undefined;
}

interface StoredTree {
  nodes: {
    value: number;
    branch: {
      feature: number;
      rule: { Below: number } | { Among: number[] };
      missing_left: boolean;
      left: number;
    } | null;
  }[];
}

interface Attribute {
  target: string | null;
  columns: Column[];
  words: TermWeights[];
  derived: Derived[];
  quantiles: number[] | null;
  sortsQuantiles: boolean;
  sumsInDoubles?: boolean;
  threshold?: [number, number];
  targets?: Column[];
  offset?: number;
  survival?: SurvivalCurve;
  interval: (Omit<Interval, 'trees'> & { features: number[]; trees: StoredTree[] }) | null;
}

type TreeArrays = Record<
  | 'left_children'
  | 'right_children'
  | 'split_indices'
  | 'split_conditions'
  | 'default_left'
  | 'categories'
  | 'categories_nodes'
  | 'categories_segments'
  | 'categories_sizes',
  number[]
>;

interface Learner {
  attributes: { sherwood: string };
  gradient_booster: { model: { trees: TreeArrays[]; tree_info: number[] } };
  learner_model_param: { base_score: string };
  objective: { name: string; quantile_loss_param?: { quantile_alpha: string } };
}

const { fround } = Math;

const numbersIn = (text: string): number[] => (text.match(/[^[\](),\s]+/g) ?? []).map(Number);

function linkOf(objective: string): Link {
  if (objective.endsWith(':logistic')) return 'logit';
  if (/poisson|tweedie|gamma|^survival/.test(objective)) return 'log';
  if (objective.startsWith('multi:')) return 'softmax';
  return objective === 'binary:hinge' ? 'step' : 'identity';
}

function startingMargin(link: Link, baseScore: number): number {
  if (link === 'log') return fround(Math.log(baseScore));
  if (link !== 'logit') return baseScore;
  const probability = Math.min(Math.max(baseScore, fround(1e-6)), fround(1 - fround(1e-6)));
  return fround(-Math.log(fround(fround(1 / probability) - 1))) + 0;
}

function fromArrays(tree: TreeArrays): Node {
  const entries = new Map(tree.categories_nodes.map((node, entry) => [node, entry]));
  const read = (node: number): Node => {
    const at = (array: keyof TreeArrays, index = node): number => tree[array][index] as number;
    const [threshold, entry] = [fround(at('split_conditions')), entries.get(node)];
    if (at('left_children') < 0) return threshold;
    const split = {
      feature: at('split_indices'),
      missingLeft: at('default_left') === 1,
      left: read(at('left_children')),
      right: read(at('right_children')),
    };
    if (entry === undefined) return { ...split, threshold };
    const start = at('categories_segments', entry);
    const rightCodes = tree.categories.slice(start, start + at('categories_sizes', entry));
    return { ...split, rightCodes };
  };
  return read(0);
}

function fromNodes({ nodes }: StoredTree, featureOf: (at: number) => number): Node {
  const read = (node: number): Node => {
    const { value, branch } = nodes[node] as StoredTree['nodes'][number];
    if (!branch) return fround(value);
    const { rule } = branch;
    return {
      feature: featureOf(branch.feature),
      missingLeft: branch.missing_left,
      left: read(branch.left),
      right: read(branch.left + 1),
      ...('Below' in rule ? { threshold: fround(rule.Below) } : { rightCodes: rule.Among }),
    };
  };
  return read(0);
}

function featuresOf({
  columns,
  words,
  derived,
}: Pick<ModelSpec, 'columns'> & Pick<Attribute, 'words' | 'derived'>): Feature[] {
  const scores = words.values();
  const ofColumn = (column: Column): Feature[] => [
    ...(column.type === 'number' || column.type === 'category'
      ? [{ kind: column.type, column }]
      : (column.parts ?? []).map((part) => ({ kind: 'date' as const, column, part }))),
    ...Array.from({ length: column.scores ?? 0 }, (): Feature => {
      const [terms, weights, unit] = scores.next().value as TermWeights;
      return { kind: 'words', column, weights: [terms, weights, fround(unit)] };
    }),
  ];
  const ofFormula = ([operation, left, right, ...centres]: Derived): Feature => ({
    kind: 'derived',
    operation,
    operands: [left, right],
    centres: centres.map(fround),
  });
  return [...columns.flatMap(ofColumn), ...derived.map(ofFormula)];
}

export const NEEDS_OFFSET = 'needs a number, as it is the offset';

export const offsetName = ({ features, offset = 0 }: ModelSpec): string =>
  (features[offset] as { column: Column }).column.name;

/** Why a row with no offset cannot be predicted. */
export const missingOffset = (spec: ModelSpec): string =>
  `Column "${offsetName(spec)}" ${NEEDS_OFFSET}.`;

/** @param file what `model.save()` gave */
export function specOf(
  file: Uint8Array,
  model: Pick<ModelSpec, 'classes' | 'centralOutput'> & { outputs: number },
): ModelSpec {
  const { learner } = JSON.parse(new TextDecoder().decode(file)) as { learner: Learner };
  const attribute = JSON.parse(learner.attributes.sherwood) as Attribute;
  const { trees, tree_info: owners } = learner.gradient_booster.model;
  const [link, features] = [linkOf(learner.objective.name), featuresOf(attribute)];
  const scores = numbersIn(learner.learner_model_param.base_score).map(fround);
  const alphas = learner.objective.quantile_loss_param?.quantile_alpha;
  const rising = alphas === undefined ? undefined : numbersIn(alphas);
  const quantiles = attribute.quantiles ?? rising;
  const outputs = Array.from({ length: model.outputs }, (_, output) => {
    // The file's quantiles always rise.
    const place = attribute.quantiles && rising?.indexOf(attribute.quantiles[output] as number);
    return {
      start: startingMargin(link, scores[place ?? output] ?? (scores[0] as number)),
      trees: trees.filter((_, tree) => owners[tree] === (place ?? output)).map(fromArrays),
    };
  });
  const { interval, targets, offset, survival } = attribute;
  return {
    targets,
    offset,
    times: survival?.times,
    survival: survival && {
      power: survival.power,
      hazards: survival.times.map((time) => hazardAt(survival, time)),
      steps: survival.knots.map((time, at) => [time, survival.hazards[at] as number] as const),
    },
    target: attribute.target ?? undefined,
    columns: attribute.columns,
    features,
    outputs,
    sumsInDoubles: attribute.sumsInDoubles ?? false,
    link,
    classes: model.classes,
    threshold: attribute.threshold,
    quantiles,
    sortsQuantiles: attribute.sortsQuantiles && quantiles !== undefined,
    centralOutput: model.centralOutput,
    interval: interval
      ? {
          below: fround(interval.below),
          above: fround(interval.above),
          isUnsigned: interval.isUnsigned,
          trees: interval.trees.map((tree) =>
            fromNodes(tree, (at) => interval.features[at] ?? features.length),
          ),
        }
      : undefined,
  };
}
