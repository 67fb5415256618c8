import type { Predictor, RowExplanation } from 'sherwood-ml';
import { rangeAxis } from '../charts/axes';
import { type ChartRow, RowChart, Span, type ToX } from '../charts/RowChart';
import { formatCell } from '../shared/features';
import { formatSigned, formatterFor, plural, shorten } from '../shared/format';
import { describeMargin } from '../shared/outputs';

const MAX_STEPS = 9;

interface Props {
  model: Predictor;
  /** The row, in words. */
  name: string;
  explanation: RowExplanation;
}

/** From the average row's prediction to this one's, a column at a time. */
export function Waterfall({ model, name: rowName, explanation }: Props) {
  const { bias, margin, output } = explanation;
  const sorted = explanation.contributions
    .filter(({ contribution }) => contribution !== 0)
    .sort((a, b) => Math.abs(b.contribution) - Math.abs(a.contribution));
  const steps = sorted.slice(0, MAX_STEPS).map(({ column, cell, contribution }) => ({
    name: column,
    cell: shorten(formatCell(cell), 24),
    amount: contribution,
  }));
  const rest = sorted.slice(MAX_STEPS);
  if (rest.length > 0) {
    const amount = rest.reduce((sum, { contribution }) => sum + contribution, 0);
    steps.push({ name: plural(rest.length, 'other column'), cell: '', amount });
  }

  const totals = [bias];
  const rows = steps.map(({ name, cell, amount }): ChartRow => {
    const from = totals.at(-1) ?? bias;
    const to = from + amount;
    totals.push(to);
    return {
      name: (
        <>
          {name} <span class="muted">{cell}</span>
        </>
      ),
      figure: formatSigned(amount),
      draw: (toX) => (
        <>
          <Span toX={toX} from={from} to={to} className={amount < 0 ? 'lowers' : 'raises'} />
          <line class="link" x1={toX(to)} x2={toX(to)} y1="25%" y2="125%" />
        </>
      ),
    };
  });
  const total = (name: string, value: number): ChartRow => ({
    name,
    figure: formatterFor(steps[0]?.amount ?? 0)(value),
    strong: true,
    draw: (toX: ToX) => <circle class="point" cx={toX(value)} cy="50%" r="5" />,
  });

  return (
    <RowChart
      label="Waterfall"
      axis={rangeAxis(totals, 4)}
      axisName={`Steps in ${describeMargin(model, output)}`}
      rule={bias}
      rows={[total('An average row', bias), ...rows, total(rowName, margin)]}
    />
  );
}
