import type { Assessment, Model } from 'sherwood-ml';
import { Section } from '../../components/Section';
import { plural } from '../../shared/format';
import { targetOf } from '../../shared/outputs';
import type { LegacyAssessment, ModelItem } from '../../workspace/items';
import { ClassQuality } from './ClassQuality';
import { NumberQuality } from './NumberQuality';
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

export function Scores({ model, assessment }: Omit<Props, 'item'>) {
  const rows = plural(assessment.rows, 'held-out row');
  const [title, note] = hasVerdict(assessment)
    ? [
        `Scores ${assessment.description}`,
        `From ${rows}. ${MARKS_KEY} The baseline is ${describeBaseline(assessment)}.`,
      ]
    : [`Scores on ${rows}`, 'The baseline is a constant guess. Training again gives intervals.'];
  return (
    <Section title={title} note={note}>
      <dl class="scores">
        {(Object.keys(SCORES) as ScoreName[]).map((name) => (
          <ScoreCard key={name} name={name} positive={model.positive} assessment={assessment} />
        ))}
      </dl>
    </Section>
  );
}
