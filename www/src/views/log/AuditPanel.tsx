import { useMemo } from 'preact/hooks';
import type { Audit } from 'sherwood-ml';
import { ErrorNotice } from '../../components/Notices';
import { Scroller } from '../../components/Scroller';
import { attempt } from '../../hooks/useAsync';
import { formatNumber, formatShare, formatSigned, plural } from '../../shared/format';
import { TermRow } from './TermRow';
import type { Learner } from './useLearning';

const TERMS_SHOWN = 4;

/** Why the finished model scores one event as it does. */
export function AuditPanel({ learner, event }: { learner: Learner; event: string | undefined }) {
  const audited = useMemo(
    () => attempt(() => (event === undefined ? [] : learner.audit(event))),
    [learner, event],
  );
  const audits = audited.value ?? [];
  const isBandit = learner.kind === 'bandit';
  const largest = audits.reduce(
    (most, { terms }) => Math.max(most, Math.abs(terms[0]?.contribution ?? 0)),
    0,
  );

  function title({ index }: Audit): string {
    if (isBandit) return `Action ${index + 1}`;
    return audits.length > 1 ? `Class ${index + 1}` : 'Prediction';
  }

  return (
    <section class="panel" aria-labelledby="audit-heading">
      <h2 id="audit-heading">One event, explained</h2>
      {event === undefined ? (
        <p class="placeholder">This log gave no labelled event to explain.</p>
      ) : (
        <>
          <p class="muted">
            The log's first labelled event, as the finished model sees it. A score is the sum of its
            terms{(isBandit || audits.length > 1) && ', and is a cost, so lower is better'}.
          </p>
          <textarea
            class="event code"
            aria-label="The event"
            readOnly
            rows={6}
            value={event.trimEnd()}
          />
        </>
      )}
      {audited.failed && <ErrorNotice title="Could not explain the event" error={audited.error} />}
      <Scroller label="Scores" className="listing terms audits">
        {audits.map((audit) => (
          <AuditTable key={audit.index} title={title(audit)} audit={audit} largest={largest} />
        ))}
      </Scroller>
    </section>
  );
}

function AuditTable({ title, audit, largest }: { title: string; audit: Audit; largest: number }) {
  const { score, probability, terms } = audit;
  const rest = terms.slice(TERMS_SHOWN);
  return (
    <table aria-label={title}>
      <caption>
        <strong>{title}</strong> <span>score {formatNumber(score)}</span>{' '}
        {probability !== undefined && <span class="tag">{formatShare(probability)} chance</span>}
      </caption>
      <tbody>
        {terms.slice(0, TERMS_SHOWN).map(({ name, contribution }, index) => (
          <TermRow key={index} name={name} value={contribution} largest={largest} />
        ))}
        {rest.length > 0 && (
          <tr>
            <th scope="row" class="muted">
              {plural(rest.length, 'smaller term')}
            </th>
            <td>{formatSigned(rest.reduce((sum, { contribution }) => sum + contribution, 0))}</td>
          </tr>
        )}
      </tbody>
    </table>
  );
}
