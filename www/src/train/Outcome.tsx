import type { Model } from 'sherwood-ml';
import { formatCount, plural } from '../shared/format';
import { ErrorNotice, Warnings } from '../shared/Notices';
import type { JobState } from '../shared/useJob';
import { Curves } from './Curves';
import { downloadModel } from './downloadModel';
import { type ProgressLog, useLiveProgress } from './ProgressLog';
import { Verdict } from './Verdict';

/** A run as it goes, and how it ended. */
export function Outcome({ state, progress }: { state: JobState<Model>; progress: ProgressLog }) {
  const running = state.status === 'running';
  useLiveProgress(progress, running);

  const model = state.status === 'done' ? state.result : undefined;
  const { metric, train, validation } = model?.training ?? progress;
  const hasCurves = state.status !== 'idle' && metric && train.length > 0;

  return (
    <>
      {state.status === 'idle' && (
        <p class="placeholder">Press Train, and watch the error fall as trees are added.</p>
      )}
      {state.status === 'failed' && <ErrorNotice title="Could not train" error={state.error} />}
      {hasCurves && <Curves metric={metric} train={train} validation={validation} />}
      <div role="status">
        {running && (
          <p class="muted">
            Training… {/* A screen reader should not hear of every round. */}
            <span aria-hidden="true">{hasCurves && `round ${formatCount(train.length)}`}</span>
          </p>
        )}
        {state.status === 'cancelled' && <p class="muted">Cancelled. No model was kept.</p>}
        {model && <Verdict model={model} />}
      </div>
      {model && (
        <>
          <Warnings warnings={model.warnings} />
          <div class="controls download">
            <button type="button" onClick={() => downloadModel(model)}>
              Download model
            </button>
            <small class="grow">
              {plural(model.treeCount, 'tree')}, in XGBoost's JSON format.{' '}
              <a href="#trees">Explore the trees</a>
            </small>
          </div>
        </>
      )}
    </>
  );
}
