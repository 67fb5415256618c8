import { useLayoutEffect, useState } from 'preact/hooks';
import type { Aim } from '../components/AimSwitch';
import type { Item, LogItem, TableItem } from './items';
import { shelf } from './Shelf';

const AIMS: Partial<Record<Item['kind'], Aim>> = { model: 'learn', policy: 'decide' };

/** What is being done with a table or a log. Opening one of its models or policies decides it. */
export function useAim(source: TableItem | LogItem, picked: Item, usual: Aim) {
  const asked = AIMS[picked.kind];
  const [aim, setAim] = useState<Aim>(asked ?? source.aim ?? usual);
  function choose(next: Aim) {
    setAim(next);
    shelf.change(source, { aim: next });
  }
  useLayoutEffect(() => {
    if (asked) choose(asked);
  }, [picked.id]);
  return [aim, choose] as const;
}
