/** How often claimed scores and verdicts hold on simulated tables. */

import { KINDS } from '../../tests/support/structures.mjs';
import * as report from './report.mjs';
import { placeFresh, runTrial } from './trials.mjs';

/** @typedef {import('./trials.mjs').Trial} Trial */

const { figure, mean, percent, printHead, printRow } = report;
const SCORE_HEAD = ['Metric', 'Claimed', 'Fresh', 'Width', 'Holds', 'Below', 'Above'];
const VERDICTS = ['better', 'cannot-tell', 'worse'];

/**
 * @param {Trial[]} trials
 * @param {keyof import('sherwood-ml').Metrics} metric
 */
function scoreCells(trials, metric) {
  const scored = trials.filter(({ claim, fresh }) => claim.metrics[metric] && fresh[metric]);
  const claims = scored.map(({ claim }) => claim.metrics[metric]);
  const places = scored.map((trial) => placeFresh(trial, metric));
  return [
    scored.length === trials.length ? metric : `${metric}, in ${scored.length} tables`,
    figure(mean(claims.map(({ value }) => value))),
    figure(mean(scored.map(({ fresh }) => fresh[metric].value))),
    figure(mean(claims.map(({ low, high }) => high - low))),
    ...['holds', 'below', 'above'].map((where) => percent(mean(places.map((at) => at[where])))),
  ];
}

/** A row for each metric that gave a verdict, which is usually one. @param {Trial[]} trials */
function headlineRows(trials) {
  // A build with no verdicts names no metric.
  const headline = ({ claim }) => claim.metric ?? (claim.metrics.rmse ? 'rmse' : 'accuracy');
  return [...new Set(trials.map(headline))].map((metric) => {
    const some = trials.filter((trial) => headline(trial) === metric);
    const share = (verdict) =>
      mean(some.map(({ claim }) => claim.verdict && claim.verdict === verdict));
    return [
      some.length,
      percent(mean(some.map(({ isExpected }) => isExpected))),
      ...scoreCells(some, metric),
      ...VERDICTS.map((verdict) => percent(share(verdict))),
    ];
  });
}

/** @param {import('./report.mjs').Settings} settings */
export async function simulated(settings) {
  const { filter, sizes, count } = settings;
  printHead(
    'Simulated tables. Below and above are fresh scores outside the claimed 95% interval.',
    ['Kind', 'Rows', 'Signal', 'Tables', 'Right split', ...SCORE_HEAD, ...VERDICTS],
  );
  const results = [];
  for (const [name, kind] of Object.entries(KINDS).filter(([name]) => filter.test(name))) {
    for (const rows of sizes ?? kind.sizes) {
      const trials = [];
      for (const seed of report.seedsUpTo(count ?? (rows <= 1000 ? 100 : 50))) {
        trials.push(await runTrial(settings, name, rows, seed));
      }
      const title = [name, report.whole(rows)];
      for (const cells of headlineRows(trials)) printRow([...title, kind.signal ?? '', ...cells]);
      results.push({ title, trials });
    }
  }

  printHead('Every metric, on the same simulated tables.', ['Kind', 'Rows', ...SCORE_HEAD]);
  for (const { title, trials } of results) {
    const metrics = new Set(trials.flatMap(({ claim }) => Object.keys(claim.metrics)));
    for (const metric of metrics) printRow([...title, ...scoreCells(trials, metric)]);
  }

  const withKnown = results.filter(({ trials }) => !Number.isNaN(trials[0].knownRatio));
  if (withKnown.length === 0) return;
  const head = ['Kind', 'Rows', 'Over the other build'];
  printHead('RMSE or log loss on new simulated rows of the groups that trained.', head);
  for (const { title, trials } of withKnown) {
    const over = report.geometricMean(trials.map(({ knownRatio }) => knownRatio));
    printRow([...title, report.ratio(over)]);
  }
}
