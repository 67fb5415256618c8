import type { ComponentChildren } from 'preact';
import type { Assessment, Warning } from 'sherwood-ml';
import { Warnings } from '../../components/Notices';
import { type Aim, inQuotes, nameEvent, nameQuery, nameTargets } from '../../shared/aim';
import { plural, quoted } from '../../shared/format';
import type { LegacyAssessment } from '../../workspace/items';
import { Alternatives } from './Alternatives';
import { describeBaseline, formatInterval, hasVerdict, headlineOf, SCORES } from './scores';

const CLASS_NAMES = { better: 'good', 'cannot-tell': 'doubtful', worse: 'loud' };

interface Props {
  name: string;
  aim: Aim;
  assessment: Assessment | LegacyAssessment | undefined;
  warnings: readonly Warning[];
  /** Absent where there is no table to train on. */
  onTrainAgain?: (leftOut: readonly string[]) => void;
  /** What follows the sentence about the split. */
  children?: ComponentChildren;
}

/** The engine's verdict in plain words, with the split that it rests on. */
export function Verdict({ name, aim, assessment, warnings, onTrainAgain, children }: Props) {
  const leaks = warnings.flatMap(({ code, column }) => (code === 'target-leak' && column) || []);
  const verdict = hasVerdict(assessment) ? assessment.verdict : undefined;
  const isTooGood = verdict === 'better' && leaks.length > 0;
  const isLegacy = assessment !== undefined && !verdict;

  return (
    <>
      <div class={`notice verdict ${isTooGood ? 'loud' : CLASS_NAMES[verdict ?? 'cannot-tell']}`}>
        <span class="tag">{name}</span>
        <strong>
          {isTooGood
            ? `This may be too good to be true: ${quoted(leaks)} alone nearly gives ${aim.task === 'survival' ? 'the answer' : nameTargets(aim, inQuotes)} away.`
            : describeVerdict(assessment, aim)}
        </strong>
        <p>{describeScore(assessment)}</p>
        {hasVerdict(assessment) && (
          <>
            {assessment.alternatives.length > 0 && <Alternatives assessment={assessment} />}
            <p class="split-reason">{assessment.split.reason}</p>
            {children}
          </>
        )}
        {onTrainAgain && (leaks.length > 0 || isLegacy) && (
          <button type="button" onClick={() => onTrainAgain(leaks)}>
            Train again{leaks.length > 0 && ` without ${quoted(leaks)}`}
          </button>
        )}
      </div>
      <Warnings warnings={warnings} />
    </>
  );
}

/** What follows "the model". */
function describeWork(aim: Aim): string {
  const target = nameTargets(aim, inQuotes);
  if (aim.task === 'ranking')
    return `orders the rows of each ${nameQuery(aim, inQuotes)} by ${target}`;
  if (aim.task === 'survival') return `predicts the timing of ${nameEvent(aim, inQuotes)}`;
  return `predicts ${target}`;
}

function describeVerdict(assessment: Props['assessment'], aim: Aim): string {
  const [target, work] = [nameTargets(aim, inQuotes), describeWork(aim)];
  if (!assessment) return `There are too few rows to tell how well the model ${work}.`;
  if (!hasVerdict(assessment)) {
    return `This model of ${target} has no verdict, since an earlier release trained it.`;
  }
  const { verdict, description } = assessment;
  const baseline = describeBaseline(assessment);
  // Of several targets the verdict is the worst, and need not hold for the others.
  const alike = assessment.targets?.map((it) => it.verdict === verdict) ?? [];
  const targets = aim.targets?.filter((_, at) => alike[at]);
  const judged = targets?.length ? describeWork({ targets }) : work;
  return verdict === 'cannot-tell'
    ? `This data cannot tell whether the model ${judged} better than ${baseline}, ${description}.`
    : `The model ${judged} ${verdict} than ${baseline}, ${description}.`;
}

function describeScore(assessment: Props['assessment']): string {
  const headline = assessment && headlineOf(assessment);
  if (!assessment || !headline) return 'No rows were held out, so it is untested.';
  const { name, format, score } = headline;
  const mean = hasVerdict(assessment) && assessment.targets ? ', as a mean over all targets,' : '';
  const start = `On ${plural(assessment.rows, 'held-out row')} its ${name}${mean} is ${format(score.value)}`;
  if (!('low' in score)) {
    return `${start}. They were picked at random, which flatters a model if rows share a customer or a time. Training again checks for that, and gives a verdict.`;
  }
  const { accuracy } = assessment.metrics;
  const share = SCORES.accuracy.format;
  const answers =
    accuracy && accuracy !== score
      ? ` It gets ${share(accuracy.value)} right, and the baseline ${share(accuracy.baseline)}.`
      : '';
  return `${start} (95% interval: ${formatInterval(score, format)}), against ${format(score.baseline)} for the baseline.${answers}`;
}
