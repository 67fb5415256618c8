/** The items that a set of names refers to, kept so that naming one more need not go through all. */

import { Held } from '../runtime/remote.js';
import { bytesOf, type Item, type Small, sizeOf } from './stored.js';

const hashes = new WeakMap<Small, number>();

/** FNV-1a. */
function hashOf(small: Small): number {
  let hash = hashes.get(small);
  if (hash !== undefined) return hash;
  const { file } = small;
  hash = 0x811c_9dc5;
  for (let at = 0; at < file.length; at++)
    hash = Math.imul(hash ^ (file[at] as number), 0x100_0193);
  hashes.set(small, hash);
  return hash;
}

function areEqual(a: Small, b: Small): boolean {
  return (
    a.notes?.assessment === b.notes?.assessment &&
    a.file.length === b.file.length &&
    a.file.every((byte, at) => byte === b.file[at])
  );
}

function isInMemory(item: Item): item is Held | Small {
  return item.kind !== 'file';
}

export class Inventory {
  /** How many names refer to each. */
  readonly counts = new Map<Item, number>();
  readonly #smallByHash = new Map<number, Set<Small>>();
  /** What counts against the budget, lost values included. */
  #bytes = 0;

  add(item: Item): void {
    const count = this.counts.get(item) ?? 0;
    this.counts.set(item, count + 1);
    if (count > 0 || !isInMemory(item)) return;
    this.#bytes += sizeOf(item);
    if (item instanceof Held) return;
    const hash = hashOf(item);
    this.#smallByHash.set(hash, (this.#smallByHash.get(hash) ?? new Set<Small>()).add(item));
  }

  remove(item: Item): void {
    const count = this.counts.get(item) as number;
    this.counts.set(item, count - 1);
    if (count > 1) return;
    this.counts.delete(item);
    if (!isInMemory(item)) return;
    this.#bytes -= sizeOf(item);
    if (item instanceof Held) return;
    const alike = this.#smallByHash.get(hashOf(item));
    alike?.delete(item);
    if (alike?.size === 0) this.#smallByHash.delete(hashOf(item));
  }

  findEqual(small: Small): Small | undefined {
    for (const other of this.#smallByHash.get(hashOf(small)) ?? []) {
      if (areEqual(other, small)) return other;
    }
    return undefined;
  }

  /** What it would hold with one name's `old` items replaced, if that is over `budget`. */
  excess(old: ReadonlySet<Item>, fresh: ReadonlySet<Item>, budget: number): number | undefined {
    const added = bytesOf([...fresh].filter((item) => isInMemory(item) && !this.counts.has(item)));
    if (this.#bytes + added <= budget) return undefined;
    const stays = (item: Item): boolean =>
      fresh.has(item) || !old.has(item) || this.counts.get(item) !== 1;
    const need = bytesOf([...this.counts.keys()].filter(isInMemory).filter(stays)) + added;
    return need > budget ? need : undefined;
  }
}
