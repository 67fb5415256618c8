/**
 * A place of your own for a decider to keep things. A value never changes once it is added, so
 * deciders that share a store need no lock. Each method may return a promise.
 */
export interface DeciderStore {
  /** Every key that it holds. */
  keys(): Iterable<string> | Promise<Iterable<string>>;
  /** Nothing if it has no such key. */
  get(key: string): Uint8Array | null | undefined | Promise<Uint8Array | null | undefined>;
  /** Stores the whole value or none of it. Gives false, and changes nothing, if the key is taken. */
  add(key: string, value: Uint8Array): boolean | Promise<boolean>;
  /** The key may be gone already. */
  delete(key: string): unknown;
  /** Calls the listener when another decider may have added something. Returns a way to stop. */
  subscribe?(listener: () => void): () => void;
}
