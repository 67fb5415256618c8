import { useMemo } from 'preact/hooks';
import type { Model, RowPrediction } from 'sherwood-ml';
import { rangeAxis, SHARE_AXIS } from '../../charts/axes';
import { Curve, Dots, Plot, type Point } from '../../charts/Plot';
import { inQuotes, nameEvent } from '../../shared/aim';
import { formatExact, formatNumber, formatShare } from '../../shared/format';
import { nameTimeUnit } from '../../shared/outputs';
import type { Cells } from '../../shared/rows';

const STEPS = 60;

interface Props {
  model: Model;
  followUp: number;
  prediction: RowPrediction;
}

/** When a row's event is likely to come, in words. */
export function MedianTime({ model, followUp, prediction: { median, survival = [] } }: Props) {
  const chances = (model.times ?? []).map(
    (time, at) => `${formatShare(survival[at] ?? 0)} beyond ${formatExact(time)}`,
  );
  return (
    <>
      <p class="prediction">
        Median time until {nameEvent(model)}{' '}
        <strong class="figure">
          {median === undefined ? `over ${formatNumber(followUp)}` : formatNumber(median)}
        </strong>
      </p>
      <p class="consequence">
        {median === undefined
          ? 'Most rows like this one outlast the longest time that the model knows.'
          : `By then ${nameEvent(model, inQuotes)} has come for half of the rows like this one.`}
        {chances.length > 0 && ` The chance of lasting is ${chances.join(', ')}.`}
      </p>
    </>
  );
}

export function LastingCurve({ model, followUp, prediction, cells }: Props & { cells: Cells }) {
  const points = useMemo(
    () =>
      Array.from({ length: STEPS + 1 }, (_, step): Point => {
        const time = followUp * (step / STEPS);
        return [time, model.survival(cells, time)];
      }),
    [model, cells],
  );
  const marks = (model.times ?? []).map(
    (time, at): Point => [time, prediction.survival?.[at] ?? 0],
  );
  const end = formatShare(points.at(-1)?.[1] ?? 0);
  return (
    <div class="lasting">
      <Plot
        title={`Chance of lasting without ${nameEvent(model)}`}
        description={`The chance of lasting, which is ${end} at a time of ${formatNumber(followUp)}`}
        xName={`Time, in ${nameTimeUnit(model)}`}
        x={rangeAxis([0, followUp])}
        y={SHARE_AXIS}
      >
        {(frame) => (
          <>
            <Curve
              frame={frame}
              className="reference"
              points={[
                [0, 0.5],
                [followUp, 0.5],
              ]}
            />
            <Curve frame={frame} className="main" points={points} />
            <Dots frame={frame} className="marks" points={marks} />
          </>
        )}
      </Plot>
    </div>
  );
}
