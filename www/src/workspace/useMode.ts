import { useLayoutEffect, useState } from 'preact/hooks';
import type { Mode } from '../components/ModeSwitch';
import type { Item, LogItem, TableItem } from './items';
import { store } from './store';

const MODES: Partial<Record<Item['kind'], Mode>> = {
  model: 'learn',
  learner: 'learn',
  policy: 'decide',
};

/** The mode of a table or a log. Opening one of its models or policies sets it. */
export function useMode(source: TableItem | LogItem, picked: Item, fallback: Mode) {
  const asked = MODES[picked.kind];
  const [mode, setMode] = useState<Mode>(asked ?? source.aim ?? fallback);
  function choose(next: Mode) {
    setMode(next);
    store.change(source, { aim: next });
  }
  useLayoutEffect(() => {
    if (asked) choose(asked);
  }, [picked.id]);
  return [mode, choose] as const;
}
