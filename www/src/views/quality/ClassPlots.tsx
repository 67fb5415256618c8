import type { ClassCurves, CurvePoint } from 'sherwood-ml';
import { type Axis, rangeAxis, SHARE_AXIS } from '../../charts/axes';
import { Curve, Dots, Plot, type Point } from '../../charts/Plot';
import { Section } from '../../components/Section';
import { formatNumber } from '../../shared/format';
import type { SliderPoint } from './operatingPoints';

const DIAGONAL: readonly Point[] = [
  [0, 0],
  [1, 1],
];

const onRoc = (point: CurvePoint): Point => [point.falsePositiveRate, point.truePositiveRate];
const onPrecision = (point: CurvePoint): Point => [point.truePositiveRate, point.precision];

/** `point` is the threshold in use, which is marked on the curves. */
export function ClassPlots(props: { curves: ClassCurves; name: string; point: SliderPoint }) {
  const { curves, name, point } = props;
  const { points, positives, negatives } = curves;
  const commonness = positives / (positives + negatives);
  const bins = curves.calibration.map(({ predicted, observed }): Point => [predicted, observed]);
  const { truePositives: hits, falsePositives: alarms } = point;
  // A rare class's chances would all lie in one corner.
  const highest = Math.max(...bins.flat());
  const chances: Axis =
    highest > 0.5
      ? SHARE_AXIS
      : {
          ...rangeAxis([0, highest], 4),
          label: (share) => `${Number((share * 100).toPrecision(6))}%`,
        };
  return (
    <div class="trio">
      <SharePlot
        title="ROC curve"
        note={`Area ${formatNumber(curves.auc)}. The dotted line is guessing.`}
        axes={['False alarms, of the other rows', 'Found']}
        points={[[0, 0], ...points.map(onRoc)]}
        reference={DIAGONAL}
        marks={[[alarms / negatives, hits / positives]]}
      />
      <SharePlot
        title="Precision and recall"
        note={`Average precision ${formatNumber(curves.averagePrecision)}.`}
        axes={['Found (recall)', 'Right when it says so']}
        points={points.map(onPrecision)}
        reference={DIAGONAL.map(([x]) => [x, commonness])}
        marks={hits + alarms > 0 ? [[hits / positives, hits / (hits + alarms)]] : []}
      />
      <SharePlot
        title="Calibration"
        note="On the dotted line, chances are true."
        axes={[`Predicted chance of ${name}`, 'How often it was']}
        points={bins}
        axis={chances}
        reference={
          highest > 0.5 ? DIAGONAL : DIAGONAL.map(([end]) => [end * highest, end * highest])
        }
        marks={bins}
      />
    </div>
  );
}

interface SharePlotProps {
  title: string;
  note: string;
  axes: readonly [x: string, y: string];
  points: readonly Point[];
  reference: readonly Point[];
  marks: readonly Point[];
  axis?: Axis;
}

function SharePlot({
  title,
  note,
  axes: [xName, yName],
  points,
  reference,
  marks,
  axis = SHARE_AXIS,
}: SharePlotProps) {
  return (
    <Section title={title} note={note}>
      <Plot title={yName} description={`${title}. ${note}`} xName={xName} x={axis} y={axis}>
        {(frame) => (
          <>
            <Curve frame={frame} className="reference" points={reference} />
            <Curve frame={frame} className="main" points={points} />
            <Dots frame={frame} className="marks" points={marks} />
          </>
        )}
      </Plot>
    </Section>
  );
}
