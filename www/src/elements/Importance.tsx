import type { Importance as ColumnImportance } from 'sherwood-ml';
import { rangeAxis } from '../charts/axes';
import { RowChart, Span } from '../charts/RowChart';
import { formatShare } from '../shared/format';

export const USUAL_COUNT = 12;

/** `importance` has the largest first. */
export function Importance(props: { importance: readonly ColumnImportance[]; count?: number }) {
  const used = props.importance
    .filter(({ count }) => count > 0)
    .slice(0, props.count ?? USUAL_COUNT);
  if (used.length === 0)
    return <p class="placeholder">No tree found a split, so no column matters.</p>;
  return (
    <RowChart
      label="Importance"
      axis={{ ...rangeAxis([0, used[0]?.share ?? 1], 4), label: formatShare }}
      axisName="Share of the gain from all splits"
      height={32}
      rows={used.map(({ column, share }) => ({
        name: column,
        figure: formatShare(share),
        draw: (toX) => <Span toX={toX} from={0} to={share} className="amount" />,
      }))}
    />
  );
}
