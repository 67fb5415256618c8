import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { type Branch, splitsWithin } from './branches';
import { Camera } from './Camera';
import { enclose, type Layout, layOut } from './layout';

/** Below this the labels cannot be read, so a first view would rather run off the edge. */
const READABLE_SCALE = 0.85;
/** Small print, but a tree of depth 6 spans a desktop. Fit is there for the overview. */
const EXPANDED_SCALE = 0.62;

interface View {
  readonly open: ReadonlySet<Branch>;
  readonly selected: Branch;
  /** Where the camera goes once this view is drawn. */
  readonly aim: (camera: Camera, layout: Layout) => void;
}

const fitAll = (leastScale?: number) => (camera: Camera, layout: Layout) =>
  camera.fit(enclose([...layout.values()]), leastScale);

const isNarrow = () => window.innerWidth < 900;

function firstView(root: Branch): View {
  const levels = isNarrow() ? 2 : 3;
  return { open: new Set(splitsWithin(root, levels)), selected: root, aim: fitAll(READABLE_SCALE) };
}

/** Which branches are open, which is selected, and a camera that follows both. */
export function useTreeView(root: Branch) {
  const frame = useRef<HTMLDivElement>(null);
  const drawing = useRef<SVGGElement>(null);
  const camera = useRef<Camera>(null);
  const [view, setView] = useState(() => firstView(root));
  const { open, selected } = view;
  const layout = useMemo(() => layOut(root, open), [root, open]);

  useLayoutEffect(() => {
    if (!frame.current || !drawing.current) return;
    camera.current ??= new Camera(frame.current, drawing.current);
    view.aim(camera.current, layout);
  }, [view, layout]);

  function select(branch: Branch, toggle = false) {
    const toggles = toggle && branch.children.length > 0;
    const nextOpen = toggles ? withToggled(open, branch) : open;
    const before = layout.get(branch);
    frame.current
      ?.querySelector<SVGGElement>(`[data-node="${branch.node.id}"]`)
      ?.focus({ preventScroll: true });

    function aim(camera: Camera, next: Layout) {
      const after = next.get(branch);
      if (!before || !after) return;
      // The card stays under the pointer while the rest of the tree makes room.
      camera.panBy(before.x - after.x, before.y - after.y);
      const opened = toggles ? branch.children.flatMap((child) => next.get(child) ?? []) : [];
      camera.reveal(enclose([after, ...opened]));
    }
    setView({ open: nextOpen, selected: branch, aim });
  }

  function expandAll() {
    const all = new Set(splitsWithin(root, Number.POSITIVE_INFINITY));
    setView({ open: all, selected, aim: fitAll(isNarrow() ? 0 : EXPANDED_SCALE) });
  }

  return {
    frame,
    drawing,
    layout,
    open,
    selected,
    select,
    expandAll,
    reset: () => setView(firstView(root)),
    fit: () => setView({ open, selected, aim: fitAll() }),
    zoomBy: (factor: number) => camera.current?.zoomBy(factor),
  };
}

function withToggled(open: ReadonlySet<Branch>, branch: Branch): ReadonlySet<Branch> {
  const next = new Set(open);
  if (!next.delete(branch)) next.add(branch);
  return next;
}
