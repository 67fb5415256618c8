import type { ComponentChildren } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { ClassCurves, Model } from 'sherwood-ml';
import { Field, NumberField } from '../../components/Fields';
import { Section } from '../../components/Section';
import { describeThreshold, formatThreshold, thresholdOf, toStored } from '../../shared/threshold';
import type { ModelItem } from '../../workspace/items';
import { store } from '../../workspace/store';
import { storedFields } from '../../workspace/storedFields';
import { ClassPlots } from './ClassPlots';
import { Confusion } from './Confusion';
import { goalFields, readGoal } from './goal';
import { LiftPlots, Outcome } from './Outcome';
import { placeOf, sliderPoints } from './operatingPoints';

interface Props {
  model: Model;
  item: ModelItem;
  curves: ClassCurves;
  confusion: readonly (readonly number[])[];
  /** How many rows were scored. */
  rows: number;
  /** False where the counts are of another fit than the model. */
  canApply: boolean;
  children: ComponentChildren;
}

/** One class against the rest: what is at stake, a threshold, and what comes of it. */
export function ThresholdChooser({
  model,
  item,
  curves,
  confusion,
  rows,
  canApply,
  children,
}: Props) {
  const { classIndex, positives, negatives } = curves;
  const classes = (model.classes ?? []).map(String);
  const [label = '', name = ''] = [model.classes?.[classIndex], classes[classIndex]];
  const fields = storedFields(item);
  const goal = readGoal(fields, rows);
  const weigh = ({ options } = goal) =>
    model.chooseThreshold({ ...options, label, assessment: { curves: [curves] } });
  const choice = useMemo(weigh, [curves, JSON.stringify(goal.options)]);
  const points = sliderPoints(choice, curves, confusion);
  const threshold = thresholdOf(model, item.threshold);
  const [dragged, setDragged] = useState<number>();
  const index = dragged ?? placeOf(points, threshold?.label === label ? threshold : undefined);
  const point = points[index];
  if (!point) return null;

  function apply(probability: number | undefined) {
    if (!canApply)
      return setDragged(
        placeOf(points, probability === undefined ? undefined : { label, probability }),
      );
    setDragged(undefined);
    store.change(item, {
      threshold: probability === undefined ? null : toStored(model, { label, probability }),
    });
  }

  function setField(field: string, text: string) {
    const next = readGoal({ text: (it) => (it === field ? text : fields.text(it)) }, rows);
    fields.set(field, text);
    if (next.options) apply(weigh(next).probability);
  }

  const { truePositives: hits, falsePositives: alarms } = point;
  const isBinary = classes.length === 2;
  const least = point.isLikeliest && !isBinary ? 'any other’s' : formatThreshold(point.probability);
  const isBest = !point.isLikeliest && point.probability === choice.probability;
  const shown = { name, curves, choice, goal, point };
  return (
    <>
      <Section
        title="Decide"
        note="Enter what mistakes cost, or how many cases you can handle, and get the best threshold. A lower one finds more, and raises more false alarms."
      >
        {children}
        <div class="fields goal">
          {goalFields(rows).map((field) => (
            <NumberField key={field.name} {...field} fields={{ ...fields, set: setField }} />
          ))}
        </div>
        <div role="status">{goal.problem && <p class="notice">{goal.problem}</p>}</div>
        <div class="pair">
          <div class="stack">
            <Field label={`Say ${name} when its chance is at least`}>
              {(attributes) => (
                <div class="slider">
                  <input
                    {...attributes}
                    type="range"
                    min={0}
                    max={points.length - 1}
                    value={index}
                    aria-valuetext={least}
                    onInput={(event) => setDragged(event.currentTarget.valueAsNumber)}
                    onChange={({ currentTarget }) => {
                      const chosen = points[currentTarget.valueAsNumber];
                      apply(chosen?.isLikeliest ? undefined : chosen?.probability);
                    }}
                  />
                  <strong>{least}</strong>
                </div>
              )}
            </Field>
            <Outcome {...shown} />
            <div class="controls centred">
              <small class="grow">
                {goal.options && isBest && 'This is the best threshold for what you entered. '}
                {canApply
                  ? `${describeThreshold(threshold)} That is saved with the model, and holds in every tab and download.`
                  : 'These counts are not of the model that was kept. Train again to apply a threshold.'}
              </small>
              {goal.options && (
                <button
                  type="button"
                  aria-disabled={isBest}
                  onClick={() => apply(choice.probability)}
                >
                  Take the best
                </button>
              )}
              {canApply && (
                <button type="button" disabled={!threshold} onClick={() => apply(undefined)}>
                  Reset
                </button>
              )}
            </div>
          </div>
          <Confusion
            label="Confusion at the threshold"
            classes={[isBinary ? (classes[1 - classIndex] ?? '') : 'another', name]}
            counts={[
              [negatives - alarms, alarms],
              [positives - hits, hits],
            ]}
          />
        </div>
        <LiftPlots {...shown} />
      </Section>
      <ClassPlots curves={curves} name={name} point={point} />
    </>
  );
}
