/** `explain`: what matters to a model, to one row, or to every row. */

import type { Importance, Model, RowExplanation, Table, Workspace } from '../index.js';
import { UsageError } from './arguments.js';
import type { Command, Outcome } from './command.js';
import { LOAD_FLAGS, loadModel, loadWarnings, READ_FLAGS, readTable, sourceOf } from './inputs.js';
import { requireCsvName, type Write, writing } from './output.js';
import { aligned, counted, percent, printable, short } from './terminal.js';

function ranking(importance: readonly Importance[], measure: string): Outcome {
  const rows = importance.map(({ column, share }) => [column, percent(share)]);
  return { data: { importance }, text: aligned([['Column', `Share of ${measure}`], ...rows]) };
}

/** What follows "Row 1". */
function predicted({ task, objective, followUp }: Model, { prediction }: RowExplanation): string {
  const [value, { label, median }] = [short(prediction.value), prediction];
  if (task === 'ranking') return `has a score of ${value}, which only orders it within its query`;
  if (task !== 'survival') return `is predicted as ${label ?? value}`;
  const isCox = objective === 'survival:cox';
  const lasting = `a median time ${median === undefined ? `beyond ${followUp}` : `of ${median}`}`;
  const risk = isCox ? `a relative risk of ${value}` : `a prediction of ${value}`;
  return `has ${risk}${followUp === undefined ? '' : ` and ${lasting}`}. A higher margin means a ${isCox ? 'shorter' : 'longer'} time`;
}

function describe(heading: string, { contributions, margin, bias }: RowExplanation): string {
  const rows = contributions
    .toSorted((a, b) => Math.abs(b.contribution) - Math.abs(a.contribution))
    .map((it) => [it.column, String(it.cell ?? ''), it.contribution]);
  const text = `${heading}. Its margin is ${short(margin)}, and an average row's ${short(bias)}.`;
  return `${printable(text)}\n\n${aligned([['Column', 'Cell', 'Adds'], ...rows])}`;
}

async function oneRow(ws: Workspace, model: Model, table: Table, number: number): Promise<Outcome> {
  const isRow = Number.isInteger(number) && number >= 1 && number <= table.rows;
  if (!isRow) throw new UsageError(`--row must be from 1 to ${table.rows}.`);
  const [row = {}] = await ws.rows(table, { start: number - 1, count: 1, dates: 'iso' });
  const found = model.explainRow(row);
  if (!model.targets)
    return {
      data: found,
      text: describe(`Row ${number} ${predicted(model, found)}`, found),
    };
  const targets = model.targets.map((it, output) => ({
    ...it,
    ...model.explainRow(row, { output }),
  }));
  const texts = targets.map((it, output) => {
    const value = short(it.prediction.values?.[output] as number);
    const what =
      it.positive === undefined ? 'is predicted as' : `is ${it.positive} with a probability of`;
    return describe(`In row ${number}, "${it.name}" ${what} ${value}`, it);
  });
  return { data: { targets }, text: texts.join('\n\n') };
}

async function everyRow(ws: Workspace, model: Model, table: Table, write: Write): Promise<void> {
  const { values, rows, outputs, columns } = await ws.explain(model, table);
  const names = Array.from({ length: outputs }, (_, output) => {
    const ending =
      outputs > 1
        ? ` (${model.classes?.[output] ?? model.quantiles?.[output] ?? model.targets?.[output]?.name ?? output})`
        : '';
    return [...columns, '(bias)'].map((name) => name + ending);
  }).flat();
  const matrix = await ws.table({ data: values, rows, cols: names.length, names });
  await write(new Uint8Array(await (await ws.toCsv(matrix)).arrayBuffer()));
}

export const explain: Command = {
  operands: 'MODEL [FILE]',
  summary:
    "Ranks a model's columns: by their SHAP values on a table, or with no table by their gain. Name standard input as -.",
  example: 'model.json new.csv --row 1',
  flags: {
    row: ['N', 'Explain this row alone, counting from 1'],
    out: ['FILE', "Write every row's SHAP values there, as CSV"],
    ...LOAD_FLAGS,
    ...READ_FLAGS,
  },
  async run(given, workspace) {
    const [row, out, [modelFile, file]] = [given.number('row'), given.text('out'), given.operands];
    if (row !== undefined && out !== undefined)
      throw new UsageError('Give --row or --out, and not both.');
    requireCsvName(out);
    const model = await loadModel(given);
    if (file === undefined && row === undefined && out === undefined) {
      return { ...ranking(model.importance(), 'gain'), warnings: loadWarnings(model) };
    }
    const ws = await workspace();
    const table = await readTable(ws, await sourceOf(file), given, model);
    const warnings = [...loadWarnings(model), ...table.warnings];
    if (row !== undefined) return { ...(await oneRow(ws, model, table, row)), warnings };
    if (out === undefined)
      return { ...ranking(await ws.importance(model, table), 'SHAP values'), warnings };
    await writing(out, [modelFile, file ?? '-'], (write) => everyRow(ws, model, table, write));
    const note = `Wrote the SHAP values of ${counted(table.rows, 'row')} to "${out}".`;
    return out === '-'
      ? { warnings }
      : { data: { out, rows: table.rows, warnings }, note, warnings };
  },
};
