import { useMemo } from 'preact/hooks';
import { formatShare, formatSigned } from '../shared/format';
import type { Branch } from './branches';
import { describeBranch, LABEL_FONT, shortCondition } from './labels';
import type { Box } from './layout';

interface Props {
  branch: Branch;
  box: Box;
  open: boolean;
  selected: boolean;
  onClick: () => void;
  onKeyDown: (event: KeyboardEvent) => void;
}

const INSET = 12;

export function BranchCard({ branch, box, open, selected, onClick, onKeyDown }: Props) {
  const { node, parent, condition, share } = branch;
  const { width, height } = box;
  const isLeaf = node.kind === 'leaf';
  // Measuring text is slow, and every card renders again whenever the selection moves.
  const { label, description } = useMemo(
    () => ({
      label: branch.condition ? shortCondition(branch.condition, width - 2 * INSET) : 'All rows',
      description: describeBranch(branch),
    }),
    [branch, width],
  );

  return (
    <g
      class={isLeaf ? 'card leaf' : 'card'}
      style={{ '--effect': effectColour(branch.effect) }}
      transform={`translate(${box.x} ${box.y})`}
      data-node={node.id}
      role="treeitem"
      tabindex={selected ? 0 : -1}
      aria-label={description}
      aria-level={node.depth + 1}
      aria-setsize={parent ? parent.children.length : 1}
      aria-posinset={parent ? parent.children.indexOf(branch) + 1 : 1}
      aria-expanded={isLeaf ? undefined : open}
      aria-selected={selected}
      onClick={onClick}
      onKeyDown={onKeyDown}
    >
      <title>{description}</title>
      <rect class="body" width={width} height={height} rx="8" />
      <text class="condition" x={INSET} y="19" style={{ font: LABEL_FONT }}>
        {label}
      </text>
      {condition && (
        <text class="share" x={INSET} y="36">
          {formatShare(share)}
          {condition.takesMissing && <tspan class="missing"> · or missing</tspan>}
        </text>
      )}
      {condition && !isLeaf && (
        <rect class="swatch" x={width - 82} y="24" width="68" height="17" rx="4" />
      )}
      <text
        class="value"
        x={condition ? width - 48 : INSET}
        y="36.5"
        text-anchor={condition ? 'middle' : 'start'}
      >
        {condition || isLeaf ? formatSigned(node.value) : formatShare(share)}
      </text>
      {!isLeaf && (
        <g class="knob" transform={`translate(${width} ${height / 2})`}>
          <circle r="9" />
          <path d={open ? 'M-4 0h8' : 'M-4 0h8M0 -4v8'} />
        </g>
      )}
    </g>
  );
}

/** The square root keeps small effects visible beside one very large one. */
function effectColour(effect: number): string {
  const strength = Math.round(100 * Math.sqrt(Math.abs(effect)));
  return `color-mix(in oklab, var(${effect < 0 ? '--lowers' : '--raises'}) ${strength}%, var(--surface))`;
}
