import { useLayoutEffect } from 'preact/hooks';
import { useJob } from './useJob';

/** The engine does one thing at a time. For each job under way: how to cancel it, and its item. */
export const longJobs = new Map<() => void, string>();

/** A job that has the engine to itself while it runs, and that a reload would lose. */
export function useLongJob<Result extends object = object>(itemId: string) {
  const job = useJob<Result>();
  const running = job.state.status === 'running';
  useLayoutEffect(() => {
    if (!running) return;
    longJobs.set(job.cancel, itemId);
    return () => void longJobs.delete(job.cancel);
  }, [running]);
  return job;
}
