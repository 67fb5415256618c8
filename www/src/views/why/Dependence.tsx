import { useState } from 'preact/hooks';
import type { Model, ModelColumn, Table } from 'sherwood-ml';
import { type Axis, extent, nameAxis, rangeAxis } from '../../charts/axes';
import { Curve, Dots, Plot, type Point } from '../../charts/Plot';
import { Choice } from '../../components/Fields';
import { Waiting } from '../../components/Notices';
import { Section } from '../../components/Section';
import { useAsync } from '../../hooks/useAsync';
import { formatCell } from '../../shared/features';
import { formatDay } from '../../shared/format';
import { describeMargin, describePrediction, givesChances } from '../../shared/outputs';
import { cellOf } from '../../shared/rows';
import { engine } from '../../workspace/engine';
import type { ExplainedRows } from './rows';

const AVERAGED_ROWS = 200;
const MAX_CATEGORIES = 10;
/** Numbers with no more values than this, such as flags, are drawn like categories. */
const FEW_VALUES = 3;

interface Props {
  model: Model;
  table: Table;
  sample: ExplainedRows;
  names: readonly string[];
  output: number;
}

/** One column's effect, row by row and on average. */
export function Dependence({ model, table, sample, names, output }: Props) {
  const [name, setName] = useState(names[0] ?? '');
  const place = model.columns.findIndex((one) => one.name === name);
  const column = model.columns[place];
  const steps = column && stepsOf(column, sample);
  const isCategory = steps !== undefined;
  const average = useAsync(
    async (signal) =>
      (await engine).partialDependence(model, table, {
        column: name,
        ...(steps ? { grid: steps } : { points: 24 }),
        maxRows: AVERAGED_ROWS,
        signal,
      }),
    [model, table, name],
  );

  function plots({ grid, values, outputs }: NonNullable<typeof average.value>, of: ModelColumn) {
    const labels = (steps ?? []).map(formatCell);
    const effects = sample.effects(place, output);
    const means = grid.flatMap((cell, at): Point[] =>
      cell === null && !isCategory
        ? []
        : [[isCategory ? at : Number(cell), values[at * outputs + output] ?? 0]],
    );
    const dots = sample.rows.flatMap((row, at): Point[] => {
      const x = isCategory
        ? scatterAbout(steps.indexOf(cellOf(row, name)), at)
        : toNumber(cellOf(row, name), of);
      return Number.isFinite(x) ? [[x, effects[at] ?? 0]] : [];
    });
    const xs = [...means, ...dots].map(([x]) => x);
    const x = isCategory ? nameAxis(labels) : of.type === 'date' ? dateAxis(xs) : rangeAxis(xs);
    const y = rangeAxis(means.map(([, mean]) => mean));

    return (
      <div class="pair">
        <Plot
          title={`Effect on ${describeMargin(model, output)}, row by row`}
          description={`SHAP values against ${name}`}
          xName={name}
          x={x}
          y={rangeAxis([0, ...dots.map(([, effect]) => effect)])}
        >
          {(frame) => <Dots frame={frame} className="cloud" points={dots} />}
        </Plot>
        <Plot
          title={`${describePrediction(model, output)}, if every row had this value`}
          description={`Partial dependence on ${name}`}
          xName={name}
          x={x}
          y={
            givesChances(model)
              ? { ...y, label: (tick) => `${Number((tick * 100).toPrecision(6))}%` }
              : y
          }
        >
          {(frame) =>
            isCategory ? (
              <Dots frame={frame} className="marks" points={means} />
            ) : (
              <Curve frame={frame} className="main" points={means} />
            )
          }
        </Plot>
      </div>
    );
  }

  return (
    <div class="whole">
      <Section title="One column, closely">
        <div class="controls">
          <Choice label="Column to plot" value={name} options={names} onChoose={setName} />
        </div>
        {average.value && column ? (
          plots(average.value, column)
        ) : (
          <div class="plot-room">
            <Waiting answer={average} doing="Varying the column" />
          </div>
        )}
      </Section>
    </div>
  );
}

/** The commonest cells, missing ones included, or nothing for a column that suits a curve. */
function stepsOf({ name, type }: ModelColumn, { rows }: ExplainedRows) {
  const counts = new Map<number | string | null, number>();
  for (const row of rows) counts.set(cellOf(row, name), (counts.get(cellOf(row, name)) ?? 0) + 1);
  if (type !== 'category' && type !== 'text' && counts.size > FEW_VALUES) return undefined;
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MAX_CATEGORIES);
  const cells = commonest.map(([cell]) => cell);
  return type === 'number' ? cells.sort((a, b) => Number(a) - Number(b)) : cells;
}

/** Jitter that depends only on the row, so that dots do not move between renders. */
function scatterAbout(place: number, row: number): number {
  return place < 0 ? Number.NaN : place + (((row * 0.618) % 1) - 0.5) * 0.5;
}

function toNumber(cell: number | string | null, { type }: ModelColumn) {
  if (typeof cell !== 'string' || type !== 'date') return Number(cell ?? Number.NaN);
  if (!/^\d{4}-/.test(cell)) return Number.NaN;
  // With no zone, the browser would take a time for a local one.
  return Date.parse(/[T ][\d:.]+$/.test(cell) ? `${cell}Z` : cell);
}

function dateAxis(times: readonly number[]): Axis {
  const [first, last] = extent(times);
  const ticks = [0.1, 0.5, 0.9].map((share) => first + share * (last - first));
  return { ...rangeAxis(times), ticks: [...new Set(ticks)], label: formatDay };
}
