import { simulatedRows, TARGETS } from './data.mjs';

const ROLES = 'weight query relevance click time ended signed lower upper logExposure claims';

/**
 * `simulatedRows`, with the columns of the other tasks. The rows of a query are far apart, and have one
 * weight.
 */
export function taskRows(count, seed = 1) {
  const noise = simulatedRows(count, seed + 100);
  return simulatedRows(count, seed).map((row, at) => {
    const [{ fine: draw, size }, query] = [noise[at], at % Math.ceil(count / 12)];
    const lifetime = Math.ceil(Math.exp(row.amount) * -Math.log(draw + 1e-5));
    const watched = 5 + Math.round(3 * (size + 5));
    const [time, ended] = [Math.min(lifetime, watched), lifetime <= watched];
    const lower = ended && at % 2 ? time - (time % 4) : time;
    const logExposure = Number(Math.log((size + 5.5) / 10).toFixed(2));
    return {
      ...row,
      weight: 1 + (query % 3) / 2,
      query,
      relevance: Math.max(0, Math.min(4, Math.round(row.amount + 2 * draw - 2.5))),
      click: Number(row.amount + 2 * draw > 4),
      time,
      ended: ended ? 'yes' : 'no',
      signed: ended ? time : -time,
      lower,
      upper: ended ? lower + 4 * (at % 2) : null,
      logExposure,
      claims: Math.floor(Math.exp(row.amount / 2 + logExposure) * 2 * draw),
    };
  });
}

/** With every column that the options give no role, of those that hold answers, kept out of the features. */
export function withRoles({ ignore = [], ...options }) {
  const used = Object.values(options).flat();
  const others = [...TARGETS, ...ROLES.split(' ')].filter((name) => !used.includes(name));
  return { ...options, ignore: [...others, ...ignore] };
}

/** The least options for each task. */
export const TASKS = {
  ranking: { target: 'relevance', task: 'ranking', group: 'query' },
  cox: { target: 'time', event: 'ended' },
  bounds: { lowerBound: 'lower', upperBound: 'upper' },
  amounts: { target: ['amount', 'claims'] },
  labels: { target: ['flag', 'click'] },
  offset: { target: 'claims', offset: 'logExposure' },
  huber: { target: 'amount', objective: 'reg:pseudohubererror' },
  logError: { target: 'time', objective: 'reg:squaredlogerror' },
  interactions: {
    target: 'amount',
    interactionConstraints: [
      ['size', 'age'],
      ['age', 'colour'],
    ],
  },
  forests: { target: 'flag', numParallelTree: 3 },
};

export function squaredError(margins, labels) {
  const gradient = new Float32Array(margins.length);
  for (let row = 0; row < margins.length; row++) gradient[row] = margins[row] - labels[row];
  return { gradient, hessian: new Float32Array(margins.length).fill(1) };
}
