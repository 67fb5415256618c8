import { useLayoutEffect } from 'preact/hooks';
import type { Model } from 'sherwood-ml';
import { DownloadButton } from '../../components/DownloadButton';
import { FileButton } from '../../components/FileButton';
import { Warnings } from '../../components/Notices';
import { plural, stemOf } from '../../shared/format';
import type { ModelItem } from '../../workspace/items';
import { ReadProblem } from '../data/ReadProblem';
import type { Scored } from './score';
import type { ScoringJob } from './useScoring';

interface Props {
  model: Model;
  item: ModelItem;
  scoring: ScoringJob;
}

export function Scoring({ model, item: { run, threshold }, scoring }: Props) {
  const { state, request, begin, dismiss } = scoring;
  const isOutdated = request && JSON.stringify(request.threshold) !== JSON.stringify(threshold);
  useLayoutEffect(() => {
    if (isOutdated && request.model === model) begin({ ...request, threshold });
  }, [isOutdated]);

  // Models of version 1 do not remember their decimal mark.
  const read = {
    missing: run?.read.missing,
    decimal: run?.version ? undefined : run?.read.decimal,
  };
  const name = request?.file.name ?? '';
  const stem = `${stemOf(name)}-predictions`;
  const scored = state.status === 'done' ? state.result : undefined;
  return (
    <>
      <div class="controls">
        <FileButton onFile={(file) => begin({ model, threshold, file, read })}>
          Choose a file to score
        </FileButton>
        {scored && (
          <>
            <DownloadButton fileName={`${stem}.${scored.ending}`} content={() => scored.text}>
              Download with predictions
            </DownloadButton>
            <DownloadButton fileName={`${stem}.xlsx`} content={scored.toWorkbook}>
              Download as a workbook
            </DownloadButton>
          </>
        )}
      </div>
      <p role="status" class="muted">
        {state.status === 'running' ? `Scoring ${name}…` : null}
        {scored ? `Scored ${plural(scored.rows, 'row')} of ${name}.` : null}
      </p>
      {scored && <Changes scored={scored} />}
      {scored && <Warnings warnings={scored.warnings} />}
      {request && state.status === 'failed' && (
        <ReadProblem
          title={`Could not score ${name}`}
          error={state.error}
          read={request.read}
          onRead={(settings) => begin({ ...request, read: settings })}
          onDismiss={dismiss}
        />
      )}
    </>
  );
}

/** Says how the download's cells differ from the file's own. */
function Changes({ scored: { escapedCells, isRespelled } }: { scored: Scored }) {
  if (escapedCells === 0 && !isRespelled) return null;
  return (
    <p class="notice changes">
      {escapedCells > 0 &&
        `${plural(escapedCells, 'cell')} would run as a formula in a spreadsheet, so the text file puts an apostrophe before each. The workbook needs none: take that to join on them. `}
      {isRespelled &&
        'Numbers and missing cells are written as they were read, such as 1.5 for $1.50.'}
    </p>
  );
}
