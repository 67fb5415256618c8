/**
 * Simulated tables whose rows hang together in known ways, each with fresh rows to check a claimed
 * score on. The target is always `y`.
 */

import { randomSource } from './random.mjs';

/**
 * @typedef {import('./random.mjs').Random} Random
 * @typedef {Record<string, number | string>} Row
 *
 * @typedef {object} Simulation
 * @property {Row[]} train
 * @property {Row[]} fresh rows of new groups, of the next days, or just more rows
 * @property {Row[]} [known] new rows of the groups that trained
 * @property {Row[]} [unseen] the next days of new groups, for a split by both time and group
 *
 * @typedef {(random: Random, rows: number, freshRows: number) => Simulation} Generator
 *
 * @typedef {object} Kind
 * @property {Generator} generate
 * @property {number[]} sizes the numbers of training rows to try
 * @property {'none' | 'clear'} [signal] absent where either verdict could be right
 * @property {string} [time] the column that must order the split
 * @property {string[]} [groups] the columns whose groups must stay whole
 * @property {string[]} [optionalGroups] those whose groups may
 */

/** @type {<Item>(count: number, make: (index: number) => Item) => Item[]} */
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
/** @param {number} value */
const rounded = (value) => Math.round(value * 1e4) / 1e4;
/** @param {number} day */
const dateOf = (day) => new Date(Date.UTC(2012, 0, 1 + day)).toISOString().slice(0, 10);
/** @param {Random} random */
const coin = (random, logOdds = 0) => (random.uniform() < 1 / (1 + Math.exp(-logOdds)) ? 1 : 0);

/** Five standard normal columns, or five around `centre`. @param {Random} random */
function features(random, spread = 1, centre = { x1: 0, x2: 0, x3: 0, x4: 0, x5: 0 }) {
  const near = (/** @type {number} */ value) => rounded(value + spread * random.normal());
  const { x1, x2, x3, x4, x5 } = centre;
  return { x1: near(x1), x2: near(x2), x3: near(x3), x4: near(x4), x5: near(x5) };
}

/** Its deviation is about 1.2, and `x4` and `x5` are idle. @param {Record<string, number>} x */
const signalOf = ({ x1, x2, x3 }) => x1 + 0.7 * Math.sin(2 * x2) + 0.4 * x1 * x3;

/**
 * Independent rows.
 * @param {(random: Random) => () => Row} world draws what a table's rows share, such as effects
 * @returns {Generator}
 */
const independent = (world) => (random, rows, freshRows) => {
  const draw = world(random);
  return { train: times(rows, draw), fresh: times(freshRows, draw) };
};

/** @param {(signal: number, random: Random, x: Record<string, number>) => Row} rest */
const plain = (rest) =>
  independent((random) => () => {
    const x = features(random);
    return { ...x, ...rest(signalOf(x), random, x) };
  });

/** @param {number} noise */
const regression = (noise) => plain((signal, random) => ({ y: signal + noise * random.normal() }));
const noiseAmounts = plain((_, random) => ({ y: random.normal() }));
const noiseClasses = plain((_, random) => ({ y: coin(random) }));

const severalClasses = plain((signal, random, { x2 }) => {
  const pulls = [signal, -signal, x2, 0].map((pull) => pull + 0.7 * random.normal());
  return { y: ['oak', 'ash', 'elm', 'yew'][pulls.indexOf(Math.max(...pulls))] };
});

const countries = independent((random) => {
  const effects = times(10 + random.below(31), () => 0.8 * random.normal());
  return () => {
    // A few countries have most of the rows.
    const country = Math.floor(effects.length * random.uniform() ** 2);
    const x = features(random);
    return { country: `C${country}`, ...x, y: signalOf(x) + effects[country] + random.normal() };
  };
});

const wholeNumbers = plain((signal, random) => {
  const [age, built, visits] = [18 + random.below(63), 1900 + random.below(120), random.below(15)];
  const effect = ((age - 45) / 20) ** 2 + (built - 1960) / 40 + visits / 8;
  return { age, built, visits, y: signal + effect + random.normal() };
});

