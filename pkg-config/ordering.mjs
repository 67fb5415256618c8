/** Putting like functions side by side, where gzip's short memory can see what they share. It saves 4%. */

import { bodiesOf } from './sections.mjs';

/** Runs of this many bytes are compared. */
const RUN = 6;
/** A run in more functions than this says nothing of which are alike. */
const MAX_SHARING = 100;
/** How much of a function's pull is left after each further kilobyte. */
const FADING = 0.9;

/** @param {Uint8Array} body */
function runsOf(body) {
  const runs = new Set();
  for (let start = 0; start + RUN <= body.length; start++) {
    let hash = 0;
    for (let at = start; at < start + RUN; at++) hash = Math.imul(hash ^ body[at], 0x01000193) + 1;
    runs.add(hash >> 2);
  }
  return runs;
}

/**
 * Each next function is the one that has most of its runs in those just before it.
 * @param {Uint8Array[]} bodies
 * @returns {number[]} their indices
 */
function orderByLikeness(bodies) {
  const runs = bodies.map(runsOf);
  /** @type {Map<number, number[]>} */
  const holders = new Map();
  for (const [index, own] of runs.entries()) {
    for (const run of own) holders.get(run)?.push(index) ?? holders.set(run, [index]);
  }
  const [pulls, order] = [new Float64Array(bodies.length), [0]];
  while (order.length < bodies.length) {
    const last = order[order.length - 1];
    const fading = FADING ** (0.1 + Math.min(bodies[last].length, 20_000) / 1000);
    for (let at = 0; at < pulls.length; at++) pulls[at] *= fading;
    for (const run of runs[last]) {
      const others = holders.get(run) ?? [];
      if (others.length > MAX_SHARING) continue;
      for (const other of others)
        pulls[other] += 1 / Math.sqrt(others.length * (runs[other].size + 20));
    }
    pulls[last] = Number.NEGATIVE_INFINITY;
    order.push(pulls.reduce((best, pull, at) => (pull > pulls[best] ? at : best), 0));
  }
  return order;
}

/** @param {number} number @returns {number[]} in LEB128 */
const encode = (number) =>
  number < 128 ? [number] : [(number & 127) | 128, ...encode(number >> 7)];

/** @param {number[]} bytes */
const sized = (bytes) => encode(bytes.length).concat(bytes);

/**
 * Gives a module's functions names that sort in a good order, since Binaryen can only order by name.
 * @param {Uint8Array} module with no names
 * @param {number} imports how many of its functions are imported
 */
export function nameInOrder(module, imports) {
  /** @type {number[][]} */
  const entries = [];
  for (const [place, index] of orderByLikeness(bodiesOf(module)).entries()) {
    entries[index] = [...encode(imports + index), ...sized([...Buffer.from(`${1e6 + place}`)])];
  }
  const functionNames = [1, ...sized([...encode(entries.length), ...entries.flat()])];
  return Buffer.concat([
    module,
    Buffer.from([0, ...sized([...sized([...Buffer.from('name')]), ...functionNames])]),
  ]);
}
