import type { Assessment } from 'sherwood-ml';
import { rangeAxis } from '../../charts/axes';
import { RowChart } from '../../charts/RowChart';
import { MARKS_KEY, marksOf, ScoreMarks } from './ScoreMarks';
import { formatInterval, scoreKind, VERDICT_NAMES } from './scores';

/** The headline beside the other ways of scoring, so that people can find their own case. */
export function Alternatives({ assessment }: { assessment: Assessment }) {
  const { metric, description, alternatives } = assessment;
  const { title, perfect, format } = scoreKind(metric, assessment);
  const others = alternatives.map((other) =>
    // It uses the headline's split, which its own description does not mention.
    other.kind === 'without-leak'
      ? { ...other, description: `${description}, ${other.description}` }
      : other,
  );
  const ways = [assessment, ...others].flatMap(({ description, verdict, metrics }) => {
    const score = metrics[metric];
    return score ? { description, verdict, score } : [];
  });

  return (
    <div class="alternatives">
      <RowChart
        label="Ways of scoring"
        axis={rangeAxis(
          ways.flatMap(({ score }) => marksOf(score)),
          4,
        )}
        axisName={`${title}; ${perfect ? 'more' : 'less'} is better. ${MARKS_KEY} Go by the case that is yours.`}
        height={40}
        rows={ways.map(({ description, verdict, score }, index) => ({
          name: (
            <>
              <span class="case">{description}</span> <small>{VERDICT_NAMES[verdict]}</small>
            </>
          ),
          strong: index === 0,
          figure: (
            <>
              {format(score.value)} <small>{formatInterval(score, format)}</small>
            </>
          ),
          draw: (toX) => <ScoreMarks score={score} toX={toX} />,
        }))}
      />
    </div>
  );
}
