import { formatCount, formatSeconds } from '../shared/format';
import { useLive } from '../shared/useLive';
import type { ProgressLog } from './ProgressLog';

export function RunStatus({ progress }: { progress: ProgressLog }) {
  useLive(true);
  if (progress.refits && progress.isQuiet) {
    return (
      <p class="notice busy">
        Fitting the best rounds again, with the held-out rows too. That takes about as long as the
        first fit, and draws no curve.
      </p>
    );
  }
  return (
    <p class="notice busy">
      Training… {/* A screen reader should not hear of every round. */}
      <span aria-hidden="true">{describePace(progress)}</span>
    </p>
  );
}

function describePace({ train, secondsLeft, stopsEarly, refits }: ProgressLog): string {
  if (train.length === 0) return '';
  const round = `round ${formatCount(train.length)}`;
  if (secondsLeft === undefined) return round;
  const time = formatSeconds(secondsLeft);
  if (!stopsEarly) return `${round}, about ${time} left`;
  const then = refits ? ', and then fits again on all rows' : '';
  return `${round}. It stops when trees no longer help, within about ${time}${then}.`;
}