/** Only 24 distinct rows of features, so fresh rows repeat them too. */
const discrete = independent((random) => () => {
  const [sex, plan, children] = [random.below(2), random.below(3), random.below(4)];
  const y = coin(random, 1.5 * sex + [-2, 0, 1][plan] - 0.4 * children);
  return { sex: 'fm'[sex], plan: ['free', 'basic', 'full'][plan], children, y };
});

/**
 * Groups one after another, up to a number of rows. Fresh rows come from new groups.
 * @param {(random: Random, index: number) => { size: number, draw: () => Row }} group
 * @returns {Generator}
 */
const grouped = (group) => (random, rows, freshRows) => {
  let next = 0;
  const fill = (/** @type {number} */ count) => {
    const draws = [];
    while (draws.length < count) {
      const { size, draw } = group(random, next++);
      draws.push(...Array(size).fill(draw));
    }
    return draws.slice(0, count);
  };
  const draws = fill(rows);
  return {
    train: draws.map((draw) => draw()),
    fresh: fill(freshRows).map((draw) => draw()),
    known: times(Math.min(freshRows, 4 * rows), (row) => draws[row % rows]()),
  };
};

const patients = grouped((random, index) => {
  const [centre, y] = [features(random), coin(random)];
  return { size: 8, draw: () => ({ patient: `P${index}`, ...features(random, 0.1, centre), y }) };
});

/**
 * Each group has an effect, and a trait that gives the group away even without its id.
 * @param {string} column
 * @param {(index: number) => string | number} idOf
 * @param {(random: Random) => number} [sizeOf]
 */
const effects = (column, idOf, sizeOf = () => 10) =>
  grouped((random, index) => {
    const [id, effect, trait] = [idOf(index), random.normal(), rounded(random.normal())];
    const draw = () => {
      const x = features(random);
      return { [column]: id, trait, ...x, y: signalOf(x) + effect + 0.5 * random.normal() };
    };
    return { size: sizeOf(random), draw };
  });

/** @param {number} index */
const label = (index) => `K${index}`;
/** From 1 to 100, with a median of 5. @param {Random} random */
const unevenSize = (random) => Math.min(100, Math.ceil(Math.exp(1.5 + random.normal())));

/** Four classes of six pupils in each school. */
const nested = grouped((random, index) => {
  const [effect, budget] = [random.normal(), rounded(random.normal())];
  const classEffects = times(4, () => 0.7 * random.normal());
  let pupil = 0;
  const draw = () => {
    const [room, x] = [Math.floor(pupil++ / 6) % 4, features(random)];
    const y = signalOf(x) + effect + classEffects[room] + 0.5 * random.normal();
    return { school: `S${index}`, class: `S${index}-${room}`, budget, ...x, y };
  };
  return { size: 24, draw };
});

/** Users rate items. In fresh rows both are new. @type {Generator} */
function crossed(random, rows, freshRows) {
  const market = (/** @type {number} */ count, /** @type {string} */ prefix) => {
    const [users, items] = [10, 12].map((each) => times(Math.ceil(count / each), random.normal));
    return () => {
      const [user, item] = [random.below(users.length), random.below(items.length)];
      const x = features(random);
      const y = signalOf(x) + users[user] + items[item] + 0.5 * random.normal();
      return { user: `U${prefix}${user}`, item: `I${prefix}${item}`, ...x, y };
    };
  };
  const draw = market(rows, 'a');
  return {
    train: times(rows, draw),
    fresh: times(freshRows, market(freshRows, 'b')),
    known: times(Math.min(freshRows, 4 * rows), draw),
  };
}

/**
 * The same kind, with its training rows changed.
 * @param {Generator} generate
 * @param {(train: Row[], random: Random) => Row[]} change
 * @returns {Generator}
 */
const rearranged = (generate, change) => (random, rows, freshRows) => {
  const simulation = generate(random, rows, freshRows);
  return { ...simulation, train: change(simulation.train, random) };
};

/** @param {Generator} generate */
const shuffled = (generate) => rearranged(generate, (train, random) => random.shuffled(train));
/** @param {Generator} generate */
const sorted = (generate) =>
  rearranged(generate, (train) => train.toSorted((a, b) => Number(a.y) - Number(b.y)));
const copies = shuffled(rearranged(noiseClasses, (train) => train.map((_, at) => train[at >> 2])));

