import type { ComponentChildren } from 'preact';
import { type Axis, countAxis } from './axes';
import { Curve, type Frame, type LegendEntry, Plot, type Point } from './Plot';

export interface Series extends LegendEntry {
  /** Each is a count, such as a round, and the value there. */
  readonly points: readonly Point[];
}

interface Props {
  title: string;
  description: string;
  countName: string;
  lastCount: number;
  values: Axis;
  series: readonly Series[];
  height?: number;
  overlay?: (frame: Frame) => ComponentChildren;
}

/** Curves over rounds or events. */
export function Chart({ countName, lastCount, values, series, overlay, ...rest }: Props) {
  return (
    <Plot {...rest} xName={countName} x={countAxis(lastCount, 8)} y={values} keys={series}>
      {(frame) => (
        <>
          {series.map(({ name, className, points }) => (
            <Curve key={name} frame={frame} className={className} points={points} />
          ))}
          {overlay?.(frame)}
        </>
      )}
    </Plot>
  );
}
