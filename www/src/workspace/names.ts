/** Names are unique among the files, and among the results of one file. */

import type { Item } from './items';

const NUMBERED = /^(Run|Policy|Learner) \d+$/;

export function isTaken(name: string, { id, sourceId }: Item, items: readonly Item[]): boolean {
  return items.some((it) => it.id !== id && it.sourceId === sourceId && it.name === name);
}

/** A result whose name is taken gets the next free number, and anything else a `(2)`. */
export function withFreeName(item: Item, items: readonly Item[]): Item {
  const word = NUMBERED.exec(item.name)?.[1];
  let { name } = item;
  for (let number = 2; isTaken(name, item, items); number++) {
    name = word ? `${word} ${number}` : `${item.name} (${number})`;
  }
  return { ...item, name };
}