/** Numbers the rows, and goes on counting through the fresh ones. @param {Generator} generate */
function numbered(generate) {
  return /** @type {Generator} */ (random, rows, freshRows) => {
    const { train, fresh } = generate(random, rows, freshRows);
    return {
      train: train.map((row, at) => ({ id: 1 + at, ...row })),
      fresh: fresh.map((row, at) => ({ id: 1 + rows + at, ...row })),
    };
  };
}

/**
 * Fresh rows are the next fifth as many days. They are one future, and not a mean over futures.
 * @param {(random: Random, days: number) => (day: number) => Row} world
 * @returns {Generator}
 */
const daily = (world) => (random, rows) => {
  const all = times(rows + Math.ceil(rows / 5), world(random, rows));
  return { train: all.slice(0, rows), fresh: all.slice(rows) };
};

/** @param {(day: number) => Row} stamp */
const walk = (stamp) =>
  daily((random) => {
    let level = 100;
    return (day) => {
      level += random.normal();
      return { ...stamp(day), ...features(random), y: level };
    };
  });
const datedWalk = walk((day) => ({ date: dateOf(day) }));

const series = daily((random, days) => (day) => {
  const x = features(random);
  const season = Math.sin((2 * Math.PI * day) / 365.25) + (day % 7 < 2 ? 0.8 : 0);
  const y = (4 * day) / days + season + signalOf(x) + 0.5 * random.normal();
  return { date: dateOf(day), ...x, y };
});

/** Every shop has its own level, and all share a trend and a drift. @type {Generator} */
function panel(random, rows) {
  const shops = Math.max(10, Math.round(Math.sqrt(rows / 5)));
  const days = Math.round(rows / shops);
  let drift = 0;
  const shared = times(days + Math.ceil(days / 5), (day) => {
    drift += random.normal() / Math.sqrt(days);
    return drift + (3 * day) / days + (day % 7 < 2 ? 0.8 : 0);
  });
  const chain = (/** @type {number} */ count, /** @type {string} */ prefix) => {
    const levels = times(count, random.normal);
    return (/** @type {number} */ day) =>
      levels.map((level, shop) => {
        const x = features(random);
        const y = level + shared[day] + signalOf(x) + 0.5 * random.normal();
        return { date: dateOf(day), shop: `${prefix}${shop}`, ...x, y };
      });
  };
  const [ours, later] = [chain(shops, 'S'), [...shared.keys()].slice(days)];
  return {
    train: times(days, ours).flat(),
    fresh: later.flatMap(ours),
    unseen: later.flatMap(chain(Math.max(200, shops), 'N')),
  };
}

/** Twelve random walks, each named by two columns. @type {Generator} */
function walks(random, rows) {
  const days = Math.round(rows / 12);
  const levels = times(12, () => 5 * random.normal());
  const onDay = (/** @type {number} */ day) =>
    times(12, (at) => {
      levels[at] += random.normal();
      const names = { region: `R${at % 4}`, brand: `B${at >> 2}` };
      return { date: dateOf(day), ...names, ...features(random), y: levels[at] };
    });
  const all = times(days + Math.ceil(days / 5), onDay);
  return { train: all.slice(0, days).flat(), fresh: all.slice(days).flat() };
}

/** @type {Generator} */
function unnamedPatients(random, rows, freshRows) {
  const { train, fresh } = shuffled(patients)(random, rows, freshRows);
  const unnamed = (/** @type {Row[]} */ some) => some.map(({ patient, ...row }) => row);
  return { train: unnamed(train), fresh: unnamed(fresh) };
}

const SIZES = [300, 2000];
const FROM_TINY = [30, 100, 300, 3000];
const CUSTOMERS = { sizes: SIZES, groups: ['customer'] };
const WALK = /** @type {const} */ ({ sizes: SIZES, signal: 'none', time: 'date' });

