import type { NodeStats } from 'sherwood-ml';
import { BranchCard, type Handlers } from './BranchCard';
import type { Branch } from './branches';
import { type Box, edgePath, edgeWidth, enclose, type Layout, overlap } from './layout';
import { Outline } from './Outline';

/** More cards than this would make dragging stutter, and be too small to read. */
const MAX_CARDS = 300;

export interface Scene {
  readonly layout: Layout;
  readonly open: ReadonlySet<Branch>;
  /** The path whose edges are coloured. */
  readonly highlighted: readonly Branch[];
  readonly hasHistograms: boolean;
  readonly stats: readonly NodeStats[] | undefined;
}

interface Props extends Scene {
  selected?: Branch;
  /** The part that is in or near view. Without it, everything is drawn in full. */
  drawnArea?: Box | undefined;
  handlers?: Handlers;
}

export function Drawing({
  layout,
  open,
  highlighted,
  hasHistograms,
  stats,
  selected,
  drawnArea,
  handlers,
}: Props) {
  const edges = [...layout].map(([branch, box]) => {
    const from = branch.parent && layout.get(branch.parent);
    return { branch, box, from };
  });
  const isLarge = drawnArea !== undefined && layout.size > MAX_CARDS;
  const isNear = (box: Box) => !isLarge || overlap(box, drawnArea);
  const isCrowded = isLarge && edges.filter(({ box }) => isNear(box)).length > MAX_CARDS;

  return (
    <>
      {isCrowded && <Outline layout={layout} />}
      <g>
        {edges.map(
          ({ branch, box, from }) =>
            from &&
            (isCrowded ? highlighted.includes(branch) : isNear(enclose([from, box]))) && (
              <path
                key={branch.node.id}
                class={highlighted.includes(branch) ? 'edge highlighted' : 'edge'}
                data-to={branch.node.id}
                d={edgePath(branch, from, box)}
                stroke-width={edgeWidth(branch)}
              />
            ),
        )}
      </g>
      <g>
        {edges
          .filter(({ branch, box }) => branch === selected || (!isCrowded && isNear(box)))
          .map(({ branch, box }) => (
            <BranchCard
              key={branch.node.id}
              {...{ branch, box, hasHistograms, handlers }}
              open={open.has(branch)}
              selected={branch === selected}
              distribution={stats?.[branch.node.id]?.distribution}
            />
          ))}
      </g>
    </>
  );
}
