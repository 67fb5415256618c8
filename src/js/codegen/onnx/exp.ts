import type { Graph, Operand } from './graph.js';

/**
 * The steps of the engine's `expf`, which is FreeBSD's. An end of a range is a difference of large
 * numbers, in which their last bit shows.
 */
export function addExp(graph: Graph, x: string): string {
  const [add, sub, mul, div] = ['Add', 'Sub', 'Mul', 'Div'].map(
    (operator) =>
      (...inputs: Operand[]) =>
        graph.round(
          graph.add(
            operator,
            inputs.map((it) => (typeof it === 'number' ? Math.fround(it) : it)),
          ),
        ),
  ) as [Step, Step, Step, Step];
  const k = graph.add('Round', [mul(x, Math.LOG2E)]);
  const [high, low] = [sub(x, mul(k, 0.69314575)), mul(k, 1.4286068e-6)];
  const r = sub(high, low);
  const square = mul(r, r);
  const c = sub(r, mul(square, add(0.16666625, mul(square, -0.0027667333))));
  return mul(add(1, add(sub(div(mul(r, c), sub(2, c)), low), high)), graph.add('Pow', [2, k]));
}

type Step = (left: Operand, right: Operand) => string;
