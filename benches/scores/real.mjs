/** The splits found in real tables, and held-out error where rows are independent. */

import * as tables from './real-tables.mjs';
import * as report from './report.mjs';
import { errorOf } from './trials.mjs';

/**
 * @typedef {import('./real-tables.mjs').RealTable} RealTable
 * @typedef {import('./report.mjs').Settings} Settings
 */

const { describeSplit, mean, printHead, printRow, ratio, whole } = report;

/** @param {import('sherwood-ml').Split | undefined} split */
const columnsOf = (split) => split && [...split.groups, ...(split.time ? [split.time] : [])];
/** @param {(boolean | undefined)[]} flags */
const tally = (flags) =>
  flags.includes(undefined) ? '' : `${flags.filter(Boolean).length} of ${flags.length}`;

/**
 * @param {import('sherwood-ml').Workspace} ws
 * @param {RealTable} choice
 * @param {string} header
 * @param {{ train: string[], test?: string[] }} lines
 */
async function fit(ws, { target }, header, { train, test }) {
  const table = await tables.tableOf(ws, header, train);
  const model = await ws.train(table, { target });
  const heldOut = test && (await tables.tableOf(ws, header, test));
  const error = errorOf(heldOut && (await ws.assess(model, heldOut)).metrics);
  const split = model.assessment?.split;
  for (const held of [table, model, heldOut]) held?.dispose();
  return { split, error };
}

/**
 * @param {Settings} settings
 * @param {boolean} hasRownames
 */
async function independent({ ws, other, filter, count = 3 }, hasRownames) {
  // In a file sorted by its target the row's number leaks into held-out rows too.
  const caption = hasRownames
    ? 'with row names. A build that learns from them gains where a file is sorted by its target'
    : 'without row names';
  const head = ['Table', 'Rows', 'Split', 'Fits that invent one', 'Error', 'Over the other build'];
  printHead(`Real tables of independent rows, ${caption}. Error is RMSE or log loss.`, head);
  const [everInvents, ratios] = [[], []];
  for (const choice of tables.INDEPENDENT.filter(({ source }) => filter.test(source))) {
    const { header, lines } = tables.readLines(choice, hasRownames);
    const { split } = await fit(ws, choice, header, { train: lines });
    const [ours, theirs] = [[], []];
    for (const seed of report.seedsUpTo(count)) {
      const parts = tables.holdOut(lines, seed);
      ours.push(await fit(ws, choice, header, parts));
      if (other) theirs.push(await fit(other, choice, header, parts));
    }
    const invents = [{ split }, ...ours].map(({ split }) => split && columnsOf(split).length > 0);
    const [error, theirError] = [ours, theirs].map((fits) => mean(fits.map((one) => one.error)));
    everInvents.push(split && invents.includes(true));
    ratios.push(error / theirError);
    const errors = [report.figure(error), ratio(error / theirError)];
    printRow([choice.source, whole(lines.length), describeSplit(split), tally(invents), ...errors]);
  }
  const overall = ratio(report.geometricMean(ratios));
  printRow(['Tables, and the geometric mean', '', '', tally(everInvents), '', overall]);
}

/** @param {Settings} settings */
async function structured({ ws, filter }) {
  const head = ['Table', 'Rows', 'Documented', 'Split', 'Found', 'With row names', 'Found'];
  printHead('Real panels and series. Found means split by a documented column.', head);
  const found = [[], []];
  for (const choice of tables.STRUCTURED.filter(({ source }) => filter.test(source))) {
    const documented = String(choice.structure).split(' ');
    const cells = [];
    for (const hasRownames of [false, true]) {
      const { header, lines } = tables.readLines(choice, hasRownames);
      if (!hasRownames) cells.push(whole(lines.length), documented.join(', '));
      const { split } = await fit(ws, choice, header, { train: lines });
      const isFound = columnsOf(split)?.some((name) => documented.includes(name));
      found[Number(hasRownames)].push(isFound);
      cells.push(describeSplit(split), split ? (isFound ? 'yes' : 'no') : '');
    }
    printRow([choice.source, ...cells]);
  }
  printRow(['Tables', '', '', '', tally(found[0]), '', tally(found[1])]);
}

/** @param {Settings} settings */
export async function real(settings) {
  await tables.exportTables();
  await independent(settings, false);
  await independent(settings, true);
  await structured(settings);
}
