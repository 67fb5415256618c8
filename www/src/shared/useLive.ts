import { useEffect, useState } from 'preact/hooks';

const REDRAW_MILLISECONDS = 80;

/**
 * Redraws the caller as a list grows, at a pace that leaves the cores to learning. Progress is
 * kept in such lists and out of component state, as it comes too fast.
 */
export function useLive(list: readonly unknown[], growing: boolean): void {
  const [, setLength] = useState(0);
  useEffect(() => {
    if (!growing) return;
    const timer = setInterval(() => setLength(list.length), REDRAW_MILLISECONDS);
    return () => clearInterval(timer);
  }, [list, growing]);
}
