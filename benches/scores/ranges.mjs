/** 90% ranges on real tables, beside split conformal prediction. */

import { exportTables, holdOut, INDEPENDENT, readLines, tableOf } from './real-tables.mjs';
import * as report from './report.mjs';

/** @typedef {{ coverage: number, width: number }} Outcome */

const { mean, percent, printRow, ratio } = report;
const SHARE = 0.9;
const BAND = { objective: 'reg:quantileerror', quantileAlpha: [0.05, 0.95] };
/** With fewer, chance alone moves coverage by several points. */
const MIN_ROWS = 500;

/** @param {Outcome[]} outcomes */
const meanOutcome = (outcomes) => ({
  coverage: mean(outcomes.map(({ coverage }) => coverage)),
  width: mean(outcomes.map(({ width }) => width)),
});

/**
 * @param {number[]} truth
 * @param {(row: number) => (number | undefined)[]} rangeOf
 */
function measure(truth, rangeOf) {
  return meanOutcome(
    truth.map((y, row) => {
      const [low, high] = rangeOf(row).map(Number);
      // The ends are 32-bit floats, which a target on an end could miss by rounding.
      const isInside = low <= Math.fround(y) && Math.fround(y) <= high;
      return { coverage: Number.isNaN(high - low) ? Number.NaN : +isInside, width: high - low };
    }),
  );
}

/**
 * Each half calibrates for the other, so all methods are measured on the same rows.
 * @param {number[]} residuals absolute ones
 */
function splitConformal(residuals) {
  const halves = [0, 1].map((half) => residuals.filter((_, row) => row % 2 === half));
  return meanOutcome(
    halves.map((calibration, half) => {
      const rank = Math.ceil((calibration.length + 1) * SHARE);
      const radius = calibration.toSorted((a, b) => a - b)[rank - 1];
      return { coverage: mean(halves[1 - half].map((size) => size <= radius)), width: 2 * radius };
    }),
  );
}

/**
 * @param {import('sherwood-ml').Workspace} ws
 * @param {string} target
 * @param {string} header
 * @param {{ train: string[], test: string[] }} lines
 * @returns {Promise<Outcome[]>} of the interval, the band and split conformal
 */
async function measureSplit(ws, target, header, { train, test }) {
  const [table, heldOut] = [await tableOf(ws, header, train), await tableOf(ws, header, test)];
  const predict = async (/** @type {object} */ options) => {
    const model = await ws.train(table, { target, ...options });
    return ws.predict(model, heldOut).finally(() => model.dispose());
  };
  // A build with no such option still has a band to measure.
  const { values, low, high } = await predict({ interval: SHARE }).catch((error) => {
    if (error.code !== 'unknown-parameter') throw error;
    return predict({});
  });
  const band = (await predict(BAND)).values;
  for (const held of [table, heldOut]) held.dispose();
  const truth = test.map((line) => Number(line.slice(line.lastIndexOf(',') + 1)));
  return [
    measure(truth, (row) => [low?.[row], high?.[row]]),
    measure(truth, (row) => [band[2 * row], band[2 * row + 1]]),
    splitConformal(truth.map((y, row) => Math.abs(y - values[row]))),
  ];
}

/** @param {import('./report.mjs').Settings} settings */
export async function ranges({ ws, filter, count = 5 }) {
  await exportTables();
  const methods = ['Interval', 'Band', 'Conformal'];
  report.printHead(
    `90% ranges on a held-out third of real tables, over ${count} splits. The band is of the 5% ` +
      'and 95% quantiles. Split conformal uses the residuals of the model with the interval.',
    [
      'Table',
      'Rows',
      ...['covers', 'width'].flatMap((what) => methods.map((method) => `${method} ${what}`)),
      'Interval over conformal',
      'Band over conformal',
    ],
  );
  const all = [];
  for (const choice of INDEPENDENT.filter(({ classes }) => !classes)) {
    const { header, lines } = readLines(choice, false);
    if (lines.length < MIN_ROWS || !filter.test(choice.source)) continue;
    const splits = [];
    for (const seed of report.seedsUpTo(count)) {
      splits.push(await measureSplit(ws, choice.target, header, holdOut(lines, seed)));
    }
    const outcomes = methods.map((_, at) => meanOutcome(splits.map((split) => split[at])));
    const over = [0, 1].map((at) => outcomes[at].width / outcomes[2].width);
    all.push({ outcomes, over });
    printRow([
      choice.source,
      report.whole(lines.length),
      ...outcomes.map(({ coverage }) => percent(coverage)),
      ...outcomes.map(({ width }) => report.figure(width)),
      ...over.map(ratio),
    ]);
  }
  printRow([
    'Mean, geometric for ratios',
    '',
    ...methods.map((_, at) => percent(mean(all.map(({ outcomes }) => outcomes[at].coverage)))),
    ...methods.map(() => ''),
    ...[0, 1].map((at) => ratio(report.geometricMean(all.map(({ over }) => over[at])))),
  ]);
}
