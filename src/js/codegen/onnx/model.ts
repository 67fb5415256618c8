/** A model as ONNX, with an input for each column. */

import type { MissingWords } from '#glue/plain';
import { SherwoodError } from '../../errors.js';
import { outputColumns } from '../../model/output-columns.js';
import {
  type Interval,
  inputsOf,
  type Link,
  type ModelSpec,
  missingOffset,
  type Survival,
} from '../spec.js';
import { addExp } from './exp.js';
import { addFeatures } from './features.js';
import { DOUBLE, FLOAT, Graph, INT64, ML_DOMAIN, STRING, valueInfo } from './graph.js';
import { encode, type Message } from './protobuf.js';
import { addMargins } from './trees.js';

const IR_VERSION = 10;
const OPSETS = [
  { 1: '', 2: 20 },
  { 1: ML_DOMAIN, 2: 5 },
];
const LINKS = { identity: 'Identity', logit: 'Sigmoid', softmax: 'Softmax' };

function addLink(graph: Graph, link: Link, margins: string): string {
  if (link === 'log') return addExp(graph, margins);
  return link === 'step' ? graph.add('Greater', [margins, 0]) : graph.add(LINKS[link], [margins]);
}

/** With a column for each output. Quantiles that are sorted come from the lowest up. */
function addValues(graph: Graph, spec: ModelSpec, features: string[]): string {
  let margins = addMargins(graph, spec, features);
  if (spec.offset !== undefined) {
    const offsets = graph.stack([features[spec.offset] as string]);
    // A gap makes an index out of bounds, and the runtime's error shows the node's name.
    const lookUp = [graph.constant(DOUBLE, [0]), graph.cast(graph.add('IsNaN', [offsets]), INT64)];
    const zeros = graph.add('Gather', lookUp, {}, undefined, missingOffset(spec));
    margins = graph.round(graph.add('Sum', [margins, offsets, zeros]));
  }
  const values = graph.round(addLink(graph, spec.link, margins));
  if (!spec.sortsQuantiles) return values;
  const count = graph.constant(INT64, [spec.outputs.length]);
  return graph.add('TopK', [values, count], { largest: 0 }, [graph.name(), graph.name()]);
}

function addRange(graph: Graph, spec: ModelSpec, interval: Interval, values: string[]) {
  const forest = { ...spec, outputs: [{ start: 0, trees: interval.trees }], sumsInDoubles: false };
  const [margins, centre] = [addMargins(graph, forest, values), values.at(-1) as string];
  const spread = addExp(graph, graph.pick(margins, 0));
  const end = (reach: number) =>
    graph.add('Add', [centre, graph.round(graph.add('Mul', [spread, reach]))]);
  const floor = interval.isUnsigned ? graph.add('Min', [centre, 0]) : -Infinity;
  return { low: graph.add('Max', [end(-interval.below), floor]), high: end(interval.above) };
}

function addSurvival(
  graph: Graph,
  { power, hazards, steps }: Survival,
  value: string,
): Record<string, string> {
  const risk = graph.add('Pow', [value, power]);
  const times = (factor: number) => graph.add('Mul', [risk, factor]);
  const median = steps.reduceRight(
    (later, [time, hazard]) =>
      graph.add('Where', [graph.add('GreaterOrEqual', [times(hazard), Math.LN2]), time, later]),
    times(Number.NaN),
  );
  const chances = hazards.map((it, at) => [`survival${at}`, graph.add('Exp', [times(-it)])]);
  return { median, ...Object.fromEntries(chances) };
}

function addOutputs(graph: Graph, spec: ModelSpec, words: MissingWords): Message[] {
  const { classes = [], quantiles = [], interval } = spec;
  const outputs = spec.outputs.length;
  const columns = outputColumns({ ...spec, outputs, hasInterval: !!interval });
  const features = addFeatures(graph, spec, words);
  const values = addValues(graph, spec, features);
  const rising = [...quantiles.keys()].sort((a, b) => (quantiles[a] ?? 0) - (quantiles[b] ?? 0));
  const output = (at: number) => graph.pick(values, spec.sortsQuantiles ? rising.indexOf(at) : at);
  const others: Record<string, string> | undefined = interval
    ? addRange(graph, spec, interval, [...features, output(spec.centralOutput)])
    : spec.survival && addSurvival(graph, spec.survival, output(0));
  return columns.map(({ name: wanted, holds }) => {
    const name = graph.name(wanted);
    if (holds !== 'label') {
      const value = typeof holds === 'number' ? output(holds) : (others?.[holds] as string);
      return valueInfo(graph.add('Cast', [value], { to: FLOAT }, [name]), FLOAT);
    }
    const each =
      outputs > 1
        ? classes.map((_, at) => output(at))
        : [graph.add('Sub', [1, output(0)]), output(0)];
    if (spec.threshold) {
      const [at, least] = spec.threshold;
      each[at] = graph.add('Where', [graph.add('Less', [each[at] as string, least]), -1, 2]);
    }
    const likeliest = graph.add('ArgMax', [graph.stack(each)], { axis: 1, keepdims: 0 });
    const type =
      typeof classes[0] === 'string'
        ? STRING
        : classes.every(Number.isSafeInteger)
          ? INT64
          : DOUBLE;
    return valueInfo(
      graph.add('Gather', [graph.constant(type, classes), likeliest], {}, [name]),
      type,
    );
  });
}

export function toOnnx(spec: ModelSpec, words: MissingWords): Uint8Array<ArrayBuffer> {
  const column = spec.columns.find(({ scores }) => scores)?.name;
  if (column !== undefined) {
    const message = `ONNX cannot score the words of column "${column}". Train with text: false, or use toPython or toJavaScript.`;
    throw new SherwoodError('unsupported-model', message, { column });
  }
  const columns = inputsOf(spec.columns);
  const labelled = new Set(columns.flatMap((it) => (it.categories ? it.name : [])));
  const mixed = spec.columns
    .flatMap((it) => it.operands ?? [])
    .find((it) => !it.categories && labelled.has(it.name))?.name;
  if (mixed !== undefined) {
    const message = `ONNX cannot take column "${mixed}" both as labels and as a formula's numbers. Use toPython or toJavaScript.`;
    throw new SherwoodError('unsupported-model', message, { column: mixed });
  }
  const graph = new Graph(columns.map(({ name }) => name));
  const inputs = columns.map((it) => valueInfo(it.name, it.categories ? STRING : DOUBLE));
  const main = graph.collect(inputs, () => addOutputs(graph, spec, words));
  return encode({ 1: IR_VERSION, 2: 'sherwood-ml', 7: main, 8: OPSETS });
}
