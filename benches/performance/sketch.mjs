/** Taking in weighted values, beside npm's `tdigest`. */

import { QuantileSketch } from 'sherwood-ml';
import { TDigest } from 'tdigest';
import { generator } from '../data.mjs';
import { compare } from './compare.mjs';

const COUNT = 5_000_000;
const SHARES = Array.from({ length: 999 }, (_, index) => (index + 1) / 1000);

export async function run() {
  const uniform = generator(2016);
  const values = Float64Array.from({ length: COUNT }, () => Math.tan(Math.PI * (uniform() - 0.5)));
  const weights = Float64Array.from({ length: COUNT }, () => 0.1 - Math.log(uniform()));
  const total = weights.reduce((sum, weight) => sum + weight);

  /**
   * Times filling a sketch and reading its quantiles, whose worst rank error is given in percent.
   * @param {() => Promise<number[]> | number[]} findQuantiles
   */
  async function time(findQuantiles) {
    const start = performance.now();
    const quantiles = await findQuantiles();
    const seconds = (performance.now() - start) / 1000;
    const between = new Float64Array(SHARES.length + 1);
    values.forEach((value, index) => {
      let [low, high] = [0, SHARES.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (quantiles[middle] < value) low = middle + 1;
        else high = middle;
      }
      between[low] += weights[index];
    });
    let below = 0;
    const errors = SHARES.map((share, index) => {
      below += between[index];
      return Math.abs(below / total - share);
    });
    return { seconds, loss: 100 * Math.max(...errors) };
  }

  function theirs() {
    const digest = new TDigest();
    for (let index = 0; index < COUNT; index++) digest.push(values[index], weights[index]);
    return digest.percentile(SHARES);
  }

  async function ours() {
    const sketch = (await QuantileSketch.create()).add(values, weights);
    const quantiles = SHARES.map((share) => sketch.quantile(share));
    sketch.dispose();
    return quantiles;
  }

  await compare('Sketching 5,000,000 weighted values', 'Worst rank error, %', [
    { name: 'tdigest', time: () => time(theirs), close() {} },
    { name: 'Node', time: () => time(ours), close() {} },
  ]);
}
