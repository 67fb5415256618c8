import { useMemo } from 'preact/hooks';
import type { Layout } from './layout';

/** The whole tree from afar, in three paths: its edges, and its leaves of each colour. */
export function Outline({ layout }: { layout: Layout }) {
  const paths = useMemo(() => trace(layout), [layout]);
  return (
    <g class="outline">
      {Object.entries(paths).map(([className, d]) => (
        <path key={className} class={className} d={d} />
      ))}
    </g>
  );
}

function trace(layout: Layout) {
  const paths = { edges: '', raises: '', lowers: '' };
  for (const [{ parent, node, effect }, { x, y, width }] of layout) {
    const from = parent && layout.get(parent);
    if (from) paths.edges += `M${from.x + from.width},${from.y}L${x},${y}h${width}`;
    if (node.kind === 'leaf') paths[effect < 0 ? 'lowers' : 'raises'] += `M${x},${y}h${width}`;
  }
  return paths;
}
