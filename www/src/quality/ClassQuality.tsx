import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Assessment, ClassCurves, CurvePoint } from 'sherwood-ml';
import { Choice, Field } from '../shared/Fields';
import { formatNumber, formatShare } from '../shared/format';
import { Part } from '../shared/Heading';
import { ClassPlots } from './ClassPlots';
import { Confusion } from './Confusion';

interface Props {
  classes: readonly string[];
  assessment: Assessment;
}

export function ClassQuality({ classes, assessment: { confusion, curves = [] } }: Props) {
  const [chosen, setChosen] = useState('');
  const one = curves.find(({ classIndex }) => String(classIndex) === chosen) ?? curves[0];
  const isBinary = classes.length === 2;
  const name = classes[one?.classIndex ?? 0] ?? '';
  return (
    <div class="classes">
      {confusion && !(isBinary && one) && (
        <Part title="What is mistaken for what" note="Each row gets its likeliest class.">
          <Confusion label="Confusion matrix" classes={classes} counts={confusion} />
        </Part>
      )}
      {one && (
        <OneClass
          key={name}
          curves={one}
          name={name}
          other={isBinary ? (classes[0] ?? '') : 'another'}
        >
          {!isBinary && (
            <Choice
              label="Class, against all others"
              value={String(one.classIndex)}
              options={curves.map(({ classIndex: at }) => [String(at), classes[at] ?? ''])}
              onChoose={setChosen}
            />
          )}
        </OneClass>
      )}
    </div>
  );
}

interface OneProps {
  curves: ClassCurves;
  name: string;
  other: string;
  children: ComponentChildren;
}

/** The slider stops at the thresholds that the engine counted at, so every count is exact. */
function OneClass({ curves, name, other, children }: OneProps) {
  const { positives, negatives } = curves;
  const stops = curves.points.filter(({ threshold }) => threshold <= 1).toReversed();
  const [index, setIndex] = useState(() => {
    const firstAboveHalf = stops.findIndex(({ threshold }) => threshold >= 0.5);
    return firstAboveHalf < 0 ? stops.length - 1 : firstAboveHalf;
  });
  const point = stops[index];
  if (!point) return null;
  const { truePositives: hits, falsePositives: alarms } = point;
  const threshold = `${formatNumber(100 * point.threshold)}%`;

  return (
    <>
      <Part title="Choose a threshold" note="A lower one finds more, and raises more false alarms.">
        <div class="pair">
          <div class="stack">
            {children}
            <Field label={`Say ${name} when its chance is at least`}>
              {(ties) => (
                <div class="slider">
                  <input
                    {...ties}
                    type="range"
                    min={0}
                    max={stops.length - 1}
                    value={index}
                    aria-valuetext={threshold}
                    onInput={(event) => setIndex(event.currentTarget.valueAsNumber)}
                  />
                  <strong>{threshold}</strong>
                </div>
              )}
            </Field>
            <p class="trade-off">{describe(point, name)}</p>
          </div>
          <Confusion
            label="Confusion at the threshold"
            classes={[other, name]}
            counts={[
              [negatives - alarms, alarms],
              [positives - hits, hits],
            ]}
          />
        </div>
      </Part>
      <ClassPlots curves={curves} name={name} point={point} />
    </>
  );
}

function describe({ truePositiveRate, precision }: CurvePoint, name: string): string {
  return `That finds ${formatShare(truePositiveRate)} of the rows that are ${name}, and is right ${formatShare(precision)} of the times that it says so.`;
}
