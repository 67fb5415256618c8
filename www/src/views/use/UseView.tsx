import type { Model } from 'sherwood-ml';
import { DownloadButton } from '../../components/DownloadButton';
import { Section } from '../../components/Section';
import { Snippet } from '../../components/Snippet';
import { plural } from '../../shared/format';
import { givesProbabilities } from '../../shared/outputs';
import { describeThreshold } from '../../shared/threshold';
import type { ModelItem } from '../../workspace/items';
import { Scoring } from './Scoring';
import { javaScriptFor, MODEL_FILE, PYTHON_MODULE, pythonFor } from './snippets';
import type { ScoringJob } from './useScoring';

export function UseView(props: { model: Model; item: ModelItem; scoring: ScoringJob }) {
  const { model, item } = props;
  const { run, threshold } = item;
  const trains = run?.version === 3;
  const hasRange = model.interval !== undefined;
  const rule = givesProbabilities(model) ? ` ${describeThreshold(model, threshold)}` : '';
  return (
    <div class="pair">
      <Section
        title="Score another file"
        note={`It needs the model's columns, by name and in any order.${rule}${hasRange ? ' Each row also gets a low and a high.' : ''}`}
      >
        <Scoring {...props} />
      </Section>
      <Section
        title="Take the model"
        note={`${plural(model.treeCount, 'tree')} in XGBoost's JSON format, which Sherwood and XGBoost both load, or as a Python module that scores a pandas frame.${threshold ? ' The threshold is in the code below, and not in these files.' : ''}`}
      >
        <div class="controls">
          <DownloadButton fileName={MODEL_FILE} content={() => model.save()}>
            Download model
          </DownloadButton>
          <DownloadButton fileName={`${PYTHON_MODULE}.py`} content={() => model.toPython()}>
            Download for Python
          </DownloadButton>
        </div>
      </Section>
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
