/** A model of each kind, with the rows that its exports are tried on. */

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Model } from 'sherwood-ml';
import { root } from '../../pkg-config/shell.mjs';
import { folder, python } from '../support/judge.mjs';
import { randomSource } from '../support/random.mjs';

const corpus = process.env.SHERWOOD_CORPUS;

/** About `count` evenly spaced rows of a CSV file that has no quotes. */
export function readRows(path, count) {
  const bytes = readFileSync(path);
  const text = String(path.endsWith('.gz') ? gunzipSync(bytes) : bytes);
  const [head, ...lines] = text.trim().split(/\r?\n/);
  const cell = (it) => (it === '' || it === 'NA' ? null : Number.isNaN(+it) ? it : +it);
  const [names, step] = [head.split(','), Math.ceil(lines.length / count)];
  return lines
    .filter((_, at) => at % step === 0)
    .map((line) => Object.fromEntries(line.split(',').map((it, at) => [names[at], cell(it)])));
}

const penguins = () => readRows(join(root, 'www/samples/penguins.csv'), 400);
const diamonds = () => readRows(join(root, 'www/samples/diamonds.csv'), 1500);
const flights = () => readRows(join(corpus, 'tables/flights.csv.gz'), 2500);
const star = () => readRows(join(corpus, 'tables/star.csv'), 1500);

function simulated(name, count, draw) {
  const random = randomSource(name);
  return Array.from({ length: count }, (_, at) => draw(random, at));
}

/** Large, and often near 0, so that a sum's last bits show. */
const signedPrices = () => diamonds().map((row) => ({ ...row, price: 30 * (row.price - 2400) }));

/** Its target steps along a ratio, a difference and a product. */
const formulas = () =>
  simulated('formulas', 500, ({ uniform, normal }) => {
    const [a, b, c, d] = [1, 2, 3, 4].map(() => Math.round(10 + 90 * uniform()) / 10);
    return {
      a,
      b,
      c,
      d,
      y: 4 * (a / b > 1.5) + 4 * (c - d > 0.3) + (a - 5) * (c - 5) * 0.3 + 0.1 * normal(),
    };
  });

/** Every part of a date matters, from 1890 to 2110. */
const moments = () =>
  simulated('moments', 1200, ({ uniform }) => {
    const date = new Date(Math.round(-2.5e12 + 7e12 * uniform()));
    const parts = [
      date.getUTCMonth(),
      date.getUTCDate() / 2,
      date.getUTCDay(),
      date.getUTCHours() / 2,
    ];
    return { at: date.toISOString(), y: parts.reduce((sum, it) => sum + it, date / 1e12) };
  });

/** Numbers that 32 bits cannot tell apart, yes and no, and a marker. */
const notations = () =>
  simulated('notations', 600, ({ below }) => {
    const [stamp, flag, age] = [1_700_000_000 + below(90), below(2), below(8) ? below(60) : -999];
    return { stamp, flag, age, y: (stamp % 90) / 9 + 3 * flag + (age < 0 ? 9 : age / 10) };
  });

/** Stays of a minute to a month, between moments that 32 bits cannot tell apart. */
const stays = () =>
  simulated('stays', 700, ({ uniform, below }) => {
    const start = 1.7e12 + 60_000 * below(500_000);
    const minutes = 1 + below(below(2) ? 30 : 40_000);
    const [price, nights] = [below(9) ? below(900) - 99 : null, below(6)];
    const [plan, member] = [['basic', 'full', null][below(3)], below(2) ? 'yes' : 'no'];
    const [from, to] = [start, start + 60_000 * minutes].map((it) => new Date(it).toISOString());
    const y = Math.log(minutes) + (price ?? 0) / (nights || 9) / 90 + 3 * (plan === 'full');
    return { from, to, price, nights, plan, member, y: y + 2 * (member === 'yes') + uniform() };
  });

const STAY_FORMULAS = {
  days: '[to] - [from]',
  nightly: 'price / nights',
  curved: 'ln(price) + sqrt(price - 50) - round(price / 7, 1) ^ 2 / 999',
  full: 'if(plan = "full" or nights > 4, 2, -1) + fill(max(price, 0), 5) / 500',
  late: 'member and [from] >= "2024-03-01" and not missing(plan)',
  parts: 'weekday([from]) + hour([from]) / 4 + month([to]) + abs(nightly)',
};

