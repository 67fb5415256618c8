/** `export`: a model as code, or as another library's file. */

import type { Model, ModelSqlOptions } from '../index.js';
import { type Arguments, UsageError } from './arguments.js';
import type { Command } from './command.js';
import { LOAD_FLAGS, loadModel, loadWarnings, TIMES_FLAGS } from './inputs.js';
import { writing } from './output.js';

const FORMATS: Record<string, (model: Model, given: Arguments) => string | Uint8Array> = {
  javascript: (model) => model.toJavaScript(),
  sql: (model, given) =>
    model.toSql({
      from: given.required('from'),
      dialect: given.text('dialect') as ModelSqlOptions['dialect'],
      columns: given.columns('columns', model.inputs),
    }),
  python: (model) => model.toPython(),
  onnx: (model) => model.save('onnx'),
  json: (model) => model.save('json'),
  ubj: (model) => model.save('ubj'),
};

const ENDINGS = new Map([
  ['js', 'javascript'],
  ['mjs', 'javascript'],
  ['py', 'python'],
]);

export const exportModel: Command = {
  operands: 'MODEL',
  summary: 'Writes a model as JavaScript, SQL, Python, ONNX or an XGBoost file.',
  example: 'model.json --out score.sql --from customers --dialect postgresql',
  flags: {
    out: ['FILE', 'Where to write. The default is standard output'],
    format: ['NAME', `${Object.keys(FORMATS).join(', ')}. By default the ending of --out says`],
    from: ['TABLE', 'For SQL: the table to score'],
    dialect: ['NAME', 'For SQL: duckdb, postgresql, sqlite, mysql, bigquery or spark'],
    columns: ['COLUMNS...', "For SQL: the table's columns to keep. The default is all"],
    ...TIMES_FLAGS,
    ...LOAD_FLAGS,
  },
  async run(given) {
    const out = given.text('out') ?? '-';
    const asked = (given.text('format') ?? /\.(\w+?)(\.gz)?$/.exec(out)?.[1] ?? '').toLowerCase();
    const format = ENDINGS.get(asked) ?? asked;
    const convert = Object.hasOwn(FORMATS, format) && FORMATS[format];
    if (!convert)
      throw new UsageError(`--format must be one of ${Object.keys(FORMATS).join(', ')}.`);
    const forSql = ['from', 'dialect', 'columns'].find((flag) => given.has(flag));
    if (forSql && format !== 'sql') throw new UsageError(`--${forSql} is only for SQL.`);
    const isBinary = format === 'onnx' || format === 'ubj';
    if (out === '-' && (given.has('json') || (isBinary && process.stdout.isTTY)))
      throw new UsageError('--out is missing.');
    const model = await loadModel(given);
    await writing(out, given.operands, (write) => write(convert(model, given)));
    const warnings = loadWarnings(model);
    return out === '-'
      ? { warnings }
      : { data: { out, format, warnings }, note: `Wrote "${out}".`, warnings };
  },
};
