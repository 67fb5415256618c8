/** The thresholds that the slider offers, each with its counts. */

import type { ClassCurves, CurvePoint } from 'sherwood-ml';

/** More than the rounding error between two programs' 32-bit probabilities for one row. */
const ROUNDING = 1e-6;

export interface OperatingPoint extends CurvePoint {
  /** Whether rows get their likeliest class, as they do with no threshold. */
  readonly isLikeliest?: true;
}

/** From the lowest threshold up: those that the engine counted at, and the likeliest class. */
export function operatingPoints(
  curves: ClassCurves,
  confusion: readonly (readonly number[])[],
): OperatingPoint[] {
  const { points, classIndex, positives, negatives } = curves;
  const counted = points.map((point, at) => ({
    ...point,
    threshold: roundDown(point.threshold, points[at + 1]?.threshold ?? 0),
  }));
  const said = confusion.reduce((sum, row) => sum + (row[classIndex] ?? 0), 0);
  const truePositives = confusion[classIndex]?.[classIndex] ?? 0;
  const likeliest: OperatingPoint = {
    isLikeliest: true,
    threshold: 0.5,
    truePositives,
    falsePositives: said - truePositives,
    truePositiveRate: truePositives / positives,
    falsePositiveRate: (said - truePositives) / negatives,
    precision: truePositives / said,
  };
  return [likeliest, ...counted].sort((a, b) => a.threshold - b.threshold);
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
