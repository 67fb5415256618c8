import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { type Branch, pathTo, splitsWithin } from './branches';
import { Camera, READABLE_SCALE } from './Camera';
import { type Box, enclose, type Layout, layOut } from './layout';

/** With more cards than this open, a tree is far larger than its frame. */
const MAX_WITHOUT_MAP = 63;
/** The scale at which a tree of depth 6 just fits across a desktop screen. */
const EXPANDED_SCALE = 0.62;

interface View {
  readonly open: ReadonlySet<Branch>;
  readonly selected: Branch;
  /** Where the camera goes once this view is drawn. */
  readonly moveCamera: (camera: Camera, layout: Layout) => void;
}

const fitAll = (minScale?: number) => (camera: Camera, layout: Layout) =>
  camera.fit(enclose([...layout.values()]), minScale);

const isNarrow = () => innerWidth < 900;

/** Until the camera says what is in view, a large tree draws nothing. */
const EMPTY_AREA: Box = { x: 0, y: 0, width: 0, height: 0 };

function firstView(root: Branch, followed: Branch | undefined): View {
  if (followed) {
    const moveCamera = (camera: Camera, layout: Layout) => {
      fitAll(READABLE_SCALE)(camera, layout);
      const leaf = layout.get(followed);
      if (leaf) camera.reveal(leaf);
    };
    return { open: new Set(pathTo(followed).slice(0, -1)), selected: followed, moveCamera };
  }
  const levels = isNarrow() ? 2 : 3;
  return {
    open: new Set(splitsWithin(root, levels)),
    selected: root,
    moveCamera: fitAll(READABLE_SCALE),
  };
}

/** Which branches are open, which is selected, and a camera that follows both. */
export function useTreeView(root: Branch, hasHistograms: boolean, followed: Branch | undefined) {
  const frame = useRef<HTMLDivElement>(null);
  const drawing = useRef<SVGGElement>(null);
  const camera = useRef<Camera>(null);
  const [view, setView] = useState(() => firstView(root, followed));
  const [drawnArea, setDrawnArea] = useState(EMPTY_AREA);
  const { open, selected } = view;
  const layout = useMemo(() => layOut(root, open, hasHistograms), [root, open, hasHistograms]);

  useLayoutEffect(() => {
    if (!frame.current || !drawing.current) return;
    camera.current ??= new Camera(frame.current, drawing.current, setDrawnArea);
    view.moveCamera(camera.current, layout);
  }, [view, layout]);

  function select(branch: Branch, toggle = false) {
    const toggles = toggle && branch.children.length > 0;
    const nextOpen = toggles ? withToggled(open, branch) : open;
    const before = layout.get(branch);

    function moveCamera(camera: Camera, next: Layout) {
      // Only now is the card sure to be drawn.
      frame.current
        ?.querySelector<SVGGElement>(`[data-node="${branch.node.id}"]`)
        ?.focus({ preventScroll: true });
      const after = next.get(branch);
      if (!before || !after) return;
      // The card stays under the pointer while the rest of the tree makes room.
      camera.panBy(before.x - after.x, before.y - after.y);
      const opened = toggles ? branch.children.flatMap((child) => next.get(child) ?? []) : [];
      camera.reveal(enclose([after, ...opened]));
    }
    setView({ open: nextOpen, selected: branch, moveCamera });
  }

  function expandAll() {
    const all = new Set(splitsWithin(root, Number.POSITIVE_INFINITY));
    function moveCamera(camera: Camera, next: Layout) {
      fitAll(EXPANDED_SCALE)(camera, next);
      // Near its root a large tree is nothing but long edges, so go to where it is densest.
      if (next.size <= MAX_WITHOUT_MAP) return;
      const top = densestBelow(selected);
      const below = splitsWithin(top, Number.POSITIVE_INFINITY).flatMap(({ children }) => children);
      const { x, y, width, height } = enclose(
        [top, ...below].flatMap((one) => next.get(one) ?? []),
      );
      camera.lookAt(x + width / 2, y + height / 2);
    }
    setView({ open: all, selected, moveCamera });
  }

  return {
    frame,
    drawing,
    layout,
    drawnArea,
    /** The camera, if the tree is large enough to need a map. */
    mapCamera: layout.size > MAX_WITHOUT_MAP ? camera.current : null,
    open,
    selected,
    select,
    expandAll,
    reset: () => setView(firstView(root, followed)),
    fit: () => setView({ open, selected, moveCamera: fitAll() }),
    zoomBy: (factor: number) => camera.current?.zoomBy(factor),
  };
}

/** Going down by the larger branch, the first that has only a screenful of splits left. */
function densestBelow(branch: Branch): Branch {
  const size = (one: Branch) => splitsWithin(one, Number.POSITIVE_INFINITY).length;
  const [larger] = branch.children.toSorted((a, b) => size(b) - size(a));
  return larger && size(branch) > 7 ? densestBelow(larger) : branch;
}

function withToggled(open: ReadonlySet<Branch>, branch: Branch): ReadonlySet<Branch> {
  const next = new Set(open);
  if (!next.delete(branch)) next.add(branch);
  return next;
}
