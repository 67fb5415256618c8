import type { PolicyLeaf, PolicyNode, PolicySplit } from 'sherwood-ml';
import { Scroller } from '../../components/Scroller';
import { Section } from '../../components/Section';
import { formatFloat32, formatShare, formatSigned } from '../../shared/format';
import type { Finding } from '../../workspace/notes';
import { describeBaseline, outcomeOf } from './finding';
import { formatInterval } from './PolicyVerdict';

/** Each action is named too, so colours may repeat. */
const HUES = 4;
/** The package's own minimum of rows or users for an estimate. */
const MIN_HELD_OUT = 30;

export function PolicyTree({ finding }: { finding: Finding }) {
  const nodes = finding.tree?.nodes;
  if (!nodes) {
    return (
      <p class="muted">
        The actions on offer vary in this log, so no tree can name them. The boosted policy takes
        whichever action it predicts to do best.
      </p>
    );
  }
  const actions = [...new Set(nodes.flatMap((node) => (node.kind === 'leaf' ? node.action : [])))];
  const aside =
    finding.recommended === 'boosted'
      ? ` The verdict is on the boosted policy, which ${finding.budget ? 'uses the budget' : 'did clearly'} better than this tree.`
      : '';

  function draw(node: PolicyNode | undefined, way: string) {
    if (!node) return null;
    const share = <small class="share">{formatShare(node.share)} of rows</small>;
    if (node.kind === 'leaf') {
      return (
        <li key={node.id}>
          <div
            class={`policy-card policy-leaf hue-${actions.indexOf(node.action) % HUES}`}
            data-node={node.id}
          >
            <div>
              <span class="way">{way}</span> {share}
            </div>
            <div>
              <strong class="action">{node.action}</strong>{' '}
              <small class="gain">{describeChange(node, finding)}</small>
            </div>
          </div>
        </li>
      );
    }
    const [yes, no] = describeWays(node);
    return (
      <li key={node.id}>
        <div class="policy-card" data-node={node.id}>
          <span class="way">{way}</span> {share}
        </div>
        <ul>
          {draw(nodes?.[node.yes], yes)}
          {draw(nodes?.[node.no], no)}
        </ul>
      </li>
    );
  }

  return (
    <Section
      title="Who gets which action"
      note={`Each leaf has the change in “${outcomeOf(finding)}” on rows that were left out in turn, against ${describeBaseline(finding)}, with its 95% interval.${aside}`}
    >
      <Scroller label="Policy tree" className="policy-tree">
        <ul>{draw(nodes[0], 'Everyone')}</ul>
      </Scroller>
    </Section>
  );
}

function describeWays(split: PolicySplit): [yes: string, no: string] {
  const { column } = split;
  if (split.kind === 'missing' && split.among === 'flags')
    return [`${column} is absent`, `${column} is present`];
  if (split.kind === 'missing') return [`${column} is missing`, `${column} is given`];
  if (split.kind === 'is')
    return [`${column} is ${split.category}`, `${column} is not ${split.category}`];
  const threshold = formatFloat32(split.threshold);
  const [yes, no] = split.missingPasses ? [', or missing', ''] : ['', ', or missing'];
  return [`${column} < ${threshold}${yes}`, `${column} ≥ ${threshold}${no}`];
}

/** It has the verdict's sign, so in a log of costs a good one is negative. */
function describeChange({ gain, share }: PolicyLeaf, finding: Finding): string {
  if (gain?.low === 0 && gain.high === 0) return 'The same as today';
  const heldOut = share * (finding.heldOutGroups ?? finding.heldOutRows);
  // The package marks a leaf that it cannot support with the widest interval, the same either way.
  if (!gain || gain.low === -gain.high || heldOut < MIN_HELD_OUT) return 'Too few rows to tell';
  const isCost = finding.measure === 'cost';
  const change = isCost ? { ...gain, value: -gain.value, low: -gain.high, high: -gain.low } : gain;
  return `${isCost ? 'Cost' : 'Gain'} ${formatSigned(change.value)} (${formatInterval(change, formatSigned)})`;
}
