import { useLayoutEffect, useState } from 'preact/hooks';

export type JobState<Result> =
  | { status: 'idle' | 'running' | 'cancelled' }
  | { status: 'done'; result: Result }
  | { status: 'failed'; error: unknown };

type Resource = object & { dispose?(): unknown };

/**
 * Runs one piece of work at a time and owns its result. Starting again aborts the work under way
 * and disposes of the last result, so a late answer can neither show up nor leak.
 */
export function useJob<Result extends Resource>() {
  const [state, setState] = useState<JobState<Result>>({ status: 'idle' });
  const [controls] = useState(() => jobControls(setState));
  useLayoutEffect(() => controls.clear, [controls]);
  return { state, ...controls };
}

function jobControls<Result extends Resource>(report: (state: JobState<Result>) => void) {
  let running: AbortController | undefined;
  let held: Result | undefined;

  function reset(status: 'idle' | 'running' | 'cancelled') {
    running?.abort();
    held?.dispose?.();
    running = undefined;
    held = undefined;
    report({ status });
  }

  async function start(work: (signal: AbortSignal) => Promise<Result>) {
    reset('running');
    running = new AbortController();
    const { signal } = running;
    try {
      const result = await work(signal);
      if (signal.aborted) {
        result.dispose?.();
        return;
      }
      running = undefined;
      held = result;
      report({ status: 'done', result });
    } catch (error) {
      if (signal.aborted) return;
      running = undefined;
      report({ status: 'failed', error });
    }
  }

  function cancel() {
    if (running) reset('cancelled');
  }

  return { start, cancel, clear: () => reset('idle') };
}
