import type { LearnProgress } from 'sherwood-ml';
import { scoreAxis } from '../../charts/axes';
import { Chart, type Series } from '../../charts/Chart';
import type { Point } from '../../charts/Plot';
import { plural } from '../../shared/format';

/** An average of the first few events swings so far that it would flatten the rest. */
const SHARE_LEFT_OUT = 0.02;
const WINDOWS = 20;

/** The loss over all events so far, and over each window of them. */
export function LossCurve({ progress }: { progress: readonly LearnProgress[] }) {
  const last = progress.at(-1)?.examples ?? 0;
  const average = progress.flatMap(({ examples, averageLoss }): Point[] =>
    averageLoss === undefined || examples < last * SHARE_LEFT_OUT ? [] : [[examples, averageLoss]],
  );
  if (average.length === 0) return null;

  const series: Series[] = [{ name: 'Average so far', className: 'main', points: average }];
  const recent = windowMeans(progress);
  if (recent.length > 1)
    series.unshift({ name: 'Recent events', className: 'reference', points: recent });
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

/** Windows double in length, so that the curve keeps its shape from one redraw to the next. */
function windowMeans(progress: readonly LearnProgress[]): Point[] {
  const length = 2 ** Math.max(2, Math.ceil(Math.log2(progress.length / WINDOWS)));
  const points: Point[] = [];
  for (let end = length; end <= progress.length; end += length) {
    const rows = progress.slice(end - length, end);
    const losses = rows.flatMap(({ sinceLast }) => sinceLast ?? []);
    if (losses.length === 0) continue;
    points.push([rows.at(-1)?.examples ?? 0, losses.reduce((a, b) => a + b) / losses.length]);
  }
  return points;
}
