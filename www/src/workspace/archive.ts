/** Items as the named files of an export: a list of their notes, and each one's file as it is. */

import { type Item, KIND_NAMES, newId } from './items';

export const LIST = 'sherwood-workspace.json';
/**
 * Version 1 knew no split, threshold or positive class, version 2 no formulas or learners, and
 * version 3 no ranking or survival.
 */
const VERSION = 4;

interface Entry {
  readonly path: string;
  readonly fileName: string;
  readonly note: Omit<Item, 'file'>;
}

export function toFiles(items: readonly Item[]): Map<string, Blob> {
  const files = new Map<string, Blob>();
  const entries = items.map(({ file, ...note }, index): Entry => {
    const path = `${index + 1}-${file.name.replace(/[^\w.-]/g, '_').slice(-80)}`;
    files.set(path, file);
    return { path, fileName: file.name, note };
  });
  // JSON would turn NaN and the infinities into null.
  const list = JSON.stringify({ version: VERSION, entries }, (_, value) =>
    typeof value === 'number' && !Number.isFinite(value) ? { $number: String(value) } : value,
  );
  return new Map([[LIST, new Blob([list])], ...files]);
}

/** All of the items or an error. They get new ids, so that they replace nothing. */
export async function toItems(files: ReadonlyMap<string, Blob>): Promise<Item[]> {
  const entries = await readList(files.get(LIST));
  const ids = new Map(entries.map(({ note }) => [note.id, newId()]));
  return entries.map(({ path, fileName, note: { sourceId, ...note } }) => {
    const content = files.get(path);
    if (!content) throw damaged();
    const source = ids.get(sourceId ?? '');
    const file = new File([content], fileName);
    return { ...note, id: ids.get(note.id), ...(source && { sourceId: source }), file } as Item;
  });
}

async function readList(list: Blob | undefined): Promise<Entry[]> {
  let parsed: { version?: unknown; entries?: Entry[] } | null;
  try {
    parsed = JSON.parse((await list?.text()) ?? '', (_, value) =>
      typeof value?.$number === 'string' ? Number(value.$number) : value,
    );
  } catch {
    throw damaged();
  }
  if (Number(parsed?.version) > VERSION) {
    throw new Error('A later release of Sherwood exported this workspace. Open it there.');
  }
  const isSound = (entry: Entry | null) =>
    typeof entry?.note?.name === 'string' && Object.hasOwn(KIND_NAMES, entry.note.kind);
  if (!Array.isArray(parsed?.entries) || !parsed.entries.every(isSound)) throw damaged();
  return parsed.entries;
}

function damaged(): Error {
  return new Error('The workspace file is cut short or damaged, so nothing was imported.');
}
