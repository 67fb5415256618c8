import { Model, type Table, type Workspace } from 'sherwood-ml';
import { engine } from '../engine';
import { type Answer, useAnswer } from '../shared/useAnswer';
import type { Item, ModelItem, TableItem } from './items';
import { shelf } from './Shelf';
import { fromSnapshot } from './snapshots';

export function useTable(item: TableItem | undefined): Answer<Table> {
  return useOpened(item, (ws, { file, read }, signal) => ws.readTable(file, { ...read, signal }));
}

export function useModel(item: ModelItem | undefined): Answer<Model> {
  return useOpened(item, (_, { file }) => Model.load(file));
}

/** An item's file is read only when it is first looked at, so a reload costs nothing. */
function useOpened<Source extends Item, Value extends Table | Model>(
  item: Source | undefined,
  read: (ws: Workspace, item: Source, signal: AbortSignal) => Promise<Value>,
): Answer<Value> {
  const { failed, error } = useAnswer(
    async (signal) => {
      if (!item || shelf.opened(item.id)) return;
      const { id, file, savedAs } = item;
      const value = await (savedAs === undefined
        ? read(await engine, item, signal)
        : fromSnapshot<Value>(file, savedAs, signal));
      // Two views may have asked for it at once.
      if (signal.aborted || shelf.opened(id)) value.dispose();
      else shelf.hold(id, value);
    },
    [item?.id],
  );
  const value = shelf.opened(item?.id) as Value | undefined;
  if (value) return { value };
  return failed ? { failed, error } : {};
}
