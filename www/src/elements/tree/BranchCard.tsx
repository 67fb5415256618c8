import { useMemo } from 'preact/hooks';
import type { Distribution } from 'sherwood-ml';
import { Histogram } from '../../charts/Histogram';
import { formatFeature } from '../../shared/features';
import { formatShare, formatSigned } from '../../shared/format';
import { markOf } from './BranchDetails';
import type { Branch } from './branches';
import { clipSmall, describeBranch, shortCondition } from './labels';
import { type Box, SPLIT_WIDTH } from './layout';

/** How a card answers the pointer and the keyboard. An exported one has none of this. */
export interface Handlers {
  onClick(branch: Branch): void;
  onKeyDown(event: KeyboardEvent, branch: Branch): void;
}

interface Props {
  branch: Branch;
  box: Box;
  open: boolean;
  selected: boolean;
  /** Whether its box has room for a histogram, which may still be loading. */
  hasHistograms: boolean;
  distribution: Distribution | undefined;
  handlers: Handlers | undefined;
}

const INSET = 10;
const PLOT = { width: SPLIT_WIDTH - 14, height: 21 };

export function BranchCard({
  branch,
  box,
  open,
  selected,
  hasHistograms,
  distribution,
  handlers,
}: Props) {
  const { node, parent, condition, share, effect } = branch;
  const isLeaf = node.kind === 'leaf';
  const { height } = box;
  const width = box.width - (hasHistograms && !isLeaf ? SPLIT_WIDTH : 0);
  // Measuring text is slow, and every card renders again whenever the selection moves.
  const { label, description, feature } = useMemo(
    () => ({
      label: condition ? shortCondition(condition, width - 2 * INSET) : 'All rows',
      description: describeBranch(branch),
      feature: node.kind === 'leaf' ? '' : clipSmall(formatFeature(node), PLOT.width),
    }),
    [branch, width],
  );
  const value = condition || isLeaf ? formatSigned(node.value) : formatShare(share);
  const tint = {
    class: effect < 0 ? 'tint lowers' : 'tint raises',
    // The square root keeps small effects visible beside one very large one.
    'fill-opacity': Math.sqrt(Math.abs(effect)).toFixed(2),
  };

  return (
    <g
      class={isLeaf ? 'card leaf' : 'card'}
      transform={`translate(${box.x} ${box.y})`}
      data-node={node.id}
      role="treeitem"
      tabindex={selected ? 0 : -1}
      aria-level={node.depth + 1}
      aria-setsize={parent ? parent.children.length : 1}
      aria-posinset={parent ? parent.children.indexOf(branch) + 1 : 1}
      aria-expanded={isLeaf ? undefined : open}
      aria-selected={selected}
      onClick={() => handlers?.onClick(branch)}
      onKeyDown={(event) => handlers?.onKeyDown(event, branch)}
    >
      <title>{description}</title>
      <rect class="body" width={box.width} height={height} rx="8" />
      {isLeaf && <rect {...tint} x="1" y="1" width={width - 2} height={height - 2} rx="7" />}
      <text class="condition" x={INSET} y="19">
        {label}
      </text>
      {condition && (
        <text class="share" x={INSET} y="36">
          {formatShare(share)}
          {condition.takesMissing && <tspan class="missing"> · or missing</tspan>}
        </text>
      )}
      {condition && !isLeaf && (
        <rect {...tint} x={width - 80} y="24" width="70" height="17" rx="4" />
      )}
      <text
        class="value"
        x={condition ? width - 45 : INSET}
        y="36.5"
        text-anchor={condition ? 'middle' : 'start'}
      >
        {value}
      </text>
      {hasHistograms && node.kind !== 'leaf' && (
        <g transform={`translate(${width} 19)`}>
          <text class="feature" y="-5">
            {feature}
          </text>
          {distribution && <Histogram distribution={distribution} {...PLOT} {...markOf(node)} />}
        </g>
      )}
      {!isLeaf && (
        <g class="toggle" transform={`translate(${box.width} ${height / 2})`}>
          <circle r="8" />
          <path d={open ? 'M-4 0h8' : 'M-4 0h8M0 -4v8'} />
        </g>
      )}
    </g>
  );
}
