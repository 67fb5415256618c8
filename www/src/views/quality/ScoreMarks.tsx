import type { Score } from 'sherwood-ml';
import { Span, type ToX } from '../../charts/RowChart';

/** What `ScoreMarks` draws, for the note beside it. */
export const MARKS_KEY = 'A dot is a score, its bar the 95% interval, and the tick the baseline.';

export function ScoreMarks({ score, toX }: { score: Score; toX: ToX }) {
  const baseline = toX(score.baseline);
  return (
    <>
      <Span toX={toX} from={score.low} to={score.high} className="interval" />
      <line class="baseline" x1={baseline} x2={baseline} y1="20%" y2="80%" />
      <circle class="point" cx={toX(score.value)} cy="50%" r="5" />
    </>
  );
}

/** All that an axis must take in. */
export function marksOf({ value, low, high, baseline }: Score): number[] {
  return [value, low, high, baseline];
}
