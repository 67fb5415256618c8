import type { ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';
import { type Axis, countAxis } from './axes';
import { formatCount, formatNumber } from './format';
import { useWidth } from './useWidth';

/** A count, such as a round, and the value there. */
export type Point = readonly [count: number, value: number];

export interface Series {
  readonly name: string;
  /** The class that gives it a colour and dashes. */
  readonly look: string;
  readonly points: readonly Point[];
}

/** Where things lie, in pixels, for whoever draws over the curves. */
export interface Frame {
  x(count: number): number;
  y(value: number): number;
  readonly width: number;
  readonly top: number;
  readonly bottom: number;
}

interface Props {
  title: string;
  /** What a screen reader hears in place of the drawing. */
  description: string;
  countName: string;
  lastCount: number;
  values: Axis;
  series: readonly Series[];
  height?: number;
  overlay?: (frame: Frame) => ComponentChildren;
}

const MARGIN = { top: 24, right: 16, bottom: 40, left: 58 };
const MOST_POINTS = 1000;

export function Chart(props: Props) {
  const { title, description, countName, lastCount, values, series, height = 250 } = props;
  // Drawn at its true width, so that the labels keep their size on a phone.
  const figure = useRef<HTMLElement>(null);
  const width = useWidth(figure);
  const { top, left } = MARGIN;
  const right = width - MARGIN.right;
  const bottom = height - MARGIN.bottom;

  const mostTicks = width < 420 ? 4 : 8;
  const counts = countAxis(lastCount, lastCount < 1e6 ? mostTicks : mostTicks / 2);
  const x = (count: number) => left + counts.position(count) * (right - left);
  const y = (value: number) => bottom - values.position(value) * (bottom - top);
  const frame = { x, y, width, top, bottom };

  return (
    <figure ref={figure} class="curves">
      <figcaption>
        <span class="metric">
          {title}
          {values.logarithmic && ', log scale'}
        </span>
        {series.map(({ name, look }) => (
          <span key={name} class={`key ${look}`}>
            {name}
          </span>
        ))}
      </figcaption>
      {width > 0 && (
        <svg height={height} role="img" aria-label={description}>
          {values.ticks.map((tick) => (
            <g key={tick} transform={`translate(0 ${y(tick)})`}>
              <line class="grid" x1={left} x2={right} />
              <text x={left - 8} dy="0.32em" text-anchor="end">
                {formatNumber(tick)}
              </text>
            </g>
          ))}
          <line class="grid" x1={left} x2={right} y1={bottom} y2={bottom} />
          {counts.ticks.map((tick) => (
            <text key={tick} x={x(tick)} y={bottom + 17} text-anchor="middle">
              {formatCount(tick)}
            </text>
          ))}
          <text x={(left + right) / 2} y={height - 4} text-anchor="middle">
            {countName}
          </text>
          {series.map(({ name, look, points }) => (
            <path key={name} class={`curve ${look}`} d={outline(points, frame)} />
          ))}
          {props.overlay?.(frame)}
        </svg>
      )}
    </figure>
  );
}

function outline(points: readonly Point[], { x, y }: Frame): string {
  const stride = Math.ceil(points.length / MOST_POINTS);
  const steps = points.flatMap(([count, value], index) =>
    Number.isFinite(value) && (index % stride === 0 || index === points.length - 1)
      ? `${x(count).toFixed(1)},${y(value).toFixed(1)}`
      : [],
  );
  // The closing step of no length makes a lone point show as a dot.
  return steps.length > 0 ? `M${steps.join('L')}h0` : '';
}
