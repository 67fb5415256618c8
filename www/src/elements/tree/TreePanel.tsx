import { useMemo, useRef } from 'preact/hooks';
import type { Model, Table, Tree, Workspace } from 'sherwood-ml';
import { ErrorNotice } from '../../components/Notices';
import { attempt, useAsync } from '../../hooks/useAsync';
import { useWidth } from '../../hooks/useWidth';
import { formatCount, formatSigned } from '../../shared/format';
import { describeMargin, nameOutput } from '../../shared/outputs';
import { pause } from '../../shared/pause';
import { follow, toBranches } from './branches';
import { TreePicker } from './TreePicker';
import { TreeView } from './TreeView';

/** A debounce, so that dragging through the trees does not query the engine for each. */
const SETTLE_MILLISECONDS = 80;

interface Props {
  model: Model;
  index: number | undefined;
  /** Without an index, its first tree is shown. */
  output: number | undefined;
  table: Table | undefined;
  workspace: Workspace | undefined;
  /** A row whose path is highlighted. */
  row: object | undefined;
  rowName: string;
  onPick: (index: number) => void;
  onForget: () => void;
}

export function TreePanel(props: Props) {
  if (props.model.treeCount === 0) return <p class="placeholder">This model has no trees.</p>;
  return <Trees {...props} />;
}

function Trees(props: Props) {
  const { model, table, workspace, row, rowName, onPick, onForget } = props;
  const panel = useRef<HTMLDivElement>(null);
  const width = useWidth(panel);
  const first = useMemo(() => firstTreeOf(model, props.output ?? 0), [model]);
  const index = props.index ?? first;
  const { tree, root } = useMemo(() => {
    const tree = model.tree(index);
    return { tree, root: toBranches(tree, model.columns) };
  }, [model, index]);
  const paths = useMemo(() => attempt(() => row && model.paths(row)), [model, row]);
  const path = paths.value?.[index];
  const stats = useAsync(
    async (signal) => {
      await pause(SETTLE_MILLISECONDS);
      return table && workspace?.nodeStats(model, table, { tree: index, signal });
    },
    [model, table, workspace, index],
  );
  // The mean of times that were cut short would pass for how long rows last.
  const shownStats = useMemo(
    () =>
      model.task === 'survival' ? stats.value?.map(({ targetMean, ...it }) => it) : stats.value,
    [stats.value],
  );
  // Fetching the first tree and drawing it would make too long a task together.
  const hasPaused = useAsync(() => pause().then(() => true), []).value;
  const name = nameTree(model, tree);
  // On a phone the cards stay narrow, and a split's histogram is below the tree.
  const hasHistograms = table !== undefined && !stats.failed && width >= 700;

  return (
    <div ref={panel} class="stack">
      <TreePicker model={model} index={index} name={name} onPick={onPick} />
      {row && path && (
        <div class="notice good controls centred following">
          <span class="grow">
            {rowName}
            {rowName.includes(',') && ','} takes the green path, and gets {formatSigned(path.value)}{' '}
            from this tree.
          </span>
          <button type="button" onClick={onForget}>
            Stop following
          </button>
        </div>
      )}
      {paths.failed && <ErrorNotice title="Could not follow the row" error={paths.error} />}
      {stats.failed && <ErrorNotice title="Could not count the table's rows" error={stats.error} />}
      {hasPaused && width > 0 && (
        <TreeView
          key={`${index} ${hasHistograms}`}
          {...{ root, name, hasHistograms }}
          fileStem={`tree-${index + 1}`}
          output={describeMargin(model, tree.output)}
          followed={path && follow(root, path.nodes)}
          stats={shownStats}
        />
      )}
    </div>
  );
}

function firstTreeOf(model: Model, output: number): number {
  for (let index = 0; output > 0 && index < model.treeCount; index++) {
    if (model.tree(index).output === output) return index;
  }
  return 0;
}

function nameTree(model: Model, { index, round, output }: Tree): string {
  const place = `Tree ${formatCount(index + 1)} of ${formatCount(model.treeCount)}`;
  const whose =
    model.outputs > 1 ? `, ${model.classes ? 'class ' : ''}${nameOutput(model, output)}` : '';
  return `${place}: round ${formatCount(round + 1)}${whose}`;
}
