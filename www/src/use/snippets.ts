/** Code that repeats what the page did. Users' text enters it only as JSON, and never in a comment. */

import type { Run } from '../workspace/items';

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

export function javaScriptFor(run: Run | undefined): string {
  const model = run ? `ws.train(table${literal(run.options)})` : `Model.load(${quote(MODEL_FILE)})`;
  const path = quote(`./${run?.fileName ?? ROWS_FILE}`);
  const reading =
    run?.savedAs === undefined
      ? `const table = await ws.readTable(${path}${literal(run?.read ?? {})});`
      : `await ws.restore(${path});\nconst table = await ws.get(${quote(run.savedAs)});`;
  return `import { ${run ? '' : 'Model, '}openWorkspace } from "sherwood-ml";

const ws = await openWorkspace();
${reading}
const model = await ${model};
const predictions = await ws.predict(model, table);
console.log(predictions.values);
await ws.close();
`;
}

export function pythonFor(run: Run | undefined): string {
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

  return `import json
import pandas as pd
import xgboost

booster = xgboost.Booster(model_file=${quote(MODEL_FILE)})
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
print(predictions)
`;
}
