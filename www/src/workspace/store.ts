import { useLayoutEffect, useState } from 'preact/hooks';
import type { Bandit, LinearModel, Model, Table } from 'sherwood-ml';
import type { Item } from './items';
import { withFreeName } from './names';
import { STORAGE_NAME, updateItems, withOwnBytes } from './storage';

export type Opened = Table | Model | Bandit | LinearModel;

/** An optimistic update: shown at once, then applied to what storage holds by that time. */
interface Edit {
  readonly ids: Set<string>;
  readonly apply: (items: readonly Item[]) => readonly Item[];
  readonly prepare?: () => Promise<void>;
  error?: unknown;
}

/** The stored items, which all tabs share, and the tables and models that this tab opened from them. */
class ItemStore {
  items: readonly Item[] = [];
  /** Whether what earlier visits left has been read. */
  restored = false;
  /** Whether the browser has agreed never to clear the storage by itself. */
  isPersistent = false;
  /** What each removal took, for as long as it can be undone. */
  removals: readonly (readonly Item[])[] = [];
  readonly listeners = new Set<() => void>();
  readonly #opened = new Map<string, Opened>();
  readonly #otherTabs = new BroadcastChannel(STORAGE_NAME);
  #stored: readonly Item[] = [];
  #unsaved: Edit[] = [];
  #queue = Promise.resolve();
  #failure: unknown;
  #hasAskedToPersist = false;

  constructor() {
    this.refresh();
    this.#otherTabs.onmessage = () => this.refresh();
    // A frozen tab misses the messages of the others.
    document.addEventListener('visibilitychange', () => document.hidden || this.refresh());
    navigator.storage?.persisted().then(this.#notePersistence, () => {});
  }

  get isSaved(): boolean {
    return this.#unsaved.length === 0;
  }

  /** Why something could not be stored or erased, in words. */
  get problem(): string | undefined {
    const failed = this.#unsaved.filter(({ error }) => error);
    const error = failed[0]?.error ?? this.#failure;
    if (!error) return undefined;
    const cause =
      error instanceof Error && error.name === 'QuotaExceededError'
        ? 'The disk, or this site’s share of it, is full.'
        : `The browser’s storage failed (${error}).`;
    const lost = this.items.filter(({ id }) => failed.some(({ ids }) => ids.has(id)));
    if (lost.length === 0) return cause;
    const names = lost.map(({ name }) => name).join(', ');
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
    this.#opened.get(id)?.dispose();
    this.#opened.set(id, value);
    this.#update();
  }

  add(...added: Item[]): void {
    const ids = new Set(added.map(({ id }) => id));
    this.#edit({
      ids,
      prepare: async () => {
        added = await Promise.all(added.map(withOwnBytes));
      },
      apply(items) {
        const all = items.filter(({ id }) => !ids.has(id));
        for (const item of added) if (ids.has(item.id)) all.push(withFreeName(item, all));
        return all.sort((a, b) => (a.id < b.id ? -1 : 1));
      },
    });
    if (!this.#hasAskedToPersist)
      navigator.storage?.persist().then(this.#notePersistence, () => {});
    this.#hasAskedToPersist = true;
  }

  change<Changed extends Item>({ id }: Changed, changes: Partial<Changed>): void {
    this.#edit({
      ids: new Set([id]),
      apply: (items) =>
        items.map((item) => {
          if (item.id !== id) return item;
          const changed = { ...item, ...changes };
          return changes.name === undefined ? changed : withFreeName(changed, items);
        }),
    });
  }

  remove(removed: readonly Item[]): void {
    const ids = new Set(removed.map(({ id }) => id));
    this.removals = [...this.removals, removed];
    for (const edit of this.#unsaved) for (const id of ids) edit.ids.delete(id);
    this.#unsaved = this.#unsaved.filter((edit) => edit.ids.size > 0);
    const waiting = [...this.#unsaved];
    this.#edit({ ids, apply: (items) => items.filter(({ id }) => !ids.has(id)) });
    // There may be room now for what did not fit.
    for (const edit of waiting) this.#save(edit);
  }

  undoRemoval(): void {
    const removed = this.removals.at(-1) ?? [];
    this.removals = this.removals.slice(0, -1);
    this.add(...removed);
  }

  forgetRemovals(): void {
    this.removals = [];
    this.#update();
  }

  /** Ends once this tab's edits have been tried, and those of other tabs read. */
  refresh(): Promise<void> {
    return this.#inTurn(async () => {
      try {
        this.#stored = await updateItems((items) => items);
        this.#failure = undefined;
      } catch (error) {
        this.#failure = error;
      }
      this.restored = true;
    });
  }

  #edit(edit: Edit): void {
    this.#unsaved.push(edit);
    this.#update();
    this.#save(edit);
  }

  #save(edit: Edit): void {
    this.#inTurn(async () => {
      // One item's edits are stored in order, so they wait behind one that failed.
      const first = this.#unsaved.find(({ ids }) => [...edit.ids].some((id) => ids.has(id)));
      if (first !== edit) return;
      try {
        await edit.prepare?.();
        this.#stored = await updateItems(edit.apply);
        this.#unsaved = this.#unsaved.filter((other) => other !== edit);
        this.#otherTabs.postMessage('changed');
      } catch (error) {
        edit.error = error ?? 'it was cut short';
      }
    });
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    this.#queue = this.#queue.then(work).then(() => this.#update());
    return this.#queue;
  }

  readonly #notePersistence = (isPersistent: boolean): void => {
    this.isPersistent = isPersistent;
    this.#update();
  };

  #update(): void {
    this.items = this.#unsaved.reduce((items, edit) => edit.apply(items), this.#stored);
    for (const [id, value] of this.#opened) {
      if (this.find(id)) continue;
      value.dispose();
      this.#opened.delete(id);
    }
    for (const listener of this.listeners) listener();
  }
}

export const store = new ItemStore();

/** Redraws the caller, and so all within it, whenever the store changes. */
export function useStore(): ItemStore {
  const [, setToken] = useState({});
  useLayoutEffect(() => {
    const redraw = () => setToken({});
    store.listeners.add(redraw);
    return () => void store.listeners.delete(redraw);
  }, []);
  return store;
}
