/** `predict` and `drift`, which a nightly job runs on new rows. */

import type { Drift, Warning } from '../index.js';
import type { Command } from './command.js';
import {
  LOAD_FLAGS,
  loadModel,
  loadWarnings,
  READ_FLAGS,
  readOptions,
  readTable,
  sourceOf,
  streamOf,
  TIMES_FLAGS,
} from './inputs.js';
import { requireCsvName, writing } from './output.js';
import { aligned, bytesRead, counted, percent, printable, short } from './terminal.js';

const hasBrokenColumn = (warnings: readonly Warning[]): boolean =>
  warnings.some(({ code }) => code === 'broken-column');

export const predict: Command = {
  operands: 'MODEL [FILE]',
  summary:
    "Writes a table's rows with the column prediction added. The table may be larger than memory.",
  example: 'model.json new.csv --out scored.csv',
  flags: {
    out: ['FILE', 'Where to write, as CSV. The default is standard output'],
    ...TIMES_FLAGS,
    ...LOAD_FLAGS,
    ...READ_FLAGS,
  },
  async run(given, workspace) {
    const [out, [modelFile, file = '-']] = [given.text('out'), given.operands];
    requireCsvName(out, file);
    return writing(out, [modelFile, file], async (write) => {
      const [model, ws] = await Promise.all([loadModel(given), workspace()]);
      const isToFile = out !== undefined && out !== '-';
      if (given.has('json') && !isToFile) {
        const table = await readTable(ws, await sourceOf(file), given, model);
        const found = await ws.predict(model, table);
        const warnings = [...loadWarnings(model), ...table.warnings, ...found.warnings];
        return {
          data: {
            ...found,
            classes: model.classes,
            targets: model.targets,
            times: model.times,
            warnings,
          },
          warnings,
          isBroken: hasBrokenColumn(warnings),
        };
      }
      const options = { ...readOptions(given), write, onProgress: bytesRead('Predicting') };
      const scored = await ws.predictFile(model, streamOf(file), options);
      const warnings = [...loadWarnings(model), ...scored.warnings];
      const summary = isToFile && {
        data: { out, ...scored, warnings },
        note: `Wrote ${counted(scored.rows, 'row')} to "${out}", with ${scored.columns.slice(0, 9).join(', ')}${scored.columns.length > 9 ? ' and more' : ''}.`,
      };
      return { ...summary, warnings, isBroken: hasBrokenColumn(warnings) };
    });
  },
};

function describe({ columns, predictions: { status, mean, before } }: Drift): string {
  const rows = columns.map((it) => [
    it.name,
    it.status,
    percent(it.importance),
    it.status === 'ok' ? '' : it.effect,
    it.status === 'ok' && it.message.includes('no change') ? '' : it.message,
  ]);
  const [now, then] = [mean, before].map((means) => means.slice(0, 9).map(short).join(', '));
  return [
    aligned([['Column', 'Status', 'Importance', 'Effect', 'Change'], ...rows]),
    printable(
      `The mean prediction ${status === 'ok' ? 'is' : 'has shifted to'} ${now}${then && `, against ${then} before`}.`,
    ),
  ].join('\n\n');
}

export const drift: Command = {
  operands: 'MODEL [FILE]',
  summary:
    "Says how each of a table's columns differs from the training rows', and how much that matters.",
  example: 'model.json new.csv',
  flags: {
    reference: ['FILE', 'Sound rows to compare with, for a model from elsewhere'],
    ...LOAD_FLAGS,
    ...READ_FLAGS,
  },
  async run(given, workspace) {
    const [model, ws] = await Promise.all([loadModel(given), workspace()]);
    const read = async (file?: string) => readTable(ws, await sourceOf(file), given, model);
    const table = await read(given.operands[1]);
    const reference = given.has('reference') ? await read(given.text('reference')) : undefined;
    const found = await ws.drift(model, table, { reference });
    const warnings = [...loadWarnings(model), ...table.warnings];
    const broken = found.columns
      .filter(({ status }) => status === 'broken')
      .map(({ name }) => `"${name}"`);
    const note = broken.length > 0 ? `Broken: ${broken.join(', ')}.` : undefined;
    return {
      data: { ...found, warnings },
      text: describe(found),
      note,
      warnings,
      isBroken: broken.length > 0,
    };
  },
};
