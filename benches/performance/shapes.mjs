/** The tables that training is timed on. All but the flights are simulated. */

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { generator, simulate } from '../data.mjs';
import { folder } from './compare.mjs';

/** @typedef {import('./jobs.mjs').Job} Job */

/** @type {Omit<Job, 'rows' | 'cols' | 'rounds'>} */
const USUAL = {
  form: 'dense',
  heldOutRows: 20_000,
  classes: 2,
  depth: 6,
  eta: 0.1,
  predicts: false,
};

/** @type {Record<string, Job>} */
export const SHAPES = {
  dense: { ...USUAL, rows: 200_000, cols: 28, rounds: 100, predicts: true },
  wide: { ...USUAL, rows: 50_000, cols: 500, rounds: 15, heldOutRows: 5000, repeats: 1 },
  long: { ...USUAL, rows: 2_000_000, cols: 28, rounds: 10, repeats: 1 },
  small: { ...USUAL, rows: 2000, cols: 20, rounds: 100 },
  flights: { ...USUAL, form: 'csv', rows: 0, cols: 8, rounds: 50, repeats: 3 },
  classes: { ...USUAL, rows: 50_000, cols: 28, rounds: 15, classes: 7, repeats: 3 },
  deep: { ...USUAL, rows: 200_000, cols: 28, rounds: 20, depth: 10, repeats: 3 },
  sparse: {
    ...USUAL,
    form: 'sparse',
    rows: 50_000,
    cols: 10_000,
    rounds: 5,
    heldOutRows: 5000,
    repeats: 1,
  },
};

const SPARSE_SHARE = 0.005;

/**
 * Writes the files that every contestant reads.
 * @param {Job} job
 * @returns {Job | undefined} with its sizes, unless it needs a corpus that is not here
 */
export function writeData(job) {
  if (job.form === 'csv') return writeFlights(job);
  const total = job.rows + job.heldOutRows;
  const { data, labels } = (job.form === 'sparse' ? simulateSparse : simulate)(
    total,
    job.cols,
    20_160_813,
  );
  const band = (/** @type {number} */ row) => Math.floor(3 * Math.abs(data[row * job.cols + 6]));
  const classes =
    job.classes > 2 ? labels.map((label, row) => (label + band(row)) % job.classes) : labels;
  writeFileSync(join(folder, 'values.f32'), data);
  writeFileSync(join(folder, 'values.f32'), classes, { flag: 'a' });
  return job;
}

/**
 * Each row has one positive value in each of some equal ranges of columns.
 * @param {number} rows
 * @param {number} cols
 * @param {number} seed
 * @returns {{ data: Float32Array, labels: Float32Array }} `data` is the values, and then their columns
 */
function simulateSparse(rows, cols, seed) {
  const [uniform, perRow] = [generator(seed), cols * SPARSE_SHARE];
  const effects = Float32Array.from({ length: cols }, (_, col) =>
    col % 20 ? 0 : 6 * uniform() - 3,
  );
  const data = new Float32Array(2 * rows * perRow);
  const labels = Float32Array.from({ length: rows }, (_, row) => {
    let odds = 0;
    for (let slot = 0; slot < perRow; slot++) {
      const [col, value] = [Math.floor((slot + uniform()) / SPARSE_SHARE), 0.1 + uniform()];
      [data[row * perRow + slot], data[(rows + row) * perRow + slot]] = [value, col];
      odds += effects[col] * value;
    }
    return Number(uniform() < 1 / (1 + Math.exp(-odds)));
  });
  return { data, labels };
}

/**
 * Every fifth flight is held out, and the planes and the hours are left out.
 * @param {Job} job
 */
function writeFlights(job) {
  const corpus = process.env.SHERWOOD_CORPUS;
  if (!corpus) return undefined;
  const text = String(gunzipSync(readFileSync(join(corpus, 'tables/flights.csv.gz'))));
  const [header, ...rows] = text
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  const isKept = header.map((name) => !['tailnum', 'time_hour', 'late'].includes(name));
  const line = (/** @type {string[]} */ cells, /** @type {unknown} */ label) =>
    `${cells.filter((_, at) => isKept[at])},${label}\n`;
  const [training, heldOut] = ['train.csv', 'test.csv'].map((name, isHeld) => {
    const own = rows.filter((_, row) => Number(row % 5 === 4) === isHeld);
    const lines = own.map((cells) => line(cells, Number(cells.at(-1) === 'yes')));
    writeFileSync(join(folder, name), line(header, 'label') + lines.join(''));
    return own.length;
  });
  return { ...job, rows: training, heldOutRows: heldOut };
}
