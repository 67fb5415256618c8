import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SherwoodError } from 'sherwood-ml';

export const TARGETS = ['amount', 'flag', 'grade'];

/**
 * Simulated rows with gaps, categories, weights and a target of each kind. No feature but `fine`
 * and `shop` has over 255 values.
 */
export function simulatedRows(count, seed = 1) {
  let state = seed * 7919 + 1;
  const uniform = () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
  const below = (limit) => Math.floor(uniform() * limit);
  return Array.from({ length: count }, () => {
    const [size, age, fine] = [below(255) / 10 - 5, below(40), below(1e5) / 1e5];
    const [colour, region, shop] = [below(3), below(12), below(400)];
    const [noAge, noColour, noRegion] = [0.15, 0.1, 0.1].map((share) => uniform() < share);
    const fromNumbers = Math.sin(size / 3) + (noAge ? 1.2 : age / 40) + fine;
    const fromLabels = (noColour ? 1 : colour / 3) + (noRegion ? -0.5 : (region % 4) / 4);
    const amount = Number((fromNumbers + fromLabels + (shop % 2) / 3 + uniform()).toFixed(3));
    return {
      size: Number(size.toFixed(1)),
      age: noAge ? null : age,
      fine,
      colour: noColour ? null : ['red', 'green', 'blue'][colour],
      region: noRegion ? null : `r${region}`,
      shop: `s${shop}`,
      weight: (1 + below(8)) / 4,
      amount,
      flag: amount > 2.8 ? 'yes' : 'no',
      grade: amount < 2.2 ? 'low' : amount < 3.4 ? 'mid' : 'high',
    };
  });
}

/** Options for one simulated target, with the others and the weight kept out of the features. */
export function aimedAt(target, { ignore = [], ...options } = {}) {
  return { target, ignore: [...TARGETS, 'weight', ...ignore], ...options };
}

export function toCsv(rows, delimiter = ',') {
  const lines = [Object.keys(rows[0]), ...rows.map(Object.values)];
  return lines.map((cells) => `${cells.join(delimiter)}\n`).join('');
}

const scratch = [];
process.on('exit', () => {
  for (const folder of scratch) rmSync(folder, { recursive: true, force: true });
});

export function scratchFolder() {
  scratch.push(mkdtempSync(join(tmpdir(), 'sherwood-')));
  return scratch.at(-1);
}

/** For `assert.rejects` and `assert.throws`. */
export function failure(code, mention, place = {}) {
  return (error) => {
    assert.ok(error instanceof SherwoodError, error);
    assert.equal(error.code, code, error.message);
    assert.match(error.message, mention);
    for (const [key, value] of Object.entries(place)) assert.equal(error[key], value, key);
    return true;
  };
}

/** Relative for large values. */
export function assertClose(ours, theirs, tolerance = 1e-5) {
  assert.equal(ours.length, theirs.length);
  const isOff = (value, index) =>
    !(Math.abs(value - theirs[index]) <= tolerance * Math.max(1, Math.abs(value)));
  const index = ours.findIndex(isOff);
  assert.equal(index, -1, `at ${index}, ${ours[index]} against ${theirs[index]}`);
}
