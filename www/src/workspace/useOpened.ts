import { Model, type Table } from 'sherwood-ml';
import { engine } from '../engine';
import { type Answer, useAnswer } from '../shared/useAnswer';
import type { ModelItem, TableItem } from './items';
import { shelf } from './Shelf';

export function useTable(item: TableItem | undefined): Answer<Table> {
  return useOpened(
    item?.id,
    async (signal) => item && (await engine).readTable(item.file, { ...item.read, signal }),
  );
}

export function useModel(item: ModelItem | undefined): Answer<Model> {
  return useOpened(item?.id, async () => {
    // Models share the engine's build, so loading one first would fetch a second.
    await engine;
    return item && Model.load(item.file);
  });
}

/** An item's file is read only when it is first looked at, so a reload costs nothing. */
function useOpened<Value extends Table | Model>(
  id: string | undefined,
  open: (signal: AbortSignal) => Promise<Value | undefined>,
): Answer<Value> {
  const { failed, error } = useAnswer(
    async (signal) => {
      if (id === undefined || shelf.opened(id)) return;
      const value = await open(signal);
      // Two views may have asked for it at once.
      if (signal.aborted || shelf.opened(id)) value?.dispose();
      else if (value) shelf.hold(id, value);
    },
    [id],
  );
  const value = shelf.opened(id) as Value | undefined;
  if (value) return { value };
  return failed ? { failed, error } : {};
}
