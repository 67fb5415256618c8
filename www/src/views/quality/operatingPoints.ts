/** The thresholds that the slider offers, each with its counts. */

import type {
  Assessment,
  ClassCurves,
  Model,
  OperatingPoint,
  Threshold,
  ThresholdChoice,
} from 'sherwood-ml';

export interface SliderPoint
  extends Pick<OperatingPoint, 'probability' | 'truePositives' | 'falsePositives'> {
  /** Whether rows get their likeliest class, as they do with no threshold. */
  readonly isLikeliest?: true;
}

type Confusion = readonly (readonly number[])[];

/** The likeliest class is no use where the class is rarer than this, and it finds less than that. */
const RARE_SHARE = 0.2;
const MIN_RECALL = 1 / 3;

function likeliestPoint(classIndex: number, confusion: Confusion): SliderPoint {
  const said = confusion.reduce((sum, row) => sum + (row[classIndex] ?? 0), 0);
  const truePositives = confusion[classIndex]?.[classIndex] ?? 0;
  return {
    isLikeliest: true,
    probability: 0.5,
    truePositives,
    falsePositives: said - truePositives,
  };
}

/** From the lowest threshold up. */
export function sliderPoints(
  { curve }: ThresholdChoice,
  { classIndex }: ClassCurves,
  confusion: Confusion,
): SliderPoint[] {
  return [likeliestPoint(classIndex, confusion), ...curve].sort(
    (a, b) => a.probability - b.probability,
  );
}

/** A threshold from elsewhere may lie between the points, and then takes the nearest. */
export function placeOf(points: readonly SliderPoint[], threshold: Threshold | undefined): number {
  const distances = points.map(({ isLikeliest, probability }) =>
    threshold && !isLikeliest
      ? Math.abs(probability - threshold.probability)
      : !threshold && isLikeliest
        ? 0
        : Number.POSITIVE_INFINITY,
  );
  return distances.indexOf(Math.min(...distances));
}

/** For a rare class that is seldom the likeliest: the threshold that flags as many rows as have it. */
export function startingThreshold(model: Model): Threshold | undefined {
  const { curves = [], confusion = [], verdict }: Partial<Assessment> = model.assessment ?? {};
  const [own] = curves;
  if (!own || model.classes?.length !== 2 || verdict !== 'better') return undefined;
  const share = own.positives / (own.positives + own.negatives);
  const recall = likeliestPoint(own.classIndex, confusion).truePositives / own.positives;
  if (share >= RARE_SHARE || recall >= MIN_RECALL) return undefined;
  const choice = model.chooseThreshold({ share });
  return choice.recall > recall ? choice : undefined;
}
