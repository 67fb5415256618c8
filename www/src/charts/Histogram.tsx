import type { Distribution } from 'sherwood-ml';

interface Props {
  distribution: Distribution;
  width: number;
  height: number;
  /** Of numbers: a line is drawn here, and the bars beyond it are marked. */
  threshold?: number | undefined;
  /** Of categories: those to mark. */
  marked?: readonly string[] | undefined;
}

/** Bars for numbers in bins, or for the commonest categories. It goes inside an SVG. */
export function Histogram({ distribution, width, height, threshold, marked }: Props) {
  const { counts, edges = [], categories = [] } = distribution;
  const tallest = Math.max(1, ...counts);
  const step = width / Math.max(1, counts.length);
  const gap = Math.min(3, step / 5);
  const [low = 0, high = 0] = [edges[0], edges.at(-1)];
  const cut =
    threshold === undefined
      ? undefined
      : width * Math.min(1, Math.max(0, (threshold - low) / (high - low || 1)));
  const isMarked = (bar: number) =>
    cut === undefined ? marked?.includes(categories[bar] ?? '') : (bar + 0.5) * step >= cut;

  return (
    <g class="histogram">
      {counts.map((count, bar) => {
        // A bin with any rows must not look empty.
        const size = count && Math.max(1, (height * count) / tallest);
        const className = isMarked(bar) ? 'bin marked' : 'bin';
        return (
          <rect
            key={bar}
            class={className}
            x={bar * step}
            y={height - size}
            width={step - gap}
            height={size}
          />
        );
      })}
      {cut !== undefined && <line class="threshold" x1={cut} x2={cut} y1="-1" y2={height + 2} />}
    </g>
  );
}
