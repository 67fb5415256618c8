import { scoreAxis } from '../../charts/axes';
import { Chart } from '../../charts/Chart';
import { usePeriodicRedraw } from '../../hooks/usePeriodicRedraw';
import { formatCount, formatShare, plural } from '../../shared/format';
import type { Simulation } from './Simulation';

/** Each explorer's regret as a curve, and its figures so far. */
export function Standings({ simulation, running }: { simulation: Simulation; running: boolean }) {
  const { tallies, visits, settings } = simulation;
  usePeriodicRedraw(running);
  // Rows that swap places many times a second cannot be read.
  const rows = running ? tallies : tallies.toSorted((a, b) => a.regret - b.regret);
  const share = (count: number) => formatShare(count / Math.max(1, visits));

  return (
    <>
      <Chart
        title="Cumulative regret"
        description={`Each explorer's regret over ${plural(visits, 'visit')}`}
        countName="Visits"
        lastCount={running ? settings.visits : Math.max(1, visits)}
        values={scoreAxis([0, ...tallies.map(({ regret }) => regret)])}
        series={tallies}
        height={300}
      />
      <div class="listing figures">
        <table aria-label="Results">
          <thead>
            <tr>
              <th scope="col">After {plural(visits, 'visit')}</th>
              <th scope="col">Regret</th>
              <th scope="col">Clicked</th>
              <th scope="col">Best topic</th>
            </tr>
          </thead>
          <tbody>
            {rows.map(({ name, className, regret, clicks, bestChoices }) => (
              <tr key={name}>
                <th scope="row" class={`key ${className}`}>
                  {name}
                </th>
                <td>{formatCount(regret)}</td>
                <td>{share(clicks)}</td>
                <td>{share(bestChoices)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
