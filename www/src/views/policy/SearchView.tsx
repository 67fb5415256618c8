import type { ComponentChildren } from 'preact';
import type { PolicyProgress } from 'sherwood-ml';
import { ErrorNotice } from '../../components/Notices';
import { usePeriodicRedraw } from '../../hooks/usePeriodicRedraw';
import { ExperimentResult } from './ExperimentResult';
import { FindingTabs } from './FindingView';
import { PolicyVerdict } from './PolicyVerdict';
import type { Search } from './useSearch';

const STAGES: Record<PolicyProgress['stage'], string> = {
  modelling: 'Modelling what each action brings',
  searching: 'Searching for the best tree',
  comparing: 'Comparing policies',
};

interface Props {
  search: Search;
  heading: ComponentChildren;
  /** A table's columns. */
  data?: ComponentChildren;
  /** The form that starts a search. */
  children: ComponentChildren;
}

/** Finding who should get which action, and all that follows from it. */
export function SearchView({ search, heading, data, children }: Props) {
  const { state, policy } = search;
  const running = state.status === 'running';
  return (
    <>
      <div class="panel">
        {heading}
        {!policy && (
          <p class="muted">
            From an experiment or a log of decisions, see whether the actions worked, and find who
            should get which.
          </p>
        )}
        {children}
        {state.status === 'failed' && (
          <ErrorNotice title="Could not find a policy" error={state.error} />
        )}
        {policy && !running && (
          <ExperimentResult
            finding={policy.finding}
            onBudget={(share) => search.findWithin(policy.finding, share)}
          />
        )}
        <div role="status" class="stack">
          {running && <SearchStatus progress={search.progress} />}
          {state.status === 'cancelled' && <p class="muted">Cancelled. No policy was kept.</p>}
          {policy && !running && (
            <PolicyVerdict
              item={policy}
              onKeep={(columns) => search.findWith(policy.finding.request, columns)}
              onLeaveOut={(columns) => search.findWithout(policy.finding.request, columns)}
            />
          )}
        </div>
      </div>
      {(data || policy) && (
        <FindingTabs
          item={policy}
          first={data ? { Data: data } : {}}
          tab={search.tab}
          onTab={search.setTab}
        />
      )}
    </>
  );
}

function SearchStatus({ progress }: { progress: readonly PolicyProgress[] }) {
  usePeriodicRedraw(true);
  const { stage = 'modelling', share = 0 } = progress.at(-1) ?? {};
  return (
    <p class="notice busy">
      {STAGES[stage]}… <progress aria-label="Search so far" value={share} />
    </p>
  );
}
