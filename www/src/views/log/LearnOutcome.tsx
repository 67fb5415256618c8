import { type LearnProgress, SherwoodError } from 'sherwood-ml';
import { ErrorNotice, Warnings } from '../../components/Notices';
import type { JobState } from '../../hooks/useJob';
import { usePeriodicRedraw } from '../../hooks/usePeriodicRedraw';
import { plural } from '../../shared/format';
import { LossCurve } from './LossCurve';
import { type Learned, RunVerdict } from './RunVerdict';

interface Props {
  state: JobState<object>;
  learned: Learned | undefined;
  progress: readonly LearnProgress[];
  /** Absent if bad events are skipped already. */
  onSkipBad: (() => void) | undefined;
}

/** A run as it goes, and how it ended. */
export function LearnOutcome({ state, learned, progress, onSkipBad }: Props) {
  const running = state.status === 'running';
  usePeriodicRedraw(running);

  const run = learned?.run;
  const examples = progress.at(-1)?.examples;
  return (
    <>
      {state.status === 'failed' ? (
        <ErrorNotice title="Could not learn" error={state.error}>
          {onSkipBad && isBadEvent(state.error) && (
            <button type="button" onClick={onSkipBad}>
              Skip bad events and learn
            </button>
          )}
        </ErrorNotice>
      ) : (
        <LossCurve progress={run?.progress ?? progress} />
      )}
      <div role="status">
        {running && (
          <p class="muted">
            Learning… {/* A screen reader should not hear of every event. */}
            <span aria-hidden="true">{examples !== undefined && plural(examples, 'event')}</span>
          </p>
        )}
        {state.status === 'cancelled' && <p class="muted">Cancelled. No model was kept.</p>}
        {learned && <RunVerdict {...learned} />}
      </div>
      {run && <Warnings warnings={run.warnings} counted />}
    </>
  );
}

function isBadEvent(error: unknown): boolean {
  return (
    error instanceof SherwoodError &&
    ['bad-event', 'bad-label', 'bad-value', 'bad-encoding', 'too-large'].includes(error.code) &&
    error.line !== undefined
  );
}
