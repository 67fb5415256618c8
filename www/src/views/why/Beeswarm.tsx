import type { Model } from 'sherwood-ml';
import { type Axis, extent, rangeAxis } from '../../charts/axes';
import { RowChart } from '../../charts/RowChart';
import { USUAL_COUNT } from '../../elements/Importance';
import { formatNumber } from '../../shared/format';
import type { ExplainedRows } from './rows';

const HEIGHT = 32;
const SLOTS = 80;
const SHADES = 5;

interface Props {
  model: Model;
  sample: ExplainedRows;
  /** The columns, most important first. */
  names: readonly string[];
  output: number;
}

export function Beeswarm({ model, sample, names, output }: Props) {
  const swarms = names.slice(0, USUAL_COUNT).map((name) => {
    const column = model.columns.findIndex((one) => one.name === name);
    return { name, effects: sample.effects(column, output) };
  });
  const axis = rangeAxis([0, ...swarms.flatMap(({ effects }) => extent(effects))], 4);

  return (
    <>
      <RowChart
        label="SHAP values"
        axis={axis}
        axisName="SHAP value, with its average size at the right"
        rule={0}
        height={HEIGHT}
        rows={swarms.map(({ name, effects }) => {
          const shades = shadesOf(sample.rows.map((row) => row[name]));
          const heights = spread(effects, axis);
          // One path for each shade, since thousands of circles would pause the page.
          const dots = new Map<string, string>();
          for (const [row, shade] of shades.entries()) {
            const dot = `M${100 * axis.position(effects[row] ?? 0)},${heights[row]}h0.001`;
            dots.set(shade, (dots.get(shade) ?? '') + dot);
          }
          return {
            name,
            figure: formatNumber(
              effects.reduce((sum, one) => sum + Math.abs(one), 0) / effects.length,
            ),
            draw: () => (
              <svg
                class="swarm"
                viewBox={`0 0 100 ${HEIGHT}`}
                preserveAspectRatio="none"
                role="presentation"
              >
                {[...dots].map(([shade, d]) => (
                  <path key={shade} class={`bee ${shade}`} d={d} />
                ))}
              </svg>
            ),
          };
        })}
      />
      <small class="shades">
        <span>
          Low value <i class="ramp" /> high
        </span>
        <span>
          <i class="no-shade" /> Category, text, date or missing
        </span>
      </small>
    </>
  );
}

/** By rank, so that one outlier does not leave all the others the same colour. */
function shadesOf(cells: readonly unknown[]): string[] {
  const sorted = cells.filter((cell) => typeof cell === 'number').sort((a, b) => a - b);
  return cells.map((cell) => {
    if (typeof cell !== 'number') return 'no-shade';
    const rank = (sorted.indexOf(cell) + sorted.lastIndexOf(cell) + 1) / 2 / sorted.length;
    return `shade-${Math.floor(rank * SHADES)}`;
  });
}

/** Dots that would coincide pile up on both sides of the row's middle. */
function spread(effects: readonly number[], axis: Axis): number[] {
  const piles = new Map<number, number>();
  const places = effects.map((effect) => {
    const slot = Math.round(axis.position(effect) * SLOTS);
    const place = piles.get(slot) ?? 0;
    piles.set(slot, place + 1);
    return Math.ceil(place / 2) * (place % 2 ? 1 : -1);
  });
  const step = Math.min(2, (HEIGHT - 8) / Math.max(...piles.values()));
  return places.map((place) => HEIGHT / 2 + place * step);
}
