import type { Model, RowExplanation } from 'sherwood-ml';
import { Warnings } from '../../components/Notices';
import { formatShare, formatterFor } from '../../shared/format';
import {
  describePrediction,
  formatPrediction,
  givesProbabilities,
  targetOf,
} from '../../shared/outputs';
import { describeThreshold } from '../../shared/threshold';

interface Props {
  model: Model;
  explanation: RowExplanation;
}

/** What a scored file would say of this row. */
export function RowPrediction({ model, explanation: { prediction, output } }: Props) {
  const { classes = [], interval, threshold } = model;
  const { label, probabilities = [], low, high, warnings = [] } = prediction;
  // The steps above are for one class, which need not be the one that matters.
  const matters = classes.indexOf(threshold?.label ?? model.positive ?? Number.NaN);
  const chance = probabilities[matters];
  const isExplained = matters === (model.outputs > 1 ? output : 1);

  return (
    <div class="stack" role="status">
      <div class="notice good">
        <p class="prediction">
          {describePrediction(model, output)}{' '}
          <strong class="figure">{formatPrediction(model, prediction, output)}</strong>
        </p>
        {interval !== undefined && low !== undefined && high !== undefined && (
          <p class="consequence">
            Its {Number((interval * 100).toPrecision(6))}% range is{' '}
            <strong>{[low, high].map(formatterFor(high - low)).join(' to ')}</strong>.
          </p>
        )}
        {givesProbabilities(model) && (
          <p class="consequence">
            {chance !== undefined &&
              !isExplained &&
              `The chance of ${classes[matters]} is ${formatShare(chance)}. `}
            {describeThreshold(threshold)} Predicted {targetOf(model)}: <strong>{label}</strong>.
          </p>
        )}
      </div>
      <Warnings warnings={warnings} />
    </div>
  );
}