const shops = () =>
  simulated('shops', 6000, ({ normal }, at) => ({
    shop: `s${at % 2000}`,
    y: ((at % 2000) % 7) + normal() / 9,
  }));

const manyClasses = () =>
  simulated('classes', 780, ({ normal }, at) => ({ x: (at % 130) + normal(), y: `c${at % 130}` }));

/** Each split takes one row off the end. */
const staircase = () => simulated('staircase', 500, (_, at) => ({ x: at, y: at % 2 ? 100 : -100 }));

const wide = () =>
  simulated('wide', 200, ({ normal, below }) => {
    const cells = Array.from({ length: 320 }, (_, at) => [`x${at}`, below(9) ? below(99) : null]);
    return { ...Object.fromEntries(cells), y: normal() };
  });

const mass = (options) => [penguins, { target: 'body_mass_g', rounds: 20, ...options }];

/** Each kind's rows and options. Those of `flights` and `star` need the corpus. */
const KINDS = {
  'a default regression': [penguins, { target: 'body_mass_g' }],
  'default classes': [penguins, { target: 'species', effort: 'fast' }],
  'two classes': [penguins, { target: 'sex', rounds: 30, neutralMissing: true }],
  'two classes by softmax': [penguins, { target: 'sex', objective: 'multi:softprob', rounds: 9 }],
  'classes that are numbers': [penguins, { target: 'year', task: 'classification', rounds: 9 }],
  'a long sum': [signedPrices, { target: 'price', rounds: 1200, maxDepth: 2, eta: 0.03 }],
  'a signed range': [signedPrices, { target: 'price', rounds: 30, interval: 0.9 }],
  'a range under a log link': [
    diamonds,
    { target: 'price', objective: 'reg:gamma', rounds: 30, maxDepth: 4, interval: 0.8 },
  ],
  counts: mass({ objective: 'count:poisson' }),
  'quantiles out of order': mass({
    objective: 'reg:quantileerror',
    quantileAlpha: [0.55, 0.45, 0.5],
  }),
  'derived features': [formulas, { target: 'y', effort: 'best', maxDepth: 2, eta: 0.3 }],
  dates: [moments, { target: 'y', rounds: 30, time: false }],
  'an offset and a marker': [
    notations,
    { target: 'y', rounds: 20, keep: ['stamp'] },
    { missing: [-999] },
  ],
  'columns from formulas': [
    stays,
    {
      target: 'y',
      rounds: 40,
      colsampleBynode: 0.3,
      time: false,
      ignore: ['from', 'to', 'price', 'plan', 'member'],
    },
    {},
    { add: STAY_FORMULAS },
  ],
  'a threshold of the first class': [
    penguins,
    { target: 'sex', rounds: 9 },
    {},
    { threshold: { label: 'female', probability: 0.8 } },
  ],
  'a threshold of the second class': [
    penguins,
    { target: 'sex', rounds: 9 },
    {},
    { threshold: { label: 'male', probability: 0.15 } },
  ],
  'a threshold among three classes': [
    penguins,
    { target: 'island', rounds: 9 },
    {},
    { threshold: { label: 'Dream', probability: 0.9 } },
  ],
  'thousands of levels': [
    shops,
    { target: 'y', rounds: 4, maxDepth: 3, maxCatThreshold: 2000, keep: ['shop'] },
  ],
  '130 classes': [manyClasses, { target: 'y', rounds: 2, maxDepth: 2, minChildWeight: 0 }],
  'a deep tree': [
    staircase,
    { target: 'y', rounds: 1, maxDepth: 512, treeMethod: 'exact', lambda: 0, keep: ['x'] },
  ],
  'a bushy tree': [diamonds, { target: 'price', rounds: 2, maxDepth: 20, lambda: 0 }],
  '320 columns': [wide, { target: 'y', rounds: 30, colsampleBynode: 0.05 }],
  ...(corpus && {
    flights: [flights, { target: 'late', rounds: 40, maxDepth: 5, neutralMissing: true }],
    'a range of marks': [star, { target: 'tmathssk', rounds: 20, maxDepth: 3, interval: 0.9 }],
  }),
};

