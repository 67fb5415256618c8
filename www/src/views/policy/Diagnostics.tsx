import type { Evaluation } from 'sherwood-ml';
import { Warnings } from '../../components/Notices';
import { Scroller } from '../../components/Scroller';
import { Section } from '../../components/Section';
import { formatCount, formatNumber, formatShare, plural } from '../../shared/format';
import type { Finding } from '../../workspace/notes';
import { formatterOf, isCrossFitted } from './finding';
import { type Candidate, candidates } from './Intervals';
import { formatInterval } from './PolicyVerdict';

type Columns = Readonly<Record<string, (evaluation: Evaluation) => string>>;

function estimates(format: (value: number) => string): Columns {
  const estimate = (key: 'dr' | 'ips' | 'snips' | 'dm') => (evaluation: Evaluation) =>
    evaluation.supported
      ? `${format(evaluation[key].value)} (${formatInterval(evaluation[key], format)})`
      : 'Too little data';
  return {
    'Doubly robust': estimate('dr'),
    IPS: estimate('ips'),
    'Self-normalised IPS': estimate('snips'),
    'Direct method': estimate('dm'),
  };
}

const support = (unit: string): Columns => ({
  [`Effective ${unit}s`]: ({ effectiveSampleSize }) => formatCount(effectiveSampleSize),
  'Mean weight': ({ weights }) => formatNumber(weights.mean),
  'Largest weight': ({ weights }) => formatNumber(weights.max),
  'Held by the heaviest 1%': ({ weights }) => formatShare(weights.topShare),
  'Rarely tried actions': ({ rareActions }) =>
    rareActions
      .map(({ action, tried }) => `${action} (${plural(tried, unit === 'row' ? 'time' : unit)})`)
      .join(', ') || 'None',
});

export function Diagnostics({ finding }: { finding: Finding }) {
  const all = candidates(finding);
  const { fitRows, heldOutRows, depthValues, assumptions, values } = finding;
  const { fitGroups = fitRows, heldOutGroups = heldOutRows } = finding;
  const format = formatterOf(finding);
  const unit = finding.group === undefined ? 'row' : 'user';
  const roles = isCrossFitted(finding)
    ? 'and judged the policies in turn'
    : `the policies, and ${formatCount(heldOutGroups)} others judged them`;
  const warnings = all.flatMap(({ name, evaluation }) =>
    evaluation.warnings.map((warning) => ({ ...warning, message: `${name}: ${warning.message}` })),
  );
  return (
    <>
      <Section
        title="How much the log knows"
        note={`${plural(fitGroups, unit)} fitted ${roles}. Effective ${unit}s are how many of those speak for a policy. The mean weight should be near 1.`}
      >
        <Figures label="Support" rows={all} columns={support(unit)} />
        <Warnings warnings={warnings} />
      </Section>
      <Section
        title="Four estimates"
        note={`Go by the first, and be wary if they disagree. On the direct method: ${values.boosted.dm.note}`}
      >
        <Figures label="Estimates" rows={all} columns={estimates(format)} />
      </Section>
      <div class="pair">
        <Section title="What this assumes">
          <ul class="sentences">
            {assumptions.map((sentence) => (
              <li key={sentence}>{sentence}</li>
            ))}
          </ul>
        </Section>
        {depthValues.length > 0 && (
          <Section
            title="Why this depth"
            note="The cross-validated value of each depth. The shallowest within chance of the best is taken."
          >
            <ul class="sentences">
              {depthValues.map((value, depth) => (
                <li key={depth}>
                  {depth === 0 ? 'No split' : `Depth ${depth}`}: {format(value)}
                </li>
              ))}
            </ul>
          </Section>
        )}
      </div>
    </>
  );
}

function Figures(props: { label: string; rows: readonly Candidate[]; columns: Columns }) {
  const columns = Object.entries(props.columns);
  return (
    <Scroller label={props.label} className="listing diagnostics">
      <table>
        <thead>
          <tr>
            <th scope="col">Policy</th>
            {columns.map(([name]) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {props.rows.map(({ name, evaluation }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              {columns.map(([key, show]) => (
                <td key={key}>{show(evaluation)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
