/** A decider's store in a browser. */

import { badParameter } from '../errors.js';
import type { DeciderStore } from './store.js';

const VALUES = 'values';

export function openStore(name: string, folder: string | undefined): DeciderStore {
  if (folder) throw badParameter("A browser has no folders. Leave store out, or pass 'memory'.");
  const title = `sherwood-ml/${name}`;
  let opening: Promise<IDBDatabase> | undefined;
  let channel: BroadcastChannel | undefined;
  const forget = (): void => {
    void opening?.then((database) => database.close()).catch(() => {});
    opening = undefined;
  };

  function open(): Promise<IDBDatabase> {
    opening ??= new Promise((resolve, reject) => {
      const request = indexedDB.open(title);
      request.onupgradeneeded = () => request.result.createObjectStore(VALUES);
      request.onerror = () => reject(request.error);
      // An open connection would keep the app from deleting the database.
      request.onsuccess = () => resolve(Object.assign(request.result, { onversionchange: forget }));
    });
    return opening;
  }

  async function transact<T>(
    mode: IDBTransactionMode,
    ask: (values: IDBObjectStore) => IDBRequest<T>,
  ): Promise<T> {
    try {
      const transaction = (await open()).transaction(VALUES, mode, { durability: 'strict' });
      const request = ask(transaction.objectStore(VALUES));
      // Otherwise it would wait for the page, which may be closing.
      transaction.commit();
      return await new Promise((resolve, reject) => {
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = () => reject(request.error ?? transaction.error);
      });
    } catch (error) {
      forget();
      throw error;
    }
  }

  const get = (key: string): Promise<Uint8Array | undefined> =>
    transact('readonly', (it) => it.get(key));
  return {
    keys: () => transact('readonly', (it) => it.getAllKeys()) as Promise<string[]>,
    get,
    async add(key, value) {
      try {
        await transact('readwrite', (it) => it.add(value, key));
      } catch (error) {
        // After `commit`, browsers differ in the error that a taken key gives.
        if (await get(key)) return false;
        throw error;
      }
      channel?.postMessage(key);
      return true;
    },
    delete: (key) => transact('readwrite', (it) => it.delete(key)),
    subscribe(listener) {
      if (typeof BroadcastChannel === 'function')
        channel = Object.assign(new BroadcastChannel(title), { onmessage: listener });
      // A page that is hidden may never run again, and one that returns has missed messages.
      const events = ['pagehide', 'pageshow', 'visibilitychange'];
      for (const type of events) globalThis.addEventListener?.(type, listener);
      return () => {
        for (const type of events) globalThis.removeEventListener?.(type, listener);
        channel?.close();
        forget();
      };
    },
  };
}
