/** Items in IndexedDB. Files lie apart from notes, so that changing a note copies no file. */

import type { Item } from './items';

const STORES = ['notes', 'files'];

let connection: Promise<IDBDatabase> | undefined;

function connect(): Promise<IDBDatabase> {
  connection ??= new Promise((resolve, reject) => {
    // Copies of the page in other folders of this host keep their own work.
    const request = indexedDB.open(`sherwood ${new URL('.', location.href).pathname}`);
    request.onupgradeneeded = () => {
      for (const name of STORES) request.result.createObjectStore(name);
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  return connection;
}

/** All of the work is stored, or none of it. */
async function transact<Result>(
  work: (notes: IDBObjectStore, files: IDBObjectStore) => Result,
): Promise<Result> {
  const transaction = (await connect()).transaction(STORES, 'readwrite');
  const result = work(transaction.objectStore('notes'), transaction.objectStore('files'));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(result);
    transaction.onabort = () => reject(transaction.error);
  });
}

export async function readItems(): Promise<Item[]> {
  const { notes, files } = await transact((notes, files) => ({
    notes: notes.getAll(),
    files: files.getAll(),
  }));
  return notes.result.map((note, index) => ({ ...note, file: files.result[index] }));
}

/** Gives the stored copy of its file, which outlives any change to the one on disk. */
export async function writeItem({ file, ...note }: Item): Promise<File | undefined> {
  await transact((notes, files) => {
    notes.put(note, note.id);
    const found = files.count(note.id);
    found.onsuccess = () => found.result || files.put(file, note.id);
  });
  return (await transact((_, files) => files.get(note.id))).result;
}

export function eraseItem(id: string): Promise<void> {
  return transact((...stores) => {
    for (const store of stores) store.delete(id);
  });
}

export function eraseAll(): Promise<void> {
  return transact((...stores) => {
    for (const store of stores) store.clear();
  });
}
