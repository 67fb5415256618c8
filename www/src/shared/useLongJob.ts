import { useLayoutEffect } from 'preact/hooks';
import { useJob } from './useJob';

/** The engine does one thing at a time. These cancel whatever would keep a new file waiting. */
export const longJobs = new Set<() => void>();

/** A job that has the engine to itself while it runs. */
export function useLongJob() {
  const job = useJob<object>();
  const running = job.state.status === 'running';
  useLayoutEffect(() => {
    if (!running) return;
    longJobs.add(job.cancel);
    return () => void longJobs.delete(job.cancel);
  }, [running]);
  return job;
}
