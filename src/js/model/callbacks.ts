/** Running the user's own objective and metric, which stay on the caller's thread. */

import type { CallbackInput } from '#glue/plain';
import { badParameter, SherwoodError } from '../errors.js';
import type { MetricFunction, ObjectiveFunction } from '../generated/results.js';
import type { TrainOptions } from '../generated/train-options.js';
import type { Answer } from '../runtime/protocol.js';

/** The options with what the engine knows a function by, in its place. */
export function withoutCallbacks(options: TrainOptions): object {
  const isMetric = typeof (options.evalMetric ?? options.eval_metric) === 'function';
  return {
    ...options,
    ...(typeof options.objective === 'function' && { objective: null, customObjective: true }),
    ...(isMetric && { evalMetric: options.maximize ? 'custom-max' : 'custom', eval_metric: null }),
  };
}

/** `spare` is an earlier answer's array, whose memory is quicker to fill than new memory. */
export function answerer(
  options: TrainOptions,
): (question: CallbackInput, spare?: Float32Array) => Answer {
  const fits: CallbackInput[] = [];
  return (question, spare) => {
    const { fit, round, outputs, gradientParts } = question;
    if (question.labels) fits[fit] = question;
    const { labels, weights, rows } = fits[fit] as Required<CallbackInput>;
    const call = <Result>(
      own: unknown,
      values: Float32Array,
      [start, end]: readonly [number, number],
    ): Result => {
      if (typeof own !== 'function')
        throw badParameter('A custom objective or evalMetric must be a function.');
      return own(values.subarray(start * outputs, end * outputs), labels.subarray(start, end), {
        rows: rows.subarray(start, end),
        ...(weights && { weights: weights.subarray(start, end) }),
      });
    };
    const size = question.margins.length;
    const values = spare?.length === 2 * size ? spare : new Float32Array(2 * size);
    for (const part of gradientParts) {
      const found = call<ReturnType<ObjectiveFunction>>(options.objective, question.margins, part);
      const count = (part[1] - part[0]) * outputs;
      if (found?.gradient?.length !== count || found.hessian?.length !== count) {
        throw badParameter(
          `objective must return { gradient, hessian } at once, each with a number for each of the ${count} margins.`,
        );
      }
      values.set(found.gradient, part[0] * outputs);
      values.set(found.hessian, size + part[0] * outputs);
    }
    const scores = Float64Array.from(question.scoreParts, (part) => {
      const score = call<ReturnType<MetricFunction>>(
        options.evalMetric ?? options.eval_metric,
        question.predictions,
        part,
      );
      if (Number.isFinite(score)) return score;
      throw new SherwoodError(
        'bad-value',
        `After round ${round}, evalMetric gave ${String(score)}, which is no finite number.`,
      );
    });
    return { values, scores, margins: question.margins };
  };
}
