import type { ComponentChildren } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { ClassCurves } from 'sherwood-ml';
import { Field } from '../../components/Fields';
import { Section } from '../../components/Section';
import { formatShare } from '../../shared/format';
import { formatThreshold, type Threshold } from '../../shared/threshold';
import { ClassPlots } from './ClassPlots';
import { Confusion } from './Confusion';
import { type OperatingPoint, operatingPoints } from './operatingPoints';

interface Props {
  classes: readonly string[];
  curves: ClassCurves;
  confusion: readonly (readonly number[])[];
  /** The one in use, which may be another class's. */
  threshold: Threshold | undefined;
  /** Where it is applied, in words. */
  use: string;
  onChoose: ((threshold: Threshold | undefined) => void) | undefined;
  children: ComponentChildren;
}

/** One class against the rest: a threshold, what comes of it, and its place on the curves. */
export function ThresholdChooser(props: Props) {
  const { classes, curves, confusion, threshold, use, onChoose, children } = props;
  const { classIndex, positives, negatives } = curves;
  const points = useMemo(() => operatingPoints(curves, confusion), [curves]);
  const likeliest = points.findIndex(({ isLikeliest }) => isLikeliest);
  const [index, setIndex] = useState(() =>
    threshold?.classIndex === classIndex
      ? points.findIndex((point) => !point.isLikeliest && point.threshold === threshold.chance)
      : likeliest,
  );
  const point = points[index];
  if (!point) return null;

  function choose(at: number) {
    setIndex(at);
    const chance = at === likeliest ? undefined : points[at]?.threshold;
    onChoose?.(chance === undefined ? undefined : { classIndex, chance });
  }

  const { truePositives: hits, falsePositives: alarms } = point;
  const isBinary = classes.length === 2;
  const name = classes[classIndex] ?? '';
  const least = point.isLikeliest && !isBinary ? 'any other’s' : formatThreshold(point.threshold);
  return (
    <>
      <Section
        title="Choose a threshold"
        note="A lower one finds more, and raises more false alarms."
      >
        <div class="pair">
          <div class="stack">
            {children}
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
                    onInput={(event) => setIndex(event.currentTarget.valueAsNumber)}
                    onChange={(event) => choose(event.currentTarget.valueAsNumber)}
                  />
                  <strong>{least}</strong>
                </div>
              )}
            </Field>
            <p class="trade-off">{describe(point, name)}</p>
            <div class="controls centred">
              <small class="grow">{use}</small>
              {onChoose && (
                <button type="button" disabled={!threshold} onClick={() => choose(likeliest)}>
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
      </Section>
      <ClassPlots curves={curves} name={name} point={point} />
    </>
  );
}

function describe({ truePositiveRate, precision }: OperatingPoint, name: string): string {
  if (Number.isNaN(precision)) return `That never says ${name}. Lower it to find some.`;
  return `That finds ${formatShare(truePositiveRate)} of the rows that are ${name}, and is right ${formatShare(precision)} of the times that it says so.`;
}
