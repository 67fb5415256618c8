import type { Score } from 'sherwood-ml';
import { type Across, Span } from '../../charts/Lanes';

/** What `ScoreMarks` draws, for the note beside it. */
export const MARKS_KEY = 'A dot is a score, its bar the 95% interval, and the tick the baseline.';

export function ScoreMarks({ score, across }: { score: Score; across: Across }) {
  const baseline = across(score.baseline);
  return (
    <>
      <Span across={across} from={score.low} to={score.high} look="interval" />
      <line class="baseline" x1={baseline} x2={baseline} y1="20%" y2="80%" />
      <circle class="point" cx={across(score.value)} cy="50%" r="5" />
    </>
  );
}

/** All that an axis must take in. */
export function marksOf({ value, low, high, baseline }: Score): number[] {
  return [value, low, high, baseline];
}
