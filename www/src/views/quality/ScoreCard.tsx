import type { Assessment, ClassLabel } from 'sherwood-ml';
import { rangeAxis } from '../../charts/axes';
import type { LegacyAssessment } from '../../workspace/items';
import { marksOf, ScoreMarks } from './ScoreMarks';
import { formatInterval, hasVerdict, type ScoreName, scoreKind } from './scores';

interface Props {
  name: ScoreName;
  positive: ClassLabel | undefined;
  assessment: Assessment | LegacyAssessment;
}

/** One score, drawn on a scale that reaches to perfect. */
export function ScoreCard({ name, assessment, positive }: Props) {
  const score = assessment.metrics[name];
  if (!score) return null;
  const { title, perfect, format } = scoreKind(name, assessment);
  const alternatives = hasVerdict(assessment) ? assessment.alternatives : [];
  const axis = rangeAxis('low' in score ? [perfect, ...marksOf(score)] : [], 3);
  const toX = (value: number) => `${100 * axis.position(value)}%`;

  return (
    <div data-metric={name}>
      <dt>
        {title}
        {name === 'averagePrecision' && positive !== undefined && ` for “${positive}”`}
      </dt>
      <dd>
        <span class="figure">{format(score.value)}</span>{' '}
        {'low' in score && <span class="ends">{formatInterval(score, format)}</span>}
      </dd>
      {'low' in score && (
        <dd aria-hidden="true">
          <svg height="28" aria-hidden="true">
            <line class="track" x2="100%" y1="50%" y2="50%" />
            <ScoreMarks score={score} toX={toX} />
          </svg>
          <svg height="14" aria-hidden="true">
            {axis.ticks.map((tick) => (
              <text key={tick} x={toX(tick)} y="10" text-anchor="middle">
                {format(tick)}
              </text>
            ))}
          </svg>
        </dd>
      )}
      <dd>
        Baseline {format(score.baseline)}, perfect {format(perfect)}
      </dd>
      {alternatives.map(
        ({ description, metrics: { [name]: other } }) =>
          other && (
            <dd key={description} class="other">
              <strong>{format(other.value)}</strong> {description} ({formatInterval(other, format)})
            </dd>
          ),
      )}
    </div>
  );
}
