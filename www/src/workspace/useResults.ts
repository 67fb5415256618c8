import { useLayoutEffect, useState } from 'preact/hooks';
import type { Item } from './items';
import { shelf } from './Shelf';

/** A source's models or policies, and the one in view: the last chosen, or else the newest. */
export function useResults<Kind extends 'model' | 'policy'>(
  source: Item,
  kind: Kind,
  picked: Item,
) {
  const [chosenId, choose] = useState(picked.id);
  useLayoutEffect(() => choose(picked.id), [picked.id]);
  const all = shelf.madeFrom(source, kind);
  return { all, current: all.find(({ id }: Item) => id === chosenId) ?? all.at(-1), choose };
}

/** `Run 3`, or the next such name that is free. */
export function nextName(word: string): string {
  let number = 1;
  while (shelf.isTaken(`${word} ${number}`)) number++;
  return `${word} ${number}`;
}
