import { useState } from 'preact/hooks';
import type { Assessment, Model } from 'sherwood-ml';
import { Choice } from '../../components/Fields';
import { Section } from '../../components/Section';
import { describeThreshold, type Threshold } from '../../shared/threshold';
import type { LegacyAssessment, ModelItem } from '../../workspace/items';
import { store } from '../../workspace/store';
import { Confusion } from './Confusion';
import { hasVerdict } from './scores';
import { ThresholdChooser } from './ThresholdChooser';

interface Props {
  model: Model;
  item: ModelItem;
  assessment: Assessment | LegacyAssessment;
}

export function ClassQuality({ model, item, assessment }: Props) {
  const { confusion = [], curves = [] } = assessment;
  const { threshold } = item;
  const classes = (model.classes ?? []).map(String);
  const [chosen, setChosen] = useState(
    threshold?.classIndex ?? classes.indexOf(String(model.positive)),
  );
  const one = curves.find(({ classIndex }) => classIndex === chosen) ?? curves[0];
  const isBinary = classes.length === 2;
  // An earlier release counted on one fit and kept another, whose chances may lie elsewhere.
  const canApply = hasVerdict(assessment) || !item.run?.refitted;
  const apply = (next: Threshold | undefined) => store.change(item, { threshold: next });

  return (
    <div class="classes">
      {!(isBinary && one) && (
        <Section title="What is mistaken for what" note="Each row gets its likeliest class.">
          <Confusion label="Confusion matrix" classes={classes} counts={confusion} />
        </Section>
      )}
      {one && (
        <ThresholdChooser
          key={one.classIndex}
          {...{ classes, confusion, threshold }}
          curves={one}
          use={
            canApply
              ? `${describeThreshold(model, threshold)} That holds under Why and Use too.`
              : 'These counts are not of the model that was kept. Train again to apply a threshold.'
          }
          onChoose={canApply ? apply : undefined}
        >
          {!isBinary && (
            <Choice
              label="Class, against all others"
              value={String(one.classIndex)}
              options={curves.map(({ classIndex: at }) => [String(at), classes[at] ?? ''])}
              onChoose={(at) => setChosen(Number(at))}
            />
          )}
        </ThresholdChooser>
      )}
    </div>
  );
}
