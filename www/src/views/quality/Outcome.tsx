import type { ClassCurves, ThresholdChoice } from 'sherwood-ml';
import { rangeAxis, SHARE_AXIS } from '../../charts/axes';
import { Curve, Dots, Plot, type Point } from '../../charts/Plot';
import { formatCount, formatNumber, formatShare, plural } from '../../shared/format';
import type { Goal } from './goal';
import type { SliderPoint } from './operatingPoints';

interface Props {
  name: string;
  curves: ClassCurves;
  choice: ThresholdChoice;
  goal: Goal;
  /** The threshold in use. */
  point: SliderPoint;
}

/** Among fewer flagged rows than this, the lift is mostly chance. */
const MIN_FLAGGED = 10;

function figuresOf({ curves: { positives, negatives }, choice, goal, point }: Props) {
  const { truePositives: hits, falsePositives: alarms } = point;
  const rows = positives + negatives;
  const { missCost = 0, falseAlarmCost = 0 } = goal.options ?? {};
  const cost = ((positives - hits) * missCost + alarms * falseAlarmCost) / rows;
  const [share, recall] = [(hits + alarms) / rows, hits / positives];
  return {
    share,
    recall,
    lift: recall / share,
    precision: hits / (hits + alarms),
    cost,
    gain: choice.baselineCost - cost,
  };
}

/** What the threshold in use brings, in sentences. */
export function Outcome(props: Props) {
  const { name, choice, goal } = props;
  const { share, recall, precision, lift, cost, gain } = figuresOf(props);
  const among = `Among ${plural(goal.rows, 'row')}`;
  return (
    <>
      <p class="trade-off">
        {share === 0
          ? `That never says ${name}. Lower it to find some.`
          : `That finds ${formatShare(recall)} of the rows that are ${name}, and is right ${formatShare(precision)} of the times that it says so.`}
      </p>
      {share > 0 && (
        <p class="lift">
          {among} it flags {formatCount(share * goal.rows)}, which are “{name}” {formatNumber(lift)}{' '}
          times as often as rows picked at random.
        </p>
      )}
      {goal.options?.missCost !== undefined && (
        <p class={gain > 0 ? 'notice good gain' : 'notice gain'}>
          <strong>
            {gain < 0 ? 'It loses' : 'It gains'} {formatNumber(Math.abs(gain) * goal.rows)}.
          </strong>{' '}
          {among} its mistakes cost {formatNumber(cost * goal.rows)}, against{' '}
          {formatNumber(choice.baselineCost * goal.rows)} for the best that can be done with no
          model.
        </p>
      )}
    </>
  );
}

export function LiftPlots(props: Props) {
  const { name, curves, choice, goal } = props;
  const { share, recall, lift, gain } = figuresOf(props);
  const rows = curves.positives + curves.negatives;
  const lifts = choice.curve.flatMap((it): Point[] =>
    it.share * rows >= MIN_FLAGGED ? [[it.share, it.lift]] : [],
  );
  const hasCosts = goal.options?.missCost !== undefined;
  const gains = choice.curve.map(
    (it): Point => [it.share, hasCosts ? it.gain * goal.rows : it.recall],
  );
  const plot = (
    title: string,
    points: Point[],
    reference: Point[],
    mark: Point,
    isShare = false,
  ) => (
    <Plot
      title={title}
      description={`${title}, by the share of rows that is flagged`}
      xName="Rows flagged, from the highest chance down"
      x={SHARE_AXIS}
      y={isShare ? SHARE_AXIS : rangeAxis([0, ...[...points, mark].map(([, y]) => y)])}
    >
      {(frame) => (
        <>
          <Curve frame={frame} className="reference" points={reference} />
          <Curve frame={frame} className="main" points={points} />
          <Dots frame={frame} className="marks" points={Number.isNaN(mark[1]) ? [] : [mark]} />
        </>
      )}
    </Plot>
  );
  const line = (from: number, to = from): Point[] => [
    [0, from],
    [1, to],
  ];
  return (
    <div class="pair lift-plots">
      {plot('Lift over picking at random', lifts, line(1), [share, lift])}
      {hasCosts
        ? plot(`Gain among ${plural(goal.rows, 'row')}`, gains, line(0), [share, gain * goal.rows])
        : plot(`Share of ${name} that is found`, gains, line(0, 1), [share, recall], true)}
    </div>
  );
}
