import { hierarchy, tree } from 'd3-hierarchy';
import type { Branch } from './branches';

export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** Where each visible branch's card goes, in reading order. */
export type Layout = ReadonlyMap<Branch, Box>;

const CARD = { width: 212, height: 46 };
const ROOT_WIDTH = 84;
/** What a split's histogram adds to its card. */
export const SPLIT_WIDTH = 92;
const GAP = { across: 40, down: 10 };
const MAX_EDGE_WIDTH = 28;
const MIN_EDGE_WIDTH = 1;

/** Left to right, since labels are wide: siblings stack, and no text has to shrink or overlap. */
export function layOut(root: Branch, open: ReadonlySet<Branch>, hasHistograms: boolean): Layout {
  const extra = hasHistograms ? SPLIT_WIDTH : 0;
  const visible = hierarchy(root, (branch) => (open.has(branch) ? branch.children : undefined));
  const place = tree<Branch>()
    .nodeSize([CARD.height + GAP.down, CARD.width + extra + GAP.across])
    .separation((a, b) => (a.parent === b.parent ? 1 : 1.15));
  const layout = new Map<Branch, Box>();
  // d3 grows its trees downwards, so its x is our y.
  place(visible).eachBefore(({ data, depth, x, y }) => {
    const width = depth === 0 ? ROOT_WIDTH : CARD.width;
    const whole = width + (data.children.length > 0 ? extra : 0);
    layout.set(data, { x: y + CARD.width - width, y: x, width: whole, height: CARD.height });
  });
  return layout;
}

export function enclose(boxes: readonly Box[]): Box {
  return boxes.reduce((a, b) => {
    const x = Math.min(a.x, b.x);
    const y = Math.min(a.y, b.y);
    const width = Math.max(a.x + a.width, b.x + b.width) - x;
    const height = Math.max(a.y + a.height, b.y + b.height) - y;
    return { x, y, width, height };
  });
}

export function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function edgeWidth(branch: Branch): number {
  return Math.max(MIN_EDGE_WIDTH, branch.share * MAX_EDGE_WIDTH);
}

/** Two edges leave their parent side by side, so its rows can be seen to divide. */
export function edgePath(branch: Branch, from: Box, to: Box): string {
  const { parent } = branch;
  const spare = parent ? (edgeWidth(parent) - edgeWidth(branch)) / 2 : 0;
  const startX = from.x + from.width;
  const startY = from.y + from.height / 2 + (parent?.children[0] === branch ? -spare : spare);
  const endY = to.y + to.height / 2;
  const middleX = (startX + to.x) / 2;
  return `M${startX},${startY}C${middleX},${startY} ${middleX},${endY} ${to.x},${endY}`;
}
