import type { Drift } from 'sherwood-ml';
import { formatNumber, plural } from '../../shared/format';

const MAX_LISTED = 10;
/** The engine compares no fewer. */
const MIN_ROWS = 10;

/** How a file differs from the rows that the model learned from. What matters comes first. */
export function DriftNotice({ drift, rows }: { drift: Drift | undefined; rows: number }) {
  if (!drift)
    return (
      <p class="muted drift">
        The model’s file does not describe its training rows, so this file was not checked against
        them.
      </p>
    );
  if (rows < MIN_ROWS && drift.status === 'ok')
    return <p class="muted drift">These are too few rows to check against the training rows.</p>;
  const changed = drift.columns
    .filter(({ status }) => status !== 'ok')
    .sort((a, b) => b.effect - a.effect);
  const serious = changed.filter(({ matters }) => matters);
  const isBroken = serious.some(({ status }) => status === 'broken');
  const { status, mean, before } = drift.predictions;
  const hasMoved = status !== 'ok';
  const [tone, title] = isBroken
    ? ['loud', 'Check this file before you use its predictions.']
    : serious.length > 0 || hasMoved
      ? [
          '',
          'These rows differ from those that the model learned from, so its scores may not hold.',
        ]
      : [
          'good',
          changed.length > 0
            ? 'These rows differ only in ways that hardly move the predictions.'
            : 'These rows are like those that the model learned from.',
        ];
  return (
    <div class={`notice drift ${tone}`}>
      <strong>{title}</strong>
      {(changed.length > 0 || hasMoved) && (
        <ul aria-label="Changes">
          {changed.slice(0, MAX_LISTED).map(({ name, message, matters, effect }) => (
            <li key={name}>
              {message}{' '}
              {matters
                ? `That moves a prediction by about ${formatNumber(effect)}.`
                : 'That hardly matters.'}
            </li>
          ))}
          {changed.length > MAX_LISTED && (
            <li>And {plural(changed.length - MAX_LISTED, 'other column')}.</li>
          )}
          {hasMoved && (
            <li>
              The mean prediction is {mean.map(formatNumber).join(', ')}, and was{' '}
              {before.map(formatNumber).join(', ')}.
            </li>
          )}
        </ul>
      )}
    </div>
  );
}
