import { Model, type Table } from 'sherwood-ml';
import { type AsyncResult, useAsync } from '../hooks/useAsync';
import type { Item, ModelItem, TableItem } from './items';
import { readingKey, readingOf, readTable } from './readings';
import { fromSnapshot } from './snapshots';
import { store } from './store';

export function useTable(item: TableItem | undefined): AsyncResult<Table> {
  // Another tab may have changed how the file is read.
  const key = readingKey(item?.read ?? {});
  const isCurrent = (table: Table) => readingKey(readingOf(table)) === key;
  return useOpened(item, ({ file, read }, signal) => readTable(file, read, { signal }), {
    key,
    isCurrent,
  });
}

export function useModel(item: ModelItem | undefined): AsyncResult<Model> {
  return useOpened(item, ({ file }) => Model.load(file));
}

/** An item's file is read only when it is first looked at, so a reload costs nothing. */
function useOpened<Source extends Item, Value extends Table | Model>(
  item: Source | undefined,
  read: (item: Source, signal: AbortSignal) => Promise<Value>,
  reading?: { key: string; isCurrent: (value: Value) => boolean },
): AsyncResult<Value> {
  const held = () => store.opened(item?.id) as Value | undefined;
  function isHeld() {
    const value = held();
    return value !== undefined && (reading?.isCurrent(value) ?? true);
  }
  const { failed, error } = useAsync(
    async (signal) => {
      if (!item || isHeld()) return;
      const { id, file, savedAs } = item;
      const value = await (savedAs === undefined
        ? read(item, signal)
        : fromSnapshot<Value>(file, savedAs, signal));
      // Two views may have asked for it at once.
      if (signal.aborted || isHeld()) value.dispose();
      else store.hold(id, value);
    },
    [item?.id, reading?.key],
  );
  const value = held();
  if (value) return { value };
  return failed ? { failed, error } : {};
}
