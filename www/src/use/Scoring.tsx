import { useState } from 'preact/hooks';
import type { Model } from 'sherwood-ml';
import { ReadProblem } from '../data/ReadProblem';
import type { Threshold } from '../model/threshold';
import { DownloadButton } from '../shared/DownloadButton';
import { FileButton } from '../shared/FileButton';
import { plural, stemOf } from '../shared/format';
import { Warnings } from '../shared/Notices';
import { useJob } from '../shared/useJob';
import type { ReadSettings } from '../workspace/items';
import { type Scored, score } from './score';

interface Props {
  model: Model;
  threshold: Threshold | undefined;
  /** How the training file was read, whose spellings a file to score most likely shares. */
  read: ReadSettings;
}

export function Scoring({ model, threshold, read }: Props) {
  const { state, start, clear } = useJob<Scored>();
  const [attempt, setAttempt] = useState<{ file: File; read: ReadSettings }>();
  function begin(file: File, settings: ReadSettings) {
    setAttempt({ file, read: settings });
    start((signal) => score(model, threshold, file, settings, signal));
  }

  const { missing, decimal, dateOrder } = read;
  const name = attempt?.file.name ?? '';
  const scored = state.status === 'done' ? state.result : undefined;
  return (
    <>
      <div class="controls">
        <FileButton onFile={(file) => begin(file, { missing, decimal, dateOrder })}>
          Choose a file to score
        </FileButton>
        {scored && (
          <DownloadButton fileName={`${stemOf(name)}-predictions.csv`} content={() => scored.csv}>
            Download with predictions
          </DownloadButton>
        )}
      </div>
      <p role="status" class="muted">
        {state.status === 'running' ? `Scoring ${name}…` : null}
        {scored ? `Scored ${plural(scored.rows, 'row')} of ${name}.` : null}
      </p>
      {scored && <Warnings warnings={scored.warnings} />}
      {attempt && state.status === 'failed' && (
        <ReadProblem
          title={`Could not score ${name}`}
          error={state.error}
          read={attempt.read}
          onRead={(settings) => begin(attempt.file, settings)}
          onDismiss={clear}
        />
      )}
    </>
  );
}
