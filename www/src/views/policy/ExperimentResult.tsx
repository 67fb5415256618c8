import type { Effect, UpliftReport } from 'sherwood-ml';
import { rangeAxis } from '../../charts/axes';
import { RowChart, Span } from '../../charts/RowChart';
import { Section } from '../../components/Section';
import {
  formatNumber,
  formatShare,
  formatSigned,
  formatterFor,
  plural,
  quoted,
} from '../../shared/format';
import type { Finding } from '../../workspace/notes';
import { outcomeOf, suspectsOf } from './finding';
import { GainCurve } from './GainCurve';
import { formatInterval } from './PolicyVerdict';

/** With more actions, the sentence names the best of them and leaves the rest to the chart. */
const MAX_SENTENCES = 3;

interface Props {
  finding: Finding;
  onBudget?: (share: number) => void;
}

/** Whether the test worked, and what targeting would gain. */
export function ExperimentResult({ finding, onBudget }: Props) {
  const { experiment, request } = finding;
  if (!experiment) return null;
  const { baseline, measure, shares, rows } = experiment;
  const gain = ({ absolute, supported }: Effect) =>
    supported ? (measure === 'cost' ? -1 : 1) * (absolute?.value ?? 0) : Number.NEGATIVE_INFINITY;
  const ranked = experiment.effects.slice(1).toSorted((a, b) => gain(b) - gain(a));
  const having = (verdict: string) =>
    ranked.filter((it) => it.verdict === verdict).map(({ action }) => String(action));
  const [better, worse] = [having('better'), having('worse')];
  const named = (some: string[]) =>
    some.length > MAX_SENTENCES ? plural(some.length, 'action') : quoted(some);
  const headline =
    [
      better.length > 0 && `${named(better)} did better than “${baseline}”.`,
      worse.length > 0 && `${named(worse)} did worse than “${baseline}”.`,
    ]
      .filter(Boolean)
      .join(' ') ||
    `This test cannot tell any action from “${baseline}”, taking all rows together.`;
  const suspects = suspectsOf(finding);
  const doubt =
    (shares?.asDesigned === false && 'the actions do not have the shares that you gave') ||
    (suspects.length > 0 && `${quoted(suspects)} may be a result of the action`);
  const look = better.length > 0 ? 'good' : 'doubtful';
  const outcome = `“${outcomeOf(finding)}”${request.options.actionCosts ? ', net of costs,' : ''}`;

  return (
    <>
      <div class={`notice result ${doubt ? 'loud' : look}`}>
        <strong>
          {headline}
          {doubt && ` Do not rely on that yet: ${doubt}.`}
        </strong>
        <p>
          {ranked
            .slice(0, MAX_SENTENCES)
            .map((it) => describe(it, outcome))
            .join(' ')}
        </p>
      </div>
      <div class="pair">
        <Section
          title="What each action did"
          note={`The change against “${baseline}” in ${plural(rows, 'row')}. ${ranked.length > 1 ? `The 95% intervals allow for comparing ${ranked.length} actions.` : 'The interval is a 95% one.'}`}
        >
          <Effects experiment={experiment} outcome={outcomeOf(finding)} />
        </Section>
        <GainCurve
          key={finding.budget?.share}
          finding={finding}
          qini={experiment.qini}
          onBudget={onBudget}
        />
      </div>
    </>
  );
}

function describe(effect: Effect, outcome: string): string {
  const { action, absolute, relative, verdict, detectable } = effect;
  if (!absolute || detectable === undefined) return `There is too little data on “${action}”.`;
  const share = relative
    ? `, or ${relative.value > 0 ? '+' : ''}${formatShare(relative.value)}`
    : '';
  const limit =
    verdict === 'cannot-tell'
      ? ` A change of under ${formatNumber(detectable)} could go unseen.`
      : '';
  return `“${action}” changed the average of ${outcome} by ${formatSigned(absolute.value)} (${formatInterval(absolute, formatSigned)})${share}.${limit}`;
}

function Effects({ experiment, outcome }: { experiment: UpliftReport; outcome: string }) {
  const { effects, measure } = experiment;
  const known = effects.flatMap(({ absolute, supported }) => (supported && absolute) || []);
  const format = formatterFor(Math.min(...known.map(({ low, high }) => high - low)) / 4);
  return (
    <RowChart
      label="Effects"
      axis={rangeAxis([0, ...known.flatMap(({ low, high }) => [low, high])], 4)}
      axisName={`Change in “${outcome}”; ${measure === 'reward' ? 'more' : 'less'} is better`}
      rule={0}
      height={52}
      rows={effects.map(({ action, mean, absolute, supported }) => ({
        name: (
          <>
            <div>{action}</div> {supported && <small>average {format(mean.value)}</small>}
          </>
        ),
        figure:
          absolute && supported ? (
            <>
              {formatSigned(absolute.value)} <small>{formatInterval(absolute, formatSigned)}</small>
            </>
          ) : (
            <small>{absolute ? 'Too little data' : 'The baseline'}</small>
          ),
        draw: (toX) =>
          supported && (
            <>
              {absolute && (
                <Span toX={toX} from={absolute.low} to={absolute.high} className="interval" />
              )}
              <circle class="point" cx={toX(absolute?.value ?? 0)} cy="50%" r="5" />
            </>
          ),
      }))}
    />
  );
}
