import { useLayoutEffect, useState } from 'preact/hooks';
import type { Model, Table } from 'sherwood-ml';
import type { Item } from './items';
import { eraseAll, eraseItem, readItems, writeItem } from './storage';

type Opened = Table | Model;

/** The page's items, mirrored in the browser's storage, and the tables and models opened from them. */
class Shelf {
  items: readonly Item[] = [];
  /** Whether what earlier visits left has been read. */
  restored = false;
  /** The items whose latest state is not in storage, with the failure if there was one. */
  readonly unsaved = new Map<string, { item: Item; error?: unknown }>();
  readonly listeners = new Set<() => void>();
  readonly #opened = new Map<string, Opened>();
  #failure: unknown;

  constructor() {
    this.#restore();
  }

  /** Why something could not be stored or erased, in words. */
  get problem(): string | undefined {
    const failed = [...this.unsaved.values()].filter(({ error }) => error);
    const error = failed[0]?.error ?? this.#failure;
    if (!error) return undefined;
    const cause =
      error instanceof Error && error.name === 'QuotaExceededError'
        ? 'The disk, or this site’s share of it, is full.'
        : `The browser’s storage failed (${error}).`;
    if (failed.length === 0) return cause;
    const names = failed.map(({ item }) => item.name).join(', ');
    return `${cause} You can go on working, but a reload would lose ${names}. In the workspace, export your work or remove something.`;
  }

  find(id: string | undefined): Item | undefined {
    return this.items.find((item) => item.id === id);
  }

  /** The models or policies that were learned from an item, oldest first. */
  madeFrom<Kind extends Item['kind']>(source: Item, kind: Kind) {
    return this.items.filter(
      (item): item is Extract<Item, { kind: Kind }> =>
        item.sourceId === source.id && item.kind === kind,
    );
  }

  opened(id: string | undefined): Opened | undefined {
    return this.#opened.get(id ?? '');
  }

  /** Takes over an item's table or model, in place of any that it had. */
  hold(id: string, value: Opened): void {
    this.#release(id);
    if (this.find(id)) this.#opened.set(id, value);
    else value.dispose();
    this.#announce();
  }

  /** A name that is taken gets a number. */
  add(item: Item, value?: Opened): void {
    let { name } = item;
    for (let copy = 2; this.isTaken(name); copy++) name = `${item.name} (${copy})`;
    const named = { ...item, name };
    this.items = [...this.items, named];
    if (value) this.#opened.set(item.id, value);
    this.#save(named);
  }

  isTaken(name: string): boolean {
    return this.items.some((item) => item.name === name);
  }

  change<Changed extends Item>({ id }: Changed, changes: Partial<Changed>): void {
    const current = this.find(id);
    if (!current) return;
    const changed = { ...current, ...changes };
    this.items = this.items.map((item) => (item === current ? changed : item));
    this.#save(changed);
  }

  async remove(id: string): Promise<void> {
    this.#forget(id);
    await this.#erase(eraseItem(id));
    // There may be room now for what did not fit.
    for (const { item, error } of [...this.unsaved.values()]) if (error) this.#save(item);
  }

  async wipe(): Promise<void> {
    for (const { id } of this.items) this.#forget(id);
    await this.#erase(eraseAll());
  }

  async #restore(): Promise<void> {
    try {
      const earlier = await readItems();
      this.items = [...earlier.filter(({ id }) => !this.find(id)), ...this.items];
    } catch (error) {
      this.#failure = error;
    }
    this.restored = true;
    this.#announce();
  }

  async #save(item: Item): Promise<void> {
    this.unsaved.set(item.id, { item });
    this.#announce();
    const isLatest = () => this.unsaved.get(item.id)?.item === item;
    try {
      const file = (await writeItem(item)) ?? item.file;
      if (!isLatest()) return;
      this.items = this.items.map((other) => (other === item ? { ...item, file } : other));
      this.unsaved.delete(item.id);
    } catch (error) {
      if (isLatest()) this.unsaved.set(item.id, { item, error: error ?? 'it was cut short' });
    }
    this.#announce();
  }

  async #erase(erasing: Promise<void>): Promise<void> {
    this.#announce();
    this.#failure = await erasing.catch((error: unknown) => error);
    this.#announce();
  }

  #forget(id: string): void {
    this.items = this.items.filter((item) => item.id !== id);
    this.unsaved.delete(id);
    this.#release(id);
  }

  #release(id: string): void {
    this.#opened.get(id)?.dispose();
    this.#opened.delete(id);
  }

  #announce(): void {
    for (const listener of this.listeners) listener();
  }
}

export const shelf = new Shelf();

/** Redraws the caller, and so all within it, whenever the shelf changes. */
export function useShelf(): Shelf {
  const [, setToken] = useState({});
  useLayoutEffect(() => {
    const redraw = () => setToken({});
    shelf.listeners.add(redraw);
    return () => void shelf.listeners.delete(redraw);
  }, []);
  return shelf;
}
