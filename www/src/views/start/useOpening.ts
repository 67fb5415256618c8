import { useState } from 'preact/hooks';
import type { ReadProgress } from 'sherwood-ml';
import { useJob } from '../../hooks/useJob';
import { goTo } from '../../hooks/useRoute';
import { engine } from '../../workspace/engine';
import { type Item, newId, type ReadSettings } from '../../workspace/items';
import { loadLearner } from '../../workspace/learners';
import { importTar, isTarExport } from '../../workspace/legacyTar';
import { readingOf, readTable } from '../../workspace/readings';
import { importSnapshot, isSnapshot } from '../../workspace/snapshots';
import { type Opened, store } from '../../workspace/store';
import { modelKindOf } from './modelFiles';
import type { Preset, Sample } from './samples';

export type Opening = ReturnType<typeof useOpening>;

interface Attempt {
  readonly name: string;
  /** Set once the file is taken for a table, which other settings may then read. */
  readonly table?: { readonly file: File; readonly read: ReadSettings };
  readonly progress: ReadProgress[];
  /** A snapshot's values that the page has no view for. */
  readonly skipped?: readonly string[] | undefined;
}

/** Finds what a file is, adds it to the store and shows it. A failure changes nothing. */
export function useOpening() {
  const { state, start, clear } = useJob<object>();
  const [attempt, setAttempt] = useState<Attempt>({ name: '', progress: [] });

  async function take(file: File, signal: AbortSignal, read: ReadSettings, preset?: Preset) {
    const base = { id: newId(), name: file.name, file };
    function show(item: Item, value?: Opened) {
      if (signal.aborted) return value?.dispose();
      store.add(item);
      if (value) store.hold(item.id, value);
      goTo(item.id);
    }

    function list({ items, skipped }: { items: readonly Item[]; skipped?: readonly string[] }) {
      signal.throwIfAborted();
      if (items.length > 0) store.add(...items);
      setAttempt({ name: file.name, progress: [], skipped });
      goTo('workspace');
    }

    if (await isTarExport(file)) return list({ items: await importTar(file) });
    if (await isSnapshot(file)) return list(await importSnapshot(file, signal));
    const ws = await engine;
    const kind = await modelKindOf(file);
    if (kind)
      return show(
        { ...base, kind },
        await (kind === 'model' ? ws.readModel(file) : loadLearner(file)),
      );
    const found = await ws.detect(file, { signal });
    if (found.kind === 'log') return show({ ...base, kind: 'log', format: found.format });

    const progress: ReadProgress[] = [];
    setAttempt({ name: file.name, table: { file, read }, progress });
    const onProgress = (step: ReadProgress) => void progress.push(step);
    const table = await readTable(file, read, { signal, onProgress });
    show({ ...base, ...preset, kind: 'table', read: readingOf(table), leftOut: [] }, table);
  }

  function begin(name: string, work: (signal: AbortSignal) => Promise<void>) {
    setAttempt({ name, progress: [] });
    start((signal) => work(signal).then(() => ({})));
  }

  function openSample({ fileName, content, preset }: Sample) {
    begin(fileName, async (signal) => {
      // A `lastModified` of 0 tells a sample from a user's file of the same name.
      const earlier = store.items.find(({ file }) => file.name === fileName && !file.lastModified);
      if (earlier) return goTo(earlier.id);
      const file = new File([await content(signal)], fileName, { lastModified: 0 });
      await take(file, signal, {}, preset);
    });
  }

  function open(file: File, read: ReadSettings = {}) {
    begin(file.name, (signal) => take(file, signal, read));
  }

  return { state, attempt, open, openSample, dismiss: clear };
}
