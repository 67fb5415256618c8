import { useEffect, useState } from 'preact/hooks';

const REDRAW_MILLISECONDS = 100;

/**
 * Redraws the caller while work goes on, at a pace that leaves the cores to that work. Progress is
 * kept in lists and out of component state, as it comes too fast.
 */
export function usePeriodicRedraw(running: boolean): void {
  const [, setTime] = useState(0);
  useEffect(() => {
    if (!running) return;
    const timer = setInterval(() => setTime(performance.now()), REDRAW_MILLISECONDS);
    return () => clearInterval(timer);
  }, [running]);
}
