/** Code that repeats what the page did. Users' text enters it only as JSON, and never in a comment. */

import type { Model } from 'sherwood-ml';
import { givesProbabilities } from '../../shared/outputs';
import type { Threshold } from '../../shared/threshold';
import type { ModelItem } from '../../workspace/items';
import readRows from './read_rows.py?raw';

export const MODEL_FILE = 'model.json';
export const PYTHON_MODULE = 'sherwood_model';
const ROWS_FILE = 'rows.csv';

const quote = (value: unknown) => JSON.stringify(value);

/** An object's literal, without the options that say nothing. */
function literal(options: object): string {
  const lines = Object.entries(options)
    .filter(([, value]) => value !== undefined && quote(value) !== '[]')
    .map(([name, value]) => `  ${name}: ${quote(value)},\n`);
  return lines.length > 0 ? `, {\n${lines.join('')}}` : '';
}

/** Unless it `trains`, it loads the model's file. */
export function javaScriptFor(
  model: Model,
  { run, threshold }: ModelItem,
  trains: boolean,
): string {
  const source = trains
    ? `ws.train(table${literal(run?.options ?? {})})`
    : `Model.load(${quote(MODEL_FILE)})`;
  const path = quote(`./${run?.fileName ?? ROWS_FILE}`);
  const reading =
    run?.savedAs === undefined
      ? `const table = await ws.readTable(${path}${literal(run?.read ?? {})});`
      : `await ws.restore(${path});\nconst table = await ws.get(${quote(run.savedAs)});`;
  return `import { ${trains ? '' : 'Model, '}openWorkspace } from "sherwood-ml";

const ws = await openWorkspace();
${reading}
const model = await ${source};
const predictions = await ws.predict(model, table);
${threshold ? javaScriptLabels(model, threshold) : javaScriptValues(model)}
await ws.close();
`;
}

const isPair = (model: Model) => givesProbabilities(model) && model.classes?.length === 2;

function javaScriptValues(model: Model): string {
  if (isPair(model)) return 'console.log("The chance of", model.classes[1], predictions.values);';
  const range = model.interval === undefined ? '' : ', predictions.low, predictions.high';
  return `console.log(predictions.values${range});`;
}

function javaScriptLabels(model: Model, { classIndex, chance }: Threshold): string {
  const chances = isPair(model)
    ? '[1 - predictions.values[row], predictions.values[row]]'
    : '[...predictions.values.subarray(row * model.outputs, (row + 1) * model.outputs)]';
  return `
// Below the threshold, a row gets the likeliest other class.
const [chosen, threshold] = [model.classes.indexOf(${quote(model.classes?.[classIndex])}), ${chance}];
const labels = predictions.labels.map((_, row) => {
  const chances = ${chances};
  if (chances[chosen] >= threshold) return model.classes[chosen];
  chances[chosen] = -1;
  return model.classes[chances.indexOf(Math.max(...chances))];
});
console.log(labels);`;
}

function pythonValues(model: Model): string {
  if (isPair(model)) return 'print("The chance of", model.CLASSES[1], predictions)';
  return `print(${model.interval === undefined ? 'predictions' : 'model.predict_columns(rows)'})`;
}

function pythonLabels(model: Model, { classIndex, chance }: Threshold): string {
  return `
# Below the threshold, a row gets the likeliest other class.
chosen, threshold = model.CLASSES.index(${quote(model.classes?.[classIndex])}), ${chance}
chances = pd.DataFrame(${isPair(model) ? '{0: 1 - predictions, 1: predictions}' : 'predictions.to_numpy()'})
rest = chances.drop(columns=chosen).idxmax(axis=1)
labels = [model.CLASSES[at] for at in rest.mask(chances[chosen] >= threshold, chosen)]
print(labels)`;
}

/** It reads a file and hands it to the module of `model.toPython()`. */
export function pythonFor(model: Model, { run, threshold }: ModelItem): string {
  // Other formats have to be saved as a CSV file first, which their settings say nothing about.
  const isText = run !== undefined && /\.([ct]sv|txt)(\.gz)?$/i.test(run.fileName);
  const { delimiter, encoding = 'utf-8-sig', skipLines = 0, missing } = isText ? run.read : {};
  const hasHeader = !model.columns.every(({ name }) => /^f\d+$/.test(name));
  // Models of version 1 do not remember how their cells were read.
  const legacy = quote(
    run?.version ? {} : { missing: missing?.map(String), decimal: run?.read.decimal },
  );
  const reminder =
    legacy === '{}' ? '' : `for column in model.COLUMNS:\n    column.update(${legacy})\n`;

  return `import csv, gzip, io, re
import pandas as pd
import ${PYTHON_MODULE} as model

ROWS_FILE = ${quote(isText ? run.fileName : ROWS_FILE)}
ENCODING, DELIMITERS = ${quote(encoding)}, ${quote([...new Set([delimiter ?? ',', ...',;\t|'])])}
SKIP_LINES, HAS_HEADER = ${Number(skipLines)}, ${hasHeader ? 'True' : 'False'}

${readRows}
${reminder}rows = read_rows(ROWS_FILE, [column["name"] for column in model.COLUMNS])
predictions = model.predict(rows)
${threshold ? pythonLabels(model, threshold) : pythonValues(model)}
`;
}
