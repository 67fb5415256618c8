import { useRef, useState } from 'preact/hooks';
import type { Table } from 'sherwood-ml';
import { useLongJob } from '../../hooks/useLongJob';
import type { ReadSettings, TableItem } from '../../workspace/items';
import { readingOf, readTable } from '../../workspace/readings';
import { store } from '../../workspace/store';

export type Rereading = ReturnType<typeof useRereading>;

/** Reads a table's file another way. Only settings that work are kept. */
export function useRereading(item: TableItem) {
  const { state, start, clear } = useLongJob(item.id);
  const [tried, setTried] = useState(item.read);
  const [retyped, setRetyped] = useState<readonly string[]>([]);
  const underWay = useRef<Promise<boolean> | undefined>(undefined);
  const held = () => store.opened(item.id) as Table;

  async function replaceTable(read: ReadSettings, signal: AbortSignal) {
    const table = await readTable(item.file, read, { signal });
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

  function reread(read: ReadSettings) {
    setTried(read);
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
  return { state, read, tried, retyped, reread, settled, dismiss: clear };
}
