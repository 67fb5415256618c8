import type { Model, SqlDialect } from 'sherwood-ml';
import { DownloadButton } from '../../components/DownloadButton';
import { Choice, Field } from '../../components/Fields';
import { Section } from '../../components/Section';
import { plural } from '../../shared/format';
import type { ModelItem } from '../../workspace/items';
import { storedFields } from '../../workspace/storedFields';
import type { ExportFormat } from './export.worker';
import { exportFile } from './exportFile';
import { MODEL_FILE, PYTHON_MODULE } from './snippets';

const DATABASES: readonly (readonly [SqlDialect, string])[] = [
  ['postgresql', 'PostgreSQL'],
  ['duckdb', 'DuckDB'],
  ['sqlite', 'SQLite'],
  ['mysql', 'MySQL'],
  ['bigquery', 'BigQuery'],
  ['spark', 'Spark'],
];
const USUAL_TABLE = 'new_rows';

/** The package's ways out of these faults name its own options and calls. */
function inPageTerms({ message }: Error): never {
  const [, finding, way] =
    /^(.*?\.) (Train with|Train a smaller|Rename it|Use to)/s.exec(message) ?? [];
  const other = {
    'Train with': ' Or untick that column under Data, and train again.',
    'Train a smaller': ' Or train again with the Fast effort.',
  }[way ?? ''];
  throw new Error(
    finding ? `${finding} Download it for Python or JavaScript.${other ?? ''}` : message,
  );
}

/** The model in every form that the package writes. */
export function Exports({ model, item }: { model: Model; item: ModelItem }) {
  const fields = storedFields(item);
  const [dialect] = DATABASES.find(([id]) => id === fields.text('dialect')) ?? [
    'postgresql' as const,
  ];
  const from = fields.text('from').trim() || USUAL_TABLE;
  const button = (fileName: string, text: string, format: ExportFormat) => (
    <DownloadButton
      fileName={fileName}
      content={() => exportFile(item, model, format).catch(inPageTerms)}
    >
      {text}
    </DownloadButton>
  );
  const has = [
    model.threshold && 'the threshold',
    model.columns.some((it) => it.formula) && 'the formulas',
  ].filter(Boolean);
  return (
    <Section
      title="Take the model"
      note={`${plural(model.treeCount, 'tree')}. The model’s own file is XGBoost’s JSON, which Sherwood and XGBoost both load. The others need no Sherwood, and take a row’s cells as they are.${has.length > 0 ? ` Each has ${has.join(' and ')}.` : ''}`}
    >
      <div class="controls">
        {button(MODEL_FILE, 'Download model', 'json')}
        {button('model.ubj', 'Download as UBJSON', 'ubj')}
        {button(`${PYTHON_MODULE}.py`, 'Download for Python', 'python')}
        {button('predict.mjs', 'Download for JavaScript', 'javascript')}
        {button('model.onnx', 'Download as ONNX', 'onnx')}
      </div>
      <div class="fields">
        <Choice
          label="Database"
          value={dialect}
          options={DATABASES}
          onChoose={(id) => fields.set('dialect', id)}
        />
        <Field label="Its table of rows">
          {(attributes) => (
            <input
              {...attributes}
              type="text"
              placeholder={USUAL_TABLE}
              value={fields.text('from')}
              onInput={(event) => fields.set('from', event.currentTarget.value)}
            />
          )}
        </Field>
      </div>
      <div class="controls">{button('predict.sql', 'Download as SQL', { from, dialect })}</div>
    </Section>
  );
}
