import type { ClassCurves, CurvePoint } from 'sherwood-ml';
import { SHARE_AXIS } from '../../charts/axes';
import { Curve, Dots, Plot, type Point } from '../../charts/Plot';
import { Section } from '../../components/Section';
import { formatNumber } from '../../shared/format';

const DIAGONAL: readonly Point[] = [
  [0, 0],
  [1, 1],
];

const onRoc = (point: CurvePoint): Point => [point.falsePositiveRate, point.truePositiveRate];
const onPrecision = (point: CurvePoint): Point => [point.truePositiveRate, point.precision];

/** `point` is the threshold in use, which is marked on the curves. */
export function ClassPlots(props: { curves: ClassCurves; name: string; point: CurvePoint }) {
  const { curves, name, point } = props;
  const { points, positives, negatives } = curves;
  const commonness = positives / (positives + negatives);
  const bins = curves.calibration.map(({ predicted, observed }): Point => [predicted, observed]);
  return (
    <div class="trio">
      <SharePlot
        title="ROC curve"
        note={`Area ${formatNumber(curves.auc)}. The dotted line is guessing.`}
        axes={['False alarms, of the other rows', 'Found']}
        points={[[0, 0], ...points.map(onRoc)]}
        reference={DIAGONAL}
        marks={[onRoc(point)]}
      />
      <SharePlot
        title="Precision and recall"
        note={`Average precision ${formatNumber(curves.averagePrecision)}.`}
        axes={['Found (recall)', 'Right when it says so']}
        points={points.map(onPrecision)}
        reference={DIAGONAL.map(([x]) => [x, commonness])}
        marks={Number.isNaN(point.precision) ? [] : [onPrecision(point)]}
      />
      <SharePlot
        title="Calibration"
        note="On the dotted line, chances are true."
        axes={[`Predicted chance of ${name}`, 'How often it was']}
        points={bins}
        reference={DIAGONAL}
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
}

function SharePlot({
  title,
  note,
  axes: [xName, yName],
  points,
  reference,
  marks,
}: SharePlotProps) {
  return (
    <Section title={title} note={note}>
      <Plot
        title={yName}
        description={`${title}. ${note}`}
        xName={xName}
        x={SHARE_AXIS}
        y={SHARE_AXIS}
      >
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
