/** From what mistakes cost, or how many rows can be handled, to a threshold. */

import { badParameter } from '../errors.js';
import type { Assessment, ClassLabel } from '../generated/results.js';
import type { Predictor } from './predictor.js';
import type { Threshold } from './types.js';

/** For `model.chooseThreshold`. With none, a miss and a false alarm both cost 1. */
export interface ThresholdOptions {
  /** What it costs to miss a row of the class. Give it together with `falseAlarmCost`. */
  missCost?: number | undefined;
  /** What it costs to flag a row of another class. */
  falseAlarmCost?: number | undefined;
  /** The largest share of rows that may be flagged. With no costs, it finds all that it can. */
  share?: number | undefined;
  /** The class to flag. The default is the class that matters. */
  label?: ClassLabel | undefined;
  /** The scores to go by, such as those of `ws.assess`. The default is the model's own. */
  assessment?: Pick<Assessment, 'curves'> | undefined;
}

/** A threshold, and what came of it on the assessed rows. With weights, counts are sums of them. */
export interface OperatingPoint extends Threshold {
  readonly truePositives: number;
  readonly falsePositives: number;
  /** The share of all rows that are flagged. */
  readonly share: number;
  /** The share of the class's rows that are flagged. */
  readonly recall: number;
  /** How many times as often a flagged row has the class as any row does. NaN if none is flagged. */
  readonly lift: number;
  /** Of its misses and false alarms, for an average row. */
  readonly cost: number;
  /** What that saves for an average row, against the best choice with no model. */
  readonly gain: number;
}

/** What `model.chooseThreshold` gives. */
export interface ThresholdChoice extends OperatingPoint {
  /** The cost with no model: of flagging no row, or as many as is allowed at random, whichever is less. */
  readonly baselineCost: number;
  /** Every threshold that was weighed, from flagging no row to flagging all. It gives the lift curve. */
  readonly curve: readonly OperatingPoint[];
}

export const THRESHOLD_OPTIONS = ['missCost', 'falseAlarmCost', 'share', 'label', 'assessment'];
/** More than the rounding error between two programs' 32-bit probabilities for one row. */
const ROUNDING = 1e-6;

export function classIndexOf(
  { classes, objective, positive }: Predictor,
  label = positive,
): number {
  if (!classes || /logitraw|hinge/.test(objective)) {
    throw badParameter('A threshold needs a model that gives probabilities of classes.');
  }
  const index = classes.map(String).indexOf(`${label}`);
  if (label === undefined) {
    throw badParameter(
      `No class matters most to this model. Give a label, such as "${classes[0]}".`,
    );
  }
  if (index >= 0) return index;
  throw badParameter(
    `label must be one of the model's classes, such as "${classes[0]}", not ${label}.`,
  );
}

/** A short number just below a threshold, so that what people read is what is applied. */
function roundDown(threshold: number, next: number): number {
  const halfway = (threshold + next) / 2;
  for (let scale = 100; scale <= 1e9; scale *= 10) {
    const short = Math.floor((threshold - ROUNDING) * scale) / scale;
    if (short >= halfway) return short;
  }
  return halfway;
}

export function chooseThreshold(
  model: Predictor & Pick<ThresholdOptions, 'assessment'>,
  options: ThresholdOptions,
): ThresholdChoice {
  const { missCost = 1, share: most = 1, assessment = model.assessment } = options;
  const { falseAlarmCost = options.share === undefined ? 1 : 0 } = options;
  const isAmount = (it: number): boolean => Number.isFinite(it) && it >= 0;
  if (
    (options.missCost === undefined) !== (options.falseAlarmCost === undefined) ||
    ![missCost, falseAlarmCost].every(isAmount)
  ) {
    throw badParameter('Give both missCost and falseAlarmCost, as numbers from 0 up, or neither.');
  }
  if (!(isAmount(most) && most <= 1)) throw badParameter(`share must be from 0 to 1, not ${most}.`);
  const index = classIndexOf(model, options.label ?? model.threshold?.label);
  const own = assessment?.curves?.find((it) => it.classIndex === index);
  const label = model.classes?.[index] as ClassLabel;
  if (!own) {
    throw badParameter(
      `There are no scores of the class "${label}". Pass an assessment from ws.assess, of a model in which it is positive.`,
    );
  }
  const { positives, negatives, points } = own;
  const rows = positives + negatives;
  const costOf = (hits: number, alarms: number): number =>
    ((positives - hits) * missCost + alarms * falseAlarmCost) / rows;
  const baselineCost = Math.min(costOf(0, 0), costOf(most * positives, most * negatives));
  const none = { threshold: 1, truePositives: 0, falsePositives: 0 };
  // A probability may round to 1, and then no threshold flags no row.
  const all = (points[0]?.threshold ?? 0) < 1 ? [none, ...points] : points;
  const curve = all.map(({ threshold, truePositives, falsePositives }, at): OperatingPoint => {
    const [share, recall] = [(truePositives + falsePositives) / rows, truePositives / positives];
    const cost = costOf(truePositives, falsePositives);
    // The curve leaves out most rows, and those just below a point are not counted in it.
    const next = Math.max(all[at + 1]?.threshold ?? 0, threshold * (1 - 1 / rows));
    const probability = share === 1 ? 0 : share === 0 ? 1 : roundDown(threshold, next);
    return {
      label,
      probability,
      truePositives,
      falsePositives,
      share,
      recall,
      lift: recall / share,
      cost,
      gain: baselineCost - cost,
    };
  });
  const best = curve.reduce((best, it) => (it.share <= most && it.cost < best.cost ? it : best));
  return { ...best, baselineCost, curve };
}
