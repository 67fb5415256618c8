import { BranchCard } from './BranchCard';
import { BranchDetails } from './BranchDetails';
import { type Branch, pathTo } from './branches';
import { actionForKey } from './keys';
import { edgePath, edgeWidth, type Layout } from './layout';
import { useTreeView } from './useTreeView';

const ZOOM_STEP = 1.4;

/** One tree's drawing and its controls. `output` names what the tree's values are added to. */
export function TreeView({ root, name, output }: { root: Branch; name: string; output: string }) {
  const view = useTreeView(root);
  const { layout, open, selected } = view;

  function onKeyDown(event: KeyboardEvent, branch: Branch) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const action = actionForKey(event.key, branch, open.has(branch), [...layout.keys()]);
    if (action?.branch) view.select(action.branch, action.toggle);
    else if (event.key === '+' || event.key === '=') view.zoomBy(ZOOM_STEP);
    else if (event.key === '-') view.zoomBy(1 / ZOOM_STEP);
    if (action) event.preventDefault();
  }

  return (
    <>
      <div class="tree-frame">
        <div class="tree-tools">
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
          <small class="grow">
            Click a branch to open it, drag to move, pinch or Ctrl-scroll to zoom. Arrow keys work
            too.
          </small>
        </div>
        <div ref={view.frame} class="tree-canvas" role="tree" aria-label={name} tabindex={-1}>
          <svg role="presentation" width="100%" height="100%">
            <g ref={view.drawing} class="drawing">
              <Edges layout={layout} selected={selected} />
              {[...layout].map(([branch, box]) => (
                <BranchCard
                  key={branch.node.id}
                  branch={branch}
                  box={box}
                  open={open.has(branch)}
                  selected={branch === selected}
                  onClick={() => view.select(branch, true)}
                  onKeyDown={(event) => onKeyDown(event, branch)}
                />
              ))}
            </g>
          </svg>
        </div>
        <ul class="tree-legend" aria-label="Legend">
          <li class="raises">Raises {output}</li>
          <li class="lowers">Lowers it</li>
          <li class="rows">Thickness and %: share of training rows</li>
          <li>
            <span>
              <i>or missing</i>: where empty cells go
            </span>
          </li>
        </ul>
      </div>
      <BranchDetails branch={selected} output={output} />
    </>
  );
}

function Edges({ layout, selected }: { layout: Layout; selected: Branch }) {
  const lit = new Set(pathTo(selected));
  return (
    <g>
      {[...layout].map(([branch, box]) => {
        const from = branch.parent && layout.get(branch.parent);
        return (
          from && (
            <path
              key={branch.node.id}
              class={lit.has(branch) ? 'edge lit' : 'edge'}
              data-to={branch.node.id}
              d={edgePath(branch, from, box)}
              stroke-width={edgeWidth(branch)}
            />
          )
        );
      })}
    </g>
  );
}
