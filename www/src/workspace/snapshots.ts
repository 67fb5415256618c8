/** The package's own workspace files. The worker writes and reads them, so the page never stalls. */

import type { Model, Table, Workspace } from 'sherwood-ml';
import { pause } from '../shared/pause';
import { engine } from './engine';
import { type Item, newId } from './items';

const START = 'sherwood workspace\0';

/** Names are given in a fork, so that calls which overlap never see each other's. */
async function inFork<Result>(work: (fork: Workspace) => Promise<Result>): Promise<Result> {
  const fork = (await engine).fork();
  return work(fork).finally(() => fork.close());
}

async function saveOne(fork: Workspace, name: string, fileName: string): Promise<File> {
  return new File([await new Response(fork.save({ names: [name] })).blob()], fileName);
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

/** An item for each table and model that a program saved, and the names of its other values. */
export function importSnapshot(snapshot: File, signal: AbortSignal) {
  return inFork(async (fork) => {
    await fork.restore(snapshot, { signal });
    const items: Item[] = [];
    const skipped: string[] = [];
    for (const { name, kind } of fork.list()) {
      if (kind !== 'table' && kind !== 'model') {
        skipped.push(name);
        continue;
      }
      const base = {
        id: newId(),
        name,
        savedAs: name,
        file: await saveOne(fork, name, snapshot.name),
      };
      items.push(kind === 'model' ? { ...base, kind } : { ...base, kind, read: {}, leftOut: [] });
    }
    return { items, skipped };
  });
}
