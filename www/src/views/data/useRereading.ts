import { useRef, useState } from 'preact/hooks';
import type { Table } from 'sherwood-ml';
import { useLongJob } from '../../hooks/useLongJob';
import type { ReadSettings, Shape, TableItem } from '../../workspace/items';
import { readItem, readingOf } from '../../workspace/readings';
import { store } from '../../workspace/store';

export type Rereading = ReturnType<typeof useRereading>;

/** Reads a table's file another way. Only settings that work are kept. */
export function useRereading(item: TableItem) {
  const { state, start, clear } = useLongJob(item.id);
  const [tried, setTried] = useState(item.read);
  const [retyped, setRetyped] = useState<readonly string[]>([]);
  /** Whether the latest change was of formulas or the filter, which show their own faults. */
  const [isShaping, setShaping] = useState(false);
  const underWay = useRef<Promise<boolean> | undefined>(undefined);
  const held = () => store.opened(item.id) as Table;

  async function replaceTable(read: ReadSettings, signal: AbortSignal) {
    const table = await readItem(item, read, signal);
    if (signal.aborted) return table;
    const numbers = new Set(held().columns.flatMap((it) => (it.type === 'number' ? it.name : [])));
    const lost = table.columns.filter(
      ({ name, type }) => type !== 'number' && numbers.has(name) && read.types?.[name] !== type,
    );
    setRetyped(lost.map(({ name }) => name));
    store.hold(item.id, table);
    store.change(item, { read: readingOf(table) });
    return {};
  }

  function reread(read: ReadSettings, shapes = false) {
    setTried(read);
    setShaping(shapes);
    start((signal) => {
      const reading = replaceTable(read, signal);
      const settle = (isRead: boolean) => {
        if (underWay.current === outcome) underWay.current = undefined;
        return isRead;
      };
      const outcome: Promise<boolean> = reading.then(
        () => settle(true),
        () => settle(false),
      );
      underWay.current = outcome;
      return reading;
    });
  }

  /** The table, once any rereading under way has ended. */
  async function settled(): Promise<Table> {
    let isRead = true;
    while (underWay.current) isRead = await underWay.current;
    if (!isRead) throw new Error('The file was not read with the change that you made before.');
    return held();
  }

  // A further change adds to the one under way.
  const read = state.status === 'running' ? tried : item.read;

  /** Gives whether it worked. */
  async function reshape({ add = [], filter }: Shape): Promise<boolean> {
    reread({ ...read, shape: add.length > 0 || filter ? { add, filter } : undefined }, true);
    return (await underWay.current) ?? false;
  }

  return { state, read, tried, retyped, isShaping, reread, reshape, settled, dismiss: clear };
}
