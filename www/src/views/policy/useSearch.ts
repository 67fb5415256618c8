import { useState } from 'preact/hooks';
import type { Log, PolicyProgress, Table } from 'sherwood-ml';
import { useLongJob } from '../../hooks/useLongJob';
import { engine } from '../../workspace/engine';
import { type Item, type LogItem, newId, type TableItem } from '../../workspace/items';
import type { Finding, SearchRequest } from '../../workspace/notes';
import { store } from '../../workspace/store';
import { useResults } from '../../workspace/useResults';
import { analyse } from './experiment';
import { toFinding } from './finding';

export type Search = ReturnType<typeof useSearch>;

/** The policies found in a table or a log, and the search under way. */
export function useSearch(
  item: TableItem | LogItem,
  picked: Item,
  settledTable?: () => Promise<Table>,
) {
  const { state, start, cancel } = useLongJob(item.id);
  const { current: policy, choose } = useResults(item, 'policy', picked);
  const [progress, setProgress] = useState<PolicyProgress[]>([]);
  const [tab, setTab] = useState('Policy');

  async function toLog({ table, log }: SearchRequest, signal: AbortSignal): Promise<Log> {
    const ws = await engine;
    if (!table || !settledTable) return ws.readLog(item.file, { ...log, signal });
    return ws.logFromTable(await settledTable(), { ...table, signal });
  }

  /** `known` is the same log's experiment, if that has been worked out. */
  function find(request: SearchRequest, known?: Finding['experiment']) {
    const steps: PolicyProgress[] = [];
    setProgress(steps);
    start(async (signal) => {
      const log = await toLog(request, signal);
      const controls = (from: number, to: number) => ({
        signal,
        onProgress: ({ stage, share }: PolicyProgress) =>
          void steps.push({ stage, share: from + share * (to - from) }),
      });
      const work = async () =>
        [
          known ?? (await analyse(log, request, controls(0, 0.4))),
          await (await engine).findPolicy(log, {
            ...request.options,
            ...controls(known ? 0 : 0.4, 1),
          }),
        ] as const;
      const [experiment, found] = await work().finally(() => log.dispose());
      const file = new File([found.policy.save()], 'policy.sherwood');
      const finding = toFinding(found, log, request, experiment);
      for (const each of [found.policy, found.tree, found.boosted]) each?.dispose();

      const id = newId();
      store.add({ kind: 'policy', id, name: 'Policy 1', file, sourceId: item.id, finding });
      choose(id);
      setTab((shown) => (shown === 'Data' ? 'Policy' : shown));
      return {};
    });
  }

  /** The same search, with more of a table's columns left out. */
  function findWithout(request: SearchRequest, columns: readonly string[]) {
    const { table } = request;
    if (item.kind !== 'table' || !table) return;
    store.change(item, { leftOut: [...new Set([...item.leftOut, ...columns])] });
    find({ ...request, table: { ...table, ignore: [...(table.ignore ?? []), ...columns] } });
  }

  /** The same search, with columns that were left out for looking like ids or consequences. */
  function findWith({ table, log, options }: SearchRequest, columns: readonly string[]) {
    const keep = [...((table ?? log)?.keep ?? []), ...columns];
    find(table ? { table: { ...table, keep }, options } : { log: { ...log, keep }, options });
  }

  /** The same search, for a policy that treats at most a share of the rows. */
  function findWithin({ request, experiment }: Finding, share: number) {
    const baseline = experiment && { action: experiment.baseline };
    find(
      {
        ...request,
        options: { ...request.options, baseline, budget: share < 1 ? { share } : undefined },
      },
      experiment,
    );
  }

  return { state, progress, policy, tab, setTab, find, findWith, findWithin, findWithout, cancel };
}
