/** What a model's numbers stand for, in words. */

import type { Predictor, RowPrediction } from 'sherwood-ml';
import { inQuotes, nameEvent, nameQuery, nameTargets } from './aim';
import { formatNumber, formatShare } from './format';

const LOGISTIC = /logistic$|logitraw$/;
const LOGARITHMIC = /poisson|tweedie|gamma/;

/** XGBoost's files do not name their target. */
export function targetOf(model: Predictor): string {
  return nameTargets(model);
}

/** Whether it predicts a risk, so that more means sooner. Other survival models predict a time. */
export const givesRisk = ({ objective }: Predictor) => objective === 'survival:cox';

export function nameTimeUnit({ target }: Predictor): string {
  return target === undefined ? 'the training rows’ unit' : `the unit of ${target}`;
}

/** The class, quantile or target that one of the model's sums is for. */
export function nameOutput(model: Predictor, output: number): string {
  const { classes, outputs, quantiles, targets } = model;
  if (targets?.[output]) return targets[output].name;
  if (classes) return String(classes[outputs === 1 ? 1 : output]);
  const quantile = quantiles?.[output];
  return quantile === undefined ? `output ${output + 1}` : `quantile ${quantile}`;
}

/** What trees and SHAP values add up to. */
export function describeMargin(model: Predictor, output: number): string {
  const { classes, outputs, objective } = model;
  const [target, name] = [targetOf(model), nameOutput(model, output)];
  if (model.task === 'ranking') return 'the score';
  if (model.task === 'survival')
    return `the logarithm of the ${givesRisk(model) ? 'risk of' : 'time until'} ${nameEvent(model)}`;
  if (model.task === 'multilabel') return `the log-odds ${describeLabel(model, output)}`;
  if (outputs > 1 && !model.targets) return `the score for ${name}`;
  if (LOGISTIC.test(objective))
    return `the log-odds ${classes ? `that ${target} is ${name}` : `of ${target}`}`;
  if (classes) return `the score for ${name}`;
  return `${LOGARITHMIC.test(objective) ? 'the logarithm of ' : ''}the predicted ${model.targets ? name : target}`;
}

/** Of one of several targets that each have two values. */
function describeLabel(model: Predictor, output: number): string {
  const [name, positive] = [nameOutput(model, output), model.targets?.[output]?.positive];
  return positive === undefined ? `of ${name}` : `that ${name} is ${positive}`;
}

/** Which way is which, where the margin's name leaves that open. It follows a sentence. */
export function describeDirection(model: Predictor): string {
  if (model.task === 'ranking')
    return ` A higher score puts a row earlier among those of its ${nameQuery(model, inQuotes)}.`;
  if (model.task !== 'survival') return '';
  return givesRisk(model) ? ' A higher risk means sooner.' : ' A longer time means later.';
}

export function givesProbabilities({ classes, objective }: Predictor): boolean {
  return classes !== undefined && !/logitraw$|hinge$/.test(objective);
}

/** Whether its numbers are chances, of classes or of several targets. */
export function givesChances(model: Predictor): boolean {
  return givesProbabilities(model) || model.task === 'multilabel';
}

/** What one output's prediction is. */
export function describePrediction(model: Predictor, output: number): string {
  const name = nameOutput(model, output);
  if (givesProbabilities(model)) return `Chance that ${targetOf(model)} is ${name}`;
  if (model.task === 'multilabel') return `Chance ${describeLabel(model, output)}`;
  if (model.task === 'ranking') return 'Score';
  if (model.task === 'survival')
    return `${givesRisk(model) ? 'Relative risk of' : 'Predicted time until'} ${nameEvent(model)}`;
  if (model.targets) return `Predicted ${name}`;
  return `Predicted ${targetOf(model)}${model.outputs > 1 ? `, ${name}` : ''}`;
}

export function formatPrediction(
  model: Predictor,
  prediction: RowPrediction,
  output: number,
): string {
  const { value, probabilities, values } = prediction;
  const amount = model.outputs > 1 ? ((probabilities ?? values)?.[output] ?? value) : value;
  return givesChances(model) ? formatShare(amount) : formatNumber(amount);
}
