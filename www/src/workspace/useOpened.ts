import { Model, type Table } from 'sherwood-ml';
import { type Answer, useAnswer } from '../hooks/useAnswer';
import type { Item, ModelItem, TableItem } from './items';
import { keyOf, readingOf, readTable } from './readings';
import { shelf } from './Shelf';
import { fromSnapshot } from './snapshots';

export function useTable(item: TableItem | undefined): Answer<Table> {
  // Another tab may have changed how the file is read.
  const key = keyOf(item?.read ?? {});
  const isCurrent = (table: Table) => keyOf(readingOf(table)) === key;
  return useOpened(item, ({ file, read }, signal) => readTable(file, read, { signal }), {
    key,
    isCurrent,
  });
}

export function useModel(item: ModelItem | undefined): Answer<Model> {
  return useOpened(item, ({ file }) => Model.load(file));
}

/** An item's file is read only when it is first looked at, so a reload costs nothing. */
function useOpened<Source extends Item, Value extends Table | Model>(
  item: Source | undefined,
  read: (item: Source, signal: AbortSignal) => Promise<Value>,
  reading?: { key: string; isCurrent: (value: Value) => boolean },
): Answer<Value> {
  const held = () => shelf.opened(item?.id) as Value | undefined;
  function isHeld() {
    const value = held();
    return value !== undefined && (reading?.isCurrent(value) ?? true);
  }
  const { failed, error } = useAnswer(
    async (signal) => {
      if (!item || isHeld()) return;
      const { id, file, savedAs } = item;
      const value = await (savedAs === undefined
        ? read(item, signal)
        : fromSnapshot<Value>(file, savedAs, signal));
      // Two views may have asked for it at once.
      if (signal.aborted || isHeld()) value.dispose();
      else shelf.hold(id, value);
    },
    [item?.id, reading?.key],
  );
  const value = held();
  if (value) return { value };
  return failed ? { failed, error } : {};
}
