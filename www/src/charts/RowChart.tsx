import type { ComponentChildren } from 'preact';
import type { Axis } from './axes';

/** A value's horizontal position, as an SVG percentage. */
export type ToX = (value: number) => string;

export interface ChartRow {
  readonly name: ComponentChildren;
  /** The row's value as text, since its drawing is hidden from screen readers. */
  readonly figure: ComponentChildren;
  readonly strong?: boolean;
  readonly draw?: (toX: ToX) => ComponentChildren;
}

interface Props {
  label: string;
  axis: Axis;
  axisName: string;
  /** The value at which a vertical line crosses all rows. */
  rule?: number | undefined;
  height?: number;
  rows: readonly ChartRow[];
}

/** A chart that is also a table: each row has a name, marks on a shared axis, and a figure. */
export function RowChart({ label, axis, axisName, rule, height = 28, rows }: Props) {
  const toX: ToX = (value) => `${100 * axis.position(value)}%`;
  return (
    <table class="row-chart" aria-label={label}>
      <tbody>
        {rows.map(({ name, figure, strong, draw }, index) => (
          <tr key={index} class={strong ? 'strong' : undefined}>
            <th scope="row">{name}</th>
            <td>
              <svg height={height} aria-hidden="true">
                {rule !== undefined && (
                  <line class="rule" x1={toX(rule)} x2={toX(rule)} y2="100%" />
                )}
                {draw?.(toX)}
              </svg>
            </td>
            <td>{figure}</td>
          </tr>
        ))}
      </tbody>
      <tfoot>
        <tr>
          <td />
          <td>
            <svg height="18" aria-hidden="true">
              {axis.ticks.map((tick) => (
                <text key={tick} x={toX(tick)} y="13" text-anchor="middle">
                  {axis.label(tick)}
                </text>
              ))}
            </svg>
          </td>
          <td />
        </tr>
        <tr>
          <td colSpan={3}>{axisName}</td>
        </tr>
      </tfoot>
    </table>
  );
}

/** A thick line along a row, from one value to another. */
export function Span(props: { toX: ToX; from: number; to: number; className: string }) {
  const { toX, from, to, className } = props;
  return <line class={`span ${className}`} x1={toX(from)} x2={toX(to)} y1="50%" y2="50%" />;
}
