import type { Model, Table } from 'sherwood-ml';
import { DownloadButton } from '../../components/DownloadButton';
import { CheckField } from '../../components/Fields';
import { Section } from '../../components/Section';
import { Snippet } from '../../components/Snippet';
import { inQuotes, nameQuery } from '../../shared/aim';
import { givesProbabilities, givesRisk } from '../../shared/outputs';
import { describeThreshold } from '../../shared/threshold';
import type { ModelItem } from '../../workspace/items';
import { storedFields } from '../../workspace/storedFields';
import { hasRowErrors } from '../errors/analysis';
import { wouldRank } from '../train/question';
import { Exports } from './Exports';
import { Scoring } from './Scoring';
import { javaScriptFor, PYTHON_MODULE, pythonFor } from './snippets';
import { TimesField } from './TimesField';
import type { ScoringJob } from './useScoring';

interface Props {
  model: Model;
  item: ModelItem;
  table: Table | undefined;
  scoring: ScoringJob;
}

function describeColumns(model: Model): string {
  const { task, times, interval, offset } = model;
  const value = givesRisk(model)
    ? 'a relative risk, where higher means sooner'
    : 'a predicted time';
  const sentences = [
    offset !== undefined && `Every row needs a number for the offset “${offset}”.`,
    interval !== undefined && 'Each row also gets a low and a high.',
    task === 'ranking' &&
      `Each row gets a score, which only orders the rows of one ${nameQuery(model, inQuotes)}, and its rank among them.`,
    task === 'survival' && `Each row gets ${value}.`,
    times &&
      'It also gets its chances of lasting, and its median time unless that is beyond what the model knows.',
  ];
  return sentences.map((it) => (it ? ` ${it}` : '')).join('');
}

export function UseView({ model, item, table, scoring }: Props) {
  // An earlier release did not rank a file with queries.
  const trains = item.run?.version === 3 && !(table && wouldRank(table, item.run.options));
  const rule = givesProbabilities(model) ? ` ${describeThreshold(model.threshold)}` : '';
  const fields = storedFields(item);
  const report = async () =>
    (await import('../report/toReport')).toReport({
      model,
      item,
      table,
      hasRows: fields.text('reportRows') !== '',
    });
  return (
    <div class="pair">
      <Section
        title="Score another file"
        note={`It needs the model's columns, by name and in any order.${rule}${describeColumns(model)}`}
      >
        {model.times && <TimesField model={model} fields={fields} />}
        <Scoring {...{ model, item, scoring }} />
      </Section>
      <div class="view">
        <Section
          title="Show a colleague"
          note="One HTML file that opens offline and prints: the data, the split, the scores, what matters, a tree and the limits."
        >
          {table && hasRowErrors(model) && !model.targets && (
            <CheckField name="reportRows" fields={fields}>
              Include the worst rows, with their cells
            </CheckField>
          )}
          <div class="controls">
            <DownloadButton fileName="report.html" content={report}>
              Download a report
            </DownloadButton>
          </div>
        </Section>
        <Exports model={model} item={item} />
      </div>
      <Snippet
        title="JavaScript"
        note={`${trains ? 'Trains this model again' : 'Loads the downloaded model'}, in Node or a page, after npm install sherwood-ml.`}
        fileName="model.mjs"
        code={javaScriptFor(model, item, trains)}
      />
      <Snippet
        title="Python"
        note={`Predicts a CSV file with the downloaded ${PYTHON_MODULE}.py, in XGBoost.`}
        fileName="predict.py"
        code={pythonFor(model, item)}
      />
    </div>
  );
}
