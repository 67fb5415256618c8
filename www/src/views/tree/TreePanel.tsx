import { useMemo, useRef, useState } from 'preact/hooks';
import type { Model, Table, Tree } from 'sherwood-ml';
import { ErrorNotice } from '../../components/Notices';
import { attempt, useAsync } from '../../hooks/useAsync';
import { useWidth } from '../../hooks/useWidth';
import { formatCount, formatSigned } from '../../shared/format';
import { describeMargin, nameOutput } from '../../shared/outputs';
import { pause } from '../../shared/pause';
import { nameRow, type PickedRow } from '../../shared/rows';
import { engine } from '../../workspace/engine';
import { follow, toBranches } from './branches';
import { TreePicker } from './TreePicker';
import { TreeView } from './TreeView';

/** A debounce, so that dragging through the trees does not query the engine for each. */
const SETTLE_MILLISECONDS = 80;

interface Props {
  model: Model;
  table: Table | undefined;
  /** A row whose path is highlighted. */
  row: PickedRow | undefined;
  onForget: () => void;
}

export function TreePanel(props: Props) {
  if (props.model.treeCount === 0) return <p class="placeholder">This model has no trees.</p>;
  return <Trees {...props} />;
}

function Trees({ model, table, row, onForget }: Props) {
  const panel = useRef<HTMLDivElement>(null);
  const width = useWidth(panel);
  const [index, setIndex] = useState(() => firstTreeOf(model, row?.output ?? 0));
  const { tree, root } = useMemo(() => {
    const tree = model.tree(index);
    return { tree, root: toBranches(tree, model.columns) };
  }, [model, index]);
  const paths = useMemo(() => row && attempt(() => model.paths(row.cells)).value, [model, row]);
  const path = paths?.[index];
  const stats = useAsync(
    async (signal) => {
      await pause(SETTLE_MILLISECONDS);
      return table && (await engine).nodeStats(model, table, { tree: index, signal });
    },
    [model, table, index],
  );
  // Fetching the first tree and drawing it would make too long a task together.
  const hasPaused = useAsync(() => pause().then(() => true), []).value;
  const name = nameTree(model, tree);
  // On a phone the cards stay narrow, and a split's histogram is below the tree.
  const hasHistograms = table !== undefined && !stats.failed && width >= 700;

  return (
    <div ref={panel} class="stack">
      <TreePicker model={model} index={index} name={name} onPick={setIndex} />
      {row && path && (
        <div class="notice good controls centred following">
          <span class="grow">
            {nameRow(row)}
            {row.edited && row.index !== undefined && ','} takes the green path, and gets{' '}
            {formatSigned(path.value)} from this tree.
          </span>
          <button type="button" onClick={onForget}>
            Stop following
          </button>
        </div>
      )}
      {stats.failed && <ErrorNotice title="Could not count the table's rows" error={stats.error} />}
      {hasPaused && width > 0 && (
        <TreeView
          key={`${index} ${hasHistograms}`}
          {...{ root, name, hasHistograms }}
          fileStem={`tree-${index + 1}`}
          output={describeMargin(model, tree.output)}
          followed={path && follow(root, path.nodes)}
          stats={stats.value}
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
