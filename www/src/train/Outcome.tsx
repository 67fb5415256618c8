import type { Model } from 'sherwood-ml';
import { download } from '../shared/download';
import { formatCount, plural } from '../shared/format';
import { ErrorNotice, Warnings } from '../shared/Notices';
import type { JobState } from '../shared/useJob';
import { useLive } from '../shared/useLive';
import { Curves } from './Curves';
import type { ProgressLog } from './ProgressLog';
import { Verdict } from './Verdict';

/** A run as it goes, and how it ended. */
export function Outcome({ state, progress }: { state: JobState<Model>; progress: ProgressLog }) {
  const running = state.status === 'running';
  useLive(progress.train, running);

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
            <button
              type="button"
              onClick={() =>
                download(`${model.target}-model.json`, model.save(), 'application/json')
              }
            >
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
