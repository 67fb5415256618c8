import { useId } from 'preact/hooks';
import { scoreAxis } from '../../charts/axes';
import { Chart } from '../../charts/Chart';
import { Scroller } from '../../components/Scroller';
import { Section } from '../../components/Section';
import { usePeriodicRedraw } from '../../hooks/usePeriodicRedraw';
import { summariseAim } from '../../shared/aim';
import { formatCount, formatSeconds } from '../../shared/format';
import type { ModelItem, Run } from '../../workspace/items';
import { readingKey } from '../../workspace/readings';
import { describeReading } from '../data/ReadForm';
import {
  formatInterval,
  hasVerdict,
  headlineName,
  SCORES,
  type ScoreName,
  VERDICT_NAMES,
} from '../quality/scores';
import { byRound, Curves } from './Curves';
import { METRIC_NAMES } from './metrics';
import type { ProgressLog } from './ProgressLog';
import { aimOf } from './question';
import { describeSettings } from './settings';
import type { Training } from './useTraining';

/** They differ in dashes as well as in colour. */
const CURVE_CLASSES = ['main', 'second', 'third', 'fourth', 'reference'];

type Listed = ModelItem & { run: Run };

export function RunsView({ training }: { training: Training }) {
  const { state, progress, run: current, choose } = training;
  const runs = training.runs.filter((item): item is Listed => item.run !== undefined).toReversed();
  const metrics = [
    ...new Set(runs.flatMap(({ run }) => (run.assessment ? headlineName(run.assessment) : []))),
  ];
  const titles = metrics.map((name) => SCORES[name].title);
  const headings = ['Run', 'Target', ...titles, 'Verdict', 'Rounds', 'Time', 'Settings'];
  const radios = useId();
  return (
    <>
      <Section
        title="Round by round"
        note="Some rows are set aside to watch for the best round. These curves are of the first forest. They may flatter it, and are not the model’s score."
      >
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
      </Section>
      {runs.length > 0 && (
        <Section
          title="Runs"
          note="Choose one to see it in the other tabs. Scores compare only where their target, rows and split are the same."
        >
          <Scroller label="All runs" className="listing runs">
            <table aria-label="Runs">
              <thead>
                <tr>
                  {headings.map((name) => (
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
                          name={radios}
                          checked={id === current?.id}
                          onChange={() => choose(id)}
                        />
                        {name}
                      </label>
                    </th>
                    <td>{summariseAim(aimOf(run.options))}</td>
                    <ScoreCells run={run} metrics={metrics} />
                    <td>{formatCount(run.rounds)}</td>
                    <td>{formatSeconds(run.seconds)}</td>
                    <td>{describeRun(run)}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          </Scroller>
        </Section>
      )}
    </>
  );
}

/** A column for each kind of score, so that none holds two. */
function ScoreCells({ run: { assessment }, metrics }: { run: Run; metrics: readonly ScoreName[] }) {
  if (!assessment) return <td colSpan={metrics.length + 1}>None held out</td>;
  return (
    <>
      {metrics.map((name) => {
        const [score, { format }] = [assessment.metrics[name], SCORES[name]];
        return (
          <td key={name}>
            {score && format(score.value)}
            {score && 'low' in score && (
              <span class="muted"> ({formatInterval(score, format)})</span>
            )}
          </td>
        );
      })}
      {hasVerdict(assessment) ? (
        <td>
          {VERDICT_NAMES[assessment.verdict]} <small>{assessment.description}</small>
        </td>
      ) : (
        <td>
          None <small>Train again for one</small>
        </td>
      )}
    </>
  );
}

function LiveCurves({ progress }: { progress: ProgressLog }) {
  usePeriodicRedraw(true);
  const { metric, train, validation } = progress;
  if (!metric) return <p class="placeholder">Looking for groups, time, identifiers and words…</p>;
  return <Curves metric={metric} train={train} validation={validation} />;
}

const questionKey = ({ options }: Run) =>
  JSON.stringify([aimOf(options), options.event && options.positive]);

const splitOf = ({ assessment }: Run) => hasVerdict(assessment) && assessment.description;

/** The chosen run beside the latest others that read the same rows and are scored the same way. */
function Comparison({ current, runs }: { current: Listed; runs: readonly Listed[] }) {
  const { training } = current.run;
  const others = runs.filter(
    ({ id, run }) =>
      id !== current.id &&
      questionKey(run) === questionKey(current.run) &&
      run.training.metric === training.metric &&
      readingKey(run.read) === readingKey(current.run.read) &&
      splitOf(run) === splitOf(current.run),
  );
  if (others.length === 0 || training.validationRows === 0) {
    return (
      <p class="placeholder">
        Change a setting or a column and train again, to compare runs of this split here.
      </p>
    );
  }
  const series = [current, ...others]
    .slice(0, CURVE_CLASSES.length)
    .map(({ name, run }, index) => ({
      name,
      className: CURVE_CLASSES[index] ?? '',
      points: byRound(run.training.validation),
    }));
  return (
    <Chart
      title="Runs compared, on watched rows"
      description={`The ${METRIC_NAMES[training.metric]} of ${series.length} runs, round by round`}
      countName="Round"
      lastCount={Math.max(...series.map(({ points }) => points.length))}
      values={scoreAxis(series.flatMap(({ points }) => points.map(([, score]) => score)))}
      series={series}
    />
  );
}

function describeRun({ options, read }: Run): string {
  const list = (word: string, names: readonly string[] = []) =>
    names.length > 0 ? [`${word} ${names.join(', ')}`] : [];
  const columns = [...list('with', options.keep), ...list('without', options.ignore)];
  return (
    [...describeSettings(options), ...columns, ...describeReading(read)].join('; ') || 'Automatic'
  );
}
