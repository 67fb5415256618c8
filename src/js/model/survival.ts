/** From a prediction to the chance of lasting, as `src/model/survival.rs` does it. */

import type { SurvivalCurve } from '#glue/plain';
import { badParameter, SherwoodError } from '../errors.js';

/** @internal Gives the curve, if the model has one that reaches these times. */
export function checkTimes(curve: SurvivalCurve | undefined, times: unknown): SurvivalCurve {
  if (!curve) {
    throw new SherwoodError(
      'unsupported-model',
      'Chances of lasting need a survival model with all its rounds, which Sherwood trained with automatic rounds or with validation.',
    );
  }
  const last = curve.knots.at(-1) as number;
  if (Array.isArray(times) && times.every((it) => typeof it === 'number' && it >= 0 && it <= last))
    return curve;
  throw badParameter(
    `A time must be a number from 0 to ${last}, as no row was followed for longer.`,
  );
}

/** @internal That of a row whose prediction is 1. */
export function hazardAt({ knots, hazards }: SurvivalCurve, time: number): number {
  const next = knots.findIndex((knot) => knot >= time);
  const [start = 0, end = 0, from = 0, to = 0] = [
    knots[next - 1],
    knots[next],
    hazards[next - 1],
    hazards[next],
  ];
  return time < end ? from + ((time - start) / (end - start)) * (to - from) : to;
}

/** @internal */
export function lasting(
  curve: SurvivalCurve,
  times = curve.times,
): (value: number) => { survival: number[]; median?: number } {
  const hazards = times.map((time) => hazardAt(curve, time));
  return (value) => {
    const risk = value ** curve.power;
    const median = curve.knots[curve.hazards.findIndex((it) => it * risk >= Math.LN2)];
    return {
      survival: hazards.map((it) => Math.fround(Math.exp(-it * risk))),
      ...(median !== undefined && { median }),
    };
  };
}