function nextTo(number, steps, Floats, Bits) {
  const floats = Floats.of(number);
  new Bits(floats.buffer)[0] += steps;
  return floats[0];
}

/** Copies of rows with a cell on a root's threshold, or where rounding to 32 bits changes sides. */
export function rowsOnThresholds(model, rows, count = 12) {
  const { learner } = JSON.parse(new TextDecoder().decode(model.save()));
  const { columns } = JSON.parse(learner.attributes.sherwood);
  const splits = learner.gradient_booster.model.trees.flatMap((tree) =>
    tree.left_children.slice(0, 3).flatMap((left, node) => {
      const column = columns.find((it) => it.features[0] === tree.split_indices[node]);
      const threshold = Math.fround(tree.split_conditions[node]);
      return left > 0 && column?.type === 'number' && !column.formula && threshold !== 0
        ? [{ column, threshold }]
        : [];
    }),
  );
  const step = Math.ceil(splits.length / count);
  return splits
    .filter((_, at) => at % step === 0)
    .flatMap(({ column, threshold }, at) => {
      const lower = nextTo(threshold, threshold > 0 ? -1 : 1, Float32Array, Int32Array);
      const edge = [-1n, 0n, 1n].map((it) =>
        nextTo((threshold + lower) / 2, it, Float64Array, BigInt64Array),
      );
      return [threshold, lower, ...edge].map((value) => ({
        ...rows[(at * 37) % rows.length],
        [column.name]: value + (column.offset ?? 0),
      }));
    });
}

/** Some rows, with those on thresholds and, for some columns, a gap and a new label. */
export function probesFor(model, all, count = 120) {
  const rows = all.filter((_, at) => at % Math.ceil(all.length / count) === 0);
  const odd = model.inputs
    .slice(0, 12)
    .flatMap(({ name, categories }, at) =>
      [null, ...(categories ? ['unseen'] : [])].map((cell) => ({ ...rows[at], [name]: cell })),
    );
  return [...rows, ...rowsOnThresholds(model, rows), ...odd];
}

/** @returns {Promise<{ name: string, model: Model, rows: object[] }[]>} */
export async function trainedModels(ws) {
  const cases = [];
  for (const [name, [read, options, reading, { add, threshold } = {}]] of Object.entries(KINDS)) {
    const rows = read();
    const table = await ws.table(rows, reading);
    const trained = await ws.train(add ? await ws.transform(table, { add }) : table, options);
    const model = threshold ? trained.withThreshold(threshold) : trained;
    cases.push({ name, model, rows: probesFor(model, rows) });
  }
  return cases;
}

/** XGBoost's own models, which have other links, several targets, and categories with no names. */
export async function xgboostModels() {
  const file = readFileSync(join(root, 'tests/formats/xgboost/2.1.4.json.gz'));
  const cases = [];
  for (const { kind, json, rows, codes } of JSON.parse(gunzipSync(file)).models) {
    if (!rows) continue;
    const model = await Model.load(Buffer.from(json, 'base64'));
    const coded = model.columns.filter((it) => it.type === 'category').map((it) => it.name);
    const own = rows.slice(0, 30).map((row, at) => ({
      ...row,
      ...Object.fromEntries(coded.map((name) => [name, [-0.5, 1.5, 99][at] ?? codes[at][name]])),
    }));
    cases.push({
      name: `XGBoost's ${kind}`,
      model,
      rows: [...own, ...rowsOnThresholds(model, own, 2)],
    });
  }
  return cases;
}

/** What lightgbm_models.py makes of these kinds, or of all. */
export function trainInLightgbm(...kinds) {
  const args = [join(root, 'tests/exports/lightgbm_models.py'), join(root, 'www/samples'), folder];
  return JSON.parse(execFileSync(python, [...args, ...kinds], { maxBuffer: 1 << 28 }));
}

/** LightGBM's own models, which have 64-bit thresholds and other rules for gaps. */
export function lightgbmModels() {
  const kinds = [
    'gaps',
    'zero as missing',
    'close numbers',
    'ordered category',
    'binary',
    'classes',
  ];
  const load = async ({ kind, text, rows }) => ({
    name: `LightGBM's ${kind}`,
    model: await Model.load({ text }),
    rows: rows.slice(150),
  });
  return Promise.all(python ? trainInLightgbm(...kinds).map(load) : []);
}
