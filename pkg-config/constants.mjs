/** Moving the constants that only the extras read, mostly messages, out of the core. */

import { dataSegmentsOf } from './sections.mjs';

/** @typedef {{ address: number, size: number }} Span */
/** @typedef {{ all: Span, cold: Span[] }} Constants */

/**
 * @param {string} map the linker's
 * @param {Set<string>} unneeded the pieces that the core does without, as `object:(section)`
 * @returns {Constants}
 */
export function findConstants(map, unneeded) {
  const spans = [...map.matchAll(/^ *([\da-f]+) +[\da-f]+ +([\da-f]+) +(.*\.rodata.*)$/gm)].map(
    ([, address, size, piece]) => ({
      address: Number(`0x${address}`),
      size: Number(`0x${size}`),
      piece,
    }),
  );
  return { all: spans[0], cold: spans.filter(({ piece }) => unneeded.has(piece)) };
}

/**
 * Overwrites them with zeros, which gzip to little.
 * @param {Uint8Array} core
 * @param {Constants} constants
 * @returns {{ address: number, bytes: Uint8Array }[]} what was there, in runs
 */
export function takeConstants(core, { all, cold }) {
  const isCold = new Uint8Array(all.size + 1);
  for (const { address, size } of cold)
    isCold.fill(1, address - all.address, address - all.address + size);
  const runs = [];
  // With shared memory they are one passive segment, which the module copies into place.
  for (const { bytes, address = bytes.length === all.size ? all.address : 0 } of dataSegmentsOf(
    core,
  )) {
    const isTaken = (/** @type {number} */ at) =>
      at < bytes.length && isCold[address + at - all.address] === 1;
    for (let start = 0, end = 0; start < bytes.length; start = ++end) {
      while (isTaken(end)) end++;
      if (end > start)
        runs.push({ address: address + start, bytes: Uint8Array.from(bytes.subarray(start, end)) });
      bytes.fill(0, start, end);
    }
  }
  return runs;
}
