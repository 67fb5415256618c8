/** Simulated data for the benchmark: the same bytes on every run. */

/**
 * @param {number} seed
 * @returns {() => number} uniform in (0, 1), from a 32-bit xorshift generator
 */
export function generator(seed) {
  let state = seed;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/**
 * Normal features, and a label whose log-odds have linear, curved and interacting parts.
 * @param {number} rows
 * @param {number} cols at least 12
 * @param {number} seed not 0
 * @returns {{ data: Float32Array, labels: Float32Array }}
 */
export function simulate(rows, cols, seed) {
  const uniform = generator(seed);
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const data = Float32Array.from({ length: rows * cols }, normal);
  const labels = Float32Array.from({ length: rows }, (_, row) => {
    const x = data.subarray(row * cols, (row + 1) * cols);
    const linear = x.reduce((sum, value, col) => sum + ((-1) ** col * value) / (col + 2), 0);
    const curved = Math.sin(2 * x[2]) + 0.4 * (x[5] ** 2 - 1) + 0.6 * (Math.abs(x[11]) - 0.8);
    const crossed = 0.8 * x[0] * x[1] + (x[3] > 0.5 ? 0.7 * x[4] : -0.3 * x[7]);
    return uniform() < 1 / (1 + Math.exp(-(linear + curved + crossed))) ? 1 : 0;
  });
  return { data, labels };
}
