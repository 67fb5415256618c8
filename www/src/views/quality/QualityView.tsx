import type { Assessment, Model } from 'sherwood-ml';
import { Section } from '../../components/Section';
import { plural } from '../../shared/format';
import { nameOutput, targetOf } from '../../shared/outputs';
import type { LegacyAssessment, ModelItem } from '../../workspace/items';
import { ClassQuality } from './ClassQuality';
import { NumberQuality } from './NumberQuality';
import { OrderMeaning } from './OrderMeaning';
import { ScoreCard } from './ScoreCard';
import { MARKS_KEY } from './ScoreMarks';
import { describeBaseline, hasVerdict, SCORES, type ScoreName } from './scores';

interface Props {
  model: Model;
  item: ModelItem;
  assessment: Assessment | LegacyAssessment;
}

export function QualityView({ model, item, assessment }: Props) {
  return (
    <>
      <Scores model={model} assessment={assessment} />
      {model.classes && <ClassQuality model={model} item={item} assessment={assessment} />}
      {assessment.sample && <NumberQuality target={targetOf(model)} {...assessment.sample} />}
    </>
  );
}

/** Of several targets, each one's own, since their means may mix units. */
export function Scores({ model, assessment }: Omit<Props, 'item'>) {
  if (hasVerdict(assessment) && assessment.targets) {
    return (
      <>
        {assessment.targets.map((own, at) => (
          <ScoreCards
            key={at}
            title={`Scores for “${nameOutput(model, at)}” ${own.description}`}
            positive={model.targets?.[at]?.positive}
            assessment={own}
          />
        ))}
      </>
    );
  }
  const title = hasVerdict(assessment)
    ? `Scores ${assessment.description}`
    : `Scores on ${plural(assessment.rows, 'held-out row')}`;
  return (
    <>
      <ScoreCards title={title} positive={model.positive} assessment={assessment} />
      {hasVerdict(assessment) && <OrderMeaning aim={model} assessment={assessment} />}
    </>
  );
}

interface CardsProps extends Pick<Props, 'assessment'> {
  title: string;
  positive: Model['positive'];
}

function ScoreCards({ title, positive, assessment }: CardsProps) {
  const rows = plural(assessment.rows, 'held-out row');
  const note = hasVerdict(assessment)
    ? `From ${rows}. ${MARKS_KEY} The baseline is ${describeBaseline(assessment)}.`
    : 'The baseline is a constant guess. Training again gives intervals.';
  return (
    <Section title={title} note={note}>
      <dl class="scores">
        {(Object.keys(SCORES) as ScoreName[]).map((name) => (
          <ScoreCard key={name} name={name} positive={positive} assessment={assessment} />
        ))}
      </dl>
    </Section>
  );
}
