/** Items in IndexedDB. A note is an item without its file, so changing it copies no file. */

import type { Item } from './items';

const STORES = ['notes', 'files'];

/** Copies of the page in other folders of this host keep their own work. */
export const STORAGE_NAME = `sherwood ${new URL('.', location.href).pathname}`;

let connection: Promise<IDBDatabase> | undefined;

function connect(): Promise<IDBDatabase> {
  connection ??= new Promise((resolve, reject) => {
    const request = indexedDB.open(STORAGE_NAME);
    request.onupgradeneeded = () => {
      for (const name of STORES) request.result.createObjectStore(name);
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  return connection;
}

/**
 * Edits what is stored now, whichever tab stored it, and gives the result. All of the edit is
 * stored, or none of it. Items that it leaves alone must stay the same objects.
 */
export async function updateItems(
  edit: (items: readonly Item[]) => readonly Item[],
): Promise<readonly Item[]> {
  const transaction = (await connect()).transaction(STORES, 'readwrite');
  const [notes, files] = [transaction.objectStore('notes'), transaction.objectStore('files')];
  const [allNotes, allFiles] = [notes.getAll(), files.getAll()];
  let after: readonly Item[] = [];
  allFiles.onsuccess = () => {
    const before = allNotes.result.map(
      (note, at): Item => ({ ...note, file: allFiles.result[at] }),
    );
    const unmatched = new Map(before.map((item) => [item.id, item]));
    after = edit(before);
    for (const item of after) {
      const { file, ...note } = item;
      if (unmatched.get(item.id) !== item) notes.put(note, item.id);
      if (!unmatched.delete(item.id)) files.put(file, item.id);
    }
    for (const id of unmatched.keys()) {
      notes.delete(id);
      files.delete(id);
    }
  };
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(after);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** A chosen file only points at the disk, and a private window would store just that pointer. */
export async function withOwnBytes(item: Item): Promise<Item> {
  const { name, type, lastModified } = item.file;
  const bytes = await new Response(item.file.stream().pipeThrough(new TransformStream())).blob();
  return { ...item, file: new File([bytes], name, { type, lastModified }) };
}
