import type { ComponentChildren } from 'preact';
import type { Axis } from './axes';

/** Where a value lies across a lane, as an SVG percentage. */
export type Across = (value: number) => string;

export interface Lane {
  readonly name: ComponentChildren;
  /** The lane's number in words, since its drawing is hidden from screen readers. */
  readonly figure: ComponentChildren;
  readonly strong?: boolean;
  readonly draw?: (across: Across) => ComponentChildren;
}

interface Props {
  label: string;
  axis: Axis;
  axisName: string;
  /** Where a line runs down through all the lanes. */
  rule?: number | undefined;
  height?: number;
  lanes: readonly Lane[];
}

/** A chart that is also a table: each row has a name, marks on a shared axis, and a figure. */
export function Lanes({ label, axis, axisName, rule, height = 28, lanes }: Props) {
  const across: Across = (value) => `${100 * axis.position(value)}%`;
  return (
    <table class="lanes" aria-label={label}>
      <tbody>
        {lanes.map(({ name, figure, strong, draw }, index) => (
          <tr key={index} class={strong ? 'strong' : undefined}>
            <th scope="row">{name}</th>
            <td class="lane">
              <svg height={height} aria-hidden="true">
                {rule !== undefined && (
                  <line class="rule" x1={across(rule)} x2={across(rule)} y2="100%" />
                )}
                {draw?.(across)}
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
                <text key={tick} x={across(tick)} y="13" text-anchor="middle">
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

/** A thick line across a lane, from one value to another. */
export function Span(props: { across: Across; from: number; to: number; look: string }) {
  const { across, from, to, look } = props;
  return <line class={`span ${look}`} x1={across(from)} x2={across(to)} y1="50%" y2="50%" />;
}
