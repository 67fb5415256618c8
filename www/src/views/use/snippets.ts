/** Code that repeats what the page did. Users' text enters it only as JSON, and never in a comment. */

import type { Model } from 'sherwood-ml';
import { givesProbabilities } from '../../shared/outputs';
import type { ModelItem } from '../../workspace/items';
import { transformOptions } from '../../workspace/readings';
import { toTrainOptions } from '../train/question';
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
export function javaScriptFor(model: Model, { run, fields }: ModelItem, trains: boolean): string {
  const { threshold } = model;
  const trained = `await ws.train(table${literal(run ? toTrainOptions(run.options) : {})})`;
  const timed =
    model.times && fields?.times ? `(${trained}).withTimes(${quote(model.times)})` : trained;
  const decided = threshold ? `(${trained}).withThreshold(${quote(threshold)})` : timed;
  const path = quote(`./${run?.fileName ?? ROWS_FILE}`);
  const { shape, ...read } = run?.read ?? {};
  const name = shape ? 'whole' : 'table';
  const reading =
    run?.savedAs === undefined
      ? `const ${name} = await ws.readTable(${path}${literal(read)});`
      : `await ws.restore(${path});\nconst ${name} = await ws.get(${quote(run.savedAs)});`;
  const shaping = shape
    ? `\nconst table = await ws.transform(whole${literal(transformOptions(shape))});`
    : '';
  return `import { ${trains ? '' : 'Model, '}openWorkspace } from "sherwood-ml";

const ws = await openWorkspace();
${reading}${shaping}
const model = ${trains ? decided : `await Model.load(${quote(MODEL_FILE)})`};
const predictions = await ws.predict(model, table);
${threshold ? 'const { labels } = predictions;\nconsole.log(labels);' : javaScriptValues(model)}
await ws.close();
`;
}

const isPair = (model: Model) => givesProbabilities(model) && model.classes?.length === 2;

function javaScriptValues(model: Model): string {
  if (isPair(model)) return 'console.log("The chance of", model.classes[1], predictions.values);';
  if (model.times)
    return 'const { values, median, survival } = predictions;\nconsole.log(values, median, model.times, survival);';
  const range = model.interval === undefined ? '' : ', predictions.low, predictions.high';
  return `console.log(predictions.values${range});`;
}

function pythonValues(model: Model): string {
  const labels = isPair(model) ? 'prediction_label' : 'prediction';
  if (model.threshold)
    return `labels = model.predict_columns(rows)["${labels}"].tolist()\nprint(labels)`;
  if (isPair(model)) return 'print("The chance of", model.CLASSES[1], predictions)';
  return `print(${(model.interval ?? model.times) === undefined ? 'predictions' : 'model.predict_columns(rows)'})`;
}

/** It reads a file and hands it to the module of `model.toPython()`. */
export function pythonFor(model: Model, { run }: ModelItem): string {
  // Other formats have to be saved as a CSV file first, which their settings say nothing about.
  const isText = run !== undefined && /\.([ct]sv|txt)(\.gz)?$/i.test(run.fileName);
  const { delimiter, encoding = 'utf-8-sig', skipLines = 0, missing } = isText ? run.read : {};
  const hasHeader = !model.inputs.every(({ name }) => /^f\d+$/.test(name));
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
${reminder}rows = read_rows(ROWS_FILE, model.INPUTS)
predictions = model.predict(rows)
${pythonValues(model)}
`;
}
