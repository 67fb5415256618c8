/** One set of names, each of which keeps its value alive. */

import { Held } from '../runtime/remote.js';
import { Inventory } from './inventory.js';
import { type Item, itemsOf, type Stored } from './stored.js';

export interface Entry {
  readonly stored: Stored;
  readonly output: boolean;
}

export class Names {
  readonly entries = new Map<string, Entry>();
  readonly inventory = new Inventory();
  readonly #holds = new Map<string, (() => void)[]>();

  /** Those that name nothing new keep their places in the order. */
  assign(entries: Iterable<readonly [string, Entry]>): void {
    // Letting go comes last, since a value may be moving from one of these names to another.
    const replaced = [...entries].flatMap(([name, entry]) => {
      const before = this.#holds.get(name) ?? [];
      this.#holds.set(
        name,
        Array.from(itemsOf([entry.stored]), (item) => this.#hold(item)),
      );
      this.entries.set(name, entry);
      return before;
    });
    for (const release of replaced) release();
  }

  remove(name: string): boolean {
    for (const release of this.#holds.get(name) ?? []) release();
    this.#holds.delete(name);
    return this.entries.delete(name);
  }

  clear(): void {
    for (const name of this.entries.keys()) this.remove(name);
  }

  #hold(item: Item): () => void {
    const release = item instanceof Held ? item.hold() : undefined;
    this.inventory.add(item);
    return () => {
      this.inventory.remove(item);
      release?.();
    };
  }
}
