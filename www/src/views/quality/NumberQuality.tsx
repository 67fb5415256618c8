import { extent, rangeAxis } from '../../charts/axes';
import { Curve, Dots, Plot, type Point } from '../../charts/Plot';
import { Section } from '../../components/Section';
import { plural } from '../../shared/format';

interface Props {
  target: string;
  actual: readonly number[];
  predicted: readonly number[];
}

export function NumberQuality({ target, actual, predicted }: Props) {
  const both = [...actual, ...predicted];
  const axis = rangeAxis(both);
  const ends = extent(both);
  const pairs = predicted.map((guess, row): Point => [guess, actual[row] ?? guess]);
  const residuals = pairs.map(([guess, truth]): Point => [guess, truth - guess]);
  const shared = { x: axis, xName: `Predicted ${target}`, height: 320 };
  const rows = plural(pairs.length, 'row');

  return (
    <div class="pair">
      <Section
        title="Predicted against actual"
        note={`${rows}. On the line, the model is exactly right.`}
      >
        <Plot
          {...shared}
          y={axis}
          title={`Actual ${target}`}
          description={`Predicted against actual, for ${rows}`}
        >
          {(frame) => (
            <>
              <Dots frame={frame} className="cloud" points={pairs} />
              <Curve frame={frame} className="reference" points={ends.map((end) => [end, end])} />
            </>
          )}
        </Plot>
      </Section>
      <Section title="Residuals" note="Above the line, the model guessed too low.">
        <Plot
          {...shared}
          y={rangeAxis([0, ...residuals.map(([, miss]) => miss)])}
          title="Actual less predicted"
          description={`The residuals of ${rows}`}
        >
          {(frame) => (
            <>
              <Dots frame={frame} className="cloud" points={residuals} />
              <Curve frame={frame} className="reference" points={ends.map((end) => [end, 0])} />
            </>
          )}
        </Plot>
      </Section>
    </div>
  );
}
