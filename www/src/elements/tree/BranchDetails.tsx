import type { Distribution, NodeStats, TreeNode } from 'sherwood-ml';
import { Histogram } from '../../charts/Histogram';
import { formatFeature, formatValue } from '../../shared/features';
import {
  formatCount,
  formatNumber,
  formatSigned,
  formatterFor,
  plural,
  shortenApart,
} from '../../shared/format';
import { type Branch, LOWEST_THRESHOLD, pathTo } from './branches';
import { describeCondition, describeRows } from './labels';

const SIZE = { width: 300, height: 64 };

interface Props {
  branch: Branch;
  /** What the tree's values are added to. */
  output: string;
  stats: NodeStats | undefined;
}

/** The selected branch with nothing shortened. */
export function BranchDetails({ branch, output, stats }: Props) {
  const { node } = branch;
  const adds = `${formatSigned(node.value)} to ${output}`;
  return (
    <section class="branch-details" aria-label="Selected branch">
      <div class="stack">
        <h3>
          {branch.parent
            ? `${node.kind === 'leaf' ? 'Leaf' : 'Branch'} with ${describeRows(branch)}`
            : describeRoot(node)}
        </h3>
        {branch.parent && (
          <ol aria-label="Conditions that lead here">
            {pathTo(branch).map(
              (step) =>
                step.condition && <li key={step.node.id}>{describeCondition(step.condition)}</li>,
            )}
          </ol>
        )}
        <p class="muted">
          {node.kind === 'leaf'
            ? `For these rows the tree adds ${adds}.`
            : `The tree splits these rows by ${node.column}. ${branch.parent ? `Stopping here would add ${adds}.` : 'Select a branch to see its whole path.'}`}
          {stats?.targetMean !== undefined &&
            ` In the whole table, the target of such rows averages ${formatNumber(stats.targetMean)}.`}
        </p>
      </div>
      {stats?.distribution && node.kind !== 'leaf' && (
        <SplitFigure node={node} rows={stats.rows} distribution={stats.distribution} />
      )}
    </section>
  );
}

/** A tree may learn from a sample of the training rows, so this can be fewer than the table's. */
function describeRoot({ rows }: TreeNode): string {
  return `All ${rows === undefined ? 'rows' : plural(rows, 'row')} that this tree learned from`;
}

type Split = Exclude<TreeNode, { kind: 'leaf' }>;

function SplitFigure(props: { node: Split; rows: number; distribution: Distribution }) {
  const { node, rows, distribution } = props;
  const { edges = [], categories = [], missing } = distribution;
  const caption = `${formatFeature(node)} in the table's ${plural(rows, 'row')} that come here`;
  const end = (value = 0) =>
    node.kind === 'number' && node.part === 'time'
      ? formatValue(value, 'time')
      : formatterFor((edges.at(-1) ?? 0) - (edges[0] ?? 0))(value);
  const step = SIZE.width / categories.length;

  return (
    <figure class="split-figure">
      <figcaption>
        {caption}
        {missing > 0 && `, with ${formatCount(missing)} missing`}. The bolder bars take the lower
        branch.
      </figcaption>
      <svg viewBox={`0 -2 ${SIZE.width} ${SIZE.height + 20}`} role="img" aria-label={caption}>
        <Histogram distribution={distribution} {...SIZE} {...markOf(node)} />
        {node.kind === 'number' ? (
          <g transform={`translate(0 ${SIZE.height + 15})`}>
            <text>{end(edges[0])}</text>
            <text class="cut" x={SIZE.width / 2} text-anchor="middle">
              {node.threshold > LOWEST_THRESHOLD &&
                `split at ${formatValue(node.threshold, node.part)}`}
            </text>
            <text x={SIZE.width} text-anchor="end">
              {end(edges.at(-1))}
            </text>
          </g>
        ) : (
          shortenApart(categories, Math.max(2, Math.floor(step / 7))).map((name, bar) => (
            <text key={bar} x={(bar + 0.5) * step} y={SIZE.height + 15} text-anchor="middle">
              {step > 20 && [...name].length <= step / 7 && name}
            </text>
          ))
        )}
      </svg>
    </figure>
  );
}

/** What a histogram marks of a split. */
export function markOf(node: Split) {
  return node.kind === 'number' ? { threshold: node.threshold } : { marked: node.categories };
}
