/** Code that repeats what the page did. Users' text enters it only as JSON, and never in a comment. */

import type { Model } from 'sherwood-ml';
import { givesChances } from '../model/outputs';
import type { Threshold } from '../model/threshold';
import type { ModelItem } from '../workspace/items';

export const MODEL_FILE = 'model.json';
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

const isPair = (model: Model) => givesChances(model) && model.classes?.length === 2;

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
  const isChance = isPair(model) && model.outputs === 1;
  return `print(${isChance ? `"The chance of", ${quote(model.classes?.[1])}, ` : ''}predictions)`;
}

function pythonLabels({ classes, outputs }: Model, { classIndex, chance }: Threshold): string {
  return `
# Below the threshold, a row gets the likeliest other class.
classes = ${quote(classes)}
chosen, threshold = classes.index(${quote(classes?.[classIndex])}), ${chance}
chances = pd.DataFrame(${outputs === 1 ? '{0: 1 - predictions, 1: predictions}' : 'predictions'})
rest = chances.drop(columns=chosen).idxmax(axis=1)
labels = [classes[at] for at in rest.mask(chances[chosen] >= threshold, chosen)]
print(labels)`;
}

export function pythonFor(model: Model, { run, threshold }: ModelItem): string {
  const {
    delimiter,
    encoding = 'utf-8-sig',
    header,
    skipLines,
    missing,
    decimal,
  } = run?.read ?? {};
  const fileName = run && /\.[ct]sv(\.gz)?$/i.test(run.fileName) ? run.fileName : ROWS_FILE;
  const reading = [
    quote(fileName),
    delimiter ? `sep=${quote(delimiter)}` : 'sep=None',
    `encoding=${quote(encoding)}`,
    ...(skipLines ? [`skiprows=${Number(skipLines)}`] : []),
    ...(header === false ? ['header=None'] : []),
  ];
  const naming = header === false ? 'rows.add_prefix("f")' : 'rows.rename(columns=str.strip)';
  const blanks = missing ? `\n    cells = cells.mask(cells.isin(${quote(missing)}), "")` : '';
  const commas =
    decimal === ',' ? '\n        cells = cells.str.replace(".", "").str.replace(",", ".")' : '';
  // Under softmax, XGBoost gives classes in place of their chances.
  const asChances =
    threshold && model.objective === 'multi:softmax'
      ? '\nbooster.set_param("objective", "multi:softprob")'
      : '';

  return `import json
import pandas as pd
import xgboost

booster = xgboost.Booster(model_file=${quote(MODEL_FILE)})${asChances}
# As text, or pandas would retype labels such as 02134.
rows = pd.read_csv(
    ${reading.join(', ')},
    engine="python", dtype=str, keep_default_na=False,
)
rows = ${naming}

def feature(column):
    cells = rows[column["name"]].str.strip()${blanks}
    present = cells.str.contains(r"\\d")
    if column["type"] == "date":
        dayfirst = column.get("dateOrder") == "dmy"
        when = pd.to_datetime(cells.where(present), utc=True, format="mixed", dayfirst=dayfirst)
        at, epoch = when.dt, pd.Timestamp(0, tz="UTC")
        return pd.DataFrame(dict(
            time=(when - epoch) / pd.Timedelta(days=1),
            hour=(when - at.floor("D")) / pd.Timedelta(hours=1),
            month=at.month, day=at.day, dayOfYear=at.day_of_year, weekday=at.day_of_week + 1,
        ))[column["parts"]]
    if not column.get("categories"):
        # Plain numbers only: convert the likes of $5 first.${commas}
        return pd.to_numeric(cells.where(present))
    codes = {label: code for code, label in enumerate(column["categories"])}
    booleans = cells.str.lower().where(lambda low: low.isin(["true", "false", "yes", "no"]))
    return cells.map(codes).fillna(booleans.map(codes))

columns = json.loads(booster.attr("sherwood"))["columns"]
values = pd.concat(map(feature, columns), axis=1).to_numpy("float32")
predictions = booster.predict(xgboost.DMatrix(
    values, enable_categorical=True,
    feature_names=booster.feature_names, feature_types=booster.feature_types,
))
${threshold ? pythonLabels(model, threshold) : pythonValues(model)}
`;
}
