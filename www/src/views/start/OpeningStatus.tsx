import { useLayoutEffect } from 'preact/hooks';
import { ErrorNotice } from '../../components/Notices';
import { longJobs } from '../../hooks/useLongJob';
import { usePeriodicRedraw } from '../../hooks/usePeriodicRedraw';
import { quoted } from '../../shared/format';
import { ReadProblem } from '../data/ReadProblem';
import type { Opening } from './useOpening';

/** A file that is being read, or why it could not be. */
export function OpeningStatus({ opening }: { opening: Opening }) {
  const { state, attempt, open, dismiss } = opening;
  const { name, table, progress, skipped = [] } = attempt;
  usePeriodicRedraw(state.status === 'running');
  useLayoutEffect(() => {
    if (state.status === 'failed') scrollTo(0, 0);
  }, [state]);
  const { bytes = 0, totalBytes } = progress.at(-1) ?? {};
  const close = (text: string) => (
    <button type="button" onClick={dismiss}>
      {text}
    </button>
  );

  if (state.status === 'running' && longJobs.size > 0) {
    return (
      <div class="toast">
        <p role="status">{name} will open when the run under way has ended.</p>
        <button
          type="button"
          onClick={() => {
            for (const cancel of longJobs.keys()) cancel();
          }}
        >
          Stop the run and open it
        </button>
        {close('Do not open it')}
      </div>
    );
  }
  if (state.status === 'running') {
    return (
      <div class="toast">
        <p role="status">Reading {name}…</p>
        {totalBytes ? <progress aria-label="Read so far" value={bytes} max={totalBytes} /> : null}
        {close('Stop reading')}
      </div>
    );
  }
  if (state.status === 'done' && skipped.length > 0) {
    return (
      <div class="notice controls centred">
        <p class="grow" role="status">
          The page takes only tables and models from {name}, and left out {quoted(skipped)}.
        </p>
        {close('Dismiss')}
      </div>
    );
  }
  if (state.status !== 'failed') return null;
  return table ? (
    <ReadProblem
      title={`Could not read ${name}`}
      error={state.error}
      file={table.file}
      read={table.read}
      onRead={(read) => open(table.file, read)}
      onDismiss={dismiss}
    />
  ) : (
    <ErrorNotice title={`Could not read ${name}`} error={state.error}>
      {close('Dismiss')}
    </ErrorNotice>
  );
}
