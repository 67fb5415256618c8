import type { Metric } from 'sherwood-ml';
import { scoreAxis } from '../../charts/axes';
import { Chart } from '../../charts/Chart';
import type { Point } from '../../charts/Plot';
import { formatCount, plural } from '../../shared/format';
import { bestRound, METRIC_NAMES } from './metrics';

interface Props {
  metric: Metric;
  train: readonly number[];
  validation: readonly number[];
}

/** The metric after each round, on the training and the validation rows. */
export function Curves({ metric, train, validation }: Props) {
  const name = METRIC_NAMES[metric];
  const best = bestRound(metric, validation);
  const series = [{ name: 'Training rows', className: 'train', points: byRound(train) }];
  if (best)
    series.push({ name: 'Watched rows', className: 'validation', points: byRound(validation) });

  return (
    <Chart
      title={name}
      description={`The ${name} over ${plural(train.length, 'round')}`}
      countName="Round"
      lastCount={train.length}
      values={scoreAxis([...train, ...validation])}
      series={series}
      overlay={({ x, y, width, top, bottom }) =>
        best && (
          <g class="best" transform={`translate(${x(best.round)} 0)`}>
            <line y1={top - 4} y2={bottom} />
            <circle cy={y(best.score)} r="4.5" />
            <text y="13" text-anchor={x(best.round) > width / 2 ? 'end' : 'start'}>
              Best: round {formatCount(best.round)}
            </text>
          </g>
        )
      }
    />
  );
}

export function byRound(scores: readonly number[]): Point[] {
  return scores.map((score, index) => [index + 1, score]);
}
