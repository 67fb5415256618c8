/** `node benches/explorers.mjs [OPTIONS_JSON...]`: each explorer's share of the best reward. */

import { Bandit } from 'sherwood-ml';
import { play, WORLDS } from './worlds.mjs';

const ROUNDS = 10_000;
const SEEDS = [1, 2, 3, 4, 5];
const EXPLORERS = ['squarecb', 'epsilon', 'first', 'softmax', 'bag', 'cover', 'regcb'];

const given = process.argv.slice(2).map((json) => JSON.parse(json));
const usual = [...EXPLORERS.map((explorer) => ({ explorer })), { vwCompatible: true }];
console.log(`| Options | ${Object.keys(WORLDS).join(' | ')} | Mean |`);
console.log('|---'.repeat(Object.keys(WORLDS).length + 2).concat('|'));
for (const options of given.length > 0 ? given : usual) {
  const shares = [];
  for (const world of Object.values(WORLDS)) {
    let sum = 0;
    for (const seed of SEEDS) {
      const bandit = await Bandit.create({ ...options, seed });
      sum += play(bandit, world, ROUNDS, seed);
      bandit.dispose();
    }
    shares.push(sum / SEEDS.length);
  }
  const mean = shares.reduce((sum, share) => sum + share) / shares.length;
  console.log(
    `| ${[
      Object.entries(options)
        .map(([name, value]) => (value === true ? name : value))
        .join(' '),
      ...[...shares, mean].map((share) => share.toFixed(3)),
    ].join(' | ')} |`,
  );
}
