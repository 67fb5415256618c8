import type { ErrorAnalysis, Predictor, Slice } from 'sherwood-ml';
import { rangeAxis } from '../../charts/axes';
import { RowChart, Span } from '../../charts/RowChart';
import { formatShare, formatterFor, plural } from '../../shared/format';
import { formatInterval, SCORES, type ScoreName } from '../quality/scores';

interface Props {
  label: string;
  /** The class that matters, where the target has classes. */
  positive: Predictor['positive'];
  overall: ErrorAnalysis['overall'];
  slices: readonly Slice[];
  metric: ScoreName;
}

/** Sets of rows, each with its score beside that of all rows. */
export function Slices({ label, positive, overall, slices, metric }: Props) {
  const { title, perfect, format } = SCORES[metric];
  const all = [overall, ...slices];
  const values = all.flatMap(({ metrics }) => metrics[metric]?.value ?? []);
  // A few rows' interval may be so wide that it would squeeze all else.
  const reach = Math.max(...values) - Math.min(...values) || Math.abs(values[0] ?? 1);
  const clamp = (end: number) =>
    Math.min(Math.max(end, Math.min(...values) - reach), Math.max(...values) + reach);
  const ends = all.flatMap(({ metrics: { [metric]: it } }) =>
    it ? [clamp(it.low), clamp(it.high)] : [],
  );
  return (
    <div class="slices">
      <RowChart
        label={label}
        axis={{
          ...rangeAxis([...values, ...ends], 4),
          ...(format === formatShare && { label: format }),
        }}
        axisName={`${title}, with its 95% interval; ${perfect ? 'more' : 'less'} is better. The dotted line is all rows.`}
        rule={overall.metrics[metric]?.value}
        height={40}
        rows={all.map((slice) => {
          const score = slice.metrics[metric];
          return {
            name: (
              <>
                {slice.description} <small>{describeSlice(positive, slice)}</small>
              </>
            ),
            strong: slice === overall,
            figure: score ? (
              <>
                {format(score.value)} <small>{formatInterval(score, format)}</small>
              </>
            ) : (
              <small>No score</small>
            ),
            draw: (toX) =>
              score && (
                <>
                  <Span
                    toX={toX}
                    from={clamp(score.low)}
                    to={clamp(score.high)}
                    className="interval"
                  />
                  <circle class="point" cx={toX(score.value)} cy="50%" r="5" />
                </>
              ),
          };
        })}
      />
    </div>
  );
}

function describeSlice(positive: Props['positive'], { rows, actual, predicted }: Slice): string {
  const count = plural(rows, 'row');
  if (actual === undefined || predicted === undefined) return count;
  if (positive !== undefined)
    return `${count}; ${formatShare(actual)} are “${positive}”, predicted ${formatShare(predicted)}`;
  const format = formatterFor(Math.abs(actual) / 10);
  return `${count}; mean ${format(actual)}, predicted ${format(predicted)}`;
}
