import type { NodeStats } from 'sherwood-ml';
import { DownloadButton } from '../../components/DownloadButton';
import type { Handlers } from './BranchCard';
import { BranchDetails } from './BranchDetails';
import { type Branch, pathTo } from './branches';
import { Drawing, type Scene } from './Drawing';
import { actionForKey } from './keys';
import { Minimap } from './Minimap';
import { toPng, toSvg } from './picture';
import { useTreeView } from './useTreeView';

const ZOOM_STEP = 1.4;

interface Props {
  root: Branch;
  name: string;
  fileStem: string;
  /** What the tree's values are added to. */
  output: string;
  /** The leaf of the row that is being followed. */
  followed: Branch | undefined;
  /** Whether there are rows to give each split a histogram. */
  hasHistograms: boolean;
  stats: readonly NodeStats[] | undefined;
}

/** One tree's drawing and its controls. */
export function TreeView({ root, name, fileStem, output, followed, hasHistograms, stats }: Props) {
  const view = useTreeView(root, hasHistograms, followed);
  const { layout, open, selected } = view;
  const scene: Scene = {
    layout,
    open,
    hasHistograms,
    stats,
    highlighted: pathTo(followed ?? selected),
  };

  const handlers: Handlers = {
    onClick: (branch) => view.select(branch, true),
    onKeyDown(event, branch) {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      const action = actionForKey(event.key, branch, open.has(branch), [...layout.keys()]);
      if (action?.branch) view.select(action.branch, action.toggle);
      else if (event.key === '+' || event.key === '=') view.zoomBy(ZOOM_STEP);
      else if (event.key === '-') view.zoomBy(1 / ZOOM_STEP);
      if (action) event.preventDefault();
    },
  };

  return (
    <>
      <div class="tree-frame">
        <div class="tree-tools">
          <DownloadButton fileName={`${fileStem}.svg`} content={() => toSvg(scene, name)}>
            SVG
          </DownloadButton>
          <DownloadButton fileName={`${fileStem}.png`} content={() => toPng(scene, name)}>
            PNG
          </DownloadButton>
          <small class="grow">
            Click to open, drag to move, pinch <span>or Ctrl-scroll</span> to zoom.{' '}
            <span>Arrow keys work too.</span>
          </small>
          <button type="button" onClick={view.expandAll}>
            Expand all
          </button>
          <button type="button" onClick={view.reset}>
            Reset
          </button>
          <button type="button" onClick={view.fit}>
            Fit
          </button>
          <button type="button" aria-label="Zoom out" onClick={() => view.zoomBy(1 / ZOOM_STEP)}>
            −
          </button>
          <button type="button" aria-label="Zoom in" onClick={() => view.zoomBy(ZOOM_STEP)}>
            +
          </button>
        </div>
        <div class="tree-stage">
          <div ref={view.frame} class="tree-canvas" role="tree" aria-label={name} tabindex={-1}>
            <svg role="presentation" width="100%" height="100%">
              <g ref={view.drawing} class="drawing">
                <Drawing
                  {...scene}
                  selected={selected}
                  drawnArea={view.drawnArea}
                  handlers={handlers}
                />
              </g>
            </svg>
          </div>
          {view.mapCamera && <Minimap layout={layout} camera={view.mapCamera} />}
        </div>
        <ul class="tree-legend" aria-label="Legend">
          <li class="raises">Raises {output}</li>
          <li class="lowers">Lowers it</li>
          <li class="rows">
            Thickness and %: share of{' '}
            {root.node.rows === undefined
              ? 'cover, XGBoost’s weight of the training rows. It is not their count'
              : 'training rows'}
          </li>
          <li>
            <span>
              <i>or missing</i>: where empty cells go
            </span>
          </li>
        </ul>
      </div>
      <BranchDetails branch={selected} output={output} stats={stats?.[selected.node.id]} />
    </>
  );
}
