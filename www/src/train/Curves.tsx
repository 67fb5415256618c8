import { useRef } from 'preact/hooks';
import type { Metric } from 'sherwood-ml';
import { formatCount, formatNumber, plural } from '../shared/format';
import { useWidth } from '../shared/useWidth';
import { roundAxis, scoreAxis } from './axes';
import { bestRound, METRIC_NAMES } from './metrics';

interface Props {
  metric: Metric;
  train: readonly number[];
  validation: readonly number[];
}

const HEIGHT = 250;
const MARGIN = { top: 24, right: 16, bottom: 40, left: 58 };
const MOST_POINTS = 1000;

/** The score after each round, on the training rows and on the held-out ones. */
export function Curves({ metric, train, validation }: Props) {
  // Drawn at its true width, so that the labels keep their size on a phone.
  const figure = useRef<HTMLElement>(null);
  const width = useWidth(figure);
  const right = width - MARGIN.right;
  const bottom = HEIGHT - MARGIN.bottom;

  const rounds = roundAxis(train.length, width < 420 ? 4 : 8);
  const scores = scoreAxis([...train, ...validation]);
  const x = (round: number) => MARGIN.left + rounds.position(round) * (right - MARGIN.left);
  const y = (score: number) => bottom - scores.position(score) * (bottom - MARGIN.top);
  const best = bestRound(metric, validation);

  function line(series: readonly number[]): string {
    const stride = Math.ceil(series.length / MOST_POINTS);
    const points = series.flatMap((score, index) =>
      Number.isFinite(score) && (index % stride === 0 || index === series.length - 1)
        ? `${x(index + 1).toFixed(1)},${y(score).toFixed(1)}`
        : [],
    );
    // The closing step of no length makes a lone point show as a dot.
    return points.length > 0 ? `M${points.join('L')}h0` : '';
  }

  const name = METRIC_NAMES[metric];
  return (
    <figure ref={figure} class="curves">
      <figcaption>
        <span class="metric">
          {name}
          {scores.logarithmic && ', log scale'}
        </span>
        <span class="key train">Training rows</span>
        {best && <span class="key validation">Held-out rows</span>}
      </figcaption>
      {width > 0 && (
        <svg
          height={HEIGHT}
          role="img"
          aria-label={`The ${name} over ${plural(train.length, 'round')}`}
        >
          {scores.ticks.map((tick) => (
            <g key={tick} transform={`translate(0 ${y(tick)})`}>
              <line class="grid" x1={MARGIN.left} x2={right} />
              <text x={MARGIN.left - 8} dy="0.32em" text-anchor="end">
                {formatNumber(tick)}
              </text>
            </g>
          ))}
          <line class="grid" x1={MARGIN.left} x2={right} y1={bottom} y2={bottom} />
          {rounds.ticks.map((tick) => (
            <text key={tick} x={x(tick)} y={bottom + 17} text-anchor="middle">
              {formatCount(tick)}
            </text>
          ))}
          <text x={(MARGIN.left + right) / 2} y={HEIGHT - 4} text-anchor="middle">
            Round
          </text>
          <path class="curve train" d={line(train)} />
          {best && (
            <>
              <path class="curve validation" d={line(validation)} />
              <g class="best" transform={`translate(${x(best.round)} 0)`}>
                <line y1={MARGIN.top - 4} y2={bottom} />
                <circle cy={y(best.score)} r="4.5" />
                <text y="13" text-anchor={x(best.round) > width / 2 ? 'end' : 'start'}>
                  Best: round {formatCount(best.round)}
                </text>
              </g>
            </>
          )}
        </svg>
      )}
    </figure>
  );
}
