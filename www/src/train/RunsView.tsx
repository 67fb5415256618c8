import { scoreAxis } from '../shared/axes';
import { Chart } from '../shared/Chart';
import { formatCount, formatNumber, formatSeconds } from '../shared/format';
import { Part } from '../shared/Heading';
import { Scroller } from '../shared/Scroller';
import { useLive } from '../shared/useLive';
import type { ModelItem, Run } from '../workspace/items';
import { byRound, Curves } from './Curves';
import { METRIC_NAMES, scoreOf } from './metrics';
import type { ProgressLog } from './ProgressLog';
import { describeSettings } from './settings';
import type { Training } from './useTraining';

/** They differ in dashes as well as in colour. */
const LOOKS = ['main', 'second', 'third', 'fourth', 'reference'];

type Listed = ModelItem & { run: Run };

export function RunsView({ training }: { training: Training }) {
  const { state, progress, run: current, choose } = training;
  const runs = training.runs.filter((item): item is Listed => item.run !== undefined).toReversed();
  return (
    <>
      {state.status === 'running' ? (
        <LiveCurves progress={progress} />
      ) : (
        current?.run && (
          <div class="pair">
            <Curves {...current.run.training} />
            <Comparison current={{ ...current, run: current.run }} runs={runs} />
          </div>
        )
      )}
      {runs.length > 0 && (
        <Part
          title="Runs"
          note="Choose one to see it in the other tabs. Runs with another seed or share hold out other rows."
        >
          <Scroller label="All runs" look="listing runs">
            <table aria-label="Runs">
              <thead>
                <tr>
                  {['Run', 'Target', 'Held-out error', 'Rounds', 'Time', 'Settings'].map((name) => (
                    <th key={name} scope="col">
                      {name}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {runs.map(({ id, name, run }) => (
                  <tr key={id}>
                    <th scope="row">
                      <label class="check">
                        <input
                          type="radio"
                          name="run"
                          checked={id === current?.id}
                          onChange={() => choose(id)}
                        />
                        {name}
                      </label>
                    </th>
                    <td>{run.options.target}</td>
                    <td title={METRIC_NAMES[run.training.metric]}>
                      {run.training.validationRows > 0
                        ? formatNumber(scoreOf(run))
                        : 'None held out'}
                    </td>
                    <td>{formatCount(run.rounds)}</td>
                    <td>{formatSeconds(run.seconds)}</td>
                    <td>{describeRun(run)}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          </Scroller>
        </Part>
      )}
    </>
  );
}

function LiveCurves({ progress }: { progress: ProgressLog }) {
  useLive(true);
  const { metric, train, validation } = progress;
  if (!metric) return <p class="placeholder">Sorting the values into bins…</p>;
  return <Curves metric={metric} train={train} validation={validation} />;
}

/** The chosen run beside the latest others that are scored the same way. */
function Comparison({ current, runs }: { current: Listed; runs: readonly Listed[] }) {
  const { options, training } = current.run;
  const others = runs.filter(
    ({ id, run }) =>
      id !== current.id &&
      run.options.target === options.target &&
      run.training.metric === training.metric,
  );
  if (others.length === 0 || training.validationRows === 0) {
    return (
      <p class="placeholder">Change a setting or a column and train again, to compare runs here.</p>
    );
  }
  const series = [current, ...others].slice(0, LOOKS.length).map(({ name, run }, index) => ({
    name,
    look: LOOKS[index] ?? '',
    points: byRound(run.training.validation),
  }));
  return (
    <Chart
      title="Runs compared, on held-out rows"
      description={`The held-out ${METRIC_NAMES[training.metric]} of ${series.length} runs`}
      countName="Round"
      lastCount={Math.max(...series.map(({ points }) => points.length))}
      values={scoreAxis(series.flatMap(({ points }) => points.map(([, score]) => score)))}
      series={series}
    />
  );
}

function describeRun({ options }: Run): string {
  const without = options.ignore.length > 0 ? [`without ${options.ignore.join(', ')}`] : [];
  return [...describeSettings(options), ...without].join('; ') || 'Automatic';
}
