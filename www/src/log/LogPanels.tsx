import type { Workspace } from 'sherwood-ml';
import { AuditPanel } from './AuditPanel';
import { Downloads } from './Downloads';
import { LearnForm } from './LearnForm';
import { LearnOutcome } from './LearnOutcome';
import type { Log } from './Log';
import { useLearning } from './useLearning';
import { WeightsPanel } from './WeightsPanel';

/** Everything that follows from a log: its run, and then the model's weights and an audit. */
export function LogPanels({ workspace, log }: { workspace: Promise<Workspace>; log: Log }) {
  const { state, request, progress, learn, cancel } = useLearning(workspace, log);
  const run = state.status === 'done' ? state.result : undefined;
  return (
    <>
      <section class="panel" aria-labelledby="learn-heading">
        <h2 id="learn-heading">Model</h2>
        <LearnForm
          request={request}
          used={run?.learner.options}
          running={state.status === 'running'}
          onLearn={learn}
          onCancel={cancel}
        />
        <LearnOutcome
          options={request.options}
          state={state}
          progress={progress}
          onSkipBad={request.skipBad ? undefined : () => learn({ ...request, skipBad: true })}
        />
        {run && <Downloads learner={run.learner} logName={log.file.name} />}
      </section>
      {run && (
        <>
          <WeightsPanel learner={run.learner} />
          <AuditPanel learner={run.learner} event={run.sample} />
        </>
      )}
    </>
  );
}
