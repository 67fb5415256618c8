import { useState } from 'preact/hooks';
import type { Assessment, Model } from 'sherwood-ml';
import { Choice } from '../../components/Fields';
import { Section } from '../../components/Section';
import { givesProbabilities } from '../../shared/outputs';
import { thresholdOf } from '../../shared/threshold';
import type { LegacyAssessment, ModelItem } from '../../workspace/items';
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
  const classes = (model.classes ?? []).map(String);
  const [chosen, setChosen] = useState(
    classes.indexOf(String(thresholdOf(model, item.threshold)?.label ?? model.positive)),
  );
  const one = curves.find(({ classIndex }) => classIndex === chosen) ?? curves[0];
  const isBinary = classes.length === 2;
  // An earlier release counted on one fit and kept another, whose chances may lie elsewhere.
  const canApply = hasVerdict(assessment) || !item.run?.refitted;

  return (
    <div class="classes">
      {!(isBinary && one && givesProbabilities(model)) && (
        <Section title="What is mistaken for what" note="Each row gets its likeliest class.">
          <Confusion label="Confusion matrix" classes={classes} counts={confusion} />
        </Section>
      )}
      {one && givesProbabilities(model) && (
        <ThresholdChooser
          key={one.classIndex}
          {...{ model, item, confusion, canApply }}
          curves={one}
          rows={assessment.rows}
        >
          {!isBinary && (
            <div class="controls">
              <Choice
                label="Class, against all others"
                value={String(one.classIndex)}
                options={curves.map(({ classIndex: at }) => [String(at), classes[at] ?? ''])}
                onChoose={(at) => setChosen(Number(at))}
              />
            </div>
          )}
        </ThresholdChooser>
      )}
    </div>
  );
}
