import type { Bandit, LinearModel, Model, Table } from 'sherwood-ml';
import { type AsyncResult, useAsync } from '../hooks/useAsync';
import { engine } from './engine';
import type { Item, LearnerItem, ModelItem, TableItem } from './items';
import { loadLearner } from './learners';
import { readItem, readingKey, readingOf } from './readings';
import { fromSnapshot } from './snapshots';
import { type Opened, store } from './store';

export function useTable(item: TableItem | undefined): AsyncResult<Table> {
  // Another tab may have changed how the file is read.
  const key = readingKey(item?.read ?? {});
  const isCurrent = (table: Table) => readingKey(readingOf(table)) === key;
  return useOpened(item, (it, signal) => readItem(it, it.read, signal), { key, isCurrent });
}

export function useModel(item: ModelItem | undefined): AsyncResult<Model> {
  const key = JSON.stringify(item?.columns ?? null);
  const isCurrent = (model: Model) =>
    !item?.columns || key === JSON.stringify(model.columns.map(({ name }) => name));
  async function read({ file, savedAs, columns }: ModelItem, signal: AbortSignal) {
    if (savedAs !== undefined) return fromSnapshot<Model>(file, savedAs, signal);
    return (await engine).readModel(file, columns ? { columns: [...columns] } : {});
  }
  return useOpened(item, read, { key, isCurrent });
}

export function useLearner(item: LearnerItem | undefined): AsyncResult<Bandit | LinearModel> {
  return useOpened(item, ({ file }) => loadLearner(file));
}

/** An item's file is read only when it is first looked at, so a reload costs nothing. */
function useOpened<Source extends Item, Value extends Opened>(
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
      const value = await read(item, signal);
      // Two views may have asked for it at once.
      if (signal.aborted || isHeld()) value.dispose();
      else store.hold(item.id, value);
    },
    [item?.id, reading?.key],
  );
  const value = held();
  if (value) return { value };
  return failed ? { failed, error } : {};
}
