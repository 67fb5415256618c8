/** What a model's numbers stand for, in words. */

import type { Predictor, RowPrediction } from 'sherwood-ml';
import { formatNumber, formatShare } from './format';

const LOGISTIC = /logistic$|logitraw$/;
const LOGARITHMIC = /poisson|tweedie|gamma|survival/;

/** XGBoost's files do not name their target. */
export function targetOf({ target }: Predictor): string {
  return target ?? 'target';
}

/** The class, quantile or target that one of the model's sums is for. */
export function nameOutput({ classes, outputs, quantiles }: Predictor, output: number): string {
  if (classes) return String(classes[outputs === 1 ? 1 : output]);
  const quantile = quantiles?.[output];
  return quantile === undefined ? `output ${output + 1}` : `quantile ${quantile}`;
}

/** What trees and SHAP values add up to. */
export function describeMargin(model: Predictor, output: number): string {
  const { classes, outputs, objective } = model;
  const [target, name] = [targetOf(model), nameOutput(model, output)];
  if (outputs > 1) return `the score for ${name}`;
  if (LOGISTIC.test(objective))
    return `the log-odds ${classes ? `that ${target} is ${name}` : `of ${target}`}`;
  if (classes) return `the score for ${name}`;
  return `${LOGARITHMIC.test(objective) ? 'the logarithm of ' : ''}the predicted ${target}`;
}

export function givesProbabilities({ classes, objective }: Predictor): boolean {
  return classes !== undefined && !/logitraw$|hinge$/.test(objective);
}

/** What one output's prediction is. */
export function describePrediction(model: Predictor, output: number): string {
  const name = nameOutput(model, output);
  if (givesProbabilities(model)) return `Chance that ${targetOf(model)} is ${name}`;
  return `Predicted ${targetOf(model)}${model.outputs > 1 ? `, ${name}` : ''}`;
}

export function formatPrediction(
  model: Predictor,
  prediction: RowPrediction,
  output: number,
): string {
  const { value, probabilities, values } = prediction;
  const amount = model.outputs > 1 ? ((probabilities ?? values)?.[output] ?? value) : value;
  return givesProbabilities(model) ? formatShare(amount) : formatNumber(amount);
}
