/** A model as a Python module: its file, what reads its columns, and `predict`. */

import type { MissingWords } from '#glue/plain';
import { outputColumns } from '../../model/output-columns.js';
import type { XgboostParams } from '../../model/xgboost-params.js';
import { inputsOf, type ModelSpec } from '../spec.js';
import { truthCodes } from '../spellings.js';
import dates from './parts/dates.py';
import formulas from './parts/formulas.py';
import head from './parts/head.py';
import interval from './parts/interval.py';
import labels from './parts/labels.py';
import lightgbm from './parts/lightgbm.py';
import numbers from './parts/numbers.py';
import predict from './parts/predict.py';
import setup from './parts/setup.py';
import scores from './parts/words.py';

/** A string in JSON is one in Python too. */
const quote = JSON.stringify;

const withTruths = <Column extends { categories?: readonly string[] | undefined }>(
  column: Column,
) => ({
  ...column,
  truths: column.categories && Object.fromEntries(truthCodes(column.categories)),
});

/** @param file what `model.save()` gave */
export function toPython(
  spec: ModelSpec,
  words: MissingWords,
  file: Uint8Array,
  params: XgboostParams,
): string {
  const { columns, classes, link, quantiles = [] } = spec;
  // With no names of categories, XGBoost trains further on codes, which are all that Spark has.
  const model = new TextDecoder().decode(file).replace(/"cats":\{.*?"sorted_idx":.*?\},/, '');
  const rising = [...quantiles.keys()].sort((a, b) => (quantiles[a] ?? 0) - (quantiles[b] ?? 0));
  const outputs = spec.outputs.length;
  const facts = {
    columns: columns.map((it) => ({ ...withTruths(it), operands: it.operands?.map(withTruths) })),
    inputs: inputsOf(columns).map((it) => it.name),
    target: withTruths({
      type: classes ? 'category' : 'number',
      categories: classes?.map(String),
      complete: true,
    }),
    yesNo: Object.fromEntries(truthCodes(['no', 'yes'])),
    outputs: outputColumns({ ...spec, outputs, hasInterval: !!spec.interval }),
    classes,
    link,
    starts: spec.outputs.map(({ start }) => start),
    order: spec.outputs.map((_, at) => (spec.quantiles ? rising.indexOf(at) : at)),
    sorts: spec.sortsQuantiles,
    central: spec.centralOutput,
    survival: spec.survival,
    targets: spec.targets?.map(withTruths),
    params,
    words,
  };
  return [
    `${head}\nFACTS = json.loads(${quote(quote(facts))})\nMODEL = ${quote(model)}\n${setup}`,
    numbers,
    labels,
    columns.flatMap((it) => it.operands ?? it).some((it) => it.type === 'date') && dates,
    columns.some((it) => it.operands) && formulas,
    columns.some((it) => it.scores) && scores,
    (spec.sumsInDoubles || columns.some((it) => it.cuts)) && lightgbm,
    spec.interval && interval,
    predict,
  ]
    .filter(Boolean)
    .join('\n\n');
}
