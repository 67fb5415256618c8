import { createHash } from 'node:crypto';

/** @typedef {ReturnType<typeof randomSource>} Random */

/**
 * Seeded draws. The name is hashed, so that neighbouring seeds give unrelated streams.
 * @param {string} name
 */
export function randomSource(name) {
  const digest = createHash('sha256').update(name).digest();
  let [a, b, c, d] = [0, 4, 8, 12].map((at) => digest.readInt32LE(at));
  /** In (0, 1), from Marsaglia's xorshift128. */
  const uniform = () => {
    const mixed = a ^ (a << 11);
    a = b;
    b = c;
    c = d;
    d ^= (d >>> 19) ^ mixed ^ (mixed >>> 8);
    return ((d >>> 0) + 0.5) / 2 ** 32;
  };
  /** @param {number} limit */
  const below = (limit) => Math.floor(uniform() * limit);
  return {
    uniform,
    below,
    normal: () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()),
    /** @type {<Item>(items: Item[]) => Item[]} */
    shuffled(items) {
      const copy = [...items];
      for (let at = copy.length - 1; at > 0; at--) {
        const other = below(at + 1);
        [copy[at], copy[other]] = [copy[other], copy[at]];
      }
      return copy;
    },
  };
}
