/** The package's own workspace files. The worker writes and reads them, so the page never stalls. */

import { type Model, openWorkspace, type Table, type Workspace } from 'sherwood-ml';
import { pause } from '../shared/pause';
import { LIST, toFiles, toItems } from './archive';
import { engine } from './engine';
import { type Item, newId } from './items';

const START = 'sherwood workspace\0';

/** Names are given in a fork, so that calls which overlap never see each other's. */
async function inFork<Result>(work: (fork: Workspace) => Promise<Result>): Promise<Result> {
  const fork = (await engine).fork();
  return work(fork).finally(() => fork.close());
}

/** The page's own worker may be busy training, or have failed, and an export must still work. */
async function inNewWorkspace<Result>(work: (ws: Workspace) => Promise<Result>): Promise<Result> {
  const ws = await openWorkspace({ parallel: 'off' });
  return work(ws).finally(() => ws.close());
}

async function saveOne(ws: Workspace, name: string, fileName: string): Promise<File> {
  return new File([await new Response(ws.save({ names: [name] })).blob()], fileName);
}

/** An item's file and the name in it. */
export function toSnapshot(model: Model) {
  return inFork(async (fork) => {
    // A large model takes tens of milliseconds to arrive, to copy and to send, so each is a task.
    await pause();
    await fork.set('model', model);
    await pause();
    return { file: await saveOne(fork, 'model', 'model.sherwood'), savedAs: 'model' };
  });
}

export function fromSnapshot<Value extends Table | Model>(
  file: File,
  name: string,
  signal: AbortSignal,
) {
  return inFork(async (fork) => {
    await fork.restore(file, { signal });
    return fork.get<Value>(name);
  });
}

export async function isSnapshot(file: Blob): Promise<boolean> {
  return (await file.slice(0, START.length).text()) === START;
}

export function exportSnapshot(items: readonly Item[]): Promise<Blob> {
  return inNewWorkspace(async (ws) => {
    for (const [name, file] of toFiles(items)) await ws.set(name, file);
    return new Response(ws.save()).blob();
  });
}

/**
 * The items that the page exported, an item for each table and model that a program saved, and the
 * names of all other values.
 */
export function importSnapshot(snapshot: File, signal: AbortSignal) {
  return inNewWorkspace(async (ws) => {
    await ws.restore(snapshot, { signal });
    const files = new Map<string, Blob>();
    for (const { name, kind } of ws.list()) {
      if (kind === 'file') files.set(name, await ws.get<Blob>(name));
    }
    const isExport = files.has(LIST);
    const items = isExport ? await toItems(files) : [];
    const skipped: string[] = [];
    for (const { name, kind } of ws.list()) {
      if (isExport && kind === 'file') continue;
      if (kind !== 'table' && kind !== 'model') {
        skipped.push(name);
        continue;
      }
      const base = {
        id: newId(),
        name,
        savedAs: name,
        file: await saveOne(ws, name, snapshot.name),
      };
      items.push(kind === 'model' ? { ...base, kind } : { ...base, kind, read: {}, leftOut: [] });
    }
    return { items, skipped };
  });
}
