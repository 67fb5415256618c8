/** `node benches/awkward.mjs [SHAPE...]`: default training's time on simulated tables of odd shapes. */

import { openWorkspace } from 'sherwood-ml';
import { randomSource } from '../tests/support/random.mjs';

const random = randomSource('awkward');

/** @param {number} rows @param {number} count */
const numbers = (rows, count) =>
  Array.from({ length: count }, () => Float32Array.from({ length: rows }, random.normal));

/** @param {Float32Array[]} columns @param {number} row */
const signal = ([a, b, c], row) =>
  a[row] + Math.sin(2 * b[row]) + a[row] * c[row] + random.normal();

/** @param {number} rows @param {number} count */
function plain(rows, count) {
  const columns = numbers(rows, count);
  return { columns, target: Array.from(columns[0], (_, row) => signal(columns, row)) };
}

/** Each class is a cloud about a centre of its own. @param {number} rows */
function classes(rows) {
  const [centres, of] = [numbers(300, 20), Array.from({ length: rows }, () => random.below(300))];
  const columns = centres.map((centre) =>
    Float32Array.from(of, (it) => centre[it] + random.normal()),
  );
  return { columns, target: of.map((it) => `c${it}`) };
}

function levels() {
  const [{ columns, target }, [effects]] = [plain(200_000, 10), numbers(60_000, 1)];
  const of = target.map((_, row) => (row < 60_000 ? row : random.below(60_000)));
  return {
    columns: [...columns, of.map((it) => `l${it}`)],
    target: target.map((it, row) => it + effects[of[row]]),
  };
}

const SHAPES = {
  small: () => plain(1000, 20),
  wide: () => plain(200, 20_000),
  classes: () => classes(6000),
  'classes-long': () => classes(30_000),
  levels,
};

const ws = await openWorkspace({ threads: 2 });
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SHAPES)) {
  const { columns, target } = SHAPES[name]();
  const table = await ws.table({
    columns: Object.fromEntries(columns.map((cells, at) => [`x${at}`, cells])),
  });
  const start = performance.now();
  const { assessment } = await ws.train(table, { target });
  const { value, baseline } = assessment.metrics.logloss ?? assessment.metrics.rmse;
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  console.log(
    `${name}, ${table.rows} by ${columns.length}: ${seconds} s, error ${value.toFixed(3)} against ${baseline.toFixed(3)}`,
  );
  table.dispose();
}
await ws.close();
