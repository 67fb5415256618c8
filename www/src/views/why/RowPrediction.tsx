import type { Model, RowExplanation } from 'sherwood-ml';
import { Warnings } from '../../components/Notices';
import { inQuotes, nameQuery } from '../../shared/aim';
import { formatShare, formatterFor } from '../../shared/format';
import {
  describePrediction,
  formatPrediction,
  givesProbabilities,
  givesRisk,
  targetOf,
} from '../../shared/outputs';
import type { Cells } from '../../shared/rows';
import { describeThreshold } from '../../shared/threshold';
import { LastingCurve, MedianTime } from './Lasting';

interface Props {
  model: Model;
  cells: Cells;
  explanation: RowExplanation;
}

/** What a scored file would say of this row. */
export function RowPrediction({ model, cells, explanation: { prediction, output } }: Props) {
  const { classes = [], interval, threshold, followUp } = model;
  const { label, probabilities = [], low, high, warnings = [] } = prediction;
  // The steps above are for one class, which need not be the one that matters.
  const matters = classes.indexOf(threshold?.label ?? model.positive ?? Number.NaN);
  const chance = probabilities[matters];
  const isExplained = matters === (model.outputs > 1 ? output : 1);
  const [name, figure] = [
    describePrediction(model, output),
    formatPrediction(model, prediction, output),
  ];
  const caveat = describeCaveat(model);

  return (
    <>
      <div class="stack" role="status">
        <div class="notice good">
          {followUp === undefined ? (
            <p class="prediction">
              {name} <strong class="figure">{figure}</strong>
            </p>
          ) : (
            <MedianTime {...{ model, followUp, prediction }} />
          )}
          {caveat && (
            <p class="consequence">
              {followUp !== undefined && `${name}: ${figure}. `}
              {caveat}
            </p>
          )}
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
      {followUp !== undefined && <LastingCurve {...{ model, followUp, prediction, cells }} />}
    </>
  );
}

function describeCaveat(model: Model): string | undefined {
  if (model.task === 'ranking')
    return `A score only orders the rows of one ${nameQuery(model, inQuotes)}, with the highest first. It is no grade or chance, and does not compare with another query’s.`;
  if (!givesRisk(model)) return undefined;
  return 'A risk only compares rows: at twice the risk, the event is twice as likely at any moment.';
}
