import type { ComponentChildren } from 'preact';
import { SIMULATED_EVENTS, simulatedLog } from '../log/simulatedLog';
import { formatCount } from '../shared/format';
import { ErrorNotice } from '../shared/Notices';
import type { JobState } from '../shared/useJob';
import { DropZone } from './DropZone';
import { SAMPLES, type Sample } from './samples';

interface Props {
  state: JobState<unknown>;
  sourceName: string;
  onFile: (file: File) => void;
  onSample: (sample: Sample) => void;
  children: ComponentChildren;
}

export function DataPanel({ state, sourceName, onFile, onSample, children }: Props) {
  return (
    <section class="panel" aria-labelledby="data-heading">
      <h2 id="data-heading">Data</h2>
      <DropZone onFile={onFile} />
      <div class="samples">
        {SAMPLES.map((sample) => (
          <button key={sample.title} type="button" onClick={() => onSample(sample)}>
            {sample.title} sample <small>{sample.question}</small>
          </button>
        ))}
        <button type="button" class="wide" onClick={() => onFile(simulatedLog())}>
          Simulated bandit log{' '}
          <small>
            Learn which topic to show whom, from {formatCount(SIMULATED_EVENTS)} made-up visits
          </small>
        </button>
        <small class="credits">
          {SAMPLES.map((sample) => `${sample.title}: ${sample.credit}.`).join(' ')}
        </small>
      </div>
      <p role="status" class="muted">
        {state.status === 'running' ? `Reading ${sourceName}…` : null}
      </p>
      {state.status === 'failed' && (
        <ErrorNotice title={`Could not read ${sourceName}`} error={state.error} />
      )}
      {children}
    </section>
  );
}
