import { useLayoutEffect, useState } from 'preact/hooks';
import type { Aim } from '../shared/Heading';
import type { Item } from './items';

const AIMS: Partial<Record<Item['kind'], Aim>> = { model: 'learn', policy: 'decide' };

/** What is being done with a table or a log. Opening one of its models or policies decides it. */
export function useAim(picked: Item, usual: Aim) {
  const asked = AIMS[picked.kind];
  const [aim, setAim] = useState<Aim>(asked ?? usual);
  useLayoutEffect(() => {
    if (asked) setAim(asked);
  }, [picked.id]);
  return [aim, setAim] as const;
}
