/** A decider's store in Node: a file for each value. */

import { randomUUID } from 'node:crypto';
import { type FSWatcher, watch } from 'node:fs';
import { link, mkdir, open, readdir, readFile, rm, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { DeciderStore } from './store.js';

const DRAFT = 'draft-';
/** A draft that is older than this was left by a crash. */
const MAX_DRAFT_AGE = 60_000;

/** For `catch`: gives `value` in place of an error with this code. */
function ifCode<T>(code: string, value: T): (error: { code?: string }) => T {
  return (error) => {
    if (error.code === code) return value;
    throw error;
  };
}

async function writeThrough(path: string, value?: Uint8Array): Promise<void> {
  const file = await open(path, value ? 'wx' : 'r', 0o600);
  try {
    if (value) await file.writeFile(value);
    await file.sync();
  } finally {
    await file.close();
  }
}

export function openStore(name: string, parent = '.sherwood'): DeciderStore {
  // No name can reach outside the folder, or meet another where letter case is ignored.
  const safeName = name.replace(/[^a-z\d-]/g, (letter) => `_${letter.charCodeAt(0).toString(16)}_`);
  const folder = resolve(parent, safeName);
  let [listener, watcher]: [(() => void)?, FSWatcher?] = [];

  async function removeIfStale(draft: string): Promise<void> {
    const found = await stat(join(folder, draft)).catch(ifCode('ENOENT', undefined));
    if (found && Date.now() - found.mtimeMs > MAX_DRAFT_AGE)
      await rm(join(folder, draft), { force: true });
  }

  return {
    async keys() {
      await mkdir(folder, { recursive: true });
      if (listener && !watcher) watcher = watchFolder(folder, listener);
      const files = await readdir(folder);
      await Promise.all(files.filter((file) => file.startsWith(DRAFT)).map(removeIfStale));
      return files;
    },
    get: (key) => readFile(join(folder, key)).catch(ifCode('ENOENT', undefined)),
    async add(key, value) {
      const draft = join(folder, DRAFT + randomUUID());
      await mkdir(folder, { recursive: true });
      try {
        await writeThrough(draft, value);
        // Unlike a rename, a link fails if the name is taken.
        const isAdded = await link(draft, join(folder, key)).then(
          () => true,
          ifCode('EEXIST', false),
        );
        // Windows cannot sync a folder.
        if (process.platform !== 'win32') await writeThrough(folder);
        return isAdded;
      } finally {
        await rm(draft, { force: true });
      }
    },
    delete: (key) => rm(join(folder, key), { force: true }),
    subscribe(given) {
      listener = given;
      return () => watcher?.close();
    },
  };
}

/** Where a folder cannot be watched, others' records are still read at each write. */
function watchFolder(folder: string, listener: () => void): FSWatcher | undefined {
  try {
    const onChange = (_: string, file: string | null): unknown =>
      file?.startsWith(DRAFT) || listener();
    return watch(folder, { persistent: false }, onChange).on('error', () => {});
  } catch {
    return undefined;
  }
}
