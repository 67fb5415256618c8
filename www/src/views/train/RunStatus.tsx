import { usePeriodicRedraw } from '../../hooks/usePeriodicRedraw';
import { formatCount, formatSeconds } from '../../shared/format';
import { Verdict } from '../quality/Verdict';
import { EFFORT_NAMES } from './effort';
import type { ProgressLog } from './ProgressLog';

export function RunStatus({ progress }: { progress: ProgressLog }) {
  usePeriodicRedraw(true);
  const { latest, interim } = progress;
  const doing = interim ? 'Stop keeps the result below. Improving on it…' : 'Training…';
  return (
    <>
      <p class="notice busy">
        {latest?.share === 1 ? 'Scoring and finishing the model.' : doing}{' '}
        {/* A screen reader should not hear of every round. */}
        <span aria-hidden="true">{describePace(progress)}</span>
      </p>
      {interim && (
        <Verdict
          name={`So far: ${EFFORT_NAMES[interim.effort]}`}
          aim={interim.model}
          assessment={interim.model.assessment}
          warnings={interim.model.warnings}
        />
      )}
    </>
  );
}

function describePace({ latest, seconds, secondsLeft }: ProgressLog): string {
  if (!latest || latest.share === 1) return `${formatSeconds(seconds)} so far.`;
  const round = `round ${formatCount(latest.round)}`;
  return secondsLeft === undefined ? round : `${round}, about ${formatSeconds(secondsLeft)} left.`;
}
