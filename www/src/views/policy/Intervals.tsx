import type { Evaluation } from 'sherwood-ml';
import { rangeAxis } from '../../charts/axes';
import { RowChart, Span } from '../../charts/RowChart';
import { Section } from '../../components/Section';
import type { Finding } from '../../workspace/notes';
import { formatterOf, outcomeOf } from './finding';
import { formatInterval } from './PolicyVerdict';

export interface Candidate {
  readonly name: string;
  readonly tag: 'best found' | 'today' | undefined;
  readonly evaluation: Evaluation;
}

/** Each policy that was compared, once. */
export function candidates({
  values,
  recommended,
  bestAction,
  budget,
  request,
}: Finding): Candidate[] {
  const { baseline } = request.options;
  const today = typeof baseline === 'object' ? baseline.action : undefined;
  const found = (kind: string) => (kind === recommended ? 'best found' : undefined);
  const all = [
    ['Policy tree', found('tree'), values.tree],
    ['Boosted policy', found('boosted'), values.boosted],
    [
      budget ? `Rows drawn at random get ${bestAction}` : `Everyone gets ${bestAction}`,
      undefined,
      bestAction === today ? undefined : values.bestAction,
    ],
    [`Everyone gets ${today}`, 'today', today === undefined ? undefined : values.baseline],
    ['What the log did', today === undefined ? 'today' : undefined, values.logged],
    ['A random action', undefined, values.uniform],
  ] as const;
  return all.flatMap(([name, tag, evaluation]) => (evaluation ? { name, tag, evaluation } : []));
}

export function Intervals({ finding }: { finding: Finding }) {
  const all = candidates(finding);
  const estimates = all.flatMap(({ evaluation }) => (evaluation.supported ? evaluation.dr : []));
  const { baseline } = finding.values;
  const format = formatterOf(finding);
  return (
    <Section
      title="What each policy would bring"
      note="Doubly robust estimates with 95% intervals. Two can overlap and still differ, since the verdict compares them row by row."
    >
      <RowChart
        label="Policies"
        axis={rangeAxis(
          estimates.flatMap(({ low, high }) => [low, high]),
          7,
        )}
        axisName={`Average of “${outcomeOf(finding)}”; ${finding.measure === 'reward' ? 'more' : 'less'} is better`}
        rule={baseline.supported ? baseline.dr.value : undefined}
        height={44}
        rows={all.map(({ name, tag, evaluation: { dr, supported } }) => ({
          name: (
            <>
              {name} {tag && <span class="tag">{tag}</span>}
            </>
          ),
          strong: tag === 'best found',
          figure: supported ? (
            <>
              {format(dr.value)} <small>{formatInterval(dr, format)}</small>
            </>
          ) : (
            <small>Too little data</small>
          ),
          draw: (toX) =>
            supported && (
              <>
                <Span toX={toX} from={dr.low} to={dr.high} className="interval" />
                <circle class="point" cx={toX(dr.value)} cy="50%" r="5" />
              </>
            ),
        }))}
      />
    </Section>
  );
}
