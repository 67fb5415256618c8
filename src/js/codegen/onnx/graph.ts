/** Building an ONNX graph. The field numbers are those of onnx.proto. */

import type { Message } from './protobuf.js';

export const FLOAT = 1;
export const UINT8 = 2;
export const INT64 = 7;
export const STRING = 8;
export const DOUBLE = 11;

export const ML_DOMAIN = 'ai.onnx.ml';

/** The name of a value in the graph, or a constant double. */
export type Operand = string | number;

/** A whole number, a list of them, or an `AttributeProto` without its name. */
type Attribute = number | number[] | Message;

/** A `TensorProto`: a scalar, or a vector. */
export function tensor(type: number, values: Operand | readonly Operand[]): Message {
  const list = [values].flat() as number[];
  const header = { 1: typeof values === 'object' ? [list.length] : [], 2: type };
  if (type === STRING) return { ...header, 6: list };
  const { buffer } =
    type === INT64
      ? BigInt64Array.from(list, BigInt)
      : new (type === UINT8 ? Uint8Array : type === FLOAT ? Float32Array : Float64Array)(list);
  return { ...header, 9: new Uint8Array(buffer) };
}

export const tensorAttribute = (...of: Parameters<typeof tensor>): Message => ({
  5: tensor(...of),
  20: 4,
});

/** A `ValueInfoProto`. Each dimension has a name, and may have any size. */
export const valueInfo = (name: string, type: number, dimensions = ['rows']): Message => ({
  1: name,
  2: { 1: { 1: type, 2: { 1: dimensions.map((it) => ({ 2: it })) } } },
});

export class Graph {
  #nodes: Message[] = [];
  readonly #names: Set<string>;

  constructor(inputs: string[]) {
    this.#names = new Set(inputs);
  }

  /** A name that no value has yet. */
  name(wanted = `v${this.#names.size}`): string {
    if (this.#names.has(wanted)) return this.name(`${wanted}_`);
    this.#names.add(wanted);
    return wanted;
  }

  /** Adds a node, and gives the name of its first output. */
  add(
    operator: string,
    inputs: Operand[],
    attributes: Record<string, Attribute> = {},
    outputs = [this.name()],
    title?: string,
  ): string {
    const node = {
      1: inputs.map((it) => (typeof it === 'string' ? it : this.constant(DOUBLE, it))),
      2: outputs,
      3: title ?? [],
      4: operator,
      5: Object.entries(attributes).map(([name, it]) => ({
        1: name,
        ...(typeof it === 'number' ? { 3: it, 20: 2 } : Array.isArray(it) ? { 8: it, 20: 7 } : it),
      })),
      7: /Tree|Label/.test(operator) ? ML_DOMAIN : '',
    };
    this.#nodes.push(node);
    return outputs[0] as string;
  }

  constant(...of: Parameters<typeof tensor>): string {
    return this.add('Constant', [], { value: tensorAttribute(...of) });
  }

  cast(value: string, to: number): string {
    return this.add('Cast', [value], { to });
  }

  /** Rounds a double to 32 bits. After +, -, * or /, that gives what floats would have. */
  round(value: string): string {
    return this.cast(this.cast(value, FLOAT), DOUBLE);
  }

  /** Sets vectors side by side. */
  stack(columns: string[]): string {
    const axes = this.constant(INT64, [1]);
    const inputs = columns.map((it) => this.add('Unsqueeze', [it, axes]));
    return this.add('Concat', inputs, { axis: 1 });
  }

  /** One index of an axis, which is dropped. */
  pick(value: string, index: number, axis = 1): string {
    return this.add('Gather', [value, this.constant(INT64, index)], { axis });
  }

  /** The `GraphProto` of the nodes that `build` adds. It gives their outputs. */
  collect(inputs: Message[], build: () => Message[]): Message {
    const outer = this.#nodes;
    this.#nodes = [];
    const graph = { 12: build(), 1: this.#nodes, 2: 'model', 11: inputs };
    this.#nodes = outer;
    return graph;
  }
}
