import type { Estimate, Verdict, Warning } from 'sherwood-ml';
import { Warnings } from '../../components/Notices';
import {
  formatCount,
  formatNumber,
  formatShare,
  formatSigned,
  plural,
  quoted,
} from '../../shared/format';
import { advises } from '../../shared/plainly';
import type { PolicyItem } from '../../workspace/items';
import type { Finding } from '../../workspace/notes';
import { describeBaseline, formatterOf, isCrossFitted, outcomeOf, suspectsOf } from './finding';

const LOOKS: Record<Verdict, string> = { better: 'good', worse: 'loud', 'cannot-tell': 'doubtful' };

export function formatInterval({ low, high }: Estimate, format = formatNumber): string {
  return `${format(low)} to ${format(high)}`;
}

interface Props {
  item: PolicyItem;
  onKeep?: (columns: readonly string[]) => void;
  onLeaveOut?: (columns: readonly string[]) => void;
}

/** Whether the policy beats what is done today, in plain words. */
export function PolicyVerdict({ item: { name, finding }, onKeep, onLeaveOut }: Props) {
  const { verdict, comparisons, heldOutRows, warnings, request } = finding;
  const { dr } = comparisons.baseline;
  const baseline = describeBaseline(finding);
  const headline = {
    better: `This policy beats ${baseline}.`,
    worse: `This policy does worse than ${baseline}. Keep to that.`,
    'cannot-tell': `This data cannot tell whether the policy beats ${baseline}.`,
  }[verdict];
  const isLeftOut = (warning: Warning) => advises(warning, 'keep');
  // A button takes the place of that advice.
  const shown = ({ advice, ...warning }: Warning): Warning => ({
    ...warning,
    message: advice?.finding ?? warning.message,
  });
  const leftOut = [...new Set(warnings.filter(isLeftOut).flatMap(({ column }) => column ?? []))];
  const suspects = suspectsOf(finding);
  const judged = isCrossFitted(finding)
    ? ', each judged by a policy found without it'
    : ' that played no part in finding it';
  const { baseline: today, [finding.recommended]: proposed } = finding.values;
  const format = formatterOf(finding);
  const costs = Object.entries(request.options.actionCosts ?? {});
  const net = request.options.actionCosts ? ', net of the actions’ costs,' : '';

  return (
    <>
      <div class={`notice verdict ${suspects.length > 0 ? 'loud' : LOOKS[verdict]}`}>
        <span class="tag">{name}</span>
        <strong>
          {headline}
          {suspects.length > 0 &&
            ` Do not rely on that yet: ${quoted(suspects)} may be a result of the action.`}
        </strong>
        <p>
          {proposed?.supported && today.supported
            ? `On ${plural(heldOutRows, 'row')}${judged}, the average of “${outcomeOf(finding)}”${net} goes from ${format(today.dr.value)} to ${format(proposed.dr.value)}: it changes by ${formatSigned(dr.value)} (95% interval: ${formatInterval(dr, formatSigned)}).`
            : 'The log holds too little on these choices to support an estimate. Diagnostics says why.'}{' '}
          {describePersonalising(finding)}
        </p>
        {finding.budget && (
          <p class="budget">
            It treats {formatShare(finding.budget.share)} of the rows, within a budget of{' '}
            {formatShare(request.options.budget?.share ?? 1)}.
          </p>
        )}
        {costs.length > 0 && (
          <p class="costs">
            Costs: {costs.map(([action, cost]) => `${cost} for “${action}”`).join(', ')}.
          </p>
        )}
        {finding.group !== undefined && <p>{describeUsers(finding)}</p>}
        {onLeaveOut && request.table && suspects.length > 0 && (
          <button type="button" onClick={() => onLeaveOut(suspects)}>
            Search again without {quoted(suspects)}
          </button>
        )}
      </div>
      <Warnings warnings={warnings.map((it) => (isLeftOut(it) ? shown(it) : it))} />
      {onKeep && leftOut.length > 0 && (
        <div class="controls">
          {leftOut.map((column) => (
            <button key={column} type="button" onClick={() => onKeep([column])}>
              Search again with {quoted([column])}, as it was known beforehand
            </button>
          ))}
        </div>
      )}
    </>
  );
}

function describeUsers(finding: Finding): string {
  const { group, fitGroups = 0, heldOutGroups = 0, request } = finding;
  const wasFound = (request.table ?? request.log)?.group === undefined;
  const column = `“${group}”${wasFound ? ', which was found to name them' : ''}`;
  const roles = isCrossFitted(finding)
    ? 'and judged the policy in turn'
    : `the policy, and ${formatCount(heldOutGroups)} others judged it`;
  return `Users are counted, not rows, by ${column}: ${plural(fitGroups, 'user')} fitted ${roles}.`;
}

function describePersonalising({
  comparisons,
  bestAction,
  budget,
  recommended,
  tree,
}: Finding): string {
  const [root] = tree?.nodes ?? [];
  if (recommended === 'tree' && root?.kind === 'leaf') {
    return `The policy gives everyone “${root.action}”, since no split did clearly better.`;
  }
  if (!comparisons.bestAction) return '';
  const single = budget
    ? `giving “${bestAction}” to rows drawn at random`
    : `the best single action, “${bestAction}”`;
  return {
    better: `Personalising pays: it beats ${single}.`,
    worse: `Personalising does not pay: it does worse than ${single}.`,
    'cannot-tell': `Personalising is not shown to beat ${single}.`,
  }[comparisons.bestAction.verdict];
}
