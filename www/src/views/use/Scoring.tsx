import { useLayoutEffect } from 'preact/hooks';
import type { Model } from 'sherwood-ml';
import { DownloadButton } from '../../components/DownloadButton';
import { CheckField, Choice } from '../../components/Fields';
import { FileButton } from '../../components/FileButton';
import { ErrorNotice, Warnings } from '../../components/Notices';
import { inQuotes, nameQuery } from '../../shared/aim';
import { plural, stemOf } from '../../shared/format';
import { givesRisk, targetOf } from '../../shared/outputs';
import type { ModelItem } from '../../workspace/items';
import { storedFields } from '../../workspace/storedFields';
import { ReadProblem } from '../data/ReadProblem';
import { ColumnMatcher, takesNames } from '../model/ColumnMatcher';
import { DriftNotice } from './DriftNotice';
import { ColumnsError, type Scored } from './score';
import type { ScoringJob } from './useScoring';

interface Props {
  model: Model;
  item: ModelItem;
  scoring: ScoringJob;
}

export function Scoring({ model, item, scoring }: Props) {
  const { state, request, reasonShare, begin, dismiss } = scoring;
  const [fields, { run }, { classes }] = [storedFields(item), item, model];
  const [isSorted, hasReasons] = [fields.text('sorted') !== '', fields.text('reasons') !== ''];
  const own = model.threshold?.label ?? model.positive;
  const labels = classes ?? model.targets?.map(({ name }) => name);
  const chosen = labels?.find((it) => String(it) === fields.text('label')) ?? labels?.[0];
  const label = own === undefined && (isSorted || (hasReasons && !classes)) ? chosen : undefined;
  const wanted = { model, isSorted, hasReasons, label };
  useLayoutEffect(() => {
    const keys = Object.keys(wanted) as (keyof typeof wanted)[];
    if (request && keys.some((key) => request[key] !== wanted[key]))
      begin({ ...request, ...wanted });
  }, Object.values(wanted));

  // Models of version 1 do not remember their decimal mark.
  const read = {
    missing: run?.read.missing,
    decimal: run?.version ? undefined : run?.read.decimal,
  };
  const name = request?.file.name ?? '';
  const scored = state.status === 'done' ? state.result : undefined;
  const error = state.status === 'failed' ? state.error : undefined;
  return (
    <>
      <CheckField name="sorted" fields={fields}>
        {describeSorting(model)}
      </CheckField>
      {label !== undefined && (
        <div class="controls">
          <Choice
            label={classes ? 'Class to sort by' : 'Target to sort by and give reasons for'}
            value={String(label)}
            options={labels?.map(String) ?? []}
            onChoose={(it) => fields.set('label', it)}
          />
        </div>
      )}
      <CheckField name="reasons" fields={fields}>
        Give each row its three main reasons, in words
      </CheckField>
      <div class="controls centred">
        <FileButton onFile={(file) => begin({ ...wanted, file, read })}>
          Choose a file to score
        </FileButton>
        {state.status === 'running' && (
          <button type="button" onClick={dismiss}>
            Stop scoring
          </button>
        )}
        {state.status === 'running' && reasonShare < 1 && (
          <progress aria-label="Rows with reasons" value={reasonShare} />
        )}
      </div>
      <p role="status" class="muted">
        {state.status === 'running' ? `Scoring ${name}…` : null}
        {scored ? `Scored ${plural(scored.rows, 'row')} of ${name}.` : null}
      </p>
      {scored && <Result scored={scored} stem={`${stemOf(name)}-predictions`} />}
      {error instanceof ColumnsError && takesNames(item, model) ? (
        <ErrorNotice title={`Could not score ${name}`} error={error}>
          <ColumnMatcher item={item} model={model} table={error.table} />
        </ErrorNotice>
      ) : (
        request &&
        error !== undefined && (
          <ReadProblem
            title={`Could not score ${name}`}
            error={error}
            file={request.file}
            read={request.read}
            onRead={(settings) => begin({ ...request, read: settings })}
            onDismiss={dismiss}
          />
        )
      )}
    </>
  );
}

function describeSorting(model: Model): string {
  const own = model.threshold?.label ?? model.positive;
  const sorting = (first: string, rows = 'the rows') => `Sort ${rows}, with the ${first} first`;
  if (model.task === 'ranking')
    return sorting('highest score', `the rows of each ${nameQuery(model, inQuotes)}`);
  if (model.task === 'survival') return sorting(givesRisk(model) ? 'highest risk' : 'longest time');
  if (model.classes) return sorting(`highest chance${own === undefined ? '' : ` of “${own}”`}`);
  return sorting(`highest ${model.targets ? 'prediction' : targetOf(model)}`);
}

/** What to know comes before the downloads. */
function Result({ scored, stem }: { scored: Scored; stem: string }) {
  return (
    <>
      <DriftNotice drift={scored.drift} rows={scored.rows} />
      <Warnings warnings={scored.warnings} />
      {scored.absentQuery !== undefined && (
        <p class="notice">
          This file has no column “{scored.absentQuery}”, so all its rows are ranked as one query.
        </p>
      )}
      <Changes scored={scored} />
      <div class="controls">
        <DownloadButton fileName={`${stem}.${scored.ending}`} content={() => scored.text}>
          Download with predictions
        </DownloadButton>
        <DownloadButton fileName={`${stem}.xlsx`} content={scored.toWorkbook}>
          Download as a workbook
        </DownloadButton>
        <DownloadButton fileName={`${stem}.parquet`} content={scored.toParquet}>
          Download as Parquet
        </DownloadButton>
      </div>
    </>
  );
}

/** Says how the download's cells differ from the file's own. */
function Changes({ scored: { escapedCells, isRespelled } }: { scored: Scored }) {
  if (escapedCells === 0 && !isRespelled) return null;
  return (
    <p class="notice changes">
      {escapedCells > 0 &&
        `${plural(escapedCells, 'cell')} would run as a formula in a spreadsheet, so the text file puts an apostrophe before each. The workbook and Parquet need none: take one of those to join on them. `}
      {isRespelled &&
        'Numbers and missing cells are written as they were read, such as 1.5 for $1.50.'}
    </p>
  );
}
