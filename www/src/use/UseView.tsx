import type { Model } from 'sherwood-ml';
import { DownloadButton } from '../shared/DownloadButton';
import { plural } from '../shared/format';
import { Part } from '../shared/Heading';
import { Snippet } from '../shared/Snippet';
import type { ModelItem } from '../workspace/items';
import { Scoring } from './Scoring';
import { javaScriptFor, MODEL_FILE, pythonFor } from './snippets';

export function UseView({ model, item: { run } }: { model: Model; item: ModelItem }) {
  return (
    <div class="pair">
      <Part
        title="Score another file"
        note="It needs the model's columns, by name and in any order."
      >
        <Scoring model={model} read={run?.read ?? {}} />
      </Part>
      <Part
        title="Take the model"
        note={`${plural(model.treeCount, 'tree')} in XGBoost's JSON format, which Sherwood and XGBoost both load.`}
      >
        <div class="controls">
          <DownloadButton fileName={MODEL_FILE} content={() => model.save()}>
            Download model
          </DownloadButton>
        </div>
      </Part>
      <Snippet
        title="JavaScript"
        note={`${run ? 'Trains this model again' : 'Loads this model'}, in Node or a page, after npm install sherwood-ml.`}
        fileName="model.mjs"
        code={javaScriptFor(run)}
      />
      <Snippet
        title="Python"
        note="Loads the downloaded model in XGBoost, and predicts a CSV file."
        fileName="predict.py"
        code={pythonFor(run)}
      />
    </div>
  );
}
