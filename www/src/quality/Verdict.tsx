import { formatNumber, formatShare, plural, quoted } from '../shared/format';
import { Warnings } from '../shared/Notices';
import { asError, METRIC_NAMES, scoreOf } from '../train/metrics';
import type { Run } from '../workspace/items';

/** A gain smaller than this is too close to chance to call a success. */
const LEAST_GAIN = 0.02;

interface Props {
  name: string;
  run: Run;
  onLeaveOut?: (columns: readonly string[]) => void;
}

/** How the model does against guessing, in plain words. */
export function Verdict({ name, run, onLeaveOut }: Props) {
  const { metric, baseline, trainRows, validationRows } = run.training;
  const { target } = run.options;
  const heldOut = validationRows > 0;
  const score = scoreOf(run);
  const gain = 1 - asError(metric, score) / asError(metric, baseline);
  const accuracy = run.assessment?.metrics.accuracy;
  const guess = metric.endsWith('logloss')
    ? 'guessing by how common each class is'
    : 'always guessing the average';
  const rows = heldOut ? plural(validationRows, 'held-out row') : plural(trainRows, 'training row');

  const columnsOf = (...codes: string[]) => [
    ...new Set(run.warnings.flatMap(({ code, column }) => (codes.includes(code) && column) || [])),
  ];
  const leaks = columnsOf('target-leak');
  const suspects = columnsOf('target-leak', 'identifier-column');
  const isAlarming = leaks.length > 0 || !(gain >= LEAST_GAIN);

  function headline(): string {
    if (leaks.length > 0) {
      return `This may be too good to be true: ${quoted(leaks)} alone nearly gives “${target}” away.`;
    }
    if (!heldOut) return `There are too few rows to tell how well the model predicts “${target}”.`;
    if (isAlarming) return `The model predicts “${target}” little or no better than guessing.`;
    return `The model predicts “${target}” with ${formatShare(gain)} less error than guessing.`;
  }

  return (
    <>
      <div class={`notice verdict ${isAlarming ? 'loud' : heldOut ? 'good' : 'doubtful'}`}>
        <span class="tag">{name}</span>
        <strong>{headline()}</strong>
        <p>
          On {rows} its {METRIC_NAMES[metric]} is {formatNumber(score)}, against{' '}
          {formatNumber(baseline)} for {guess}.
          {accuracy &&
            ` It gets ${formatShare(accuracy.value)} right, and always naming the commonest class gets ${formatShare(accuracy.baseline)}.`}
          {run.refitted && ' It was then trained again, with those rows too.'}
          {!heldOut && ' No rows were held out, so expect it to do worse on new ones.'}
        </p>
        {onLeaveOut && suspects.length > 0 && (
          <button type="button" onClick={() => onLeaveOut(suspects)}>
            Train again without {quoted(suspects)}
          </button>
        )}
      </div>
      <Warnings warnings={run.warnings} />
    </>
  );
}
