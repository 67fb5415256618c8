import { usePeriodicRedraw } from '../../hooks/usePeriodicRedraw';
import { formatCount, formatSeconds } from '../../shared/format';
import type { ProgressLog } from './ProgressLog';

export function RunStatus({ progress }: { progress: ProgressLog }) {
  usePeriodicRedraw(true);
  const { isPastFirstFit, seconds } = progress;
  return (
    <p class="notice busy">
      {isPastFirstFit
        ? 'Scoring and finishing the model. That may take several more fits, which draw no curve.'
        : 'Training…'}{' '}
      {/* A screen reader should not hear of every round. */}
      <span aria-hidden="true">
        {isPastFirstFit ? `${formatSeconds(seconds)} so far.` : describePace(progress)}
      </span>
    </p>
  );
}

function describePace({ train, seconds, secondsLeft, stopsEarly }: ProgressLog): string {
  if (train.length === 0) return formatSeconds(seconds);
  const round = `round ${formatCount(train.length)}`;
  if (secondsLeft === undefined) return round;
  const time = formatSeconds(secondsLeft);
  if (!stopsEarly) return `${round}, about ${time} left in the first fit`;
  return `${round}. The first fit stops when trees no longer help, within about ${time}.`;
}
