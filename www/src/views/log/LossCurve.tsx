import type { LearnProgress } from 'sherwood-ml';
import { scoreAxis } from '../../charts/axes';
import { Chart, type Series } from '../../charts/Chart';
import type { Point } from '../../charts/Plot';
import { plural } from '../../shared/format';

/** An average of the first few events swings so far that it would flatten the rest. */
const SHARE_LEFT_OUT = 0.02;
const STRETCHES = 20;

/** The loss over all events so far, and over each stretch of them. */
export function LossCurve({ progress }: { progress: readonly LearnProgress[] }) {
  const last = progress.at(-1)?.examples ?? 0;
  const average = progress.flatMap(({ examples, averageLoss }): Point[] =>
    averageLoss === undefined || examples < last * SHARE_LEFT_OUT ? [] : [[examples, averageLoss]],
  );
  if (average.length === 0) return null;

  const series: Series[] = [{ name: 'Average so far', look: 'main', points: average }];
  const recent = byStretch(progress);
  if (recent.length > 1)
    series.unshift({ name: 'Recent events', look: 'reference', points: recent });
  return (
    <Chart
      title="Loss"
      description={`The average loss over ${plural(last, 'event')}`}
      countName="Events"
      lastCount={last}
      values={scoreAxis(series.flatMap(({ points }) => points.map(([, loss]) => loss)))}
      series={series}
    />
  );
}

/** Stretches double in length, so that the curve keeps its shape from one redraw to the next. */
function byStretch(progress: readonly LearnProgress[]): Point[] {
  const length = 2 ** Math.max(2, Math.ceil(Math.log2(progress.length / STRETCHES)));
  const points: Point[] = [];
  for (let end = length; end <= progress.length; end += length) {
    const rows = progress.slice(end - length, end);
    const losses = rows.flatMap(({ sinceLast }) => sinceLast ?? []);
    if (losses.length === 0) continue;
    points.push([rows.at(-1)?.examples ?? 0, losses.reduce((a, b) => a + b) / losses.length]);
  }
  return points;
}
