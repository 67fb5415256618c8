import { useState } from 'preact/hooks';
import type { Qini, QiniPoint } from 'sherwood-ml';
import { rangeAxis, SHARE_AXIS } from '../../charts/axes';
import { Band, Curve, Dots, Plot, type Point } from '../../charts/Plot';
import { Field } from '../../components/Fields';
import { Section } from '../../components/Section';
import { formatSigned } from '../../shared/format';
import type { Finding } from '../../workspace/notes';
import { outcomeOf } from './finding';
import { formatInterval } from './PolicyVerdict';

const USUAL_BUDGET = 0.2;

const KEYS = [
  { name: 'Best first', className: 'main' },
  { name: 'At random', className: 'reference' },
];

interface Props {
  finding: Finding;
  qini: Qini;
  onBudget: ((share: number) => void) | undefined;
}

/** The gain of treating each share of the rows, with a slider for the share that can be afforded. */
export function GainCurve({ finding, qini: { curve, pays }, onBudget }: Props) {
  const [percent, setPercent] = useState(
    Math.round(100 * (finding.request.options.budget?.share ?? USUAL_BUDGET)),
  );
  const point = curve[percent];
  if (!point || !finding.experiment?.effects.some((it) => it.absolute && it.supported)) return null;
  const line = (value: (it: QiniPoint) => number) =>
    curve.map((it): Point => [it.share, value(it)]);
  const title = `${finding.measure === 'cost' ? 'Saving' : 'Gain'} in “${outcomeOf(finding)}”`;
  const reading = `Treating the best ${percent}% brings ${formatSigned(point.gain.value)} (${formatInterval(point.gain, formatSigned)}) on average over all rows, against ${formatSigned(point.random)} at random.`;
  return (
    <Section
      title={pays ? 'Targeting pays' : 'Targeting is not shown to pay'}
      note="Rows are treated in the order of their predicted gain, by models that did not see them."
    >
      <Plot
        title={title}
        description={`${title} against the share of rows treated, with its 95% band. ${reading}`}
        xName="Share of rows treated"
        x={SHARE_AXIS}
        y={rangeAxis(
          curve.flatMap(({ gain, random }) => [gain.low, gain.high, random]),
          5,
        )}
        keys={KEYS}
        height={220}
      >
        {(frame) => (
          <>
            <Band frame={frame} low={line((it) => it.gain.low)} high={line((it) => it.gain.high)} />
            <Curve frame={frame} className="reference" points={line((it) => it.random)} />
            <Curve frame={frame} className="main" points={line((it) => it.gain.value)} />
            <Dots frame={frame} className="marks" points={[[point.share, point.gain.value]]} />
          </>
        )}
      </Plot>
      <Field label="Budget: the share of rows that can be treated">
        {(attributes) => (
          <div class="slider">
            <input
              {...attributes}
              type="range"
              min={1}
              max={curve.length - 1}
              value={percent}
              aria-valuetext={`${percent}%`}
              onInput={(event) => setPercent(event.currentTarget.valueAsNumber)}
            />
            <strong>{percent}%</strong>
          </div>
        )}
      </Field>
      <p class="trade-off">{reading}</p>
      {onBudget && (
        <div class="controls">
          <button type="button" onClick={() => onBudget(point.share)}>
            Find the rule for this budget
          </button>
        </div>
      )}
    </Section>
  );
}