/** @type {Record<string, Kind>} */
export const KINDS = {
  patients: { generate: patients, sizes: [240, 1600], signal: 'none', groups: ['patient'] },
  'patients-unnamed': { generate: unnamedPatients, sizes: [240, 1600], signal: 'none' },
  'groups-labels': { generate: effects('customer', label), ...CUSTOMERS },
  'groups-numbers': { generate: effects('customer', (index) => 1001 + index), ...CUSTOMERS },
  'groups-uneven': { generate: effects('customer', label, unevenSize), ...CUSTOMERS },
  'groups-shuffled': { generate: shuffled(effects('customer', label)), ...CUSTOMERS },
  // Neither the name nor the order of rows or ids tells that these numbers are groups.
  'groups-neutral': {
    generate: shuffled(effects('v7', (index) => (index * 7919 + 13) % 100_003)),
    sizes: SIZES,
    groups: ['v7'],
  },
  nested: { generate: nested, sizes: [480, 2400], groups: ['school'], optionalGroups: ['class'] },
  crossed: { generate: crossed, sizes: [500, 2000], groups: ['user', 'item'] },
  copies: { generate: copies, sizes: SIZES, signal: 'none' },
  'copies-id': { generate: numbered(copies), sizes: SIZES, signal: 'none' },
  'sorted-classes': { generate: numbered(sorted(noiseClasses)), sizes: SIZES, signal: 'none' },
  'sorted-amounts': { generate: numbered(sorted(noiseAmounts)), sizes: SIZES, signal: 'none' },
  walk: { generate: datedWalk, ...WALK },
  'walk-shuffled': { generate: shuffled(datedWalk), ...WALK },
  'walk-numbered': { generate: walk((day) => ({ n: day + 1 })), ...WALK, time: 'n' },
  walks: { generate: walks, ...WALK },
  series: { generate: series, sizes: SIZES, time: 'date' },
  panel: { generate: panel, sizes: [600, 3000], time: 'date', optionalGroups: ['shop'] },
  'plain-low-noise': { generate: regression(0.3), sizes: FROM_TINY },
  'plain-high-noise': { generate: regression(3), sizes: FROM_TINY },
  'plain-two-classes': {
    generate: plain((signal, random) => ({ y: coin(random, signal) })),
    sizes: FROM_TINY,
  },
  'plain-rare-class': {
    generate: plain((signal, random) => ({ y: coin(random, signal - 3.6) ? 'bad' : 'good' })),
    sizes: [300, 3000],
  },
  'plain-four-classes': { generate: severalClasses, sizes: [100, 1000] },
  'plain-country': { generate: countries, sizes: SIZES },
  'plain-whole-numbers': { generate: wholeNumbers, sizes: SIZES },
  'plain-idle-date': {
    generate: plain((signal, random) => ({
      date: dateOf(random.below(1000)),
      y: signal + random.normal(),
    })),
    sizes: SIZES,
  },
  'plain-discrete': { generate: discrete, sizes: [100, 2000] },
  'noise-amounts': { generate: noiseAmounts, sizes: FROM_TINY, signal: 'none' },
  'noise-classes': { generate: noiseClasses, sizes: FROM_TINY, signal: 'none' },
  'clear-amounts': { generate: regression(0.7), sizes: [100, 1000], signal: 'clear' },
  'clear-classes': {
    generate: plain((signal, random) => ({ y: coin(random, 3 * signal) })),
    sizes: [100, 1000],
    signal: 'clear',
  },
};

/**
 * @param {string} name one of `KINDS`
 * @param {number} rows
 * @param {number} seed
 * @param {number} [freshRows] by default so many that their own chance error hardly counts
 */
export function simulate(name, rows, seed, freshRows = Math.max(5000, 20 * rows)) {
  return KINDS[name].generate(randomSource(`${name} ${rows} ${seed}`), rows, freshRows);
}

/**
 * Whether a split has the time and groups that a kind calls for, and no others.
 * @param {Kind} kind
 * @param {import('sherwood-ml').Split} split
 */
export function isExpectedSplit({ time, groups = [], optionalGroups = [] }, split) {
  const allowed = [...groups, ...optionalGroups];
  if (split.time !== time || !groups.every((name) => split.groups.includes(name))) return false;
  if (!split.groups.every((name) => allowed.includes(name))) return false;
  if (time) return split.kind === 'time' && split.column === time;
  if (groups.length > 0) return split.kind === 'group' && groups.includes(String(split.column));
  // Copies that stay together have no column, whichever kind their split is called.
  return split.column === undefined;
}
