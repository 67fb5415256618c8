import type { Model } from 'sherwood-ml';
import { formatNumber, formatShare, plural } from '../shared/format';
import { asError, METRIC_NAMES } from './metrics';

/** A gain smaller than this is too close to chance to call a success. */
const LEAST_GAIN = 0.02;

/** How the model does against guessing, in plain words. */
export function Verdict({ model }: { model: Model }) {
  if (!model.training || !model.params) return null;
  const { metric, baseline, train, validation, trainRows, validationRows } = model.training;
  const heldOut = validation.length > 0;
  // The curves run past the round that early stopping kept.
  const score = (heldOut ? validation : train)[model.params.rounds - 1] ?? baseline;
  const gain = 1 - asError(metric, score) / asError(metric, baseline);
  const better = gain >= LEAST_GAIN;
  const guess = model.classes
    ? 'guessing by how common each class is'
    : 'always guessing the average';
  const rows = plural(
    heldOut ? validationRows : trainRows,
    heldOut ? 'held-out row' : 'training row',
  );

  return (
    <div class={`notice verdict ${better && heldOut ? 'good' : 'doubtful'}`}>
      <strong>
        {better
          ? `The model predicts ${model.target} with ${formatShare(gain)} less error than guessing.`
          : `The model predicts ${model.target} little or no better than guessing.`}
      </strong>
      <p>
        On {rows} its {METRIC_NAMES[metric]} is {formatNumber(score)}, against{' '}
        {formatNumber(baseline)} for {guess}.
        {model.params.refit && ' It was then trained again, with those rows too.'}
        {!heldOut && ' No rows were held out, so expect it to do worse on new ones.'}
      </p>
    </div>
  );
}
