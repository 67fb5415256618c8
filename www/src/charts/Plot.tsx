import type { ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';
import { useWidth } from '../hooks/useWidth';
import { shorten, shortenApart } from '../shared/format';
import type { Axis } from './axes';

export type Point = readonly [x: number, y: number];

/** The plot's scales and bounds, in pixels. */
export interface Frame {
  x(value: number): number;
  y(value: number): number;
  readonly width: number;
  readonly top: number;
  readonly bottom: number;
}

export interface LegendEntry {
  readonly name: string;
  /** The class that gives it a colour and dashes. */
  readonly className: string;
}

interface Props {
  /** Also serves as the name of the y axis. */
  title: string;
  /** What a screen reader hears in place of the drawing. */
  description: string;
  xName: string;
  x: Axis;
  y: Axis;
  keys?: readonly LegendEntry[];
  height?: number | undefined;
  children: (frame: Frame) => ComponentChildren;
}

const MARGIN = { top: 22, right: 18, bottom: 40, left: 54 };
const MAX_POINTS = 1000;
const LETTER_WIDTH = 7;
const MIN_LABEL_ROOM = 11;

/** A pair of axes. It is drawn at its true width, so that labels keep their size on a phone. */
export function Plot({ title, description, xName, x, y, keys, height = 260, children }: Props) {
  const figure = useRef<HTMLElement>(null);
  const width = useWidth(figure);
  const { top, left } = MARGIN;
  const right = width - MARGIN.right;
  const bottom = height - MARGIN.bottom;
  const frame: Frame = {
    x: (value) => left + x.position(value) * (right - left),
    y: (value) => bottom - y.position(value) * (bottom - top),
    width,
    top,
    bottom,
  };

  // Where labels would collide, only every second or third is written.
  const letters = (right - left) / x.ticks.length / LETTER_WIDTH;
  const maxLength = Math.max(MIN_LABEL_ROOM, Math.floor(letters) - 1);
  const labels = shortenApart(x.ticks.map(x.label), maxLength);
  const stride = Math.ceil(Math.max(1, ...labels.map(({ length }) => length)) / letters);

  return (
    <figure ref={figure} class="plot">
      <figcaption>
        <span class="metric">
          {title}
          {y.logarithmic && ', log scale'}
        </span>
        {keys?.map(({ name, className }) => (
          <span key={name} class={`key ${className}`}>
            {name}
          </span>
        ))}
      </figcaption>
      {width > 0 && (
        <svg height={height} role="img" aria-label={description}>
          {y.ticks.map((tick) => (
            <g key={tick} transform={`translate(0 ${frame.y(tick)})`}>
              <line class="grid" x1={left} x2={right} />
              <text class="y-tick" x={left - 8} dy="0.32em" text-anchor="end">
                {y.label(tick)}
              </text>
            </g>
          ))}
          <line class="grid" x1={left} x2={right} y1={bottom} y2={bottom} />
          {x.ticks.map(
            (tick, index) =>
              index % stride === 0 && (
                <text
                  key={tick}
                  class="x-tick"
                  x={frame.x(tick)}
                  y={bottom + 17}
                  text-anchor="middle"
                >
                  {labels[index]}
                </text>
              ),
          )}
          <text x={(left + right) / 2} y={height - 4} text-anchor="middle">
            {shorten(xName, Math.floor(width / LETTER_WIDTH))}
          </text>
          {children(frame)}
        </svg>
      )}
    </figure>
  );
}

interface MarkProps {
  frame: Frame;
  points: readonly Point[];
  className: string;
}

export function Curve({ frame, points, className }: MarkProps) {
  const stride = Math.ceil(points.length / MAX_POINTS);
  const steps = points.flatMap(([x, y], index) =>
    Number.isFinite(y) && (index % stride === 0 || index === points.length - 1)
      ? `${frame.x(x).toFixed(1)},${frame.y(y).toFixed(1)}`
      : [],
  );
  // The closing step of no length makes a lone point show as a dot.
  return <path class={`curve ${className}`} d={steps.length > 0 ? `M${steps.join('L')}h0` : ''} />;
}

/** `className` is `cloud` for many faint dots, and `marks` for a few solid ones. */
export function Dots({ frame, points, className }: MarkProps) {
  return (
    <g class={className}>
      {points.map(([x, y], index) => (
        <circle key={index} cx={frame.x(x)} cy={frame.y(y)} r={className === 'cloud' ? 2.5 : 4.5} />
      ))}
    </g>
  );
}

/** The area between two curves. */
export function Band(props: { frame: Frame; low: readonly Point[]; high: readonly Point[] }) {
  const { frame, low, high } = props;
  const corners = [...low, ...high.toReversed()].map(([x, y]) => `${frame.x(x)},${frame.y(y)}`);
  return <polygon class="band" points={corners.join(' ')} />;
}
